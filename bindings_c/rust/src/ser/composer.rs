//! Where the parts of a value go.

use crate::ffi::Owned;
use crate::{Builder, Draft, Error, ErrorCode, Make, Result, Value, sys};
use std::collections::HashMap;

/// Plain containers become steps for the library's writer, which needs no graph. What is inside any other value is
/// held back as drafts, until the builder can make that value.
pub(super) struct Composer<'a> {
    pub(super) builder: Builder<'a>,
    writer: Option<Owned<sys::brine_pickle_writer>>,
    steps: Vec<sys::brine_value>,
    text: Vec<u8>,
    /// The values that are waiting for their drafts.
    holds: usize,
    drafts: Vec<Draft<'a>>,
    /// Each name of a field or variant is made once, so that the pickle holds it once.
    names: HashMap<&'static str, Draft<'a>>,
    /// A `Serialize` that goes on after an error would leave a gap.
    pub(super) has_failed: bool,
    /// The writer is given steps long after they were noted, so the path at that moment is not that of its error.
    writers_error: Option<Error>,
}

impl<'a> Composer<'a> {
    /// With no writer, all is held back.
    pub(super) fn new(builder: Builder<'a>, writer: Option<Owned<sys::brine_pickle_writer>>) -> Self {
        let (holds, room) = if writer.is_some() { (0, 64) } else { (1, 0) };
        let (steps, text, drafts) = (Vec::with_capacity(room), Vec::with_capacity(8 * room), Vec::new());
        Self {
            builder,
            writer,
            steps,
            text,
            holds,
            drafts,
            names: HashMap::new(),
            has_failed: false,
            writers_error: None,
        }
    }

    #[inline]
    pub(super) fn step(&mut self, kind: i32, size: usize) {
        self.steps.push(sys::brine_value { kind, r#as: sys::brine_value_as { handle: size as u64 } });
    }

    #[inline]
    pub(super) fn is_holding(&self) -> bool {
        self.holds > 0
    }

    #[inline]
    pub(super) fn add(&mut self, value: impl Make<'a>) -> Result<()> {
        let draft = value.make(self.builder)?;
        if self.is_holding() {
            self.drafts.push(draft)
        } else {
            self.steps.push(draft.raw)
        }
        Ok(())
    }

    #[inline]
    fn add_text(&mut self, kind: i32, text: &[u8]) -> Result<()> {
        self.step(kind, text.len());
        self.text.extend_from_slice(text);
        Ok(())
    }

    #[inline]
    pub(super) fn add_str(&mut self, text: &str) -> Result<()> {
        if self.is_holding() { self.add(text) } else { self.add_text(sys::BRINE_STEP_STR, text.as_bytes()) }
    }

    pub(super) fn add_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        if self.is_holding() {
            self.add(self.builder.bytes(bytes)?)
        } else {
            self.add_text(sys::BRINE_STEP_BYTES, bytes)
        }
    }

    #[inline]
    pub(super) fn add_name(&mut self, name: &'static str) -> Result<()> {
        if self.is_holding() { self.hold_name(name) } else { self.add_str(name) }
    }

    fn hold_name(&mut self, name: &'static str) -> Result<()> {
        if let Some(&known) = self.names.get(name) {
            return self.add(known);
        }
        let made = self.builder.str(name)?;
        self.names.insert(name, made);
        self.add(made)
    }

    /// Holds back what is added from now on. The result is for `release`.
    pub(super) fn hold(&mut self) -> usize {
        self.holds += 1;
        self.drafts.len()
    }

    /// Adds the value that `make` makes of what was held back.
    pub(super) fn release(
        &mut self,
        first: usize,
        make: impl FnOnce(Builder<'a>, &[Draft<'a>]) -> Result<Draft<'a>>,
    ) -> Result<()> {
        let made = make(self.builder, &self.drafts[first..])?;
        self.drafts.truncate(first);
        self.holds -= 1;
        self.add(made)
    }

    /// Keeps the steps few enough to stay in the processor's cache.
    #[inline]
    pub(super) fn flush_if_full(&mut self) -> Result<()> {
        if self.steps.len() < 1024 && self.text.len() < 16 << 10 { Ok(()) } else { self.flush() }
    }

    fn flush(&mut self) -> Result<()> {
        let Some(writer) = &mut self.writer else { return Ok(()) };
        let (steps, text) = (&self.steps, sys::brine_bytes::new(&self.text));
        let taken = unsafe { call!(brine_pickle_writer_take(writer.get_mut(), steps.as_ptr(), steps.len(), text)) };
        self.steps.clear();
        self.text.clear();
        taken.map_err(|error| {
            let first = self.writers_error.get_or_insert(error);
            Error::new(first.code(), first.message())
        })
    }

    /// Given how serializing went. It ends the pickle, or gives the value if there is no writer.
    pub(super) fn finish(mut self, outcome: Result<()>) -> Result<Draft<'a>> {
        let ended = outcome.and_then(|()| {
            if self.has_failed {
                return Err(Error::new(ErrorCode::InvalidArgument, "a part could not be serialized, and was left out"));
            }
            self.step(sys::BRINE_STEP_FINISH, 0);
            self.flush()
        });
        self.writers_error.map_or(ended, Err)?;
        Ok(self.drafts.pop().unwrap_or(Value::default().into()))
    }
}
