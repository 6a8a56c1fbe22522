//! Where input comes from, and what format it has.

use crate::callback::{self, ErrorSlot, guard};
use crate::ffi::{self, Owned};
use crate::{Limits, Result, Value, sys};
use std::borrow::Cow;
use std::ffi::c_void;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

numbered! {
    /// A file format, or a wrapper around one.
    #[non_exhaustive]
    #[allow(missing_docs, reason = "the names say it all")]
    pub enum Format {
        Other = BRINE_FORMAT_OTHER,
        Pickle = BRINE_FORMAT_PICKLE,
        Joblib = BRINE_FORMAT_JOBLIB,
        Npy = BRINE_FORMAT_NPY,
        Npz = BRINE_FORMAT_NPZ,
        PytorchZip = BRINE_FORMAT_PYTORCH_ZIP,
        PytorchLegacy = BRINE_FORMAT_PYTORCH_LEGACY,
        PytorchTar = BRINE_FORMAT_PYTORCH_TAR,
        Torchscript = BRINE_FORMAT_TORCHSCRIPT,
        TorchscriptMobile = BRINE_FORMAT_TORCHSCRIPT_MOBILE,
        Safetensors = BRINE_FORMAT_SAFETENSORS,
        Shards = BRINE_FORMAT_SHARDS,
        Distributed = BRINE_FORMAT_DISTRIBUTED,
        Gzip = BRINE_FORMAT_GZIP,
        Zlib = BRINE_FORMAT_ZLIB,
        Bzip2 = BRINE_FORMAT_BZIP2,
        Xz = BRINE_FORMAT_XZ,
        Lzma = BRINE_FORMAT_LZMA,
        Zstd = BRINE_FORMAT_ZSTD,
        Lz4 = BRINE_FORMAT_LZ4,
        Zip = BRINE_FORMAT_ZIP,
        Tar = BRINE_FORMAT_TAR,
        Archive = BRINE_FORMAT_ARCHIVE,
        ExportedProgram = BRINE_FORMAT_EXPORTED_PROGRAM,
        TorchPackage = BRINE_FORMAT_TORCH_PACKAGE,
        Ranks = BRINE_FORMAT_RANKS,
        Folder = BRINE_FORMAT_FOLDER,
    }
}

named!(Format, brine_format_name, "The name that the command line prints.");

impl Format {
    pub(crate) fn or_other(number: i32) -> Self {
        Self::from_number(number).unwrap_or(Self::Other)
    }
}

/// What [`Source::detect_format`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileType {
    /// The outermost layer.
    pub format: Format,
    /// For people, such as "a Git LFS pointer".
    pub description: &'static str,
}

/// One opcode, as `pickletools.genops` gives it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Instruction<'a> {
    /// Where it starts in the pickle.
    pub offset: u64,
    /// Such as `BINGET`.
    pub opcode: Cow<'a, str>,
    /// The decoded argument.
    pub argument: Option<Value<'a>>,
    /// The MARKs that are open before it.
    pub open_marks: usize,
}

/// Bytes that can be read at any offset, from any thread. What is opened from a source shares it.
pub struct Source(pub(crate) Owned<sys::brine_source>);

opaque_debug!(Source);

impl Source {
    /// A file that is read on demand. If another process changes it, that can give errors or stale data, and no worse.
    pub fn file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        // The library holds a pipe in memory, and would then map the shards beside it.
        if path.metadata().is_ok_and(|about| !about.is_file() && !about.is_dir()) {
            return Self::from_bytes(std::fs::read(path)?);
        }
        unsafe { Self::with_access(path, sys::BRINE_FILE_READ) }
    }

    /// A file that is mapped into memory, so that strings, arrays and tensors point into it.
    ///
    /// # Safety
    ///
    /// No process may change or truncate the file, or a shard that it names, while anything made from it lives.
    pub unsafe fn map(path: impl AsRef<Path>) -> Result<Self> {
        unsafe { Self::with_access(path.as_ref(), sys::BRINE_FILE_MAP) }
    }

    unsafe fn with_access(path: &Path, access: i32) -> Result<Self> {
        let path = ffi::c_path(path)?;
        unsafe { Ok(Self(Owned::new(fetch!(brine_source_from_file(path.as_ptr(), access))?))) }
    }

    /// Takes over bytes in memory, such as a `Vec<u8>` or an `Arc<[u8]>`. Nothing is copied.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + 'static) -> Result<Self> {
        unsafe { Ok(Self(Owned::new(fetch!(brine_source_from_buffer(sys::brine_buffer::owning(bytes)))?))) }
    }

    /// Ranges that the application serves, say from object storage. `read_at` fills its slice with the bytes at an
    /// offset; every thread that reads from the source or its tensors calls it.
    pub fn from_fn<F>(size: u64, read_at: F) -> Result<Self>
    where
        F: Fn(u64, &mut [u8]) -> io::Result<()> + Send + Sync + 'static,
    {
        unsafe extern "C" fn run<F: Fn(u64, &mut [u8]) -> io::Result<()>>(
            user: *mut c_void,
            offset: u64,
            data: *mut c_void,
            size: usize,
            error: ErrorSlot,
        ) -> i32 {
            unsafe { guard(error, || Ok((*user.cast::<F>())(offset, callback::room(data, size))?)) }
        }
        let user = Box::into_raw(Box::new(read_at)).cast();
        unsafe {
            let raw = fetch!(brine_source_from_callback(size, Some(run::<F>), user, Some(callback::release::<F>)))?;
            Ok(Self(Owned::new(raw)))
        }
    }

    /// All of a seekable reader. Threads take turns at it.
    pub fn from_reader(mut reader: impl Read + Seek + Send + 'static) -> Result<Self> {
        let size = reader.seek(SeekFrom::End(0))?;
        let reader = Mutex::new(reader);
        Self::from_fn(size, move |offset, room| {
            let mut reader = reader.lock().unwrap_or_else(PoisonError::into_inner);
            reader.seek(SeekFrom::Start(offset))?;
            reader.read_exact(room)
        })
    }

    /// Recognises the outermost layer by its content.
    pub fn detect_format(&self) -> Result<FileType> {
        let mut format = 0;
        let description = unsafe { fetch!(brine_detect_format(self.0.get(), &raw mut format))?.exact()? };
        Ok(FileType { format: Format::or_other(format), description })
    }

    /// Visits each opcode of a pickle, or of a checkpoint's main pickle, up to STOP or the first that cannot be read.
    pub fn disassemble<F: FnMut(Instruction<'_>) -> Result<()>>(&self, limits: &Limits, mut visit: F) -> Result<()> {
        unsafe extern "C" fn run<F: FnMut(Instruction<'_>) -> Result<()>>(
            user: *mut c_void,
            raw: *const sys::brine_instruction,
            error: ErrorSlot,
        ) -> i32 {
            unsafe {
                let sys::brine_instruction { offset, opcode, open_marks, has_argument, argument } = *raw;
                let argument = has_argument.then(|| Value::new(argument));
                guard(error, || {
                    (*user.cast::<F>())(Instruction { offset, opcode: opcode.text(), argument, open_marks })
                })
            }
        }
        unsafe { call!(brine_disassemble(self.0.get(), &limits.raw(), Some(run::<F>), (&raw mut visit).cast())) }
    }
}
