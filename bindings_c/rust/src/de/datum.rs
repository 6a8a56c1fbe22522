//! What each Python value is in serde's data model.

use super::arrays;
use super::budget::{Budget, NODE};
use crate::python::{Range, View};
use crate::{BigInt, Complex, Error, ErrorCode, Kind, Result, Value, sys};
use std::borrow::Cow;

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
}

/// What the Rust type asks for. It decides where an object can be read in several ways.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Want {
    Any,
    Bytes,
    Items,
    Entries,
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
    /// What a `T` may take from the heap to keep this text or these bytes.
    pub(super) fn size_of_copy<T>(&self) -> usize {
        const SMALLEST_BLOCK: usize = 32;
        match self {
            Self::Str(text) if std::mem::needs_drop::<T>() => SMALLEST_BLOCK + text.len(),
            Self::Bytes(bytes) if std::mem::needs_drop::<T>() => SMALLEST_BLOCK + bytes.len(),
            _ => 0,
        }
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
            Kind::Str if want == Want::Any || !value.is_python2() => Self::Str(value.as_str()?.into()),
            Kind::Str | Kind::Bytes | Kind::ByteArray => Self::Bytes(value.as_bytes()?.into()),
            Kind::Tuple | Kind::List | Kind::Set | Kind::FrozenSet => Self::Items(value.items()?),
            Kind::Dict => Self::Entries(value.entries()?),
            Kind::Global => Self::Str(value.as_global()?.to_string().into()),
            Kind::Object => Self::open_object(value, want, budget)?,
            Kind::Persistent => return Err(no_plain_form("a persistent id")),
        };
        match &opened {
            Self::Str(text) => budget.spend(text.len(), 1),
            Self::Bytes(bytes) => budget.spend(bytes.len(), 1),
            Self::Big(number) => budget.spend(number.as_signed_bytes_le().len(), 1),
            Self::Items(items) => budget.spend(items.len(), size_of::<Value>()),
            Self::Entries(entries) => budget.spend(entries.len(), 2 * size_of::<Value>()),
            _ => Ok(()),
        }?;
        Ok(opened)
    }

    fn open_object(value: Value<'de>, want: Want, budget: &Budget<'de>) -> Result<Self> {
        let info = value.info();
        budget.spend(8, NODE)?; // looking into an object costs several calls
        if info.is_array {
            return arrays::open_array(&value.as_array_with(&budget.limits)?, budget);
        }
        if info.is_tensor {
            return arrays::open_tensor(&value.as_tensor()?, budget);
        }
        if info.python_type != sys::BRINE_PYTHON_OTHER {
            return Self::open_standard(value, budget);
        }
        let object = value.as_object()?;
        let has_content = info.has_base
            || !value.sibling(info.args).is_empty()?
            || !object.items()?.is_empty()
            || !object.entries()?.is_empty();
        let attrs = value.attrs()?;
        budget.spend(attrs.len(), NODE)?;
        if has_content || want == Want::Items {
            if let Some(opened) = Self::stand_in(value, want, !attrs.is_empty())? {
                return Ok(opened);
            }
        }
        match value.state() {
            _ if !attrs.is_empty() => Ok(Self::Entries(attrs)),
            Some(state) if !has_content => Ok(Self::Value(state)),
            None if !has_content => Ok(Self::Entries(attrs)),
            _ => Err(no_plain_form(&object.class().map_or("this object".into(), |class| format!("this {class}")))),
        }
    }

    /// The built-in value that an instance of a subclass, a namedtuple or an enum member stands for.
    fn stand_in(value: Value<'de>, want: Want, has_attrs: bool) -> Result<Option<Self>> {
        let items = || unless_wrong_type(value.items().map(Self::Items));
        let entries = || unless_wrong_type(value.entries().map(Self::Entries));
        let attempts: &[&dyn Fn() -> Result<Option<Self>>] = match want {
            Want::Items => &[&items],
            Want::Entries if has_attrs => &[&entries],
            Want::Entries => &[&entries, &items],
            Want::Any | Want::Bytes => &[&|| Self::scalar(value), &entries, &items],
        };
        attempts.iter().find_map(|attempt| attempt().transpose()).transpose()
    }

    fn scalar(value: Value<'de>) -> Result<Option<Self>> {
        let attempts: [&dyn Fn() -> Result<Self>; 5] = [
            &|| Ok(Self::Str(value.as_str()?.into())),
            &|| Ok(value.as_big_int()?.into()),
            &|| Ok(Self::Float(value.as_f64()?)),
            &|| Ok(Self::Bytes(value.as_bytes()?.into())),
            &|| match value.state() {
                None => Ok(Self::Value(value.as_enum_member()?.value)),
                Some(_) => Err(no_plain_form("a call with state")),
            },
        ];
        attempts.iter().find_map(|attempt| unless_wrong_type(attempt()).transpose()).transpose()
    }

    fn open_standard(value: Value<'de>, budget: &Budget<'de>) -> Result<Self> {
        Ok(match value.as_python_with(&budget.limits)? {
            View::TimeDelta(delta) => {
                let seconds = i64::from(delta.days) * 86_400 + i64::from(delta.seconds);
                Self::Computed(vec![Self::Signed(seconds), Self::Signed(i64::from(delta.microseconds) * 1000)])
            }
            View::Fraction(ratio) => {
                budget.spend(
                    ratio.numerator.as_signed_bytes_le().len() + ratio.denominator.as_signed_bytes_le().len(),
                    1,
                )?;
                Self::Computed(vec![ratio.numerator.into(), ratio.denominator.into()])
            }
            View::Range(range) => Self::expand(range, budget)?,
            View::Slice(slice) => Self::Items(vec![slice.start, slice.stop, slice.step]),
            View::Deque(deque) => Self::Items(deque.items),
            View::DefaultDict(dict) => Self::Entries(dict.entries),
            View::Counter(entries) | View::FrozenDict(entries) => Self::Entries(entries),
            View::Array(array) => {
                let items = array.items()?;
                budget.spend(items.len(), NODE)?;
                Self::Computed(items.into_iter().map(Self::copy_of_element).collect::<Result<_>>()?)
            }
            _ => Self::Str(value.python_text()?.ok_or_else(|| no_plain_form("this standard type"))?.into()),
        })
    }

    fn expand(Range { start, stop, step }: Range, budget: &Budget<'de>) -> Result<Self> {
        let (start, stop, step) = (i128::from(start), i128::from(stop), i128::from(step));
        let count = (stop - start + step - step.signum()).checked_div(step).unwrap_or(0).max(0);
        budget.spend(count.try_into().unwrap_or(usize::MAX), NODE)?;
        Ok(Self::Computed((0..count).map(|index| Self::Signed((start + index * step) as i64)).collect()))
    }

    /// An element of an `array.array`, which lives only as long as its view.
    fn copy_of_element(element: Value<'_>) -> Result<Self> {
        Ok(match element.kind() {
            Kind::Floating => Self::Float(element.as_f64()?),
            Kind::Complex => element.as_complex()?.into(),
            Kind::Str => Self::Str(element.as_str()?.to_owned().into()),
            Kind::Bytes => Self::Bytes(element.as_bytes()?.to_vec().into()),
            _ => element.as_big_int()?.into(),
        })
    }
}

fn unless_wrong_type<T>(attempt: Result<T>) -> Result<Option<T>> {
    match attempt {
        Err(error) if error.code() == ErrorCode::WrongType => Ok(None),
        other => other.map(Some),
    }
}

pub(super) fn no_plain_form(what: &str) -> Error {
    Error::new(ErrorCode::WrongType, format!("{what} has no plain form; read it as a Value, or give it a hook"))
}
