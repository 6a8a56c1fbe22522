//! How two files differ, as `brine diff` prints it.

use super::save::Hooks;
use super::{Checkpoint, Selection};
use crate::ffi::{self, Owned};
use crate::{Result, Threads, sys};

/// What to compare, and how.
#[derive(Default)]
#[must_use]
pub struct DiffOptions<'h> {
    selection: Selection,
    tolerance: Option<(f64, f64)>,
    tensors_only: bool,
    threads: Threads,
    hooks: Hooks<'h>,
}

opaque_debug!(DiffOptions<'_>);

/// How two files differ. In each list the tensors come first.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DiffReport {
    /// Whether all could be compared, and nothing differs.
    pub is_same: bool,
    /// The names that only the first side has.
    pub only_in_a: Vec<String>,
    /// The names that only the second side has.
    pub only_in_b: Vec<String>,
    /// The names that both have, for different things.
    pub changed: Vec<Change>,
    /// The names that one side could not read, and why.
    pub not_compared: Vec<(String, String)>,
    /// How many tensors are equal.
    pub same_tensors: u64,
    /// A sentence for each thing that was left aside.
    pub notes: Vec<String>,
    /// As `brine diff --json` prints it.
    pub json: String,
}

numbered! {
    /// What differs: the first of these that applies.
    #[non_exhaustive]
    pub enum ChangeKind {
        /// The shapes of tensors. Their elements are not compared.
        Shape = BRINE_CHANGE_SHAPE,
        /// The dtypes of tensors.
        DType = BRINE_CHANGE_DTYPE,
        /// The elements of tensors.
        Elements = BRINE_CHANGE_ELEMENTS,
        /// Anything but two tensors.
        Value = BRINE_CHANGE_VALUE,
    }
}

/// A name that both sides have, for different things.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Change {
    /// Of a tensor, or the path of another value.
    pub name: String,
    /// What differs.
    pub kind: ChangeKind,
    /// For people: `float32 [2, 3]`, or the start of a value's `repr`.
    pub a: String,
    /// The same for the second side.
    pub b: String,
    /// How many pairs of numbers were compared.
    pub compared: u64,
    /// How many of them are not equal.
    pub differing: u64,
    /// How many of those differ because one is a NaN or an infinity.
    pub not_finite: u64,
    /// The largest difference among the others.
    pub max_abs_diff: Option<f64>,
    /// The same, relative to the second side.
    pub max_rel_diff: Option<f64>,
}

impl<'h> DiffOptions<'h> {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// For both sides.
    pub fn selection(self, selection: Selection) -> Self {
        Self { selection, ..self }
    }

    /// Makes two numbers equal if `|a - b| <= absolute + relative * |b|`, whatever their dtypes.
    pub fn tolerance(self, absolute: f64, relative: f64) -> Self {
        Self { tolerance: Some((absolute, relative)), ..self }
    }

    /// Whether to leave the other values aside.
    pub fn tensors_only(self, tensors_only: bool) -> Self {
        Self { tensors_only, ..self }
    }

    /// The threads that do the work; by default only the calling one.
    pub fn threads(self, threads: Threads) -> Self {
        Self { threads, ..self }
    }

    /// Told now and then how many bytes are done, and their total. To cancel, it fails.
    pub fn progress(mut self, progress: impl FnMut(u64, u64) -> Result<()> + 'h) -> Self {
        self.hooks.progress = Some(Box::new(progress));
        self
    }

    /// Compares tensors by name, and the other values by path. Order does not matter, and NaN equals NaN.
    pub fn diff(&mut self, a: &Checkpoint, b: &Checkpoint) -> Result<DiffReport> {
        let ((progress, user), (atol, rtol)) = (self.hooks.raw(), self.tolerance.unwrap_or_default());
        let (has_tolerance, tensors_only, threads) = (self.tolerance.is_some(), self.tensors_only, self.threads.raw());
        self.selection.with_raw(|selection| unsafe {
            let struct_size = size_of::<sys::brine_diff_options>();
            let options = sys::brine_diff_options {
                struct_size,
                selection,
                has_tolerance,
                atol,
                rtol,
                tensors_only,
                threads,
                progress,
                user,
            };
            let owner = Owned::new(fetch!(brine_diff(a.raw.get(), b.raw.get(), &options))?);
            let raw = *owner.get();
            Ok(DiffReport {
                is_same: raw.is_same,
                only_in_a: raw.only_in_a.to_vec(),
                only_in_b: raw.only_in_b.to_vec(),
                changed: ffi::slice(raw.changed, raw.changed_count).iter().map(|&each| change(*each)).collect(),
                not_compared: ffi::pairs(ffi::slice(raw.not_compared, raw.not_compared_count)),
                same_tensors: raw.same_tensors,
                notes: raw.notes.to_vec(),
                json: raw.json.text().into(),
            })
        })
    }
}

unsafe fn change(raw: sys::brine_change) -> Change {
    let sys::brine_change { compared, differing, not_finite, .. } = raw;
    let [name, a, b] = [raw.name, raw.a, raw.b].map(|text| unsafe { text.text() }.into());
    let [max_abs_diff, max_rel_diff] =
        [raw.max_abs_diff, raw.max_rel_diff].map(|most| Some(most).filter(|most| !most.is_nan()));
    let kind = ChangeKind::from_number(raw.kind).unwrap_or(ChangeKind::Value);
    Change { name, kind, a, b, compared, differing, not_finite, max_abs_diff, max_rel_diff }
}
