//! One Python value: its kind, its scalars and its content.

use crate::{BigInt, Complex, Error, Key, Limits, Result, ffi, sys};
use std::marker::PhantomData;
use std::num::NonZeroU64;
use std::ptr::null_mut;

numbered! {
    /// The closed set of kinds.
    pub enum Kind {
        /// `None`.
        None = BRINE_KIND_NONE,
        /// `bool`.
        Boolean = BRINE_KIND_BOOLEAN,
        /// An `int` that fits `i64`.
        Integer = BRINE_KIND_INTEGER,
        /// Any other `int`.
        BigInteger = BRINE_KIND_BIG_INTEGER,
        /// `float`.
        Floating = BRINE_KIND_FLOATING,
        /// `complex`.
        Complex = BRINE_KIND_COMPLEX,
        /// `str`.
        Str = BRINE_KIND_STR,
        /// `bytes`.
        Bytes = BRINE_KIND_BYTES,
        /// `bytearray`.
        ByteArray = BRINE_KIND_BYTEARRAY,
        /// `tuple`.
        Tuple = BRINE_KIND_TUPLE,
        /// `list`.
        List = BRINE_KIND_LIST,
        /// `dict` or `OrderedDict`.
        Dict = BRINE_KIND_DICT,
        /// `set`.
        Set = BRINE_KIND_SET,
        /// `frozenset`.
        FrozenSet = BRINE_KIND_FROZENSET,
        /// The name of a class or function.
        Global = BRINE_KIND_GLOBAL,
        /// An instance, or the result of a call.
        Object = BRINE_KIND_OBJECT,
        /// A persistent id.
        Persistent = BRINE_KIND_PERSISTENT,
    }
}

named!(Kind, brine_kind_name, "The kind as Python users know it: `None`, `bool`, `int`...");

/// One Python value: a number, or a handle into a [`Document`](crate::Document).
///
/// The `as_*` methods give the exact value, or an error that says what was there. They see through what stands for a
/// built-in type, such as a subclass, a NumPy scalar or the value that a reconstructor returned.
///
/// ```
/// let document = brine::load(b"(dVscores\n(lF0.5\naI7\nas.")?;
/// let scores = document.root().get("scores")?;
/// assert_eq!(scores.get(-1)?.as_i64()?, 7);
/// assert_eq!(scores.repr()?, "[0.5, 7]");
/// # Ok::<(), brine::Error>(())
/// ```
///
/// It cannot outlive its document:
///
/// ```compile_fail,E0505
/// let document = brine::load(b"(l.").unwrap();
/// let root = document.root();
/// drop(document);
/// root.len();
/// ```
#[derive(Clone, Copy, Default)]
pub struct Value<'a> {
    pub(crate) raw: sys::brine_value,
    graph: PhantomData<&'a ()>,
}

/// Runs a lookup with no room for an error, which makes a miss cheap, and again only to explain another failure.
macro_rules! find {
    ($function:ident($value:expr, $key:expr)) => {{
        let mut found = sys::brine_value::default();
        match sys::$function($value, $key, &raw mut found, null_mut()) {
            sys::BRINE_OK => Ok(Some(Value::new(found))),
            sys::BRINE_NOT_FOUND => Ok(None),
            _ => fetch!($function($value, $key)).map(|found| Some(Value::new(found))),
        }
    }};
}

impl<'a> Value<'a> {
    /// The graph of `raw` must live for `'a`, and nothing that `raw` reaches may change in that time.
    pub(crate) unsafe fn new(raw: sys::brine_value) -> Self {
        Self { raw, graph: PhantomData }
    }

    /// Another value of the same graph.
    pub(crate) fn sibling(self, raw: sys::brine_value) -> Self {
        Self { raw, ..self }
    }

    pub(crate) fn siblings(self, raw: Vec<sys::brine_value>) -> Vec<Self> {
        raw.into_iter().map(|item| self.sibling(item)).collect()
    }

    pub(crate) fn sibling_entries(self, raw: Vec<sys::brine_entry>) -> Vec<(Self, Self)> {
        raw.into_iter().map(|entry| (self.sibling(entry.key), self.sibling(entry.value))).collect()
    }

    #[inline]
    fn number(kind: Kind, content: sys::brine_value_as) -> Self {
        Self { raw: sys::brine_value { kind: kind as i32, r#as: content }, graph: PhantomData }
    }

    /// Which of the closed set of kinds it has.
    #[inline]
    pub fn kind(self) -> Kind {
        Kind::from_number(self.raw.kind).expect("the set of kinds is closed")
    }

    /// Whether it is `None`.
    #[inline]
    pub fn is_none(self) -> bool {
        self.kind() == Kind::None
    }

    /// Python's `is`. Numbers held in place are the same when their kind and bits are.
    pub fn is(self, other: Value<'_>) -> bool {
        self.raw.kind == other.raw.kind && unsafe { self.raw.r#as.handle == other.raw.r#as.handle }
    }

    /// A key for maps of visited values: equal exactly for handles to one node, and `None` for a number held in place.
    #[inline]
    pub fn identity(self) -> Option<NonZeroU64> {
        match self.kind() {
            Kind::None | Kind::Boolean | Kind::Integer | Kind::Floating => None,
            _ => NonZeroU64::new(unsafe { self.raw.r#as.handle }),
        }
    }

    /// Of a bool.
    #[inline]
    pub fn as_bool(self) -> Result<bool> {
        match self.kind() {
            Kind::Boolean => Ok(unsafe { self.raw.r#as.integer } != 0),
            _ => unsafe { fetch!(brine_as_bool(self.raw)) },
        }
    }

    /// Of an int or bool.
    #[inline]
    pub fn as_i64(self) -> Result<i64> {
        match self.kind() {
            Kind::Integer => Ok(unsafe { self.raw.r#as.integer }),
            _ => unsafe { fetch!(brine_as_int64(self.raw)) },
        }
    }

    /// Of an int or bool that is not negative.
    pub fn as_u64(self) -> Result<u64> {
        unsafe { fetch!(brine_as_uint64(self.raw)) }
    }

    /// Of an int of any size.
    pub fn as_big_int(self) -> Result<BigInt> {
        let big = || unsafe { Ok(BigInt::from_signed_bytes_le(fetch!(brine_as_big_integer(self.raw))?.get())) };
        if self.kind() == Kind::BigInteger {
            return big();
        }
        // An object may stand for either kind of int.
        self.as_i64().map(|small| i128::from(small).into()).or_else(|error| big().map_err(|_: Error| error))
    }

    /// Of a float, or of an int that an `f64` holds exactly.
    #[inline]
    pub fn as_f64(self) -> Result<f64> {
        match self.kind() {
            Kind::Floating => Ok(unsafe { self.raw.r#as.floating }),
            _ => unsafe { fetch!(brine_as_double(self.raw)) },
        }
    }

    /// Of a complex or real number.
    pub fn as_complex(self) -> Result<Complex<f64>> {
        let mut real = 0.0;
        let imag = unsafe { fetch!(brine_as_complex(self.raw, &raw mut real)) }?;
        Ok(Complex { real, imag })
    }

    /// Of a str. One that holds a surrogate is `OutOfRange`: see [`as_str_bytes`](Self::as_str_bytes).
    #[inline]
    pub fn as_str(self) -> Result<&'a str> {
        ffi::exact_str(self.as_str_bytes()?)
    }

    /// Of any str: UTF-8 with surrogates in three bytes each, as Python's `encode(errors="surrogatepass")` gives.
    #[inline]
    pub fn as_str_bytes(self) -> Result<&'a [u8]> {
        unsafe { Ok(fetch!(brine_as_str(self.raw))?.bytes()) }
    }

    /// Of bytes, a bytearray, or a Python 2 `str` however it was decoded.
    pub fn as_bytes(self) -> Result<&'a [u8]> {
        unsafe { Ok(fetch!(brine_as_bytes(self.raw))?.get()) }
    }

    /// The number of items or entries.
    pub fn len(self) -> Result<usize> {
        unsafe { fetch!(brine_size(self.raw)) }
    }

    /// Whether it has no items or entries.
    pub fn is_empty(self) -> Result<bool> {
        Ok(self.len()? == 0)
    }

    /// The items of a tuple, list or set, or of an object that stands for one.
    pub fn items(self) -> Result<Vec<Self>> {
        Ok(self.siblings(unsafe { collect!(brine_items(self.raw)) }?))
    }

    /// The entries of a dict, or of an object that stands for one, in file order.
    pub fn entries(self) -> Result<Vec<(Self, Self)>> {
        Ok(self.sibling_entries(unsafe { collect!(brine_entries(self.raw)) }?))
    }

    /// The attributes of an object or OrderedDict, whether they were saved from `__dict__` or `__slots__`.
    pub fn attrs(self) -> Result<Vec<(Self, Self)>> {
        Ok(self.sibling_entries(unsafe { collect!(brine_attrs(self.raw)) }?))
    }

    /// Python's `value[key]`. An index may be negative.
    pub fn get<'k>(self, key: impl Into<Key<'k>>) -> Result<Self> {
        let found = key.into().pass(
            |text| unsafe { fetch!(brine_get_str(self.raw, text)) },
            |key| unsafe { fetch!(brine_get(self.raw, key)) },
        );
        Ok(self.sibling(found?))
    }

    /// As [`get`](Self::get), but a missing key or index is no error. A value that has no keys still is.
    pub fn find<'k>(self, key: impl Into<Key<'k>>) -> Result<Option<Self>> {
        key.into().pass(
            |text| unsafe { find!(brine_get_str(self.raw, text)) },
            |key| unsafe { find!(brine_get(self.raw, key)) },
        )
    }

    /// Python's `key in value`, for a set, frozenset or dict.
    pub fn contains<'k>(self, key: impl Into<Key<'k>>) -> Result<bool> {
        key.into().pass(
            |text| unsafe { fetch!(brine_contains_str(self.raw, text)) },
            |key| unsafe { fetch!(brine_contains(self.raw, key)) },
        )
    }

    /// An attribute of an object or OrderedDict.
    pub fn attr(self, name: &str) -> Result<Self> {
        Ok(self.sibling(unsafe { fetch!(brine_attr(self.raw, sys::brine_string::new(name))) }?))
    }

    /// As [`attr`](Self::attr), but a missing attribute is no error.
    pub fn find_attr(self, name: &str) -> Result<Option<Self>> {
        unsafe { find!(brine_attr(self.raw, sys::brine_string::new(name))) }
    }

    /// Follows a path of keys, indices and attributes, such as `config.layers[2].width`.
    pub fn at_path(self, path: &str) -> Result<Self> {
        Ok(self.sibling(unsafe { fetch!(brine_at_path(self.raw, sys::brine_string::new(path))) }?))
    }

    /// As [`at_path`](Self::at_path), with other limits than the defaults.
    pub fn at_path_with(self, path: &str, limits: &Limits) -> Result<Self> {
        Ok(self.sibling(unsafe { fetch!(brine_at_path_with(self.raw, sys::brine_string::new(path), &limits.raw())) }?))
    }

    /// As [`at_path`](Self::at_path), but a path that leads nowhere is no error.
    pub fn find_path(self, path: &str) -> Result<Option<Self>> {
        unsafe { find!(brine_at_path(self.raw, sys::brine_string::new(path))) }
    }
}

impl From<bool> for Value<'_> {
    fn from(truth: bool) -> Self {
        Self::number(Kind::Boolean, sys::brine_value_as { integer: truth.into() })
    }
}

macro_rules! from_numbers {
    ($kind:ident, $field:ident: $($type:ty),*) => {$(
        impl From<$type> for Value<'_> {
            #[inline]
            fn from(number: $type) -> Self {
                Self::number(Kind::$kind, sys::brine_value_as { $field: number.into() })
            }
        }
    )*};
}

from_numbers!(Integer, integer: i8, i16, i32, i64, u8, u16, u32);
from_numbers!(Floating, floating: f32, f64);
