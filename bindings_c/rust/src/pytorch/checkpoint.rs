//! Opening a file of any format.

use super::StateDict;
use crate::callback::{ErrorSlot, guard};
use crate::ffi::{self, Owned};
use crate::{Document, Format, Global, Limit, Limits, LoadOptions, Result, Source, Value, sys};
use std::ffi::c_void;
use std::fmt;
use std::mem::ManuallyDrop;
use std::path::Path;

/// Opens any format, recognized by content, and reads no tensor data. `path` may be a folder.
/// Tensors are read from the file on demand; to view them in place, see [`open_mapped`].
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
        let mut folder = Folder { names: Vec::new(), open: &mut siblings };
        unsafe { self.open_with_siblings(source, Some(open_file), (&raw mut folder).cast()) }
    }

    /// Opens a folder that the application serves, say from object storage, as [`open`] would a directory. `names` has
    /// every file, with `/` between the parts of a name, and `open` opens one of them.
    pub fn open_folder(
        &self,
        names: impl IntoIterator<Item: Into<String>>,
        mut open: impl FnMut(&str) -> Result<Source>,
    ) -> Result<Checkpoint> {
        let mut folder = Folder { names: names.into_iter().map(Into::into).collect(), open: &mut open };
        let (user, whole) = ((&raw mut folder).cast(), sys::brine_string::default());
        self.with_raw(|options| unsafe {
            Checkpoint::new(fetch!(brine_open_folder(Some(open_file), Some(list_files), user, whole, options))?)
        })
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

struct Folder<'f> {
    names: Vec<String>,
    open: &'f mut dyn FnMut(&str) -> Result<Source>,
}

unsafe extern "C" fn open_file(
    user: *mut c_void,
    name: sys::brine_string,
    source: *mut *mut sys::brine_source,
    error: ErrorSlot,
) -> i32 {
    unsafe {
        guard(error, || ((*user.cast::<Folder>()).open)(name.exact()?).map(|opened| *source = opened.0.into_raw()))
    }
}

unsafe extern "C" fn list_files(user: *mut c_void, names: *mut sys::brine_names, error: ErrorSlot) -> i32 {
    let add = |name| unsafe { call!(brine_names_add(names, sys::brine_string::new(name))) };
    unsafe { guard(error, || (*user.cast::<Folder>()).names.iter().try_for_each(add)) }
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
    pub(super) raw: Owned<sys::brine_checkpoint>,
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

    /// The limits that it was opened with, fixed for the size of its files. Give them to what works on its values,
    /// such as a `Deserializer`, whose limits would otherwise grow with the unpacked size.
    pub fn limits(&self) -> Result<Limits> {
        (1..).map_while(Limit::from_number).try_fold(Limits::new(), |limits, limit| {
            Ok(limits.set(limit, unsafe { fetch!(brine_checkpoint_limit(self.raw.get(), limit as i32)) }?))
        })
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

    /// A sentence for each choice that was made, such as among a folder's files, and each part that was not read.
    pub fn notes(&self) -> Result<Vec<String>> {
        unsafe { Ok(ffi::strings(&collect!(brine_checkpoint_notes(self.raw.get()))?)) }
    }

    /// The keys and values of safetensors' `__metadata__`.
    pub fn metadata(&self) -> Result<Vec<(String, String)>> {
        unsafe { Ok(ffi::pairs(&collect!(brine_checkpoint_metadata(self.raw.get()))?)) }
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

    /// As [`StateDict::under`] of that, but what lies outside `key` gets no names.
    pub fn state_dict_under(&self, key: &str, listing: Listing) -> Result<StateDict> {
        let key = sys::brine_string::new(key);
        unsafe { StateDict::from_raw(fetch!(brine_checkpoint_state_dict_under(self.raw.get(), key, listing as i32))?) }
    }
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checkpoint").field("format", &self.format).field("root", &self.root()).finish()
    }
}
