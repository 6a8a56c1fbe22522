//! The names by which a Rust type says that it is a Python class.

use crate::{Error, ErrorCode, Fields, Result};

/// What `class:module.Name,form` says.
#[derive(Clone, Copy)]
pub(crate) struct Class {
    pub(crate) module: &'static str,
    pub(crate) name: &'static str,
    /// `None` if the class is called with the fields.
    pub(crate) fields: Option<Fields>,
}

impl Class {
    /// `None` for an ordinary name.
    #[inline]
    pub(crate) fn named(spelling: &'static str) -> Result<Option<Self>> {
        spelling.strip_prefix("class:").map(|rest| Self::parse(spelling, rest)).transpose()
    }

    fn parse(spelling: &str, rest: &'static str) -> Result<Self> {
        let wrong = |rule| Error::new(ErrorCode::InvalidArgument, format!("the name '{spelling}' {rule}"));
        let (class, form) = rest.split_once(',').unwrap_or((rest, "dict"));
        let (module, name) = class.rsplit_once('.').ok_or_else(|| wrong("is not of the form class:module.Name"))?;
        let fields = match form {
            "dict" => Some(Fields::Dict),
            "slots" => Some(Fields::Slots),
            "state" => Some(Fields::State),
            "pydantic" => Some(Fields::Pydantic),
            "pydantic1" => Some(Fields::Pydantic1),
            "args" => None,
            _ => return Err(wrong("may end in dict, slots, state, args, pydantic or pydantic1")),
        };
        Ok(Self { module, name, fields })
    }

    /// Whether Python has the fields in order, with no names.
    pub(crate) fn is_positional(self) -> bool {
        matches!(self.fields, None | Some(Fields::State))
    }
}
