//! What a lookup takes.

use crate::{Value, sys};

/// A key or index: a string, a number, or a [`Value`] from any document. Keys are equal as they are in Python.
#[derive(Clone, Copy, Debug)]
pub struct Key<'k>(pub(crate) Form<'k>);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Form<'k> {
    Text(&'k str),
    Value(Value<'k>),
    /// Beyond `i64`, so it needs a document of its own.
    Large(u64),
}

impl Key<'_> {
    /// Calls whichever of two functions takes this key.
    pub(crate) fn pass<T>(
        self,
        as_text: impl FnOnce(sys::brine_string) -> crate::Result<T>,
        as_value: impl FnOnce(sys::brine_value) -> crate::Result<T>,
    ) -> crate::Result<T> {
        match self.0 {
            Form::Text(text) => as_text(sys::brine_string::new(text)),
            Form::Value(value) => as_value(value.raw),
            Form::Large(number) => as_value(crate::Document::build(|builder| builder.make(number))?.root().raw),
        }
    }
}

impl<'k> From<&'k str> for Key<'k> {
    fn from(text: &'k str) -> Self {
        Self(Form::Text(text))
    }
}

impl<'k> From<&'k String> for Key<'k> {
    fn from(text: &'k String) -> Self {
        Self(Form::Text(text))
    }
}

impl<'k, T: Into<Value<'k>>> From<T> for Key<'k> {
    fn from(value: T) -> Self {
        Self(Form::Value(value.into()))
    }
}

impl From<u64> for Key<'_> {
    fn from(number: u64) -> Self {
        i64::try_from(number).map_or(Self(Form::Large(number)), Self::from)
    }
}

impl From<usize> for Key<'_> {
    fn from(index: usize) -> Self {
        Self::from(index as u64)
    }
}
