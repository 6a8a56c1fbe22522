//! What the elements of tensors are like, as `brine stats` prints it.

use super::save::Hooks;
use super::{Checkpoint, Selection};
use crate::ffi::{self, Owned};
use crate::{Error, Result, Threads, sys};

/// Which tensors to read, and how.
#[derive(Default)]
#[must_use]
pub struct StatsOptions<'h> {
    selection: Selection,
    bins: usize,
    threads: Threads,
    hooks: Hooks<'h>,
}

opaque_debug!(StatsOptions<'_>);

/// The figures of each tensor, in order.
#[derive(Debug)]
#[non_exhaustive]
pub struct StatsReport {
    /// One for each name.
    pub tensors: Vec<TensorStats>,
    /// A sentence for each step of the selection that matched nothing.
    pub notes: Vec<String>,
    /// As `brine stats --json` prints it.
    pub json: String,
}

/// The figures of one tensor.
#[derive(Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the counts' names say it all")]
pub struct TensorStats {
    pub name: String,
    pub count: u64,
    pub nan: u64,
    pub inf: u64,
    pub zeros: u64,
    /// `None` if no element is finite.
    pub finite: Option<Distribution>,
    /// Why there are no figures, as for a meta tensor.
    pub unreadable: Option<Error>,
}

/// Of the finite elements. Only the JSON has integers beyond 2^53 exactly.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Distribution {
    pub min: f64,
    pub max: f64,
    pub mean: f64,
    /// The standard deviation, with no correction.
    pub std: f64,
    /// Counts in equal steps from `min` to `max`.
    pub histogram: Vec<u64>,
}

impl<'h> StatsOptions<'h> {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// The tensors to read.
    pub fn selection(self, selection: Selection) -> Self {
        Self { selection, ..self }
    }

    /// The steps of each histogram, which takes a second pass.
    pub fn bins(self, bins: usize) -> Self {
        Self { bins, ..self }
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

    /// Reads the tensors in pieces. One that cannot be read does not stop the others.
    pub fn stats(&mut self, checkpoint: &Checkpoint) -> Result<StatsReport> {
        let ((progress, user), bins, threads) = (self.hooks.raw(), self.bins, self.threads.raw());
        self.selection.with_raw(|selection| unsafe {
            let struct_size = size_of::<sys::brine_stats_options>();
            let options = sys::brine_stats_options { struct_size, selection, bins, threads, progress, user };
            let owner = Owned::new(fetch!(brine_stats(checkpoint.raw.get(), &options))?);
            let raw = *owner.get();
            let tensors = ffi::slice(raw.tensors, raw.count).iter().map(|&each| tensor_stats(*each)).collect();
            Ok(StatsReport { tensors, notes: raw.notes.to_vec(), json: raw.json.text().into() })
        })
    }
}

unsafe fn tensor_stats(raw: sys::brine_tensor_stats) -> TensorStats {
    let sys::brine_tensor_stats { count, nan, inf, zeros, min, max, mean, std, .. } = raw;
    unsafe {
        let histogram = ffi::slice(raw.histogram, raw.bins).to_vec();
        let finite = raw.has_finite.then_some(Distribution { min, max, mean, std, histogram });
        TensorStats {
            name: raw.name.text().into(),
            count,
            nan,
            inf,
            zeros,
            finite,
            unreadable: Error::copy_of(raw.unreadable),
        }
    }
}
