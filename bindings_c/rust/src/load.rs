//! Reading pickles.

use crate::callback::{self, ErrorSlot, guard};
use crate::{Builder, Document, Global, Limits, Outcome, Reconstructor, Registry, Result, Source, Value, hooks, sys};
use std::ffi::c_void;
use std::io::Read;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

/// Reads the pickle at the start of `input`, which the document takes over and points into.
///
/// A borrowed slice has to be copied, or read by `from_slice`:
///
/// ```compile_fail,E0597
/// let bytes = b"N.".to_vec();
/// brine::load(&bytes[..]);
/// ```
pub fn load(input: impl AsRef<[u8]> + Send + 'static) -> Result<Document> {
    LoadOptions::new().load(input)
}

/// Reads a pickle, a joblib file, a .npy or a .npz, compressed or not. The file is not mapped.
pub fn load_file(path: impl AsRef<Path>) -> Result<Document> {
    LoadOptions::new().load_file(path)
}

numbered! {
    /// What a Python 2 `str` becomes. [`Value::as_bytes`] gives its original bytes in every case.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Python2Strings {
        /// A str if it is valid UTF-8, else bytes.
        #[default]
        Utf8OrBytes = BRINE_PYTHON2_UTF8_OR_BYTES,
        /// Bytes.
        Bytes = BRINE_PYTHON2_BYTES,
        /// A str with one character for each byte.
        Latin1 = BRINE_PYTHON2_LATIN1,
        /// A str, or an error.
        Utf8 = BRINE_PYTHON2_UTF8,
        /// A str, or an error: CPython's default.
        Ascii = BRINE_PYTHON2_ASCII,
    }
}

/// Whether pickles that lie back to back can refer to each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memo {
    /// Each was written by its own `pickle.dump`.
    Separate,
    /// All were written by one `Pickler` object.
    Shared,
}

type FindClass<'h> = dyn Fn(Global<'_>) -> Result<Option<Reconstructor<'h>>> + Send + Sync + 'h;
type PersistentLoad<'h> = dyn for<'a> Fn(Value<'a>, Builder<'a>) -> Result<Outcome<'a>> + Send + Sync + 'h;

/// How to load a pickle or open a checkpoint. Threads may share one; closures run on the thread that loads.
///
/// ```
/// let options = brine::LoadOptions::new().strict(true);
/// let error = options.load(b"cos\nsystem\n.").unwrap_err();
/// assert_eq!(error.code(), brine::ErrorCode::Refused);
/// ```
#[derive(Default)]
#[must_use]
pub struct LoadOptions<'h> {
    pub(crate) limits: Limits,
    strict: bool,
    python2_strings: Python2Strings,
    buffers: Vec<&'h [u8]>,
    classes: Option<&'h Registry<'h>>,
    find_class: Option<Box<FindClass<'h>>>,
    persistent_load: Option<Box<PersistentLoad<'h>>>,
}

opaque_debug!(LoadOptions<'_>);

impl<'h> LoadOptions<'h> {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// What the load may spend.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Whether to refuse unknown globals, other than the standard data types. Otherwise they are data.
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// What a Python 2 `str` becomes.
    pub fn python2_strings(self, python2_strings: Python2Strings) -> Self {
        Self { python2_strings, ..self }
    }

    /// Protocol 5's out-of-band buffers, in order. Each load copies them.
    pub fn buffers(self, buffers: impl IntoIterator<Item = &'h [u8]>) -> Self {
        Self { buffers: buffers.into_iter().collect(), ..self }
    }

    /// The known classes.
    pub fn classes(self, classes: &'h Registry<'h>) -> Self {
        Self { classes: Some(classes), ..self }
    }

    /// Asked once about each global that the registry lacks. With no answer, the global is unknown.
    pub fn find_class(self, find: impl Fn(Global<'_>) -> Result<Option<Reconstructor<'h>>> + Send + Sync + 'h) -> Self {
        Self { find_class: Some(Box::new(find)), ..self }
    }

    /// Given each persistent id's id. A value takes the persistent id's place, and a native hangs on it.
    pub fn persistent_load(
        self,
        load: impl for<'a> Fn(Value<'a>, Builder<'a>) -> Result<Outcome<'a>> + Send + Sync + 'h,
    ) -> Self {
        Self { persistent_load: Some(Box::new(load)), ..self }
    }

    /// Reads the pickle at the start of `input`, which the document takes over and points into.
    pub fn load(&self, input: impl AsRef<[u8]> + Send + 'static) -> Result<Document> {
        self.document(|options| unsafe { fetch!(brine_load(sys::brine_buffer::owning(input), options)) })
    }

    /// Reads pickles up to the end of `input`. The root is a list of them.
    pub fn load_all(&self, input: impl AsRef<[u8]> + Send + 'static, memo: Memo) -> Result<Document> {
        let is_shared = memo == Memo::Shared;
        self.document(|options| unsafe { fetch!(brine_load_all(sys::brine_buffer::owning(input), is_shared, options)) })
    }

    /// Reads one pickle and never reads ahead, so the next call with `&mut reader` finds the next one. The end is
    /// [`ErrorCode::Empty`](crate::ErrorCode::Empty). Reads may be small: put a `BufReader` around a file or socket.
    pub fn load_stream(&self, reader: impl Read) -> Result<Document> {
        self.document(|options| {
            callback::from_reader(reader, |read, user| unsafe { fetch!(brine_load_stream(read, user, options)) })
        })
    }

    /// Reads a pickle, a joblib file, a .npy or a .npz, compressed or not. To map it, see [`Source::map`].
    pub fn load_file(&self, path: impl AsRef<Path>) -> Result<Document> {
        self.load_source(&Source::file(path)?)
    }

    /// As [`load_file`](Self::load_file), for a file's content.
    pub fn load_source(&self, source: &Source) -> Result<Document> {
        unsafe extern "C" fn note(user: *mut c_void, sentence: sys::brine_string, _: ErrorSlot) -> i32 {
            unsafe { (*user.cast::<Vec<String>>()).push(sentence.text().into_owned()) };
            sys::BRINE_OK
        }
        let mut notes = Vec::<String>::new();
        let user = (&raw mut notes).cast();
        let document = self.document(|options| unsafe {
            fetch!(brine_load_source_noting(source.0.get(), options, Some(note), user))
        })?;
        Ok(Document { notes, ..document })
    }

    pub(crate) fn document(
        &self,
        load: impl FnOnce(&sys::brine_load_options) -> Result<*mut sys::brine_document>,
    ) -> Result<Document> {
        self.with_raw(|options| load(options).map(|raw| unsafe { Document::new(raw) }))
    }

    /// Lends the library's form of these options to one load.
    pub(crate) fn with_raw<T>(&self, load: impl FnOnce(&sys::brine_load_options) -> T) -> T {
        let running = Running { options: self, found: Mutex::default() };
        let buffers: Vec<_> = self.buffers.iter().copied().map(sys::brine_bytes::new).collect();
        load(&sys::brine_load_options {
            struct_size: size_of::<sys::brine_load_options>(),
            limits: self.limits.raw(),
            strict: self.strict,
            borrow_buffers: false,
            python2_strings: self.python2_strings as i32,
            buffers: buffers.as_ptr(),
            buffer_count: buffers.len(),
            classes: self.classes.map_or(std::ptr::null(), |classes| classes.raw.get()),
            find_class: self.find_class.as_ref().and(Some(find_class)),
            persistent_load: self.persistent_load.as_ref().and(Some(persistent_load)),
            user: callback::user(&running),
        })
    }
}

struct Running<'o, 'h> {
    options: &'o LoadOptions<'h>,
    /// The answers of `find_class`, which the library uses until the load ends.
    found: Mutex<Vec<Reconstructor<'h>>>,
}

unsafe extern "C" fn find_class(
    user: *mut c_void,
    module: sys::brine_string,
    name: sys::brine_string,
    is_known: *mut bool,
    reconstructor: *mut sys::brine_reconstructor,
    error: ErrorSlot,
) -> i32 {
    let running: &Running = unsafe { &*user.cast() };
    let Some(find) = &running.options.find_class else { return sys::BRINE_OK };
    unsafe {
        guard(error, || {
            if let Some(found) = find(Global::new(module, name))? {
                (*is_known, *reconstructor) = (true, found.raw());
                running.found.lock().unwrap_or_else(PoisonError::into_inner).push(found);
            }
            Ok(())
        })
    }
}

unsafe extern "C" fn persistent_load(
    user: *mut c_void,
    id: sys::brine_value,
    builder: *mut sys::brine_builder,
    result: *mut sys::brine_result,
    error: ErrorSlot,
) -> i32 {
    let running: &Running = unsafe { &*user.cast() };
    let Some(hook) = &running.options.persistent_load else { return sys::BRINE_OK };
    unsafe { hooks::run_make(&**hook, id, builder, result, error) }
}
