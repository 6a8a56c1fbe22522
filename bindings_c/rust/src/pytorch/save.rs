//! Writing checkpoints.

use super::StateDict;
use crate::callback::{self, ErrorSlot, guard};
use crate::{DType, Format, Limits, Result, Threads, Value, sys};
use std::ffi::c_void;
use std::io::Write;
use std::path::Path;

type Progress<'h> = Box<dyn FnMut(u64, u64) -> Result<()> + 'h>;

/// How to write a checkpoint. A file is replaced only once all of it is written.
#[derive(Default)]
#[must_use]
pub struct SaveOptions<'h> {
    limits: Limits,
    dtype: Option<DType>,
    threads: Threads,
    progress: Option<Progress<'h>>,
}

opaque_debug!(SaveOptions<'_>);

impl<'h> SaveOptions<'h> {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// The limits on the output.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// A floating dtype for all floating and quantized tensors.
    pub fn dtype(self, dtype: DType) -> Self {
        Self { dtype: Some(dtype), ..self }
    }

    /// The threads that convert elements.
    pub fn threads(self, threads: Threads) -> Self {
        Self { threads, ..self }
    }

    /// Told the bytes of data written so far and their total, every few megabytes. To cancel, it fails.
    pub fn progress(self, progress: impl FnMut(u64, u64) -> Result<()> + 'h) -> Self {
        Self { progress: Some(Box::new(progress)), ..self }
    }

    /// Writes [`Format::PytorchZip`], which loads with `weights_only=True`, or [`Format::Safetensors`].
    pub fn save(&mut self, state_dict: &StateDict, format: Format, path: impl AsRef<Path>) -> Result<()> {
        callback::to_file(path.as_ref(), |output| self.produce(state_dict, format, output))
    }

    /// As [`save`](Self::save), to a writer.
    pub fn write(&mut self, state_dict: &StateDict, format: Format, writer: impl Write) -> Result<()> {
        callback::to_writer(writer, |output| self.produce(state_dict, format, output))
    }

    /// Writes any graph as `torch.save` would.
    pub fn save_value(&mut self, root: Value<'_>, path: impl AsRef<Path>) -> Result<()> {
        callback::to_file(path.as_ref(), |output| unsafe { call!(brine_save_value(root.raw, &self.raw(), output)) })
    }

    /// As [`save_value`](Self::save_value), to a writer.
    pub fn write_value(&mut self, root: Value<'_>, writer: impl Write) -> Result<()> {
        callback::to_writer(writer, |output| unsafe { call!(brine_save_value(root.raw, &self.raw(), output)) })
    }

    fn produce(&mut self, state_dict: &StateDict, format: Format, output: sys::brine_output) -> Result<()> {
        unsafe { call!(brine_save(state_dict.raw.get(), format as i32, &self.raw(), output)) }
    }

    /// It points into `self`.
    pub(super) fn raw(&mut self) -> sys::brine_save_options {
        sys::brine_save_options {
            struct_size: size_of::<sys::brine_save_options>(),
            limits: self.limits.raw(),
            has_dtype: self.dtype.is_some(),
            dtype: self.dtype.map_or(sys::BRINE_DTYPE_UNKNOWN, |dtype| dtype as i32),
            threads: self.threads.raw(),
            progress: self.progress.as_ref().and(Some(progress)),
            user: self.progress.as_mut().map_or(std::ptr::null_mut(), |hook| std::ptr::from_mut(hook).cast()),
        }
    }
}

unsafe extern "C" fn progress(user: *mut c_void, done: u64, total: u64, error: ErrorSlot) -> i32 {
    unsafe { guard(error, || (*user.cast::<Progress>())(done, total)) }
}
