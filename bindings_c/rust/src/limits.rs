//! What one operation may spend on an input.

use crate::sys;
use std::fmt;

numbered! {
    /// Something that a small file can make large.
    #[non_exhaustive]
    pub enum Limit {
        /// Bytes held by a graph and the work of making it.
        Memory = BRINE_LIMIT_MEMORY,
        /// Bytes that compressed data may expand to.
        Decompressed = BRINE_LIMIT_DECOMPRESSED,
        /// Bytes copied, hashed or checksummed, plus 32 for each node visited.
        Work = BRINE_LIMIT_WORK,
        /// Bytes of one expanded or sparse tensor in dense form.
        DenseSize = BRINE_LIMIT_DENSE_SIZE,
        /// Bytes of text or of a converted file.
        Output = BRINE_LIMIT_OUTPUT,
        /// Number of tensor names.
        Names = BRINE_LIMIT_NAMES,
        /// Bytes in one tensor name.
        NameLength = BRINE_LIMIT_NAME_LENGTH,
        /// Digits of an integer in decimal.
        IntegerDigits = BRINE_LIMIT_INTEGER_DIGITS,
        /// Dimensions of a tensor or array.
        Rank = BRINE_LIMIT_RANK,
        /// Pickles or checkpoints inside pickles.
        Nesting = BRINE_LIMIT_NESTING,
        /// Levels that a view or a deserializer may descend.
        Depth = BRINE_LIMIT_DEPTH,
    }
}

/// The limits that differ from their defaults, which are safe for untrusted files.
///
/// ```
/// use brine::{Limit, Limits};
///
/// let limits = Limits::new().set(Limit::Memory, 1 << 20).scale(Limit::Work, 1 << 20, 16).lift(Limit::Names);
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Limits(Vec<sys::brine_limit>);

impl Limits {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// For services that take uploads: 2 s and 512 MiB for each MiB of input. Very compressible files are refused.
    pub fn strict() -> Self {
        Self::preset(sys::BRINE_PRESET_STRICT)
    }

    /// For files that you trust. Only `Nesting` and `Depth` stay, because they protect the stack.
    pub fn unlimited() -> Self {
        Self::preset(sys::BRINE_PRESET_NONE)
    }

    fn preset(preset: i32) -> Self {
        Self(vec![sys::brine_limit { which: sys::BRINE_LIMIT_PRESET, floor: preset as u64, per_input_byte: 0 }])
    }

    /// Fixes a limit, whatever the input's size.
    pub fn set(self, limit: Limit, most: u64) -> Self {
        self.scale(limit, most, 0)
    }

    /// Sets a limit to `floor + per_input_byte * input size`.
    pub fn scale(mut self, limit: Limit, floor: u64, per_input_byte: u64) -> Self {
        self.0.retain(|other| other.which != limit as i32);
        self.0.push(sys::brine_limit { which: limit as i32, floor, per_input_byte });
        self
    }

    /// Removes a limit.
    pub fn lift(self, limit: Limit) -> Self {
        self.set(limit, u64::MAX)
    }

    /// The floor, and the factor for each byte of input.
    #[cfg(feature = "serde")]
    pub(crate) fn allowance(&self, limit: Limit) -> (u64, u64) {
        let given = |which| self.0.iter().copied().find(|each| each.which == which);
        let preset = given(sys::BRINE_LIMIT_PRESET).map_or(sys::BRINE_PRESET_DEFAULT, |preset| preset.floor as i32);
        let found = given(limit as i32).unwrap_or_else(|| {
            unsafe { fetch!(brine_preset_limit(preset, limit as i32)) }.expect("the header has both constants")
        });
        (found.floor, found.per_input_byte)
    }

    /// It points into `self`.
    pub(crate) fn raw(&self) -> sys::brine_limits {
        sys::brine_limits { items: self.0.as_ptr(), count: self.0.len() }
    }
}

impl fmt::Debug for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entry =
            |each: &sys::brine_limit| Some((Limit::from_number(each.which)?, (each.floor, each.per_input_byte)));
        let mut map = f.debug_map();
        if let Some(preset) = self.0.first().filter(|first| first.which == sys::BRINE_LIMIT_PRESET) {
            map.entry(&"preset", &if preset.floor == sys::BRINE_PRESET_STRICT as u64 { "strict" } else { "none" });
        }
        map.entries(self.0.iter().filter_map(entry)).finish()
    }
}
