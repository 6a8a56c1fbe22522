//! Tensors under their names.

use super::Tensor;
use crate::ffi::{self, Owned};
use crate::{Error, ErrorCode, Result, Threads, sys};
use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::iter::{FusedIterator, Map};
use std::mem::ManuallyDrop;
use std::sync::OnceLock;

/// Tensors under distinct names, in order. It is immutable: each selection gives a new one, and copies no elements.
///
/// A surrogate in a name is spelled `\ud800`.
pub struct StateDict {
    pub(super) raw: Owned<sys::brine_state_dict>,
    entries: Vec<Entry>,
    index: OnceLock<HashMap<&'static str, usize>>,
}

/// Both parts belong to the state dict, and are lent for no longer than it is.
struct Entry {
    name: Cow<'static, str>,
    tensor: ManuallyDrop<Tensor>,
}

impl Entry {
    fn pair(&self) -> (&str, &Tensor) {
        (&self.name, &self.tensor)
    }
}

/// The totals of a state dict. Tied weights count once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The number of tensors.
    pub tensors: u64,
    /// The number of elements.
    pub parameters: u64,
    /// Their size.
    pub bytes: u64,
    /// The further names of tensors that are counted already.
    pub tied: u64,
    /// Tensors that are not listed because a module's `state_dict()` leaves them out.
    pub hidden: u64,
}

crate::make::make! {
    [] StateDict => |all, builder| builder.made(unsafe { fetch!(brine_make_state_dict(builder.raw, all.raw.get())) });
}

/// Calls a function that makes a state dict from one and some strings.
macro_rules! derive {
    ($function:ident($from:expr, $($text:expr),*)) => {
        StateDict::from_raw(fetch!($function($from, $(sys::brine_string::new($text)),*))?)
    };
}

impl StateDict {
    pub(super) unsafe fn from_raw(raw: *mut sys::brine_state_dict) -> Result<Self> {
        let entry = |info: sys::brine_tensor_info| unsafe {
            let tensor = Tensor { raw: Owned::new(info.tensor.cast_mut()), info, threads: Threads::One };
            Entry { name: info.name.text(), tensor: ManuallyDrop::new(tensor) }
        };
        unsafe {
            let raw = Owned::new(raw);
            let infos = ffi::collect(|room, capacity, total| {
                call!(brine_state_dict_list(raw.get(), 0, room, size_of::<sys::brine_tensor_info>(), capacity, total))
            })?;
            Ok(Self { raw, entries: infos.into_iter().map(entry).collect(), index: OnceLock::new() })
        }
    }

    /// An owner of the same names and tensors as a state dict that is only lent.
    pub(super) unsafe fn copy_of(raw: *const sys::brine_state_dict) -> Result<Self> {
        unsafe { derive!(brine_state_dict_strip_prefix(raw, "")) }
    }

    /// From names and tensors. Two equal names are an error.
    pub fn new<'t>(entries: impl IntoIterator<Item = (impl AsRef<str>, &'t Tensor)>) -> Result<Self> {
        let (names, tensors): (Vec<_>, Vec<_>) =
            entries.into_iter().map(|(name, tensor)| (name, tensor.raw.get())).unzip();
        let names: Vec<_> = names.iter().map(|name| sys::brine_string::new(name.as_ref())).collect();
        unsafe { Self::from_raw(fetch!(brine_state_dict_new(names.as_ptr(), tensors.as_ptr(), names.len()))?) }
    }

    /// The number of names.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether it has no tensors.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Each name with its tensor, in order.
    pub fn iter(&self) -> Iter<'_> {
        Iter(self.entries.iter().map(Entry::pair))
    }

    /// The tensor with this name, if there is one.
    pub fn find(&self, name: &str) -> Option<&Tensor> {
        let exact = |(position, entry): (usize, &Entry)| match entry.name {
            Cow::Borrowed(name) => Some((name, position)),
            Cow::Owned(_) => None,
        };
        let index = self.index.get_or_init(|| self.entries.iter().enumerate().filter_map(exact).collect());
        match index.get(name) {
            Some(&position) => Some(&self.entries[position].tensor),
            None if index.len() == self.len() => None,
            None => self.iter().find_map(|(escaped, tensor)| (escaped == name).then_some(tensor)),
        }
    }

    /// The tensor with this name, or [`ErrorCode::NotFound`].
    pub fn at(&self, name: &str) -> Result<&Tensor> {
        self.find(name).ok_or_else(|| {
            // The library's own lookup words the error.
            match unsafe {
                fetch!(brine_state_dict_at(self.raw.get(), sys::brine_string::new(name))).map(|raw| Owned::new(raw))
            } {
                Err(error) => error,
                Ok(_) => Error::new(ErrorCode::NotFound, format!("there is no tensor {name:?}")),
            }
        })
    }

    /// A sentence for each way in which the names are not simply all paths: some were left out, or shortened.
    pub fn notes(&self) -> Result<Vec<String>> {
        unsafe { Ok(ffi::strings(&collect!(brine_state_dict_notes(self.raw.get()))?)) }
    }

    /// The subtree at `key`, such as `state_dict`, with names relative to it.
    pub fn under(&self, key: &str) -> Result<Self> {
        unsafe { derive!(brine_state_dict_under(self.raw.get(), key)) }
    }

    /// Takes `prefix` off the names that have it, and keeps the others.
    pub fn strip_prefix(&self, prefix: &str) -> Result<Self> {
        unsafe { derive!(brine_state_dict_strip_prefix(self.raw.get(), prefix)) }
    }

    /// The tensors with a match for a Perl-style regular expression anywhere in their name.
    pub fn include(&self, pattern: &str) -> Result<Self> {
        unsafe { derive!(brine_state_dict_include(self.raw.get(), pattern)) }
    }

    /// The tensors without a match.
    pub fn exclude(&self, pattern: &str) -> Result<Self> {
        unsafe { derive!(brine_state_dict_exclude(self.raw.get(), pattern)) }
    }

    /// Replaces each match in each name; `$1` is the first group. Two tensors that would get one name are an error.
    pub fn rename(&self, pattern: &str, replacement: &str) -> Result<Self> {
        unsafe { derive!(brine_state_dict_rename(self.raw.get(), pattern, replacement)) }
    }

    /// Its totals.
    pub fn summarize(&self) -> Result<Summary> {
        let sys::brine_summary { tensors, parameters, bytes, tied, hidden } =
            unsafe { describe!(brine_state_dict_summarize(self.raw.get()) -> brine_summary) }?;
        Ok(Summary { tensors, parameters, bytes, tied, hidden })
    }
}

impl Clone for StateDict {
    fn clone(&self) -> Self {
        unsafe { Self::copy_of(self.raw.get()) }.expect("there is memory for a state dict's names")
    }
}

impl fmt::Debug for StateDict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self).finish()
    }
}

impl<'a> IntoIterator for &'a StateDict {
    type Item = (&'a str, &'a Tensor);
    type IntoIter = Iter<'a>;

    fn into_iter(self) -> Iter<'a> {
        self.iter()
    }
}

type Pair<'a> = (&'a str, &'a Tensor);

/// The names and tensors of a [`StateDict`].
#[derive(Clone)]
pub struct Iter<'a>(Map<std::slice::Iter<'a, Entry>, fn(&'a Entry) -> Pair<'a>>);

opaque_debug!(Iter<'_>);

impl<'a> Iterator for Iter<'a> {
    type Item = (&'a str, &'a Tensor);

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl DoubleEndedIterator for Iter<'_> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.0.next_back()
    }
}

impl ExactSizeIterator for Iter<'_> {}
impl FusedIterator for Iter<'_> {}
