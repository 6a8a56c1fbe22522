//! What every call into libbrine needs.
//!
//! An `unsafe` block without a comment of its own is a plain call, and rests on the rules at the top of brine.h: each
//! pointer comes from a live [`Owned`], a slice or a local; each value comes from a `Value` or `Draft`, whose lifetime
//! keeps its graph alive; arguments are used only during the call; and what comes back borrowed gets the lifetime of
//! the object that it was read from.

use crate::{Error, ErrorCode, Result, callback, sys};
use std::borrow::Cow;
use std::ffi::{CStr, CString, c_char, c_void};
use std::fmt::Write;
use std::path::Path;

/// Calls a function that takes `brine_error**` last.
macro_rules! call {
    ($function:ident($($argument:expr),*)) => {{
        let mut error = std::ptr::null_mut();
        let status = crate::sys::$function($($argument,)* &raw mut error);
        crate::Error::check(status, error)
    }};
}

/// Calls a function whose result is stored through the parameter before the error.
macro_rules! fetch {
    ($function:ident($($argument:expr),*)) => {{
        let mut result = std::mem::zeroed();
        call!($function($($argument,)* &raw mut result)).map(|()| result)
    }};
}

/// Calls a function that fills a description of this type.
macro_rules! describe {
    ($function:ident($($argument:expr),*) -> $info:ident) => {{
        let mut info = crate::sys::$info::default();
        call!($function($($argument,)* &raw mut info, size_of::<crate::sys::$info>())).map(|()| info)
    }};
}

/// Collects all that a function with the parameters `first`, `items`, `capacity` and `total` has to give.
macro_rules! collect {
    ($function:ident($subject:expr)) => {
        crate::ffi::collect(|room, capacity, total| call!($function($subject, 0, room, capacity, total)))
    };
}

/// Declares an enum whose numbers are constants of brine.h.
macro_rules! numbered {
    ($(#[$meta:meta])* pub enum $name:ident { $($(#[$note:meta])* $variant:ident = $constant:ident,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(i32)]
        pub enum $name { $($(#[$note])* $variant = crate::sys::$constant,)* }

        impl $name {
            #[allow(dead_code, reason = "some numbers only travel into the library")]
            #[inline]
            pub(crate) fn from_number(number: i32) -> Option<Self> {
                match number {
                    $(crate::sys::$constant => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

/// Gives a numbered enum the library's names.
macro_rules! named {
    ($name:ident, $function:ident, $note:literal) => {
        impl $name {
            #[doc = $note]
            pub fn name(self) -> &'static str {
                unsafe { crate::ffi::static_str(crate::sys::$function(self as i32)) }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}

/// A `Debug` that shows only the type's name.
macro_rules! opaque_debug {
    ($name:ident $(<$lifetime:lifetime>)?) => {
        impl std::fmt::Debug for $name $(<$lifetime>)? {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    };
}

/// An object that the caller frees.
pub(crate) trait Freed {
    const FREE: unsafe extern "C" fn(*mut Self);
}

macro_rules! freed {
    ($($type:ident => $free:ident,)*) => {$(
        impl Freed for sys::$type {
            const FREE: unsafe extern "C" fn(*mut Self) = sys::$free;
        }
    )*};
}

freed! {
    brine_array => brine_array_free,
    brine_builder => brine_builder_free,
    brine_check_report => brine_check_report_free,
    brine_checkpoint => brine_checkpoint_free,
    brine_diff_report => brine_diff_report_free,
    brine_document => brine_document_free,
    brine_error => brine_error_free,
    brine_pickle_writer => brine_pickle_writer_free,
    brine_python => brine_python_free,
    brine_registry => brine_registry_free,
    brine_source => brine_source_free,
    brine_state_dict => brine_state_dict_free,
    brine_table => brine_table_free,
    brine_stats_report => brine_stats_report_free,
    brine_tensor => brine_tensor_free,
}

/// The owner of an object of the library.
pub(crate) struct Owned<T: Freed>(*mut T);

// SAFETY: brine.h lets any object move between threads, and be shared through const pointers. The closures, buffers
// and natives that an object can hold are all required to allow the same.
unsafe impl<T: Freed> Send for Owned<T> {}
unsafe impl<T: Freed> Sync for Owned<T> {}

impl<T: Freed> Owned<T> {
    /// `pointer` must be a live object that nothing else frees.
    pub(crate) unsafe fn new(pointer: *mut T) -> Self {
        Self(pointer)
    }

    pub(crate) fn get(&self) -> *const T {
        self.0
    }

    pub(crate) fn get_mut(&mut self) -> *mut T {
        self.0
    }

    pub(crate) fn into_raw(self) -> *mut T {
        std::mem::ManuallyDrop::new(self).0
    }
}

impl<T: Freed> Drop for Owned<T> {
    fn drop(&mut self) {
        unsafe { T::FREE(self.0) }
    }
}

/// An empty vector with room for a number of items that a file has chosen.
pub(crate) fn reserve<T>(count: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    match items.try_reserve_exact(count) {
        Ok(()) => Ok(items),
        Err(_) => Err(Error::new(ErrorCode::OutOfMemory, format!("there is no memory for {count} items"))),
    }
}

/// `copy(room, capacity, total)` must fill `room` with as many of the `total` items as fit.
pub(crate) unsafe fn collect<T>(mut copy: impl FnMut(*mut T, usize, *mut usize) -> Result<()>) -> Result<Vec<T>> {
    let mut total = 16; // one call is enough for most containers
    loop {
        let mut items = reserve(total)?;
        copy(items.as_mut_ptr(), items.capacity(), &raw mut total)?;
        if total <= items.capacity() {
            unsafe { items.set_len(total) };
            return Ok(items);
        }
    }
}

/// As `slice::from_raw_parts`, but `data` may be null if there are no items.
pub(crate) unsafe fn slice<'a, T>(data: *const T, count: usize) -> &'a [T] {
    if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(data, count) } }
}

pub(crate) unsafe fn static_str(text: *const c_char) -> &'static str {
    unsafe { CStr::from_ptr(text) }.to_str().unwrap_or("unknown")
}

/// Text from a file as a Rust string. What UTF-8 cannot hold is spelled as Python would: `\ud800`, `\xff`.
pub(crate) fn escape_invalid(mut bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = std::str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let mut text = String::new();
    while let Some(chunk) = bytes.utf8_chunks().next() {
        text.push_str(chunk.valid());
        bytes = match &bytes[chunk.valid().len()..] {
            [0xED, high @ 0xA0..=0xBF, low @ 0x80..=0xBF, rest @ ..] => {
                let _ = write!(text, "\\u{:x}", 0xD000 | (u32::from(high & 0x3F) << 6) | u32::from(low & 0x3F));
                rest
            }
            [byte, rest @ ..] => {
                let _ = write!(text, "\\x{byte:02x}");
                rest
            }
            [] => &[],
        };
    }
    Cow::Owned(text)
}

/// Text that is data, which is exact or an error.
#[inline]
pub(crate) fn exact_str(bytes: &[u8]) -> Result<&str> {
    std::str::from_utf8(bytes).map_err(|error| {
        let place = error.valid_up_to();
        let message = format!("this str holds a surrogate at byte {place}, which a Rust string cannot; read its bytes");
        Error::new(ErrorCode::OutOfRange, message)
    })
}

pub(crate) fn c_path(path: &Path) -> Result<CString> {
    #[cfg(unix)]
    let bytes = Some(std::os::unix::ffi::OsStrExt::as_bytes(path.as_os_str()));
    #[cfg(not(unix))]
    let bytes = path.to_str().map(str::as_bytes);
    bytes
        .and_then(|bytes| CString::new(bytes).ok())
        .ok_or_else(|| Error::new(ErrorCode::InvalidArgument, format!("{path:?} is no valid path")))
}

/// Sizes or strides as the library takes them.
pub(crate) fn c_dims(dims: &[usize]) -> Result<Vec<i64>> {
    let too_large = |dim| Error::new(ErrorCode::OutOfRange, format!("{dim} is too large for a dimension"));
    dims.iter().map(|&dim| i64::try_from(dim).map_err(|_| too_large(dim))).collect()
}

const _: () = assert!(size_of::<usize>() == 8 && cfg!(target_endian = "little"), "brine needs 64 bits, little-endian");

/// A shape that the library has checked, so that no size is negative.
pub(crate) unsafe fn shape<'a>(dims: *const i64, rank: usize) -> &'a [usize] {
    unsafe { slice(dims.cast(), rank) }
}

/// Turns a lookup's miss into `None`.
pub(crate) fn optional<T>(found: Result<T>) -> Result<Option<T>> {
    match found {
        Err(error) if error.code() == ErrorCode::NotFound => Ok(None),
        other => other.map(Some),
    }
}

impl sys::brine_string {
    pub(crate) fn new(text: &(impl AsRef<[u8]> + ?Sized)) -> Self {
        let bytes = text.as_ref();
        Self { data: bytes.as_ptr().cast(), size: bytes.len() }
    }

    pub(crate) unsafe fn bytes<'a>(self) -> &'a [u8] {
        unsafe { slice(self.data.cast(), self.size) }
    }

    pub(crate) unsafe fn text<'a>(self) -> Cow<'a, str> {
        escape_invalid(unsafe { self.bytes() })
    }

    pub(crate) unsafe fn exact<'a>(self) -> Result<&'a str> {
        exact_str(unsafe { self.bytes() })
    }
}

pub(crate) unsafe fn strings(texts: &[sys::brine_string]) -> Vec<String> {
    texts.iter().map(|text| unsafe { text.text() }.into_owned()).collect()
}

pub(crate) unsafe fn pairs(pairs: &[sys::brine_string_pair]) -> Vec<(String, String)> {
    pairs.iter().map(|pair| unsafe { (pair.first.text().into(), pair.second.text().into()) }).collect()
}

/// Strings as the library takes them. They point into `texts`.
pub(crate) fn c_strings(texts: &[String]) -> Vec<sys::brine_string> {
    texts.iter().map(sys::brine_string::new).collect()
}

pub(crate) fn c_pairs(pairs: &[(String, String)]) -> Vec<sys::brine_string_pair> {
    let new = sys::brine_string::new;
    pairs.iter().map(|(first, second)| sys::brine_string_pair { first: new(first), second: new(second) }).collect()
}

impl sys::brine_strings {
    pub(crate) fn new(texts: &[sys::brine_string]) -> Self {
        Self { items: texts.as_ptr(), count: texts.len() }
    }

    pub(crate) unsafe fn to_vec(self) -> Vec<String> {
        unsafe { strings(slice(self.items, self.count)) }
    }
}

impl sys::brine_bytes {
    pub(crate) fn new(bytes: &[u8]) -> Self {
        Self { data: bytes.as_ptr().cast(), size: bytes.len() }
    }

    pub(crate) unsafe fn get<'a>(self) -> &'a [u8] {
        unsafe { slice(self.data.cast(), self.size) }
    }
}

impl sys::brine_buffer {
    /// A buffer that the library copies.
    pub(crate) fn copied(bytes: &[u8]) -> Self {
        Self { data: bytes.as_ptr().cast(), size: bytes.len(), ..Self::default() }
    }

    /// A buffer that the library takes over, and points into. It leaks unless it is passed on.
    pub(crate) fn owning<T, Owner: AsRef<[T]> + Send + 'static>(owner: Owner) -> Self {
        let owner = Box::into_raw(Box::new(owner));
        // SAFETY: the box is not touched again until it is released, so this borrow may last until then.
        let items = unsafe { (*owner).as_ref() };
        let release: unsafe extern "C" fn(*mut c_void) = callback::release::<Owner>;
        Self { data: items.as_ptr().cast(), size: size_of_val(items), owner: owner.cast(), release: Some(release) }
    }
}

/// Bytes that the library has handed over.
#[derive(Default)]
pub(crate) struct Buffer(pub(crate) sys::brine_buffer);

// SAFETY: the bytes are immutable, and any thread may release them.
unsafe impl Send for Buffer {}
unsafe impl Sync for Buffer {}

impl Buffer {
    pub(crate) fn bytes(&self) -> &[u8] {
        unsafe { slice(self.0.data.cast(), self.0.size) }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        unsafe { sys::brine_buffer_free(&raw mut self.0) }
    }
}
