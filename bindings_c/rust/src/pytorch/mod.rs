//! Checkpoints, state dicts and tensors. All three share ownership of their input, so each may outlive the others.

mod check;
mod checkpoint;
mod convert;
mod diff;
mod load_into;
mod save;
mod selection;
mod state_dict;
mod stats;
mod tensor;
mod tensor_data;

pub use check::{CheckOptions, CheckReport, FileCheck};
pub use checkpoint::{Checkpoint, Listing, open, open_mapped};
pub use convert::{ConvertOptions, ConvertReport};
pub use diff::{Change, ChangeKind, DiffOptions, DiffReport};
pub use load_into::{Destination, LoadIntoOptions, LoadReport, Mismatch, MismatchKind};
pub use save::SaveOptions;
pub use selection::Selection;
pub use state_dict::{Iter, StateDict, Summary};
pub use stats::{Distribution, StatsOptions, StatsReport, TensorStats};
pub use tensor::{Layout, Part, Position, StorageInfo, Tensor};
pub use tensor_data::Bytes;
