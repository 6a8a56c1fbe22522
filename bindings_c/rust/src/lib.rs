//! Reads and writes Python pickles and PyTorch checkpoints, with no Python and without running anything that a file
//! names. A value is either exact or a clear [`Error`]. An unknown class is data that you can inspect.
//!
//! ```
//! # std::env::set_current_dir("../../docs")?;
//! let checkpoint = brine::pytorch::open("sample.pth")?;
//! assert_eq!(checkpoint.root().at_path("config.lr")?.as_f64()?, 0.001);
//!
//! let weights = checkpoint.state_dict()?.under("state_dict")?;
//! let bias: Vec<f32> = weights.at("fc.bias")?.to_vec()?;
//! assert_eq!(bias.len(), 10);
//! # Ok::<(), brine::Error>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | Read a pickle, joblib or NumPy file | [`load`], [`load_file`], [`LoadOptions`], [`Value`] |
//! | Read into your own types | `from_value` and `from_slice`, with the feature `serde` |
//! | Read dates, decimals and arrays | [`python`], [`numpy`] |
//! | Reconstruct your own classes | [`Registry`], [`Reconstructor`] |
//! | Read, write and convert checkpoints | [`pytorch`] |
//! | Write your own types | `to_vec` and `to_writer`, with the feature `serde` |
//! | Use chrono's or jiff's types | `time`, with the feature `chrono` or `jiff` |
//! | Write any graph | [`Document::build`], [`dump`], [`DumpOptions`] |
//!
//! The crate links to the installed libbrine, which it finds through pkg-config.

#[macro_use]
mod ffi;

mod builder;
mod callback;
#[cfg(feature = "serde")]
mod de;
mod document;
mod dtype;
mod dump;
mod error;
mod hooks;
mod integer;
mod key;
mod limits;
mod load;
mod make;
pub mod numpy;
mod object;
pub mod python;
pub mod pytorch;
mod reading;
#[cfg(feature = "serde")]
mod ser;
mod source;
mod sys;
mod table;
mod text;
#[cfg(feature = "serde")]
pub mod time;
mod value;

pub use builder::{Builder, Draft, Fields};
#[cfg(feature = "serde")]
pub use de::{Deserializer, from_slice, from_value};
pub use document::Document;
pub use dtype::{Complex, DType, Element, Threads};
pub use dump::{DumpOptions, dump};
pub use error::{Error, ErrorCode, Location, Result};
pub use hooks::{Outcome, RawInput, Reconstructor, Registry};
pub use integer::BigInt;
pub use key::Key;
pub use limits::{Limit, Limits};
pub use load::{LoadOptions, Memo, Python2Strings, load, load_file};
pub use make::Make;
pub use object::{EnumMember, Global, Object, Recipe};
pub use reading::{Reading, Role};
#[cfg(feature = "serde")]
pub use ser::{to_document, to_vec, to_writer};
pub use source::{FileType, Format, Instruction, Source};
pub use table::{Table, TableOptions};
pub use text::{TextOptions, printable};
pub use value::{Kind, Value};

/// The version of the libbrine that is linked, as "major.minor.patch".
pub fn version() -> &'static str {
    unsafe { ffi::static_str(sys::brine_version()) }
}

#[cfg(all(doctest, feature = "serde"))]
#[doc = include_str!("../../../docs/rust.md")]
struct Manual;

#[cfg(all(doctest, feature = "chrono"))]
#[doc = include_str!("../../../docs/recipes.md")]
struct Recipes;
