//! Views of NumPy's arrays and scalars.

use crate::ffi::{self, Owned};
use crate::{Builder, DType, Draft, Element, Error, ErrorCode, Global, Limits, Make, Result, Threads, Value};
use crate::{callback, dtype, sys};
use std::borrow::Cow;
use std::ffi::c_void;
use std::fmt;

numbered! {
    /// What an array's elements are.
    #[non_exhaustive]
    pub enum Kind {
        /// `bool`.
        Boolean = BRINE_NUMPY_BOOLEAN,
        /// `int8` to `int64`.
        SignedInteger = BRINE_NUMPY_SIGNED_INTEGER,
        /// `uint8` to `uint64`.
        UnsignedInteger = BRINE_NUMPY_UNSIGNED_INTEGER,
        /// Real numbers.
        Floating = BRINE_NUMPY_FLOATING,
        /// Complex numbers.
        Complex = BRINE_NUMPY_COMPLEX,
        /// Bytes of a fixed width: `S`.
        Bytes = BRINE_NUMPY_BYTES,
        /// Text of a fixed width: `U`.
        Unicode = BRINE_NUMPY_UNICODE,
        /// Text of any width: `StringDType`.
        String = BRINE_NUMPY_STRING,
        /// `datetime64`.
        DateTime = BRINE_NUMPY_DATETIME,
        /// `timedelta64`.
        TimeDelta = BRINE_NUMPY_TIMEDELTA,
        /// Python values.
        Object = BRINE_NUMPY_OBJECT,
        /// Named fields.
        Record = BRINE_NUMPY_RECORD,
        /// Arrays of a fixed shape.
        Subarray = BRINE_NUMPY_SUBARRAY,
        /// Raw bytes: `V`.
        Opaque = BRINE_NUMPY_OPAQUE,
    }
}

/// A view of an array, or of a scalar as an array with no dimensions. Elements are numbered in row-major order.
///
/// It cannot outlive its document:
///
/// ```compile_fail,E0597
/// let array = {
///     let document = brine::load_file("grid.npy").unwrap();
///     document.root().as_array().unwrap()
/// };
/// array.shape();
/// ```
pub struct Array<'a> {
    raw: Owned<sys::brine_array>,
    info: sys::brine_array_info,
    origin: Value<'a>,
    threads: Threads,
}

// SAFETY: `info` only points to immutable parts of `raw` and of the document.
unsafe impl Send for Array<'_> {}
unsafe impl Sync for Array<'_> {}

/// NumPy.
impl<'a> Value<'a> {
    /// Whether it claims to be a NumPy array or scalar.
    pub fn is_array(self) -> bool {
        self.resolved().info().is_array
    }

    /// Of a NumPy array or scalar.
    pub fn as_array(self) -> Result<Array<'a>> {
        self.as_array_with(&Limits::new())
    }

    /// As [`as_array`](Self::as_array), with other limits than the defaults.
    pub fn as_array_with(self, limits: &Limits) -> Result<Array<'a>> {
        Array::new(unsafe { Owned::new(fetch!(brine_as_array(self.raw, &limits.raw()))?) }, self)
    }
}

impl<'a> Array<'a> {
    fn new(raw: Owned<sys::brine_array>, origin: Value<'a>) -> Result<Self> {
        let info = unsafe { describe!(brine_array_describe(raw.get()) -> brine_array_info) }?;
        Ok(Self { raw, info, origin, threads: Threads::One })
    }

    /// The same array, read with more threads.
    #[must_use]
    pub fn with_threads(self, threads: Threads) -> Self {
        Self { threads, ..self }
    }

    /// What its elements are.
    pub fn kind(&self) -> Kind {
        Kind::from_number(self.info.kind).unwrap_or(Kind::Opaque)
    }

    /// Its dtype, if a tensor could have it.
    pub fn dtype(&self) -> Option<DType> {
        DType::from_number(self.info.dtype).filter(|&dtype| dtype != DType::Unknown)
    }

    /// As NumPy's `str(dtype)`.
    pub fn dtype_name(&self) -> Cow<'_, str> {
        unsafe { self.info.dtype_name.text() }
    }

    /// The bytes of one element.
    pub fn item_size(&self) -> usize {
        self.info.item_size
    }

    /// The size of each dimension.
    pub fn shape(&self) -> &[usize] {
        unsafe { ffi::shape(self.info.shape, self.info.rank) }
    }

    /// In bytes. Empty where the elements are Python values.
    pub fn strides(&self) -> &[i64] {
        unsafe { ffi::slice(self.info.strides, if self.info.strides.is_null() { 0 } else { self.info.rank }) }
    }

    /// The product of the shape.
    pub fn element_count(&self) -> usize {
        self.info.element_count as usize
    }

    /// The bytes as they are stored, from the first element on.
    pub fn stored_bytes(&self) -> &[u8] {
        unsafe { self.info.stored_bytes.get() }
    }

    /// Of a datetime or timedelta: the unit and its multiple, such as `(25, "s")`.
    pub fn time_unit(&self) -> Option<(i64, Cow<'_, str>)> {
        let is_time = matches!(self.kind(), Kind::DateTime | Kind::TimeDelta);
        is_time.then(|| (self.info.time_multiple, unsafe { self.info.time_unit.text() }))
    }

    /// Its class, unless it is a plain `ndarray`.
    pub fn subclass(&self) -> Option<Global<'a>> {
        let class = self.origin.sibling(self.info.subclass);
        if class.is_none() { None } else { class.as_global().ok() }
    }

    /// Whether it is a NumPy scalar.
    pub fn is_scalar(&self) -> bool {
        self.info.is_scalar
    }

    /// Whether its [`stored_bytes`](Self::stored_bytes) are big-endian.
    pub fn is_big_endian(&self) -> bool {
        self.info.is_big_endian
    }

    /// Whether its elements are Python values.
    pub fn has_objects(&self) -> bool {
        self.info.has_objects
    }

    /// Whether it is a masked array, which cannot be read while it hides anything.
    pub fn has_mask(&self) -> bool {
        self.info.has_mask
    }

    /// The elements where they lie. It fails unless they are of this type, in row-major order, aligned and unmasked.
    pub fn view<T: Element>(&self) -> Result<&[T]> {
        if self.dtype() != Some(T::DTYPE) {
            let message = format!("expected an array of {}, found one of {}", T::DTYPE, self.dtype_name());
            return Err(Error::new(ErrorCode::WrongType, message));
        }
        let is_plain = self.is_row_major() && !self.is_big_endian() && !self.has_mask();
        let size = self.element_count().checked_mul(size_of::<T>()).filter(|_| is_plain);
        let message = "the elements are strided, big-endian or masked; read a copy instead";
        dtype::cast(
            size.and_then(|size| self.stored_bytes().get(..size))
                .ok_or_else(|| Error::new(ErrorCode::Unsupported, message))?,
        )
    }

    fn is_row_major(&self) -> bool {
        let dimensions = self.shape().iter().zip(self.strides()).rev();
        let step = |expected: usize, (&size, &stride): (&usize, &i64)| {
            expected.checked_mul(size).filter(|_| size == 1 || usize::try_from(stride) == Ok(expected))
        };
        self.element_count() == 0 || dimensions.into_iter().try_fold(self.item_size(), step).is_some()
    }

    /// All the elements, converted. A datetime or timedelta is its count of units.
    pub fn to_vec<T: Element>(&self) -> Result<Vec<T>> {
        self.read_range::<T>(0, &mut [])?; // so that no room is sought for elements that are no numbers
        unsafe { dtype::collect(self.element_count(), |data, size| self.read_raw(0, T::DTYPE, data, size)) }
    }

    /// Fills `room` with the elements from number `first` on, converted.
    pub fn read_range<T: Element>(&self, first: usize, room: &mut [T]) -> Result<()> {
        dtype::fill(room, |data, size| unsafe { self.read_raw(first, T::DTYPE, data, size) })
    }

    /// As [`read_range`](Self::read_range), for any dtype.
    pub fn read_range_bytes(&self, first: usize, dtype: DType, room: &mut [u8]) -> Result<()> {
        dtype::fill(room, |data, size| unsafe { self.read_raw(first, dtype, data, size) })
    }

    unsafe fn read_raw(&self, first: usize, dtype: DType, data: *mut c_void, size: usize) -> Result<()> {
        unsafe {
            call!(brine_array_read_range(self.raw.get(), first as u64, dtype as i32, data, size, self.threads.raw()))
        }
    }

    /// One element: a string as it is, and a number or time as NumPy prints it.
    pub fn text(&self, index: usize) -> Result<String> {
        Ok(ffi::exact_str(&self.text_bytes(index)?)?.to_owned())
    }

    /// As [`text`](Self::text), for elements that are bytes or hold surrogates.
    pub fn text_bytes(&self, index: usize) -> Result<Vec<u8>> {
        let text =
            callback::to_buffer(|output| unsafe { call!(brine_array_text(self.raw.get(), index as u64, output)) });
        Ok(text?.bytes().to_vec())
    }

    /// The elements of an array that [`has_objects`](Self::has_objects).
    pub fn objects(&self) -> Result<Vec<Value<'a>>> {
        Ok(self.origin.siblings(unsafe { collect!(brine_array_objects(self.raw.get())) }?))
    }

    /// Of records: each field's name, and that field of every record.
    pub fn fields(&self) -> Result<Vec<(String, Self)>> {
        let field = |index| unsafe {
            let mut name = sys::brine_string::default();
            let raw = Owned::new(fetch!(brine_array_field(self.raw.get(), index, &raw mut name))?);
            Ok((name.text().into_owned(), Self::new(raw, self.origin)?))
        };
        (0..self.info.field_count).map(field).collect()
    }

    /// The field with this name, of every record.
    pub fn field(&self, name: &str) -> Result<Self> {
        let found = self.fields()?.into_iter().find_map(|(other, field)| (other == name).then_some(field));
        found.ok_or_else(|| Error::new(ErrorCode::NotFound, format!("the array has no field {name:?}")))
    }

    /// Splits an array that [`has_mask`](Self::has_mask) into its data and its mask.
    pub fn unmask(&self) -> Result<(Self, Self)> {
        let mut data = std::ptr::null_mut();
        let mask = unsafe { fetch!(brine_array_unmask(self.raw.get(), &raw mut data)) }?;
        let (data, mask) = unsafe { (Owned::new(data), Owned::new(mask)) };
        Ok((Self::new(data, self.origin)?, Self::new(mask, self.origin)?))
    }
}

impl fmt::Debug for Array<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Array({} {:?})", self.dtype_name(), self.shape())
    }
}

/// The order of an array's elements in its bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Row-major.
    C,
    /// Column-major.
    Fortran,
}

/// NumPy.
impl<'a> Builder<'a> {
    /// An array, from its elements in row-major order.
    pub fn array<T: Element>(self, shape: &[usize], elements: &[T]) -> Result<Draft<'a>> {
        let letter = match T::DTYPE {
            DType::Bool => 'b',
            DType::Int8 | DType::Int16 | DType::Int32 | DType::Int64 => 'i',
            DType::Float32 | DType::Float64 => 'f',
            DType::Complex64 | DType::Complex128 => 'c',
            _ => 'u',
        };
        self.array_from_bytes(&format!("{letter}{}", size_of::<T>()), shape, Order::C, dtype::bytes_of(elements))
    }

    /// An array of any dtype, which is a code such as `<f2`, `U8` or `M8[ns]`.
    pub fn array_from_bytes(self, dtype: &str, shape: &[usize], order: Order, bytes: &[u8]) -> Result<Draft<'a>> {
        let (dtype, bytes) = (sys::brine_string::new(dtype), sys::brine_buffer::copied(bytes));
        let (shape, is_fortran) = (ffi::c_dims(shape)?, order == Order::Fortran);
        self.made(unsafe { fetch!(brine_make_array(self.raw, dtype, shape.as_ptr(), shape.len(), is_fortran, bytes)) })
    }

    /// An array of dtype object, from its elements in row-major order.
    pub fn object_array(self, shape: &[usize], elements: impl IntoIterator<Item: Make<'a>>) -> Result<Draft<'a>> {
        let (shape, items) = (ffi::c_dims(shape)?, self.all(elements)?);
        self.made(unsafe {
            fetch!(brine_make_object_array(self.raw, shape.as_ptr(), shape.len(), items.as_ptr(), items.len()))
        })
    }

    /// A NumPy scalar, from the code of its dtype and its bytes.
    pub fn scalar(self, dtype: &str, bytes: &[u8]) -> Result<Draft<'a>> {
        let (dtype, bytes) = (sys::brine_string::new(dtype), sys::brine_bytes::new(bytes));
        self.made(unsafe { fetch!(brine_make_scalar(self.raw, dtype, bytes)) })
    }
}
