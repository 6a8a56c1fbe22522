//! Writing pickles.

use crate::callback::{self, ErrorSlot, Note, guard};
use crate::{Builder, Document, Draft, Limits, Result, Value, sys};
use std::ffi::c_void;
use std::io::Write;
use std::path::Path;

/// A pickle of protocol 4 that gives an equal graph, with the same sharing.
pub fn dump(root: Value<'_>) -> Result<Vec<u8>> {
    DumpOptions::new().dump(root)
}

type Replace<'h> = dyn for<'a> FnMut(Value<'a>, Builder<'a>) -> Result<Option<Draft<'a>>> + 'h;
type InBand<'h> = dyn FnMut(Value<'_>) -> Result<bool> + 'h;

/// How to write a pickle.
#[derive(Default)]
#[must_use]
pub struct DumpOptions<'h> {
    limits: Limits,
    protocol: Option<u8>,
    respell: bool,
    document: Option<&'h Document>,
    hooks: Hooks<'h>,
}

#[derive(Default)]
struct Hooks<'h> {
    replace: Option<Box<Replace<'h>>>,
    in_band: Option<Box<InBand<'h>>>,
    note: Option<Box<Note<'h>>>,
}

opaque_debug!(DumpOptions<'_>);

impl<'h> DumpOptions<'h> {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// The limits on the output.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// 0 to 5; by default 4. Python 2 reads up to 2.
    pub fn protocol(self, protocol: u8) -> Self {
        Self { protocol: Some(protocol), ..self }
    }

    /// Whether to spell what an old protocol has no opcode for as CPython does, such as a nested class below 4.
    pub fn respell(self, respell: bool) -> Self {
        Self { respell, ..self }
    }

    /// Also writes the [`calls`](Document::calls) of this document.
    pub fn calls_of(self, document: &'h Document) -> Self {
        Self { document: Some(document), ..self }
    }

    /// Told of each class that the protocol has to write as another.
    pub fn note(mut self, note: impl FnMut(&str) + 'h) -> Self {
        self.hooks.note = Some(Box::new(note));
        self
    }

    /// Asked once about each object and persistent id. A value that it returns is written in its place, such as
    /// [`Builder::persistent`] for Python's `persistent_id`.
    pub fn replace(
        mut self,
        replace: impl for<'a> FnMut(Value<'a>, Builder<'a>) -> Result<Option<Draft<'a>>> + 'h,
    ) -> Self {
        self.hooks.replace = Some(Box::new(replace));
        self
    }

    /// Protocol 5's `buffer_callback`: asked about each bytes or bytearray, it returns false to carry that out of band.
    pub fn in_band(mut self, in_band: impl FnMut(Value<'_>) -> Result<bool> + 'h) -> Self {
        self.hooks.in_band = Some(Box::new(in_band));
        self
    }

    /// The pickle's bytes.
    pub fn dump(&mut self, root: Value<'_>) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.write(root, &mut bytes).map(|()| bytes)
    }

    /// Writes the pickle in pieces.
    pub fn write(&mut self, root: Value<'_>, writer: impl Write) -> Result<()> {
        callback::to_writer(writer, |output| self.produce(root, output))
    }

    /// Writes a file, which is replaced only once all is written.
    pub fn dump_file(&mut self, root: Value<'_>, path: impl AsRef<Path>) -> Result<()> {
        callback::to_file(path.as_ref(), |output| self.produce(root, output))
    }

    fn produce(&mut self, root: Value<'_>, output: sys::brine_output) -> Result<()> {
        let options = sys::brine_dump_options {
            struct_size: size_of::<sys::brine_dump_options>(),
            limits: self.limits.raw(),
            has_protocol: self.protocol.is_some(),
            protocol: self.protocol.unwrap_or_default().into(),
            replace: self.hooks.replace.as_ref().and(Some(replace)),
            in_band: self.hooks.in_band.as_ref().and(Some(in_band)),
            document: self.document.map_or(std::ptr::null(), |document| document.raw.get()),
            note: self.hooks.note.as_ref().and(Some(note)),
            respell: self.respell,
            user: (&raw mut self.hooks).cast(),
        };
        unsafe { call!(brine_dump(root.raw, &options, output)) }
    }
}

unsafe extern "C" fn replace(
    user: *mut c_void,
    value: sys::brine_value,
    builder: *mut sys::brine_builder,
    is_replaced: *mut bool,
    replacement: *mut sys::brine_value,
    error: ErrorSlot,
) -> i32 {
    let Some(hook) = (unsafe { &mut (*user.cast::<Hooks>()).replace }) else { return sys::BRINE_OK };
    unsafe {
        guard(error, || {
            if let Some(draft) = hook(Value::new(value), Builder::lent(builder))? {
                (*is_replaced, *replacement) = (true, draft.raw);
            }
            Ok(())
        })
    }
}

unsafe extern "C" fn in_band(user: *mut c_void, value: sys::brine_value, answer: *mut bool, error: ErrorSlot) -> i32 {
    let Some(hook) = (unsafe { &mut (*user.cast::<Hooks>()).in_band }) else { return sys::BRINE_OK };
    unsafe { guard(error, || hook(Value::new(value)).map(|is_in_band| *answer = is_in_band)) }
}

unsafe extern "C" fn note(user: *mut c_void, sentence: sys::brine_string, error: ErrorSlot) -> i32 {
    unsafe { callback::tell(&mut (*user.cast::<Hooks>()).note, sentence, error) }
}
