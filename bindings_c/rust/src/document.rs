//! The owner of a graph.

use crate::ffi::Owned;
use crate::{Global, Result, Value, sys};
use std::fmt;

/// Owns a graph, its natives and its input. It is immutable, so any number of threads may read it.
///
/// Its values borrow from it, and so does all that is read from them:
///
/// ```compile_fail,E0597
/// let text = {
///     let document = brine::load(b"Vhello\n.").unwrap();
///     document.root().as_str().unwrap()
/// };
/// println!("{text}");
/// ```
pub struct Document {
    pub(crate) raw: Owned<sys::brine_document>,
    pub(crate) notes: Vec<String>,
}

impl Document {
    pub(crate) unsafe fn new(raw: *mut sys::brine_document) -> Self {
        Self { raw: unsafe { Owned::new(raw) }, notes: Vec::new() }
    }

    /// The value that was pickled.
    pub fn root(&self) -> Value<'_> {
        unsafe { Value::new(fetch!(brine_document_root(self.raw.get())).expect("a document has a root")) }
    }

    /// The highest protocol that the pickle declares. Protocol 1 reads as 0.
    pub fn protocol(&self) -> u8 {
        self.info().protocol as u8
    }

    /// The size of the pickle. The next one, if there is one, starts here.
    pub fn bytes_read(&self) -> u64 {
        self.info().bytes_read
    }

    /// A sentence for each part of a file that was left unread, such as a second pickle.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Every global that the pickle names, once each.
    pub fn globals(&self) -> Result<Vec<Global<'_>>> {
        unsafe { Global::all(collect!(brine_document_globals(self.raw.get()))?) }
    }

    /// The calls whose results the pickle drops, and that belong to no object: mostly code that was added to a file.
    pub fn calls(&self) -> Result<Vec<Value<'_>>> {
        Ok(self.root().siblings(unsafe { collect!(brine_document_calls(self.raw.get())) }?))
    }

    fn info(&self) -> sys::brine_document_info {
        unsafe { describe!(brine_document_describe(self.raw.get()) -> brine_document_info) }
            .expect("a document has a description")
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Document").field(&self.root()).finish()
    }
}
