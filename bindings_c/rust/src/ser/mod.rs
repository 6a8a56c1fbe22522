//! Writing types that implement `serde::Serialize`.

mod class;
mod composer;
mod parts;
mod serializer;

pub(crate) use class::Class;

use crate::ffi::Owned;
use crate::{Builder, Document, Draft, Error, ErrorCode, Result, callback};
use composer::Composer;
use serde::Serialize;
use serializer::Serializer;
use std::fmt::Display;
use std::io::Write;

/// The pickle of a Rust value, in protocol 4.
///
/// | Rust | Python |
/// |---|---|
/// | `None`, `()`, a unit struct | `None` |
/// | numbers, strings, serde's bytes | the same |
/// | sequences and sets | `list`; as a key, `tuple` |
/// | tuples, arrays, tuple structs | `tuple` |
/// | maps and structs | `dict`; a struct as a key, `tuple` |
/// | a variant | its name, or a dict from its name to its content |
/// | `Duration`, and the types of [`time`](crate::time) | `timedelta`, `datetime` and the rest |
///
/// A struct, variant or enum that is renamed to `class:module.Name` becomes an instance. After a comma, `slots`,
/// `state`, `pydantic` or `pydantic1` names the [`Fields`](crate::Fields) of the class, and `args` has it called with
/// the fields in order.
///
/// ```
/// #[derive(serde::Serialize)]
/// #[serde(rename = "class:decimal.Decimal,args")]
/// struct Decimal(&'static str);
///
/// let pickle = brine::to_vec(&("total", Decimal("19.99")))?;
/// assert_eq!(brine::load(pickle)?.root().repr()?, "('total', Decimal('19.99'))");
/// # Ok::<(), brine::Error>(())
/// ```
pub fn to_vec<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>> {
    let mut pickle = Vec::new();
    to_writer(&mut pickle, value).map(|()| pickle)
}

/// As [`to_vec`], to a writer. It writes as it goes, so the writer may have been given a part when it fails.
pub fn to_writer<T: Serialize + ?Sized>(writer: impl Write, value: &T) -> Result<()> {
    callback::to_writer(writer, |output| {
        // The composer frees the library's writer while the output and the builder's values still live.
        Document::build(|builder| {
            let writer = unsafe { Owned::new(fetch!(brine_pickle_writer_new(output.write, output.user))?) };
            compose(Composer::new(builder, Some(writer)), value)
        })
        .map(drop)
    })
}

fn compose<'a, T: Serialize + ?Sized>(mut composer: Composer<'a>, value: &T) -> Result<Draft<'a>> {
    let outcome = value.serialize(Serializer { composer: &mut composer, is_key: false });
    composer.finish(outcome)
}

/// The graph of a Rust value, to write with other [`DumpOptions`](crate::DumpOptions).
pub fn to_document<T: Serialize + ?Sized>(value: &T) -> Result<Document> {
    Document::build(|builder| builder.serialize(value))
}

impl<'a> Builder<'a> {
    /// The Python value that [`to_vec`] would write.
    pub fn serialize<T: Serialize + ?Sized>(self, value: &T) -> Result<Draft<'a>> {
        compose(Composer::new(self, None), value)
    }
}

impl serde::ser::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(ErrorCode::InvalidArgument, message)
    }
}
