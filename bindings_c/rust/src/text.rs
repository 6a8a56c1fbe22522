//! Values as text.

use crate::{Limits, Result, Value, callback, sys};
use std::fmt;
use std::io::Write;

#[derive(Clone, Copy, Debug)]
enum Style {
    Repr,
    Pretty,
    Json,
    DataJson,
    GraphJson,
}

/// How a value becomes text. [`Value::repr`], [`Value::to_json`] and `{:#?}` are short for the defaults.
///
/// ```
/// let document = brine::load(b"(lI1\na.")?;
/// assert_eq!(brine::TextOptions::json().indent(2).to_string(document.root())?, "[\n  1\n]");
/// # Ok::<(), brine::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct TextOptions {
    style: Style,
    limits: Limits,
    width: usize,
    indent: usize,
    full: bool,
}

impl TextOptions {
    fn new(style: Style) -> Self {
        Self { style, limits: Limits::new(), width: 0, indent: 0, full: false }
    }

    /// Python's `repr`.
    pub fn repr() -> Self {
        Self::new(Style::Repr)
    }

    /// Laid out for people, abridged, and safe for a terminal.
    pub fn pretty() -> Self {
        Self::new(Style::Pretty)
    }

    /// Plain JSON. A tensor shows as its description.
    pub fn json() -> Self {
        Self::new(Style::Json)
    }

    /// The data alone, as `brine json --data` prints it.
    pub fn data_json() -> Self {
        Self::new(Style::DataJson)
    }

    /// The lossless graph as JSON, with sharing and cycles.
    pub fn graph_json() -> Self {
        Self::new(Style::GraphJson)
    }

    /// The limits on the text.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// For `pretty`: the columns to fill; by default 100.
    pub fn width(self, width: usize) -> Self {
        Self { width, ..self }
    }

    /// For `json` and `data_json`: the spaces for each level. By default all is on one line.
    pub fn indent(self, indent: usize) -> Self {
        Self { indent, ..self }
    }

    /// For `pretty`: whether to leave nothing out.
    pub fn full(self, full: bool) -> Self {
        Self { full, ..self }
    }

    /// The whole text.
    pub fn to_string(&self, value: Value<'_>) -> Result<String> {
        callback::to_string(|output| self.produce(value, output))
    }

    /// Writes the text in pieces.
    pub fn write(&self, value: Value<'_>, writer: impl Write) -> Result<()> {
        callback::to_writer(writer, |output| self.produce(value, output))
    }

    fn produce(&self, value: Value<'_>, output: sys::brine_output) -> Result<()> {
        let options = sys::brine_text_options {
            struct_size: size_of::<sys::brine_text_options>(),
            limits: self.limits.raw(),
            width: self.width,
            indent: self.indent,
            full: self.full,
        };
        match self.style {
            Style::Repr => unsafe { call!(brine_repr(value.raw, &options, output)) },
            Style::Pretty => unsafe { call!(brine_pretty(value.raw, &options, output)) },
            Style::Json => unsafe { call!(brine_json(value.raw, &options, output)) },
            Style::DataJson => unsafe { call!(brine_data_json(value.raw, &options, output)) },
            Style::GraphJson => unsafe { call!(brine_graph_json(value.raw, &options, output)) },
        }
    }
}

/// Text.
impl Value<'_> {
    /// Python's `repr`.
    pub fn repr(self) -> Result<String> {
        TextOptions::repr().to_string(self)
    }

    /// Plain JSON, on one line.
    pub fn to_json(self) -> Result<String> {
        TextOptions::json().to_string(self)
    }
}

/// Abridged: on one line, or with `{:#?}` laid out for people.
impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let options = TextOptions::pretty().width(if f.alternate() { 0 } else { 1 << 20 });
        match options.to_string(*self) {
            Ok(text) => f.write_str(text.trim_end()),
            Err(error) => write!(f, "<{}: {error}>", self.kind()),
        }
    }
}

/// Text from a file, such as a tensor's name, made safe for a terminal.
pub fn printable(text: &str) -> String {
    callback::to_string(|output| unsafe { call!(brine_printable(sys::brine_string::new(text), output)) })
        .unwrap_or_else(|_| text.escape_debug().collect())
}
