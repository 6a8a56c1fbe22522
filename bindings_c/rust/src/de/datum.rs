//! What each Python value is in serde's data model.

use super::budget::Budget;
use crate::{BigInt, Complex, Error, ErrorCode, Kind, Result, Role, Value};
use std::borrow::Cow;
use std::num::NonZeroU64;

#[derive(Clone)]
pub(super) enum Datum<'de> {
    /// One that is not opened yet.
    Value(Value<'de>),
    None,
    Bool(bool),
    Signed(i64),
    Big(BigInt),
    Float(f64),
    Str(Cow<'de, str>),
    Bytes(Cow<'de, [u8]>),
    Items(Vec<Value<'de>>),
    /// Items that are not in the graph.
    Computed(Vec<Datum<'de>>),
    Entries(Vec<(Value<'de>, Value<'de>)>),
    /// Entries that are not in the graph.
    Spelled(Vec<(Datum<'de>, Datum<'de>)>),
    /// An object that cannot serve the type.
    Unfit(Value<'de>),
}

/// What the Rust type asks for. It decides where an object can be read in several ways.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Want {
    /// No type is named, so nothing but the name of a class may be left out.
    Any,
    Number,
    Text,
    Variant,
    Bytes,
    Items,
    /// A tuple struct or variant.
    Tuple(usize),
    Entries,
    Struct(&'static [&'static str]),
}

impl Want {
    /// The roles that can serve, the best first.
    pub(super) fn roles(self) -> &'static [Role] {
        match self {
            Self::Any => &[],
            Self::Number => &[Role::Number],
            Self::Text => &[Role::Text, Role::Bytes],
            Self::Variant => &[Role::Text, Role::Number],
            Self::Bytes => &[Role::Bytes, Role::Text, Role::Sequence],
            Self::Items | Self::Tuple(_) => &[Role::Sequence, Role::Bytes],
            Self::Entries => &[Role::Mapping, Role::Record],
            Self::Struct(_) => &[Role::Sequence],
        }
    }

    pub(super) fn takes_items(self) -> bool {
        matches!(self, Self::Items | Self::Tuple(_))
    }
}

impl<'de> From<Value<'de>> for Datum<'de> {
    #[inline]
    fn from(value: Value<'de>) -> Self {
        Self::Value(value)
    }
}

impl From<BigInt> for Datum<'_> {
    fn from(number: BigInt) -> Self {
        number.to_i128().ok().and_then(|wide| wide.try_into().ok()).map_or(Self::Big(number), Self::Signed)
    }
}

impl From<Complex<f64>> for Datum<'_> {
    fn from(number: Complex<f64>) -> Self {
        Self::Computed(vec![Self::Float(number.real), Self::Float(number.imag)])
    }
}

impl<'de> Datum<'de> {
    #[inline]
    pub(super) fn identity(&self) -> Option<NonZeroU64> {
        if let Self::Value(value) = self { value.identity() } else { None }
    }

    /// Opens one level of a value. An object that stands for another value gives that one, unopened.
    pub(super) fn open(value: Value<'de>, want: Want, budget: &Budget<'de>) -> Result<Self> {
        let value = value.resolved();
        let opened = match value.kind() {
            Kind::None => Self::None,
            Kind::Boolean => Self::Bool(value.as_bool()?),
            Kind::Integer => Self::Signed(value.as_i64()?),
            Kind::BigInteger => Self::Big(value.as_big_int()?),
            Kind::Floating => Self::Float(value.as_f64()?),
            Kind::Complex => value.as_complex()?.into(),
            Kind::Str if !((want == Want::Bytes || want.takes_items()) && value.is_python2()) => {
                return Ok(Self::Str(text_of(value, budget)?.into()));
            }
            Kind::Str | Kind::Bytes | Kind::ByteArray => Self::Bytes(value.as_bytes()?.into()),
            Kind::Tuple | Kind::List | Kind::Set | Kind::FrozenSet => return items_of(value, budget).map(Self::Items),
            Kind::Dict if want == Want::Any && value.reading()?.is_partial => {
                Self::spelled(value.entries()?, [("$state", value.state().map(Self::Value))])
            }
            Kind::Dict => return entries_of(value, budget).map(Self::Entries),
            Kind::Global if value.reading()?.role == Role::Missing => Self::None,
            Kind::Global => Self::Str(value.as_global()?.to_string().into()),
            Kind::Object => Self::open_object(value, want, budget)?,
            Kind::Persistent => {
                let message = "a persistent id has no plain form; read it as a Value, or give it a hook";
                return Err(Error::new(ErrorCode::WrongType, message));
            }
        };
        match &opened {
            Self::Str(text) => budget.spend(text.len(), 1),
            Self::Bytes(bytes) => budget.spend(bytes.len(), 1),
            Self::Big(number) => budget.spend(number.as_signed_bytes_le().len(), 1),
            Self::Items(items) => budget.spend(items.len(), size_of::<Value>()),
            Self::Entries(entries) => budget.spend(entries.len(), 2 * size_of::<Value>()),
            Self::Spelled(entries) => budget.spend(entries.len(), 2 * size_of::<Self>()),
            _ => Ok(()),
        }?;
        Ok(opened)
    }
}

#[inline]
pub(super) fn text_of<'de>(text: Value<'de>, budget: &Budget<'de>) -> Result<&'de str> {
    let text = text.as_str()?;
    budget.spend(text.len(), 1).map(|()| text)
}

#[inline]
pub(super) fn items_of<'de>(sequence: Value<'de>, budget: &Budget<'de>) -> Result<Vec<Value<'de>>> {
    let items = sequence.items()?;
    budget.spend(items.len(), size_of::<Value>()).map(|()| items)
}

#[inline]
pub(super) fn entries_of<'de>(dict: Value<'de>, budget: &Budget<'de>) -> Result<Vec<(Value<'de>, Value<'de>)>> {
    let entries = dict.entries()?;
    budget.spend(entries.len(), 2 * size_of::<Value>()).map(|()| entries)
}
