//! Calls from the library back into Rust. No panic may unwind through them.

use crate::ffi::{self, Buffer};
use crate::{Error, ErrorCode, Location, Result, sys};
use std::any::Any;
use std::ffi::c_void;
use std::io::{self, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

pub(crate) type ErrorSlot = *mut *mut sys::brine_error;

/// Runs a callback's body, and reports its error or panic through `slot`.
pub(crate) unsafe fn guard(slot: ErrorSlot, body: impl FnOnce() -> Result<()>) -> i32 {
    // The error is dropped in here too, since it may own one of the application's.
    let run = || body().map_err(|error| (error.code(), sentence_of(&error)));
    let (code, message) = match catch_unwind(AssertUnwindSafe(run)) {
        Ok(Ok(())) => return sys::BRINE_OK,
        Ok(Err(failure)) => failure,
        Err(payload) => (ErrorCode::HookFailed, describe_panic(payload)),
    };
    unsafe { sys::brine_fail(slot, code as i32, sys::brine_string::new(&message)) }
}

/// Only a sentence crosses the boundary, so a location has to travel inside it.
fn sentence_of(error: &Error) -> String {
    if *error.location() == Location::default() { error.message().to_owned() } else { error.to_string() }
}

fn describe_panic(payload: Box<dyn Any + Send>) -> String {
    let text = payload.downcast_ref::<&str>().copied().or(payload.downcast_ref::<String>().map(String::as_str));
    let message = format!("a closure panicked: {}", text.unwrap_or("no message"));
    drop_contained(payload);
    message
}

fn drop_contained<T>(value: T) {
    if let Err(payload) = catch_unwind(AssertUnwindSafe(|| drop(value))) {
        if !payload.is::<&str>() && !payload.is::<String>() {
            std::mem::forget(payload); // its own drop may panic again
        }
    }
}

pub(crate) type Note<'h> = dyn FnMut(&str) + 'h;

/// The body of a `brine_note_fn`.
pub(crate) unsafe fn tell(hook: &mut Option<Box<Note<'_>>>, sentence: sys::brine_string, error: ErrorSlot) -> i32 {
    let Some(hook) = hook else { return sys::BRINE_OK };
    unsafe {
        guard(error, || {
            hook(&sentence.text());
            Ok(())
        })
    }
}

/// Frees a `Box<T>` that the library was given.
pub(crate) unsafe extern "C" fn release<T>(owner: *mut c_void) {
    drop_contained(unsafe { Box::from_raw(owner.cast::<T>()) });
}

/// A shared reference as a callback's `user`.
pub(crate) fn user<T>(context: &T) -> *mut c_void {
    std::ptr::from_ref(context).cast_mut().cast()
}

/// A reader or writer, with the error that only its sentence can follow through the library.
struct Stream<T> {
    inner: T,
    failure: Option<io::Error>,
}

impl<T> Stream<T> {
    fn run<R>(inner: T, body: impl FnOnce(*mut c_void) -> Result<R>) -> Result<R> {
        let mut stream = Self { inner, failure: None };
        body((&raw mut stream).cast()).map_err(|error| error.caused_by(stream.failure))
    }

    fn fail(&mut self, error: io::Error) -> Error {
        Error::new(ErrorCode::Io, self.failure.insert(error))
    }
}

/// Room that the library wants filled. It is zeroed first: safe code may read it.
pub(crate) unsafe fn room<'a>(data: *mut c_void, size: usize) -> &'a mut [u8] {
    if size == 0 {
        return &mut [];
    }
    unsafe {
        data.write_bytes(0, size);
        std::slice::from_raw_parts_mut(data.cast(), size)
    }
}

/// A reader may answer with a few bytes at a time, so zeroing all the room for each would take quadratic time.
const LARGEST_READ: usize = 256 << 10;

unsafe extern "C" fn read<R: Read>(
    user: *mut c_void,
    data: *mut c_void,
    capacity: usize,
    size: *mut usize,
    error: ErrorSlot,
) -> i32 {
    unsafe {
        let (stream, room) = (&mut *user.cast::<Stream<R>>(), room(data, capacity.min(LARGEST_READ)));
        guard(error, || {
            *size = loop {
                match stream.inner.read(room) {
                    Ok(count) if count <= room.len() => break count,
                    Ok(_) => {
                        return Err(Error::new(ErrorCode::Io, "the reader claims more bytes than it had room for"));
                    }
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    Err(error) => return Err(stream.fail(error)),
                }
            };
            Ok(())
        })
    }
}

unsafe extern "C" fn write<W: Write>(user: *mut c_void, data: *const c_void, size: usize, error: ErrorSlot) -> i32 {
    unsafe {
        let stream = &mut *user.cast::<Stream<W>>();
        guard(error, || stream.inner.write_all(ffi::slice(data.cast(), size)).map_err(|error| stream.fail(error)))
    }
}

pub(crate) fn from_reader<R: Read, T>(
    reader: R,
    consume: impl FnOnce(sys::brine_read_fn, *mut c_void) -> Result<T>,
) -> Result<T> {
    Stream::run(reader, |user| consume(Some(read::<R>), user))
}

/// Flushes, so that a `BufWriter` passed by value cannot lose an error when it is dropped.
pub(crate) fn to_writer<W: Write>(mut writer: W, produce: impl FnOnce(sys::brine_output) -> Result<()>) -> Result<()> {
    Stream::run(&mut writer, |user| {
        produce(sys::brine_output { write: Some(write::<&mut W>), user, ..Default::default() })
    })?;
    Ok(writer.flush()?)
}

pub(crate) fn to_file(path: &Path, produce: impl FnOnce(sys::brine_output) -> Result<()>) -> Result<()> {
    let path = ffi::c_path(path)?;
    produce(sys::brine_output { path: path.as_ptr(), ..Default::default() })
}

pub(crate) fn to_buffer(produce: impl FnOnce(sys::brine_output) -> Result<()>) -> Result<Buffer> {
    let mut buffer = Buffer::default();
    produce(sys::brine_output { buffer: &raw mut buffer.0, ..Default::default() })?;
    Ok(buffer)
}

pub(crate) fn to_string(produce: impl FnOnce(sys::brine_output) -> Result<()>) -> Result<String> {
    Ok(ffi::escape_invalid(to_buffer(produce)?.bytes()).into_owned())
}
