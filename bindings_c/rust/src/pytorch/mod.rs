//! Checkpoints, state dicts and tensors. All three share ownership of their input, so each may outlive the others.

mod checkpoint;
mod convert;
mod load_into;
mod save;
mod state_dict;
mod tensor;
mod tensor_data;

pub use checkpoint::{Checkpoint, Listing, open, open_mapped};
pub use convert::{ConvertOptions, ConvertReport};
pub use load_into::{Destination, LoadIntoOptions, LoadReport, Mismatch, MismatchKind};
pub use save::SaveOptions;
pub use state_dict::{Iter, StateDict, Summary};
pub use tensor::{Layout, Part, Position, StorageInfo, Tensor};
pub use tensor_data::Bytes;
