//! Writing checkpoints.

use super::StateDict;
use crate::callback::{self, ErrorSlot, Note, guard};
use crate::{DType, Format, Limits, Result, Threads, Value, ffi, sys};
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
    hooks: Hooks<'h>,
    dtype_pattern: String,
    metadata: Vec<(String, String)>,
    tied_once: bool,
    trim: bool,
}

/// What the `user` of a long operation's callbacks points to.
#[derive(Default)]
pub(super) struct Hooks<'h> {
    pub(super) progress: Option<Progress<'h>>,
    note: Option<Box<Note<'h>>>,
}

impl Hooks<'_> {
    pub(super) fn raw(&mut self) -> (sys::brine_progress_fn, *mut c_void) {
        (self.progress.as_ref().and(Some(progress)), std::ptr::from_mut(self).cast())
    }
}

/// The library's form of the options, with the array that it points to.
pub(super) struct Raw {
    pub(super) options: sys::brine_save_options,
    _metadata: Vec<sys::brine_string_pair>,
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
    pub fn progress(mut self, progress: impl FnMut(u64, u64) -> Result<()> + 'h) -> Self {
        self.hooks.progress = Some(Box::new(progress));
        self
    }

    /// Told of each loss, such as numbers that the dtype made infinite.
    pub fn note(mut self, note: impl FnMut(&str) + 'h) -> Self {
        self.hooks.note = Some(Box::new(note));
        self
    }

    /// Limits the dtype to the names with a match for this regular expression, and the tensors that are tied to those.
    pub fn dtype_pattern(self, pattern: impl Into<String>) -> Self {
        Self { dtype_pattern: pattern.into(), ..self }
    }

    /// For safetensors: one more entry of its metadata.
    pub fn metadata(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.metadata.push((key.into(), value.into()));
        self
    }

    /// For the formats that cannot tie weights: whether to write each under its first name only.
    pub fn tied_once(self, tied_once: bool) -> Self {
        Self { tied_once, ..self }
    }

    /// For a PyTorch zip: whether to write no element that none of the tensors shows.
    pub fn trim(self, trim: bool) -> Self {
        Self { trim, ..self }
    }

    /// Writes [`Format::PytorchZip`], which loads with `weights_only=True`, [`Format::Safetensors`], [`Format::Npz`],
    /// or for one tensor [`Format::Npy`].
    pub fn save(&mut self, state_dict: &StateDict, format: Format, path: impl AsRef<Path>) -> Result<()> {
        callback::to_file(path.as_ref(), |output| self.produce(state_dict, format, output))
    }

    /// As [`save`](Self::save), to a writer.
    pub fn write(&mut self, state_dict: &StateDict, format: Format, writer: impl Write) -> Result<()> {
        callback::to_writer(writer, |output| self.produce(state_dict, format, output))
    }

    /// Writes Hugging Face's shards and their index, all or nothing, for a path such as `out/model.safetensors`.
    pub fn save_shards(&mut self, state_dict: &StateDict, path: impl AsRef<Path>, max_shard_size: u64) -> Result<()> {
        let path = ffi::c_path(path.as_ref())?;
        unsafe { call!(brine_save_shards(state_dict.raw.get(), path.as_ptr(), max_shard_size, &self.raw().options)) }
    }

    /// Writes any graph as `torch.save` would.
    pub fn save_value(&mut self, root: Value<'_>, path: impl AsRef<Path>) -> Result<()> {
        callback::to_file(path.as_ref(), |output| unsafe {
            call!(brine_save_value(root.raw, &self.raw().options, output))
        })
    }

    /// As [`save_value`](Self::save_value), to a writer.
    pub fn write_value(&mut self, root: Value<'_>, writer: impl Write) -> Result<()> {
        callback::to_writer(writer, |output| unsafe { call!(brine_save_value(root.raw, &self.raw().options, output)) })
    }

    fn produce(&mut self, state_dict: &StateDict, format: Format, output: sys::brine_output) -> Result<()> {
        unsafe { call!(brine_save(state_dict.raw.get(), format as i32, &self.raw().options, output)) }
    }

    /// It points into `self`.
    pub(super) fn raw(&mut self) -> Raw {
        let (metadata, note) = (ffi::c_pairs(&self.metadata), self.hooks.note.as_ref().and(Some(note as _)));
        let (progress, user) = self.hooks.raw();
        let options = sys::brine_save_options {
            struct_size: size_of::<sys::brine_save_options>(),
            limits: self.limits.raw(),
            has_dtype: self.dtype.is_some(),
            dtype: self.dtype.map_or(sys::BRINE_DTYPE_UNKNOWN, |dtype| dtype as i32),
            threads: self.threads.raw(),
            progress,
            user,
            note,
            dtype_pattern: sys::brine_string::new(&self.dtype_pattern),
            metadata: metadata.as_ptr(),
            metadata_count: metadata.len(),
            tied_once: self.tied_once,
            trim: self.trim,
        };
        Raw { options, _metadata: metadata }
    }
}

unsafe extern "C" fn progress(user: *mut c_void, done: u64, total: u64, error: ErrorSlot) -> i32 {
    let Some(hook) = (unsafe { &mut (*user.cast::<Hooks>()).progress }) else { return sys::BRINE_OK };
    unsafe { guard(error, || hook(done, total)) }
}

unsafe extern "C" fn note(user: *mut c_void, sentence: sys::brine_string, error: ErrorSlot) -> i32 {
    unsafe { callback::tell(&mut (*user.cast::<Hooks>()).note, sentence, error) }
}
