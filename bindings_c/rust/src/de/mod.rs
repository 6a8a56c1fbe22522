//! Reading values into types that implement `serde::Deserialize`.

mod access;
mod arrays;
mod budget;
mod datum;
mod node;
mod objects;

use crate::{Error, ErrorCode, Limits, LoadOptions, Result, Value, sys};
pub(crate) use access::step_for;
use budget::Budget;
use node::Node;
use serde::de::{self, Deserialize, DeserializeOwned, Expected, Unexpected, Visitor};
use std::fmt::Display;

/// Reads a value into a Rust type, which may borrow strings and bytes from the document.
///
/// ```
/// #[derive(serde::Deserialize)]
/// struct Run<'a> {
///     name: &'a str,
///     scores: Vec<f64>,
/// }
///
/// let document = brine::load(b"(dVname\nVtiny\nsVscores\n(lF0.5\naI7\nas.")?;
/// let run: Run = brine::from_value(document.root())?;
/// assert_eq!((run.name, &run.scores[..]), ("tiny", &[0.5, 7.0][..]));
/// # Ok::<(), brine::Error>(())
/// ```
pub fn from_value<'de, T: Deserialize<'de>>(value: Value<'de>) -> Result<T> {
    T::deserialize(Deserializer::new(value))
}

/// Reads the pickle at the start of `bytes` into a Rust type.
pub fn from_slice<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    LoadOptions::new().deserialize(bytes)
}

impl LoadOptions<'_> {
    /// [`from_slice`] with these options. Their limits hold for the load, and again for the Rust values.
    pub fn deserialize<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T> {
        // SAFETY: the document is dropped here, and `T` gets only copies of what is in it.
        let input = unsafe { sys::brine_borrow(bytes.as_ptr().cast(), bytes.len()) };
        let document = self.document(|options| unsafe { fetch!(brine_load(input, options)) })?;
        let (root, input_size) = (document.root(), Some(bytes.len() as u64));
        T::deserialize(Deserializer { root, limits: self.limits.clone(), input_size })
    }
}

/// A `serde::Deserializer` over a value. A failure has the path to its cause in [`Error::location`].
///
/// Cycles and deep nesting end at [`Limit::Depth`](crate::Limit::Depth). A graph that sharing makes far larger than
/// its pickle ends at [`Limit::Work`](crate::Limit::Work) or [`Limit::Memory`](crate::Limit::Memory).
#[derive(Clone, Debug)]
#[must_use]
pub struct Deserializer<'de> {
    root: Value<'de>,
    limits: Limits,
    input_size: Option<u64>,
}

impl<'de> Deserializer<'de> {
    /// With the default limits.
    pub fn new(root: Value<'de>) -> Self {
        Self { root, limits: Limits::new(), input_size: None }
    }

    /// What it may spend. Each level of depth takes room on the stack.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }
}

macro_rules! from_the_root {
    ($($method:ident($($parameter:ident: $type:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($parameter: $type,)* visitor: V) -> Result<V::Value> {
            Node::root(self.root, &Budget::new(self.root, self.limits, self.input_size)).$method($($parameter,)* visitor)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Deserializer<'de> {
    type Error = Error;

    from_the_root! {
        deserialize_any() deserialize_bool() deserialize_f32() deserialize_f64() deserialize_char()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_str() deserialize_string() deserialize_bytes() deserialize_byte_buf() deserialize_identifier()
        deserialize_option() deserialize_unit() deserialize_seq() deserialize_map() deserialize_ignored_any()
        deserialize_tuple(length: usize)
        deserialize_unit_struct(name: &'static str)
        deserialize_newtype_struct(name: &'static str)
        deserialize_tuple_struct(name: &'static str, length: usize)
        deserialize_struct(name: &'static str, fields: &'static [&'static str])
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
    }
}

impl de::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(ErrorCode::WrongType, message)
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        match found {
            Unexpected::Unit => Self::custom(format_args!("expected {expected}, found None")),
            _ => Self::custom(format_args!("expected {expected}, found {found}")),
        }
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::new(ErrorCode::OutOfRange, format_args!("expected {expected}, found {found}"))
    }

    fn missing_field(field: &'static str) -> Self {
        Self::new(ErrorCode::NotFound, format_args!("there is no key or attribute '{field}'"))
    }
}
