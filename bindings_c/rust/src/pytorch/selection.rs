//! Which tensors a report is about.

use super::Listing;
use crate::{ffi, sys};

/// Steps that pick and rename tensors, in the order in which they apply, as the methods of
/// [`StateDict`](super::StateDict) do.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Selection {
    listing: Listing,
    under: String,
    strip_prefixes: Vec<String>,
    includes: Vec<String>,
    excludes: Vec<String>,
    renames: Vec<(String, String)>,
}

impl Selection {
    /// Every tensor, under its own name.
    pub fn new() -> Self {
        Self::default()
    }

    /// Which of a module's tensors get a name.
    pub fn listing(self, listing: Listing) -> Self {
        Self { listing, ..self }
    }

    /// The subtree at this key.
    pub fn under(self, key: impl Into<String>) -> Self {
        Self { under: key.into(), ..self }
    }

    /// One more prefix to take off.
    pub fn strip_prefix(mut self, prefix: impl Into<String>) -> Self {
        self.strip_prefixes.push(prefix.into());
        self
    }

    /// A name stays if it has a match for any of these patterns.
    pub fn include(mut self, pattern: impl Into<String>) -> Self {
        self.includes.push(pattern.into());
        self
    }

    /// One more pattern to leave out.
    pub fn exclude(mut self, pattern: impl Into<String>) -> Self {
        self.excludes.push(pattern.into());
        self
    }

    /// One more pattern to replace.
    pub fn rename(mut self, pattern: impl Into<String>, replacement: impl Into<String>) -> Self {
        self.renames.push((pattern.into(), replacement.into()));
        self
    }

    /// Lends the library's form of this to one call.
    pub(super) fn with_raw<T>(&self, run: impl FnOnce(sys::brine_selection) -> T) -> T {
        let [strip_prefixes, includes, excludes] =
            [&self.strip_prefixes, &self.includes, &self.excludes].map(|texts| ffi::c_strings(texts));
        let renames = ffi::c_pairs(&self.renames);
        run(sys::brine_selection {
            listing: self.listing as i32,
            under: sys::brine_string::new(&self.under),
            strip_prefixes: sys::brine_strings::new(&strip_prefixes),
            includes: sys::brine_strings::new(&includes),
            excludes: sys::brine_strings::new(&excludes),
            renames: renames.as_ptr(),
            rename_count: renames.len(),
        })
    }
}
