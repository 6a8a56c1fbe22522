//! The deserializer of one place in a graph.

use super::access::{self, Variant};
use super::budget::{Budget, NODE};
use super::datum::{Datum, Want};
use crate::ser::Class;
use crate::{BigInt, Error, ErrorCode, Kind, Result, Role, Value};
use serde::de::value::SeqDeserializer;
use serde::de::{self, Error as _, Visitor};
use std::borrow::Cow;

/// The way from the root to a node.
#[derive(Clone, Copy)]
pub(super) struct Place<'de, 'p> {
    pub(super) budget: &'p Budget<'de>,
    parent: Option<&'p Place<'de, 'p>>,
    value: Option<Value<'de>>,
    depth: usize,
    /// The options, newtypes and variants that were opened here. They take stack, but lead no deeper into the graph.
    wrappers: usize,
}

/// More than any type has, other than one that wraps itself.
const MOST_WRAPPERS: usize = 16;

impl<'de> Place<'de, '_> {
    pub(super) fn child<'c>(&'c self, datum: Datum<'de>) -> Result<Node<'de, 'c>> {
        let value = if let Datum::Value(value) = datum { Some(value) } else { None };
        let place = Place { budget: self.budget, parent: Some(self), value, depth: self.depth + 1, wrappers: 0 };
        self.budget.check_depth(place.depth).map_err(|error| if place.is_in_cycle() { cycle() } else { error })?;
        self.budget.spend(1, NODE)?;
        Ok(Node { datum, place })
    }

    /// Asked only at the limit: a type that is not recursive may fairly come back to a value.
    fn is_in_cycle(&self) -> bool {
        let way = std::iter::successors(Some(self), |place| place.parent);
        let mut seen = std::collections::HashSet::new();
        way.filter_map(|place| place.value?.identity()).any(|identity| !seen.insert(identity))
    }
}

fn is_missing(value: Value<'_>) -> Result<bool> {
    let has_reading = matches!(value.kind(), Kind::Global | Kind::Object | Kind::Persistent);
    Ok(value.is_none() || has_reading && value.reading()?.role == Role::Missing)
}

fn cycle() -> Error {
    Error::new(ErrorCode::OverLimit, "this value contains itself, so it passes any 'depth' limit")
}

pub(super) struct Node<'de, 'p> {
    datum: Datum<'de>,
    place: Place<'de, 'p>,
}

impl<'de, 'p> Node<'de, 'p> {
    pub(super) fn root(root: Value<'de>, budget: &'p Budget<'de>) -> Self {
        Self {
            datum: Datum::Value(root),
            place: Place { budget, parent: None, value: Some(root), depth: 0, wrappers: 0 },
        }
    }

    /// The same node, for the type inside a wrapper.
    fn unwrapped(mut self) -> Result<Self> {
        self.place.wrappers += 1;
        if self.place.wrappers > MOST_WRAPPERS { Err(cycle()) } else { Ok(self) }
    }

    fn open(mut self, want: Want) -> Result<Self> {
        while let Datum::Value(value) = self.datum {
            self.datum = Datum::open(value, want, self.place.budget)?;
            if let Datum::Value(_) = self.datum {
                self = self.unwrapped()?;
            }
        }
        Ok(self)
    }

    fn visit<V: Visitor<'de>>(self, want: Want, visitor: V) -> Result<V::Value> {
        let Self { datum, place } = self.open(want)?;
        match datum {
            Datum::Items(items) => access::visit_items(&place, items.into_iter().map(Datum::Value), visitor),
            Datum::Computed(items) => access::visit_items(&place, items.into_iter(), visitor),
            Datum::Entries(entries) => {
                let entries = entries.into_iter().map(|(key, value)| (Datum::Value(key), Datum::Value(value)));
                access::visit_entries(&place, entries, want, visitor)
            }
            Datum::Spelled(entries) => access::visit_entries(&place, entries.into_iter(), want, visitor),
            scalar => {
                place.budget.allocate(scalar.size_of_copy::<V::Value>(), 1)?;
                visit_scalar(scalar, want, visitor)
            }
        }
    }

    /// serde would round any integer and overflow to infinity.
    fn visit_float<V: Visitor<'de>>(self, most: f64, visitor: V) -> Result<V::Value> {
        let opened = self.open(Want::Number)?;
        let exact = |whole: i128| Some(whole as f64).filter(|&number| number as i128 == whole && whole != i128::MAX);
        let number = match &opened.datum {
            Datum::Float(number) => Some(*number),
            Datum::Bool(truth) => Some(u8::from(*truth).into()),
            Datum::Signed(whole) => exact((*whole).into()),
            Datum::Big(whole) => exact(whole.to_i128()?),
            _ => return opened.visit(Want::Any, visitor),
        };
        match number.filter(|number| !number.is_finite() || number.abs() <= most) {
            Some(number) => visitor.visit_f64(number),
            None => Err(Error::new(
                ErrorCode::OutOfRange,
                format!("this number does not fit {}", &visitor as &dyn de::Expected),
            )),
        }
    }

    /// The variant that an object's class names, if there is one.
    fn class_among(&self, variants: &[&'static str]) -> Option<&'static str> {
        let Datum::Value(value) = self.datum else { return None };
        let class = Some(value.resolved()).filter(|value| value.kind() == Kind::Object)?.as_object().ok()?.class()?;
        let named = |name: &str| variants.iter().copied().find(|variant| *variant == name);
        let spells =
            |variant: &&'static str| matches!(Class::named(variant), Ok(Some(own)) if class.is(own.module, own.name));
        let inner = || named(class.name.rsplit_once('.')?.1); // `Inner` for `Outer.Inner`
        variants.iter().copied().find(spells).or_else(|| named(&class.name)).or_else(inner)
    }
}

/// Kept out of line, so that it takes no room in the frames that recur.
#[inline(never)]
fn visit_scalar<'de, V: Visitor<'de>>(datum: Datum<'de>, want: Want, visitor: V) -> Result<V::Value> {
    match datum {
        Datum::Unfit(object) => {
            let class = object
                .as_object()?
                .class()
                .map_or("an object".into(), |class| format!("{:.200} object", class.to_string()));
            Err(Error::invalid_type(de::Unexpected::Other(&class), &visitor))
        }
        Datum::Bool(truth) if want == Want::Number => visitor.visit_i64(truth.into()),
        Datum::Bool(truth) => visitor.visit_bool(truth),
        Datum::Signed(number) => visitor.visit_i64(number),
        Datum::Big(number) => visit_big(&number, visitor),
        Datum::Float(number) => visitor.visit_f64(number),
        Datum::Str(Cow::Borrowed(text)) => visitor.visit_borrowed_str(text),
        Datum::Str(Cow::Owned(text)) => visitor.visit_string(text),
        Datum::Bytes(bytes) if want.takes_items() => {
            de::Deserializer::deserialize_any(SeqDeserializer::new(bytes.iter().copied()), visitor)
        }
        Datum::Bytes(Cow::Borrowed(bytes)) => visitor.visit_borrowed_bytes(bytes),
        Datum::Bytes(Cow::Owned(bytes)) => visitor.visit_byte_buf(bytes),
        _ => visitor.visit_unit(),
    }
}

fn visit_big<'de, V: Visitor<'de>>(number: &BigInt, visitor: V) -> Result<V::Value> {
    if number.is_negative() {
        return visitor.visit_i128(number.to_i128()?);
    }
    let wide = number.to_u128()?;
    match wide.try_into() {
        Ok(narrow) => visitor.visit_u64(narrow),
        Err(_) => visitor.visit_u128(wide),
    }
}

macro_rules! wanting {
    ($want:ident: $($method:ident())*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            self.visit(Want::$want, visitor)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Node<'de, '_> {
    type Error = Error;

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.open(Want::Number)?.visit(Want::Any, visitor)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let mut opened = self.open(Want::Text)?;
        if let Datum::Str(text) = opened.datum {
            opened.datum = Datum::Str(crate::time::text_for::<V::Value>(text)?);
        }
        opened.visit(Want::Any, visitor)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    wanting!(Any: deserialize_any() deserialize_unit());
    wanting!(Number: deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128());
    wanting!(Number: deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128());
    wanting!(Text: deserialize_char() deserialize_identifier());
    wanting!(Bytes: deserialize_bytes() deserialize_byte_buf());
    wanting!(Items: deserialize_seq());
    wanting!(Entries: deserialize_map());

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.visit(Want::Items, visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &'static str, length: usize, visitor: V) -> Result<V::Value> {
        self.visit(Want::Tuple(length), visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        // The standard library's must not take the arguments of just any call for its seconds and nanoseconds.
        let is_span = name == "Duration" && fields == ["secs", "nanos"];
        self.visit(if is_span { Want::Items } else { Want::Struct(fields) }, visitor)
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.visit_float(f32::MAX.into(), visitor)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.visit_float(f64::MAX, visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.datum {
            Datum::Value(value) if is_missing(value)? => visitor.visit_none(),
            _ => visitor.visit_some(self.unwrapped()?),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value> {
        let opened = self.open(Want::Entries)?;
        match &opened.datum {
            Datum::Entries(entries) if entries.is_empty() => visitor.visit_unit(),
            _ => opened.visit(Want::Any, visitor),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self.unwrapped()?)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        // The members of a Python enum have the enum's own name as their class.
        if let Some(class) = self.class_among(variants).filter(|class| *class != name) {
            return visitor.visit_enum(Variant { name: class.into(), content: Some(self.unwrapped()?) });
        }
        let Self { datum, place } = self.open(Want::Variant)?;
        match datum {
            Datum::Str(name) => visitor.visit_enum(Variant { name, content: None }),
            // By name and not by position: Python's members count from 1, and need not count at all.
            Datum::Signed(number) => visitor.visit_enum(Variant { name: number.to_string().into(), content: None }),
            Datum::Entries(entries) if entries.len() == 1 => {
                let (key, value) = entries[0];
                let variant = Variant { name: key.as_str()?.into(), content: Some(place.child(Datum::Value(value))?) };
                visitor.visit_enum(variant).map_err(|error| error.inside(&access::step_for(key)))
            }
            _ => Err(Error::custom(format_args!(
                "expected a name, an enum member, a dict with one key, or an instance of one of {variants:?}"
            ))),
        }
    }

    /// Nothing is opened, so what a type leaves out may be anything.
    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }
}
