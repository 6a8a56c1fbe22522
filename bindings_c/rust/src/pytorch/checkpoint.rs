//! Opening a file of any format.

use super::StateDict;
use crate::callback::{ErrorSlot, guard};
use crate::ffi::{self, Owned};
use crate::{Document, Format, Global, LoadOptions, Result, Source, Value, sys};
use std::ffi::c_void;
use std::fmt;
use std::mem::ManuallyDrop;
use std::path::Path;

/// Opens any format, recognised by content, and reads no tensor data. `path` may be the folder of a sharded or
/// distributed checkpoint. Tensors are read from the file on demand; to view them in place, see [`open_mapped`].
pub fn open(path: impl AsRef<Path>) -> Result<Checkpoint> {
    LoadOptions::new().open(path)
}

/// As [`open`], but files are mapped into memory, so that [`Tensor::view`](super::Tensor::view) works.
///
/// # Safety
///
/// No process may change or truncate the files while the checkpoint, or anything that came from it, lives.
pub unsafe fn open_mapped(path: impl AsRef<Path>) -> Result<Checkpoint> {
    unsafe { LoadOptions::new().open_mapped(path) }
}

/// Checkpoints.
impl LoadOptions<'_> {
    /// As [`pytorch::open`](open).
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Checkpoint> {
        unsafe { self.open_with_access(path.as_ref(), sys::BRINE_FILE_READ) }
    }

    /// As [`pytorch::open_mapped`](open_mapped).
    ///
    /// # Safety
    ///
    /// No process may change or truncate the files while the checkpoint, or anything that came from it, lives.
    pub unsafe fn open_mapped(&self, path: impl AsRef<Path>) -> Result<Checkpoint> {
        unsafe { self.open_with_access(path.as_ref(), sys::BRINE_FILE_MAP) }
    }

    unsafe fn open_with_access(&self, path: &Path, access: i32) -> Result<Checkpoint> {
        let path = ffi::c_path(path)?;
        self.with_raw(|options| unsafe { Checkpoint::new(fetch!(brine_open(path.as_ptr(), access, options))?) })
    }

    /// Opens a file's content. The files that an index names are sought beside the source's.
    pub fn open_source(&self, source: &Source) -> Result<Checkpoint> {
        unsafe { self.open_with_siblings(source, None, std::ptr::null_mut()) }
    }

    /// Opens a file's content. `siblings` opens each file that an index names; the names are the input's to choose.
    pub fn open_source_with<F>(&self, source: &Source, mut siblings: F) -> Result<Checkpoint>
    where
        F: FnMut(&str) -> Result<Source>,
    {
        unsafe extern "C" fn run<F: FnMut(&str) -> Result<Source>>(
            user: *mut c_void,
            name: sys::brine_string,
            source: *mut *mut sys::brine_source,
            error: ErrorSlot,
        ) -> i32 {
            unsafe { guard(error, || (*user.cast::<F>())(name.exact()?).map(|opened| *source = opened.0.into_raw())) }
        }
        unsafe { self.open_with_siblings(source, Some(run::<F>), (&raw mut siblings).cast()) }
    }

    unsafe fn open_with_siblings(
        &self,
        source: &Source,
        siblings: sys::brine_sibling_fn,
        user: *mut c_void,
    ) -> Result<Checkpoint> {
        self.with_raw(|options| unsafe {
            Checkpoint::new(fetch!(brine_open_source(source.0.get(), options, siblings, user))?)
        })
    }
}

numbered! {
    /// Which of a module's tensors get a name.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Listing {
        /// Those that its `state_dict()` gives.
        #[default]
        StateDict = BRINE_LISTING_STATE_DICT,
        /// Also those that it leaves out.
        All = BRINE_LISTING_ALL,
    }
}

/// An opened file. It is immutable.
pub struct Checkpoint {
    raw: Owned<sys::brine_checkpoint>,
    /// It belongs to `raw`.
    document: ManuallyDrop<Document>,
    root: sys::brine_value,
    format: Format,
    wrappers: Vec<Format>,
    trailing_bytes: u64,
}

impl Checkpoint {
    unsafe fn new(raw: *mut sys::brine_checkpoint) -> Result<Self> {
        unsafe {
            let raw = Owned::new(raw);
            let info = describe!(brine_checkpoint_describe(raw.get()) -> brine_checkpoint_info)?;
            Ok(Self {
                raw,
                document: ManuallyDrop::new(Document::new(info.document.cast_mut())),
                root: info.root,
                format: Format::or_other(info.format),
                wrappers: ffi::slice(info.wrappers, info.wrapper_count).iter().copied().map(Format::or_other).collect(),
                trailing_bytes: info.trailing_bytes,
            })
        }
    }

    /// What the file turned out to be.
    pub fn format(&self) -> Format {
        self.format
    }

    /// What was unpacked to reach the format, outermost first.
    pub fn wrappers(&self) -> &[Format] {
        &self.wrappers
    }

    /// How many bytes follow what was read.
    pub fn trailing_bytes(&self) -> u64 {
        self.trailing_bytes
    }

    /// The saved object. Formats with no single pickle give a dict from names to values.
    pub fn root(&self) -> Value<'_> {
        unsafe { Value::new(self.root) }
    }

    /// The owner of [`root`](Self::root), for [`Builder::import`](crate::Builder::import).
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// Every global in the pickles that opening reads, once each.
    pub fn globals(&self) -> Result<Vec<Global<'_>>> {
        unsafe { Global::all(collect!(brine_checkpoint_globals(self.raw.get()))?) }
    }

    /// Reads every archive member that has a CRC, and returns how many do.
    pub fn verify(&self) -> Result<usize> {
        unsafe { fetch!(brine_checkpoint_verify(self.raw.get())) }
    }

    /// Every tensor under its dotted name, in file order.
    pub fn state_dict(&self) -> Result<StateDict> {
        self.state_dict_with(Listing::StateDict)
    }

    /// As [`state_dict`](Self::state_dict), with a choice about the tensors that modules hide.
    pub fn state_dict_with(&self, listing: Listing) -> Result<StateDict> {
        unsafe { StateDict::from_raw(fetch!(brine_checkpoint_state_dict(self.raw.get(), listing as i32))?) }
    }
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checkpoint").field("format", &self.format).field("root", &self.root()).finish()
    }
}
