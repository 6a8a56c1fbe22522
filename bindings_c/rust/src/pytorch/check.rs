//! Whether files are whole, and what they would make Python import, as `brine check` prints it.

use super::save::Hooks;
use crate::ffi::{self, Owned};
use crate::{Error, Format, LoadOptions, Result, Source, Threads, sys};
use std::path::Path;

/// How to judge files.
#[derive(Default)]
#[must_use]
pub struct CheckOptions<'h> {
    load: LoadOptions<'h>,
    allow: Vec<String>,
    each: bool,
    threads: Threads,
    hooks: Hooks<'h>,
}

opaque_debug!(CheckOptions<'_>);

/// What was found in all files.
#[derive(Debug)]
#[non_exhaustive]
pub struct CheckReport {
    /// Whether no file fails.
    pub is_ok: bool,
    /// Each file that was examined.
    pub files: Vec<FileCheck>,
    /// The files that are no pickle, array or checkpoint, and what they are.
    pub skipped: Vec<(String, String)>,
}

/// What was found in one file.
#[derive(Debug)]
#[non_exhaustive]
pub struct FileCheck {
    /// Its path.
    pub file: String,
    /// `Other` if it was not recognized.
    pub format: Format,
    /// As `module.name`, once each and in file order.
    pub globals: Vec<String>,
    /// The globals that are neither known data nor allowed.
    pub unknown: Vec<String>,
    /// In strict mode the same; otherwise none.
    pub refused: Vec<String>,
    /// One with several names counts once.
    pub tensors: u64,
    /// Those that have no elements to read.
    pub unreadable_tensors: u64,
    /// The archive members whose checksum is right.
    pub verified_crcs: u64,
    /// A sentence for each part that was not examined.
    pub notes: Vec<String>,
    /// Why the file fails.
    pub error: Option<Error>,
    /// The line that `brine check --json` prints.
    pub json: String,
}

impl<'h> CheckOptions<'h> {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// In strict mode, a file fails if it names an unknown global. The limits hold for each file.
    pub fn load(self, load: LoadOptions<'h>) -> Self {
        Self { load, ..self }
    }

    /// One more global that counts as known. A `*` stands for any text: `omegaconf.*`.
    pub fn allow(mut self, pattern: impl Into<String>) -> Self {
        self.allow.push(pattern.into());
        self
    }

    /// Whether to also examine what follows a file's first pickle, as `FILE#2` and so on.
    pub fn each(self, each: bool) -> Self {
        Self { each, ..self }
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

    /// Decodes a file, or every pickle and checkpoint under a folder, and verifies each CRC. A file that is missing or
    /// faulty is no error: the report tells of it.
    pub fn check(&mut self, path: impl AsRef<Path>) -> Result<CheckReport> {
        let path = ffi::c_path(path.as_ref())?;
        self.run(|options| unsafe { fetch!(brine_check(path.as_ptr(), options)) })
    }

    /// As [`check`](Self::check), for a file's content.
    pub fn check_source(&mut self, source: &Source) -> Result<CheckReport> {
        self.run(|options| unsafe { fetch!(brine_check_source(source.0.get(), options)) })
    }

    fn run(
        &mut self,
        check: impl FnOnce(&sys::brine_check_options) -> Result<*mut sys::brine_check_report>,
    ) -> Result<CheckReport> {
        let ((progress, user), allow) = (self.hooks.raw(), ffi::c_strings(&self.allow));
        let (each, threads) = (self.each, self.threads.raw());
        self.load.with_raw(|load| unsafe {
            let (struct_size, access) = (size_of::<sys::brine_check_options>(), sys::BRINE_FILE_READ);
            let allow = sys::brine_strings::new(&allow);
            let owner = Owned::new(check(&sys::brine_check_options {
                struct_size,
                load,
                allow,
                each,
                access,
                threads,
                progress,
                user,
            })?);
            let raw = *owner.get();
            Ok(CheckReport {
                is_ok: raw.is_ok,
                files: ffi::slice(raw.files, raw.count).iter().map(|&each| file_check(*each)).collect(),
                skipped: ffi::pairs(ffi::slice(raw.skipped, raw.skipped_count)),
            })
        })
    }
}

unsafe fn file_check(raw: sys::brine_file_check) -> FileCheck {
    unsafe {
        FileCheck {
            file: raw.file.text().into(),
            format: Format::or_other(raw.format),
            globals: raw.globals.to_vec(),
            unknown: raw.unknown.to_vec(),
            refused: raw.refused.to_vec(),
            tensors: raw.tensors,
            unreadable_tensors: raw.unreadable_tensors,
            verified_crcs: raw.verified_crcs,
            notes: raw.notes.to_vec(),
            error: Error::copy_of(raw.error),
            json: raw.json.text().into(),
        }
    }
}
