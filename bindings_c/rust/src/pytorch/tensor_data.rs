//! A tensor's elements.

use super::Tensor;
use crate::ffi::Buffer;
use crate::{DType, Element, Result, callback, dtype};
use std::ffi::c_void;
use std::io::Write;
use std::ops::Deref;

/// A tensor's elements as bytes, at any alignment. They may outlive the tensor.
pub struct Bytes(Buffer);

opaque_debug!(Bytes);

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.0.bytes()
    }
}

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

/// Elements.
impl Tensor {
    /// The elements where they lie. It fails, and says why, unless they are of this type, contiguous, aligned, and in
    /// memory: from [`open_mapped`](super::open_mapped) or [`Source::from_bytes`](crate::Source::from_bytes).
    ///
    /// ```compile_fail,E0505
    /// let tensor = brine::pytorch::Tensor::new(vec![1.0f32], &[1]).unwrap();
    /// let elements = tensor.view::<f32>().unwrap();
    /// drop(tensor);
    /// elements[0];
    /// ```
    pub fn view<T: Element>(&self) -> Result<&[T]> {
        dtype::cast(unsafe { fetch!(brine_tensor_view(self.raw.get(), T::DTYPE as i32))?.get() })
    }

    /// All the elements, from any strides, dtype or layout.
    pub fn to_vec<T: Element>(&self) -> Result<Vec<T>> {
        let count = self.size_bytes_as(T::DTYPE)? / size_of::<T>();
        unsafe { dtype::collect(count, |data, size| self.read_all(T::DTYPE, data, size)) }
    }

    /// The elements in their own dtype: shared with the input if they lie there so, else a copy.
    pub fn bytes(&self) -> Result<Bytes> {
        Ok(Bytes(Buffer(unsafe { fetch!(brine_tensor_bytes(self.raw.get(), self.threads.raw())) }?)))
    }

    /// The room that a whole read as `dtype` needs, or else why the tensor cannot be read.
    pub fn size_bytes_as(&self, dtype: DType) -> Result<usize> {
        unsafe { fetch!(brine_tensor_size_bytes(self.raw.get(), dtype as i32)) }
    }

    /// Fills `room`, whose length must be exact, with all the elements.
    pub fn read<T: Element>(&self, room: &mut [T]) -> Result<()> {
        dtype::fill(room, |data, size| unsafe { self.read_all(T::DTYPE, data, size) })
    }

    /// As [`read`](Self::read), for any dtype, such as `float16`.
    pub fn read_bytes(&self, dtype: DType, room: &mut [u8]) -> Result<()> {
        dtype::fill(room, |data, size| unsafe { self.read_all(dtype, data, size) })
    }

    /// Fills `room` with the elements from number `first` on, and fetches only what those need.
    pub fn read_range<T: Element>(&self, first: usize, room: &mut [T]) -> Result<()> {
        dtype::fill(room, |data, size| unsafe { self.read_from(first, T::DTYPE, data, size) })
    }

    /// As [`read_range`](Self::read_range), for any dtype.
    pub fn read_range_bytes(&self, first: usize, dtype: DType, room: &mut [u8]) -> Result<()> {
        dtype::fill(room, |data, size| unsafe { self.read_from(first, dtype, data, size) })
    }

    /// Writes all the elements as `dtype`, in pieces of bounded size.
    pub fn stream(&self, dtype: DType, writer: impl Write) -> Result<()> {
        callback::to_writer(writer, |output| unsafe {
            call!(brine_tensor_stream(self.raw.get(), dtype as i32, self.threads.raw(), output))
        })
    }

    /// The CRC-32 of [`bytes`](Self::bytes).
    pub fn crc32(&self) -> Result<u32> {
        unsafe { fetch!(brine_tensor_crc32(self.raw.get(), self.threads.raw())) }
    }

    unsafe fn read_all(&self, dtype: DType, data: *mut c_void, size: usize) -> Result<()> {
        unsafe { call!(brine_tensor_read(self.raw.get(), dtype as i32, data, size, self.threads.raw())) }
    }

    unsafe fn read_from(&self, first: usize, dtype: DType, data: *mut c_void, size: usize) -> Result<()> {
        let threads = self.threads.raw();
        unsafe { call!(brine_tensor_read_range(self.raw.get(), first as u64, dtype as i32, data, size, threads)) }
    }
}
