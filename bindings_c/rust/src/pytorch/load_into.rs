//! Reading tensors into the application's own memory.

use super::StateDict;
use crate::callback::{ErrorSlot, guard};
use crate::{DType, Element, Result, Threads, dtype, ffi, sys};
use std::ffi::c_void;
use std::marker::PhantomData;

/// Where the tensor with one name goes.
#[derive(Debug)]
pub struct Destination<'a> {
    name: String,
    shape: Vec<usize>,
    dtype: DType,
    data: *mut c_void,
    size: usize,
    room: PhantomData<&'a mut [u8]>,
}

// SAFETY: it stands for a `&mut` slice of numbers.
unsafe impl Send for Destination<'_> {}
unsafe impl Sync for Destination<'_> {}

impl<'a> Destination<'a> {
    /// `room` must be exactly as long as the shape needs.
    pub fn new<T: Element>(name: impl Into<String>, room: &'a mut [T], shape: &[usize]) -> Self {
        let (size, data) = (size_of_val(room), room.as_mut_ptr().cast());
        Self { name: name.into(), shape: shape.to_vec(), dtype: T::DTYPE, data, size, room: PhantomData }
    }

    /// As [`new`](Self::new), for any dtype.
    pub fn from_bytes(name: impl Into<String>, room: &'a mut [u8], dtype: DType, shape: &[usize]) -> Self {
        Self { dtype, ..Self::new(name, room, shape) }
    }
}

/// How [`StateDict::load_into`] goes about it.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct LoadIntoOptions {
    partial: bool,
    ignore_unexpected: bool,
    convert: bool,
    threads: Threads,
}

impl LoadIntoOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether to load what fits. Otherwise any difference is an error, before a byte is written.
    pub fn partial(self, partial: bool) -> Self {
        Self { partial, ..self }
    }

    /// Whether a tensor that has no destination is no difference.
    pub fn ignore_unexpected(self, ignore_unexpected: bool) -> Self {
        Self { ignore_unexpected, ..self }
    }

    /// Whether to convert a tensor to its destination's dtype.
    pub fn convert(self, convert: bool) -> Self {
        Self { convert, ..self }
    }

    /// The threads that read.
    pub fn threads(self, threads: Threads) -> Self {
        Self { threads, ..self }
    }
}

numbered! {
    /// Why a tensor does not fit its destination.
    #[non_exhaustive]
    pub enum MismatchKind {
        /// The shapes differ.
        Shape = BRINE_REPORT_WRONG_SHAPE,
        /// The dtypes differ.
        DType = BRINE_REPORT_WRONG_DTYPE,
        /// The tensor cannot be read.
        Unreadable = BRINE_REPORT_UNREADABLE,
    }
}

/// A tensor that does not fit its destination.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch {
    /// The name of both.
    pub name: String,
    /// What differs.
    pub kind: MismatchKind,
    /// The same as a sentence.
    pub reason: String,
}

/// What became of each name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadReport {
    /// The destinations that were filled.
    pub loaded: Vec<String>,
    /// The destinations that have no tensor.
    pub missing: Vec<String>,
    /// The tensors that have no destination.
    pub unexpected: Vec<String>,
    /// The tensors that do not fit theirs.
    pub mismatched: Vec<Mismatch>,
}

/// Loading into a model.
impl StateDict {
    /// Reads tensors into the application's own memory, as PyTorch's `load_state_dict` does into a module.
    pub fn load_into(&self, destinations: &mut [Destination<'_>], options: LoadIntoOptions) -> Result<LoadReport> {
        let report = unsafe { self.match_up(destinations, options, false) };
        for place in destinations {
            unsafe { dtype::mend_bools(place.dtype, place.data, place.size) };
        }
        report
    }

    /// What a partial [`load_into`](Self::load_into) would report. It reads and writes nothing.
    pub fn compare(&self, destinations: &[Destination<'_>], options: LoadIntoOptions) -> Result<LoadReport> {
        unsafe { self.match_up(destinations, options, true) }
    }

    /// Unless it is to `compare_only`, the caller must have the destinations to itself.
    unsafe fn match_up(
        &self,
        places: &[Destination<'_>],
        how: LoadIntoOptions,
        compare_only: bool,
    ) -> Result<LoadReport> {
        let shapes = places.iter().map(|place| ffi::c_dims(&place.shape)).collect::<Result<Vec<_>>>()?;
        let raw_place = |(place, shape): (&Destination, &Vec<i64>)| sys::brine_destination {
            name: sys::brine_string::new(&place.name),
            data: place.data,
            size: place.size,
            dtype: place.dtype as i32,
            rank: shape.len(),
            shape: shape.as_ptr(),
        };
        let places: Vec<_> = places.iter().zip(&shapes).map(raw_place).collect();
        let mut report = LoadReport::default();
        let options = sys::brine_load_into_options {
            struct_size: size_of::<sys::brine_load_into_options>(),
            partial: how.partial,
            ignore_unexpected: how.ignore_unexpected,
            convert: how.convert,
            compare_only,
            threads: how.threads.raw(),
            report: Some(record),
            user: (&raw mut report).cast(),
        };
        unsafe { call!(brine_load_into(self.raw.get(), places.as_ptr(), places.len(), &options)) }.map(|()| report)
    }
}

unsafe extern "C" fn record(
    user: *mut c_void,
    outcome: i32,
    name: sys::brine_string,
    reason: sys::brine_string,
    error: ErrorSlot,
) -> i32 {
    unsafe {
        guard(error, || {
            let (report, name) = (&mut *user.cast::<LoadReport>(), name.text().into_owned());
            match outcome {
                sys::BRINE_REPORT_LOADED => report.loaded.push(name),
                sys::BRINE_REPORT_MISSING => report.missing.push(name),
                sys::BRINE_REPORT_UNEXPECTED => report.unexpected.push(name),
                _ => {
                    let kind = MismatchKind::from_number(outcome).unwrap_or(MismatchKind::Unreadable);
                    report.mismatched.push(Mismatch { name, kind, reason: reason.text().into_owned() });
                }
            }
            Ok(())
        })
    }
}
