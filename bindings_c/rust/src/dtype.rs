//! The types of elements, and reading them into Rust's.

use crate::{Error, ErrorCode, Result, ffi, sys};
use std::ffi::c_void;
use std::str::FromStr;

numbered! {
    /// The type of a tensor's elements, as PyTorch names it.
    #[non_exhaustive]
    #[allow(missing_docs, reason = "the names say it all")]
    pub enum DType {
        /// Of a tensor whose dtype brine does not know. Such a tensor cannot be read.
        Unknown = BRINE_DTYPE_UNKNOWN,
        UInt8 = BRINE_DTYPE_UINT8,
        Int8 = BRINE_DTYPE_INT8,
        Int16 = BRINE_DTYPE_INT16,
        Int32 = BRINE_DTYPE_INT32,
        Int64 = BRINE_DTYPE_INT64,
        Float16 = BRINE_DTYPE_FLOAT16,
        Float32 = BRINE_DTYPE_FLOAT32,
        Float64 = BRINE_DTYPE_FLOAT64,
        Complex32 = BRINE_DTYPE_COMPLEX32,
        Complex64 = BRINE_DTYPE_COMPLEX64,
        Complex128 = BRINE_DTYPE_COMPLEX128,
        Bool = BRINE_DTYPE_BOOL,
        QInt8 = BRINE_DTYPE_QINT8,
        QUInt8 = BRINE_DTYPE_QUINT8,
        QInt32 = BRINE_DTYPE_QINT32,
        BFloat16 = BRINE_DTYPE_BFLOAT16,
        QUInt4x2 = BRINE_DTYPE_QUINT4X2,
        QUInt2x4 = BRINE_DTYPE_QUINT2X4,
        Bits1x8 = BRINE_DTYPE_BITS1X8,
        Bits2x4 = BRINE_DTYPE_BITS2X4,
        Bits4x2 = BRINE_DTYPE_BITS4X2,
        Bits8 = BRINE_DTYPE_BITS8,
        Bits16 = BRINE_DTYPE_BITS16,
        Float8E5m2 = BRINE_DTYPE_FLOAT8_E5M2,
        Float8E4m3fn = BRINE_DTYPE_FLOAT8_E4M3FN,
        Float8E5m2fnuz = BRINE_DTYPE_FLOAT8_E5M2FNUZ,
        Float8E4m3fnuz = BRINE_DTYPE_FLOAT8_E4M3FNUZ,
        UInt16 = BRINE_DTYPE_UINT16,
        UInt32 = BRINE_DTYPE_UINT32,
        UInt64 = BRINE_DTYPE_UINT64,
        Float8E8m0fnu = BRINE_DTYPE_FLOAT8_E8M0FNU,
        Float4E2m1fnX2 = BRINE_DTYPE_FLOAT4_E2M1FN_X2,
        BComplex32 = BRINE_DTYPE_BCOMPLEX32,
    }
}

named!(DType, brine_dtype_name, "PyTorch's name, such as `float32`.");

impl DType {
    /// The bytes of one element: 1 where elements share a byte.
    pub fn item_size(self) -> usize {
        unsafe { sys::brine_item_size(self as i32) }
    }
}

/// From PyTorch's name, or an alias such as `half`.
impl FromStr for DType {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::from_number(unsafe { sys::brine_find_dtype(sys::brine_string::new(name)) })
            .filter(|&dtype| dtype != Self::Unknown)
            .ok_or_else(|| Error::new(ErrorCode::NotFound, format!("{name:?} is no dtype")))
    }
}

/// A complex number, laid out as in NumPy and PyTorch.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Complex<T> {
    /// The real part.
    pub real: T,
    /// The imaginary part.
    pub imag: T,
}

/// How many threads may convert and copy elements.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Threads {
    /// The calling thread alone.
    #[default]
    One,
    /// At most this many.
    UpTo(u16),
    /// One for each core.
    AllCores,
}

impl Threads {
    pub(crate) fn raw(self) -> i32 {
        match self {
            Self::One => 1,
            Self::UpTo(count) => count.into(),
            Self::AllCores => sys::BRINE_ALL_CORES,
        }
    }
}

mod private {
    pub trait Sealed {}
}

/// A Rust type that has a dtype. The other dtypes convert to these, or can be read as bytes.
pub trait Element: private::Sealed + Copy + Send + Sync + 'static {
    /// Its dtype.
    const DTYPE: DType;
}

macro_rules! elements {
    ($($type:ty => $dtype:ident),*) => {$(
        impl private::Sealed for $type {}

        impl Element for $type {
            const DTYPE: DType = DType::$dtype;
        }
    )*};
}

elements!(bool => Bool, f32 => Float32, f64 => Float64, Complex<f32> => Complex64, Complex<f64> => Complex128);
elements!(i8 => Int8, i16 => Int16, i32 => Int32, i64 => Int64);
elements!(u8 => UInt8, u16 => UInt16, u32 => UInt32, u64 => UInt64);

/// Stored elements as a slice, if Rust allows that.
pub(crate) fn cast<T: Element>(bytes: &[u8]) -> Result<&[T]> {
    let refuse = |reason| Err(Error::new(ErrorCode::Unsupported, format!("{reason}; read a copy instead")));
    if !bytes.is_empty() && !bytes.as_ptr().cast::<T>().is_aligned() {
        return refuse("the elements are not aligned");
    }
    if T::DTYPE == DType::Bool && bytes.iter().any(|&byte| byte > 1) {
        return refuse("a stored bool is neither 0 nor 1");
    }
    // SAFETY: they are aligned, and any bits are valid for the other element types.
    Ok(unsafe { ffi::slice(bytes.as_ptr().cast(), bytes.len() / size_of::<T>()) })
}

pub(crate) fn bytes_of<T: Element>(elements: &[T]) -> &[u8] {
    // SAFETY: no element type has padding.
    unsafe { ffi::slice(elements.as_ptr().cast(), size_of_val(elements)) }
}

/// A file may hold any byte for a bool, but a Rust `bool` may not. The bytes must be initialised.
pub(crate) unsafe fn mend_bools(dtype: DType, data: *mut c_void, size: usize) {
    if dtype == DType::Bool && size != 0 {
        unsafe { std::slice::from_raw_parts_mut(data.cast::<u8>(), size) }
            .iter_mut()
            .for_each(|byte| *byte = (*byte).min(1));
    }
}

/// Has `read(data, size)` write elements into `room`.
pub(crate) fn fill<T: Element>(room: &mut [T], read: impl FnOnce(*mut c_void, usize) -> Result<()>) -> Result<()> {
    let (size, data) = (size_of_val(room), room.as_mut_ptr().cast());
    let outcome = read(data, size);
    unsafe { mend_bools(T::DTYPE, data, size) };
    outcome
}

/// `read(data, size)` must write every byte, or fail.
pub(crate) unsafe fn collect<T: Element>(
    count: usize,
    read: impl FnOnce(*mut c_void, usize) -> Result<()>,
) -> Result<Vec<T>> {
    let mut elements = ffi::reserve::<T>(count)?;
    let (data, size) = (elements.as_mut_ptr().cast(), count * size_of::<T>());
    read(data, size)?;
    unsafe {
        mend_bools(T::DTYPE, data, size);
        elements.set_len(count);
    }
    Ok(elements)
}
