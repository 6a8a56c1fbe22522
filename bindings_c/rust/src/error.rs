//! The one error type.

use crate::ffi::Owned;
use crate::sys;
use std::ffi::CStr;
use std::{fmt, io};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

numbered! {
    /// What kind of thing went wrong.
    #[non_exhaustive]
    pub enum ErrorCode {
        /// An allocation failed.
        OutOfMemory = BRINE_OUT_OF_MEMORY,
        /// The operating system or a caller's reader or writer failed.
        Io = BRINE_IO,
        /// The input has no bytes; in a stream, no further pickle.
        Empty = BRINE_EMPTY,
        /// The input ends too early.
        Truncated = BRINE_TRUNCATED,
        /// The input breaks its format.
        Malformed = BRINE_MALFORMED,
        /// The input does not match its own checksum.
        Checksum = BRINE_CHECKSUM,
        /// The input or request is valid, but brine or the target format cannot serve it.
        Unsupported = BRINE_UNSUPPORTED,
        /// A [limit](crate::Limits) was passed.
        OverLimit = BRINE_OVER_LIMIT,
        /// Strict mode does not allow a global.
        Refused = BRINE_REFUSED,
        /// A closure failed for a reason of its own, or panicked.
        HookFailed = BRINE_HOOK_FAILED,
        /// A value is of another kind than the one asked for.
        WrongType = BRINE_WRONG_TYPE,
        /// No such key, index, attribute, field or tensor.
        NotFound = BRINE_NOT_FOUND,
        /// A value does not fit the type asked for.
        OutOfRange = BRINE_OUT_OF_RANGE,
        /// A tensor is described, but the file holds no elements for it.
        NoData = BRINE_NO_DATA,
        /// Names, shapes or dtypes do not agree with what the caller gave.
        Mismatch = BRINE_MISMATCH,
        /// The caller broke a documented rule.
        InvalidArgument = BRINE_INVALID_ARGUMENT,
    }
}

named!(ErrorCode, brine_status_name, "Such as `over_limit`.");

/// Where an error was found, as far as that is known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The byte offset in the member, or else in the input.
    pub offset: Option<u64>,
    /// The file, where one input spans several.
    pub file: Option<String>,
    /// The archive member.
    pub member: Option<String>,
    /// The opcode at the offset, such as `BINGET`.
    pub opcode: Option<String>,
    /// The tensor's name.
    pub tensor: Option<String>,
    /// The way to a value, such as `config.layers[2].width`.
    pub path: Option<String>,
}

/// Why something failed. It displays as one line, with its location, that is safe for a terminal.
pub struct Error(Box<Details>);

struct Details {
    code: ErrorCode,
    message: String,
    location: Location,
    /// The library's own line, which lacks only `outer_path`.
    line: Option<String>,
    outer_path: String,
    io: Option<io::Error>,
}

impl Error {
    /// An error for a closure to return. The call that ran the closure ends with the same code.
    pub fn new(code: ErrorCode, message: impl fmt::Display) -> Self {
        let (message, location) = (message.to_string(), Location::default());
        Self(Box::new(Details { code, message, location, line: None, outer_path: String::new(), io: None }))
    }

    /// What kind of thing went wrong.
    pub fn code(&self) -> ErrorCode {
        self.0.code
    }

    /// The sentence alone. It may quote the input as it is.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Where it went wrong.
    pub fn location(&self) -> &Location {
        &self.0.location
    }

    /// The error of the caller's `Read` or `Write`, if that was the cause.
    pub fn io_error(&self) -> Option<&io::Error> {
        self.0.io.as_ref()
    }

    pub(crate) fn caused_by(mut self, io: Option<io::Error>) -> Self {
        self.0.io = io;
        self
    }

    /// Puts a name, or a subscript in brackets, at the front of the path.
    #[cfg(feature = "serde")]
    pub(crate) fn inside(mut self, step: &str) -> Self {
        let join =
            |rest: &str| format!("{step}{}{rest}", if rest.is_empty() || rest.starts_with('[') { "" } else { "." });
        self.0.location.path = Some(join(self.0.location.path.as_deref().unwrap_or_default()));
        self.0.outer_path = join(&self.0.outer_path);
        self
    }

    /// Takes over what a call left: its status, and `error` unless that is null.
    #[inline]
    pub(crate) unsafe fn check(status: i32, error: *mut sys::brine_error) -> Result<()> {
        if status == sys::BRINE_OK { Ok(()) } else { Err(unsafe { Self::take(status, error) }) }
    }

    #[cold]
    unsafe fn take(status: i32, error: *mut sys::brine_error) -> Self {
        let code = ErrorCode::from_number(status).unwrap_or(ErrorCode::Unsupported);
        unsafe { Self::copy_of(Owned::new(error).get()) }.unwrap_or_else(|| Self::new(code, code))
    }

    /// `error` may be null.
    pub(crate) unsafe fn copy_of(error: *const sys::brine_error) -> Option<Self> {
        let raw = *unsafe { error.as_ref() }?;
        let code = ErrorCode::from_number(raw.status).unwrap_or(ErrorCode::Unsupported);
        let known = |text: sys::brine_string| (text.size != 0).then(|| unsafe { text.text() }.into_owned());
        let mut made = Self::new(code, unsafe { raw.message.text() });
        made.0.line = Some(crate::ffi::escape_invalid(unsafe { CStr::from_ptr(raw.what) }.to_bytes()).into_owned());
        made.0.location = Location {
            offset: raw.has_offset.then_some(raw.offset),
            file: known(raw.file),
            member: known(raw.member),
            opcode: known(raw.opcode),
            tensor: known(raw.tensor),
            path: known(raw.path),
        };
        Some(made)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.0.outer_path.is_empty() {
            write!(f, "{}: ", crate::printable(&self.0.outer_path))?;
        }
        match &self.0.line {
            Some(line) => f.write_str(line),
            None => f.write_str(&crate::printable(&self.0.message)),
        }
    }
}

/// One line, since this is what `main` and `unwrap` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.0.code)
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::new(ErrorCode::Io, &error).caused_by(Some(error))
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        let kind = match error.code() {
            ErrorCode::Io => error.io_error().map_or(io::ErrorKind::Other, io::Error::kind),
            ErrorCode::Empty | ErrorCode::Truncated => io::ErrorKind::UnexpectedEof,
            ErrorCode::OutOfMemory => io::ErrorKind::OutOfMemory,
            ErrorCode::Unsupported => io::ErrorKind::Unsupported,
            ErrorCode::InvalidArgument => io::ErrorKind::InvalidInput,
            _ => io::ErrorKind::InvalidData,
        };
        Self::new(kind, error)
    }
}
