//! Converting a file, as `brine convert` does.

use super::{Listing, SaveOptions, StateDict};
use crate::callback::{ErrorSlot, guard};
use crate::{Format, LoadOptions, Result, ffi, sys};
use std::ffi::c_void;
use std::path::Path;

type Select<'h> = Box<dyn FnMut(StateDict) -> Result<StateDict> + 'h>;

/// How to convert a file.
#[derive(Default)]
#[must_use]
pub struct ConvertOptions<'h> {
    load: LoadOptions<'h>,
    save: SaveOptions<'h>,
    format: Option<Format>,
    listing: Listing,
    protocol: Option<u8>,
    select: Option<Select<'h>>,
    under: String,
    drop: Vec<String>,
    max_shard_size: u64,
    keep_classes: bool,
    respell: bool,
}

opaque_debug!(ConvertOptions<'_>);

/// What a conversion did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ConvertReport {
    /// The number of names written.
    pub tensors: usize,
    /// The number of tensors that modules hide.
    pub hidden: usize,
    /// A sentence for each way in which the output differs from the input.
    pub notes: Vec<String>,
}

impl<'h> ConvertOptions<'h> {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// How to read the input. Its limits hold for the whole conversion.
    pub fn load(self, load: LoadOptions<'h>) -> Self {
        Self { load, ..self }
    }

    /// How to write tensors.
    pub fn save(self, save: SaveOptions<'h>) -> Self {
        Self { save, ..self }
    }

    /// One that [`SaveOptions::save`] writes, or `Pickle`; by default, what the output's extension stands for.
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Which tensors to write. With [`Listing::All`], the output is a flat state dict.
    pub fn listing(self, listing: Listing) -> Self {
        Self { listing, ..self }
    }

    /// For a pickle: 0 to 5.
    pub fn protocol(self, protocol: u8) -> Self {
        Self { protocol: Some(protocol), ..self }
    }

    /// Picks and renames tensors. The output is then a flat state dict.
    pub fn select(self, select: impl FnMut(StateDict) -> Result<StateDict> + 'h) -> Self {
        Self { select: Some(Box::new(select)), ..self }
    }

    /// A selection before [`select`](Self::select), as by [`state_dict_under`](super::Checkpoint::state_dict_under).
    pub fn under(self, key: impl Into<String>) -> Self {
        Self { under: key.into(), ..self }
    }

    /// One more path to remove. In a PyTorch zip or a pickle all else stays as it is, classes included.
    pub fn drop_path(mut self, path: impl Into<String>) -> Self {
        self.drop.push(path.into());
        self
    }

    /// Whether to leave every class in a PyTorch zip, also when nothing is dropped.
    pub fn keep_classes(self, keep_classes: bool) -> Self {
        Self { keep_classes, ..self }
    }

    /// Writes a flat state dict as [`SaveOptions::save_shards`] does.
    pub fn max_shard_size(self, max_shard_size: u64) -> Self {
        Self { max_shard_size, ..self }
    }

    /// For a pickle: as [`DumpOptions::respell`](crate::DumpOptions::respell).
    pub fn respell(self, respell: bool) -> Self {
        Self { respell, ..self }
    }

    /// `output` is written whole or not at all, and may be the input, which is not mapped.
    pub fn convert_file(&mut self, input: impl AsRef<Path>, output: impl AsRef<Path>) -> Result<ConvertReport> {
        let (input, output) = (ffi::c_path(input.as_ref())?, ffi::c_path(output.as_ref())?);
        let (mut report, save) = (sys::brine_convert_report { tensors: 0, hidden: 0 }, self.save.raw());
        let drop = ffi::c_strings(&self.drop);
        let mut running = Running { select: self.select.as_mut(), notes: Vec::new() };
        self.load.with_raw(|load| {
            let options = sys::brine_convert_options {
                struct_size: size_of::<sys::brine_convert_options>(),
                load,
                save: &save.options,
                format: self.format.unwrap_or(Format::Other) as i32,
                listing: self.listing as i32,
                has_protocol: self.protocol.is_some(),
                protocol: self.protocol.unwrap_or_default().into(),
                select: running.select.as_ref().and(Some(select)),
                note: Some(note),
                user: (&raw mut running).cast(),
                access: sys::BRINE_FILE_READ,
                drop: sys::brine_strings::new(&drop),
                max_shard_size: self.max_shard_size,
                under: sys::brine_string::new(&self.under),
                keep_classes: self.keep_classes,
                respell: self.respell,
            };
            let size = size_of_val(&report);
            unsafe { call!(brine_convert_file(input.as_ptr(), output.as_ptr(), &options, &mut report, size)) }
        })?;
        Ok(ConvertReport { tensors: report.tensors, hidden: report.hidden, notes: running.notes })
    }
}

struct Running<'o, 'h> {
    select: Option<&'o mut Select<'h>>,
    notes: Vec<String>,
}

unsafe extern "C" fn select(
    user: *mut c_void,
    all: *const sys::brine_state_dict,
    selected: *mut *mut sys::brine_state_dict,
    error: ErrorSlot,
) -> i32 {
    let Some(hook) = (unsafe { &mut (*user.cast::<Running>()).select }) else { return sys::BRINE_INVALID_ARGUMENT };
    unsafe { guard(error, || hook(StateDict::copy_of(all)?).map(|chosen| *selected = chosen.raw.into_raw())) }
}

unsafe extern "C" fn note(user: *mut c_void, note: sys::brine_string, _: ErrorSlot) -> i32 {
    unsafe { (*user.cast::<Running>()).notes.push(note.text().into_owned()) };
    sys::BRINE_OK
}
