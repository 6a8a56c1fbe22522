//! A tensor's description and parts.

use super::StateDict;
use crate::ffi::{self, Buffer, Owned};
use crate::{DType, Element, Result, Threads, Value, sys};
use std::borrow::Cow;
use std::fmt;
use std::path::PathBuf;

numbered! {
    /// How a tensor is stored, as PyTorch names it.
    #[non_exhaustive]
    #[allow(missing_docs, reason = "the names say it all")]
    pub enum Layout {
        Strided = BRINE_LAYOUT_STRIDED,
        SparseCoo = BRINE_LAYOUT_SPARSE_COO,
        SparseCsr = BRINE_LAYOUT_SPARSE_CSR,
        SparseCsc = BRINE_LAYOUT_SPARSE_CSC,
        SparseBsr = BRINE_LAYOUT_SPARSE_BSR,
        SparseBsc = BRINE_LAYOUT_SPARSE_BSC,
        Nested = BRINE_LAYOUT_NESTED,
        Other = BRINE_LAYOUT_OTHER,
    }
}

named!(Layout, brine_layout_name, "Such as `sparse_coo`.");

numbered! {
    /// A tensor inside a tensor.
    #[non_exhaustive]
    pub enum Part {
        /// The whole storage, in one dimension.
        Storage = BRINE_PART_STORAGE,
        /// Of a sparse tensor, as PyTorch lays them out.
        Indices = BRINE_PART_INDICES,
        /// Of a compressed sparse tensor.
        CompressedIndices = BRINE_PART_COMPRESSED_INDICES,
        /// Of a sparse tensor.
        Values = BRINE_PART_VALUES,
        /// Of a quantized tensor: value = (integer - zero point) * scale.
        Integers = BRINE_PART_INTEGERS,
        /// Of a quantized tensor.
        Scales = BRINE_PART_SCALES,
        /// Of a quantized tensor.
        ZeroPoints = BRINE_PART_ZERO_POINTS,
    }
}

/// The storage that a tensor is a view of.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StorageInfo<'a> {
    /// Equal exactly for views of one storage, while they live.
    pub identity: u64,
    /// Its name in the file.
    pub key: Cow<'a, str>,
    /// The size of all of it.
    pub size_bytes: u64,
}

/// Where a tensor's first element lies in the input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position {
    /// `None` if the input is no file.
    pub file: Option<PathBuf>,
    /// From the start of the file.
    pub offset: u64,
    /// The archive member that it is in.
    pub member: Option<String>,
}

/// A description, and the way to the elements. It is immutable and keeps its storage alive; a clone copies no elements.
///
/// Elements are read in row-major order, with conj and neg applied: a sparse tensor as dense, and a quantized one as
/// its integers or, into a floating type, dequantized.
pub struct Tensor {
    pub(super) raw: Owned<sys::brine_tensor>,
    pub(super) info: sys::brine_tensor_info,
    pub(super) threads: Threads,
}

// SAFETY: `info` only points to immutable parts of `raw`.
unsafe impl Send for Tensor {}
unsafe impl Sync for Tensor {}

/// Tensors.
impl Value<'_> {
    /// Whether a rebuild function made a tensor of it.
    pub fn is_tensor(self) -> bool {
        self.info().is_tensor
    }

    /// Of a tensor, or a bare storage, in the graph of a checkpoint. The tensor may outlive the graph.
    pub fn as_tensor(self) -> Result<Tensor> {
        unsafe { Tensor::from_raw(fetch!(brine_as_tensor(self.raw))?) }
    }
}

crate::make::make! {
    [] Tensor => |tensor, builder| builder.made(unsafe { fetch!(brine_make_tensor(builder.raw, tensor.raw.get())) });
}

impl Tensor {
    unsafe fn from_raw(raw: *mut sys::brine_tensor) -> Result<Self> {
        let raw = unsafe { Owned::new(raw) };
        let info = unsafe { describe!(brine_tensor_describe(raw.get()) -> brine_tensor_info) }?;
        Ok(Self { raw, info, threads: Threads::One })
    }

    /// Takes over elements in row-major order, such as a `Vec<f32>`. They must be as many as the shape needs.
    pub fn new<T: Element>(elements: impl AsRef<[T]> + Send + 'static, shape: &[usize]) -> Result<Self> {
        Self::over(elements, T::DTYPE, shape)
    }

    /// As [`new`](Self::new), from the little-endian bytes of any dtype.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + 'static, dtype: DType, shape: &[usize]) -> Result<Self> {
        Self::over(bytes, dtype, shape)
    }

    fn over<T: Element>(owner: impl AsRef<[T]> + Send + 'static, dtype: DType, shape: &[usize]) -> Result<Self> {
        let shape = ffi::c_dims(shape)?;
        let bytes = sys::brine_buffer::owning(owner);
        unsafe { Self::from_raw(fetch!(brine_tensor_new(bytes, dtype as i32, shape.as_ptr(), shape.len()))?) }
    }

    /// Another view of its storage, from each dimension's size and stride. Strides and offset count elements.
    pub fn as_strided(&self, dtype: DType, dimensions: &[(usize, i64)], offset: i64) -> Result<Self> {
        let (shape, strides): (Vec<usize>, Vec<i64>) = dimensions.iter().copied().unzip();
        let (base, shape, rank) = (self.raw.get(), ffi::c_dims(&shape)?, dimensions.len());
        unsafe {
            Self::from_raw(fetch!(brine_tensor_new_view(
                base,
                dtype as i32,
                shape.as_ptr(),
                strides.as_ptr(),
                rank,
                offset
            ))?)
        }
    }

    /// The same tensor, read with more threads.
    #[must_use]
    pub fn with_threads(&self, threads: Threads) -> Self {
        Self { threads, ..self.clone() }
    }

    /// The type of its elements. For one that brine does not know, see [`dtype_name`](Self::dtype_name).
    pub fn dtype(&self) -> DType {
        DType::from_number(self.info.dtype).unwrap_or(DType::Unknown)
    }

    /// The name to show: a dtype that brine does not know has the file's own.
    pub fn dtype_name(&self) -> Cow<'_, str> {
        unsafe { self.info.dtype_name.text() }
    }

    /// How it is stored.
    pub fn layout(&self) -> Layout {
        Layout::from_number(self.info.layout).unwrap_or(Layout::Other)
    }

    /// The device that it was saved from, such as `cuda:0`.
    pub fn device(&self) -> Cow<'_, str> {
        unsafe { self.info.device.text() }
    }

    /// The size of each dimension.
    pub fn shape(&self) -> &[usize] {
        unsafe { ffi::shape(self.info.shape, self.info.rank) }
    }

    /// In elements.
    pub fn strides(&self) -> &[i64] {
        unsafe { ffi::slice(self.info.strides, if self.info.strides.is_null() { 0 } else { self.info.rank }) }
    }

    /// In elements.
    pub fn storage_offset(&self) -> i64 {
        self.info.storage_offset
    }

    /// The product of the shape.
    pub fn element_count(&self) -> usize {
        self.info.element_count as usize
    }

    /// The size of its dense form, in its own dtype.
    pub fn size_bytes(&self) -> u64 {
        self.info.size_bytes
    }

    /// Whether both are clones of one tensor.
    pub fn is(&self, other: &Self) -> bool {
        self.info.identity == other.info.identity
    }

    /// The storage, if it is a view of one.
    pub fn storage(&self) -> Option<StorageInfo<'_>> {
        let sys::brine_tensor_info { storage_identity: identity, storage_key, storage_size_bytes, .. } = self.info;
        (identity != 0).then(|| StorageInfo {
            identity,
            key: unsafe { storage_key.text() },
            size_bytes: storage_size_bytes,
        })
    }

    /// The axis along which each index has its own scale.
    pub fn quantization_axis(&self) -> Option<usize> {
        self.info.quantization_axis.try_into().ok()
    }

    /// One of its parts, if it has that one.
    pub fn part(&self, part: Part) -> Result<Option<Self>> {
        ffi::optional(unsafe {
            fetch!(brine_tensor_part(self.raw.get(), part as i32)).and_then(|raw| Self::from_raw(raw))
        })
    }

    /// The tensors in a nested one, named `0`, `1`...
    pub fn components(&self) -> Result<StateDict> {
        unsafe { StateDict::from_raw(fetch!(brine_tensor_components(self.raw.get()))?) }
    }

    /// Where its first element lies, if the input holds the elements as they are.
    pub fn position(&self) -> Result<Option<Position>> {
        let (mut offset, mut file, mut member) = (0, Buffer::default(), Buffer::default());
        let found = unsafe { call!(brine_tensor_position(self.raw.get(), &mut offset, &mut file.0, &mut member.0)) };
        let (file, member) = (file.bytes(), member.bytes());
        Ok(ffi::optional(found)?.map(|()| Position {
            file: (!file.is_empty()).then(|| path_of(file)),
            offset,
            member: (!member.is_empty()).then(|| ffi::escape_invalid(member).into_owned()),
        }))
    }
}

fn path_of(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return ffi::escape_invalid(bytes).into_owned().into();
}

macro_rules! flags {
    ($($(#[$note:meta])* $flag:ident,)*) => {
        impl Tensor {
            $($(#[$note])* pub fn $flag(&self) -> bool { self.info.$flag })*
        }
    };
}

flags! {
    /// Whether its elements can be read. If not, a read says why.
    is_readable,
    /// Whether its elements lie in row-major order, with no gaps.
    is_contiguous,
    /// Whether it was an `nn.Parameter`.
    is_parameter,
    /// As it was saved.
    requires_grad,
    /// Whether the stored elements are the conjugates of its own.
    is_conj,
    /// Whether the stored elements are the negatives of its own.
    is_neg,
    /// Whether it was saved without elements.
    is_meta,
    /// Whether it has scales and zero points.
    is_quantized,
}

impl Clone for Tensor {
    fn clone(&self) -> Self {
        let copy = unsafe { fetch!(brine_tensor_share(self.raw.get())).and_then(|raw| Self::from_raw(raw)) };
        Self { threads: self.threads, ..copy.expect("there is memory for a tensor's description") }
    }
}

impl fmt::Debug for Tensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tensor({} {:?})", self.dtype_name().escape_debug(), self.shape())
    }
}
