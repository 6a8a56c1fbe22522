//! The deserializer of one place in a graph.

use super::access::{self, Variant};
use super::budget::{Budget, NODE};
use super::datum::{Datum, Want, entries_of, items_of, text_of};
use crate::ser::Class;
use crate::{BigInt, Error, ErrorCode, Kind, Result, Role, Value};
use serde::de::value::SeqDeserializer;
use serde::de::{self, Error as _, Visitor};
use std::borrow::Cow;
use std::num::NonZeroU64;

/// The way from the root to a node.
#[derive(Clone, Copy)]
pub(super) struct Place<'de, 'p> {
    pub(super) budget: &'p Budget<'de>,
    parent: Option<&'p Place<'de, 'p>>,
    identity: Option<NonZeroU64>,
    depth: usize,
    /// The options, newtypes and variants that were opened here. They take stack, but lead no deeper into the graph.
    wrappers: usize,
}

/// More than any type has, other than one that wraps itself.
const MOST_WRAPPERS: usize = 16;

impl<'de> Place<'de, '_> {
    #[inline]
    pub(super) fn child<'c>(&'c self, datum: Datum<'de>) -> Result<Node<'de, 'c>> {
        self.admit_child(datum.identity())?;
        Ok(self.admitted_child(datum))
    }

    #[inline]
    pub(super) fn admit_child(&self, identity: Option<NonZeroU64>) -> Result<()> {
        let checked = self.budget.check_depth(self.depth + 1);
        checked.map_err(|error| if self.is_in_cycle(identity) { cycle() } else { error })?;
        self.budget.spend(1, NODE)
    }

    /// It is apart from the check, because moving a node out of a `Result` costs more than reading most values.
    #[inline]
    pub(super) fn admitted_child<'c>(&'c self, datum: Datum<'de>) -> Node<'de, 'c> {
        let (budget, identity, depth) = (self.budget, datum.identity(), self.depth + 1);
        Node { datum, place: Place { budget, parent: Some(self), identity, depth, wrappers: 0 } }
    }

    /// Asked only at the limit: a type that is not recursive may fairly come back to a value.
    #[cold]
    fn is_in_cycle(&self, child: Option<NonZeroU64>) -> bool {
        let way = std::iter::successors(Some(self), |place| place.parent);
        let mut seen = std::collections::HashSet::new();
        way.filter_map(|place| place.identity).chain(child).any(|identity| !seen.insert(identity))
    }
}

#[inline]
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
            place: Place { budget, parent: None, identity: root.identity(), depth: 0, wrappers: 0 },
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

    /// Nearly all values are just what the type asks for, and need not be opened into a `Datum`.
    #[inline]
    fn built_in(&self) -> Option<(Kind, Value<'de>)> {
        if let Datum::Value(value) = self.datum { Some((value.kind(), value)) } else { None }
    }

    /// `want` is a constant wherever this is used, so only one arm is left of it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit_plain<V: Visitor<'de>>(self, want: Want, visitor: V) -> Result<V::Value> {
        let (place, budget) = (&self.place, self.place.budget);
        match (want, self.built_in()) {
            (Want::Number, Some((Kind::Integer, number))) => visitor.visit_i64(number.as_i64()?),
            (Want::Text, Some((Kind::Str, text))) => visit_text(budget, text_of(text, budget)?.into(), visitor),
            (Want::Items | Want::Tuple(_), Some((Kind::List | Kind::Tuple, sequence))) => {
                access::visit_items(place, items_of(sequence, budget)?, visitor)
            }
            (Want::Entries | Want::Struct(_), Some((Kind::Dict, dict))) => {
                access::visit_entries(place, entries_of(dict, budget)?, want, visitor)
            }
            _ => self.visit(want, visitor),
        }
    }

    #[inline(never)]
    fn visit<V: Visitor<'de>>(self, want: Want, visitor: V) -> Result<V::Value> {
        let Self { datum, place } = self.open(want)?;
        match datum {
            Datum::Items(items) => access::visit_items(&place, items, visitor),
            Datum::Computed(items) => access::visit_items(&place, items, visitor),
            Datum::Entries(entries) => access::visit_entries(&place, entries, want, visitor),
            Datum::Spelled(entries) => access::visit_entries(&place, entries, want, visitor),
            Datum::Str(text) => visit_text(place.budget, text, visitor),
            scalar => {
                if let Datum::Bytes(bytes) = &scalar {
                    place.budget.allocate(size_of_copy::<V::Value>(bytes.len()), 1)?;
                }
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

/// What a `T` may take from the heap to keep so many bytes.
fn size_of_copy<T>(size: usize) -> usize {
    const SMALLEST_BLOCK: usize = 32;
    if std::mem::needs_drop::<T>() { SMALLEST_BLOCK + size } else { 0 }
}

#[inline]
fn visit_text<'de, V: Visitor<'de>>(budget: &Budget<'de>, text: Cow<'de, str>, visitor: V) -> Result<V::Value> {
    budget.allocate(size_of_copy::<V::Value>(text.len()), 1)?;
    match text {
        Cow::Borrowed(text) => visitor.visit_borrowed_str(text),
        Cow::Owned(text) => visitor.visit_string(text),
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
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            self.visit_plain(Want::$want, visitor)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Node<'de, '_> {
    type Error = Error;

    #[inline]
    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.built_in() {
            Some((Kind::Boolean, truth)) => visitor.visit_bool(truth.as_bool()?),
            _ => self.open(Want::Number)?.visit(Want::Any, visitor),
        }
    }

    #[inline]
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if let Some((Kind::Str, text)) = self.built_in() {
            let text = text_of(text, self.place.budget)?.into();
            return visit_text(self.place.budget, crate::time::text_for::<V::Value>(text)?, visitor);
        }
        let mut opened = self.open(Want::Text)?;
        if let Datum::Str(text) = opened.datum {
            opened.datum = Datum::Str(crate::time::text_for::<V::Value>(text)?);
        }
        opened.visit(Want::Any, visitor)
    }

    #[inline]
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

    #[inline]
    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.visit_plain(Want::Items, visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &'static str, length: usize, visitor: V) -> Result<V::Value> {
        self.visit_plain(Want::Tuple(length), visitor)
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        // The standard library's must not take the arguments of just any call for its seconds and nanoseconds.
        let is_span = name == "Duration" && fields == ["secs", "nanos"];
        if is_span { self.visit(Want::Items, visitor) } else { self.visit_plain(Want::Struct(fields), visitor) }
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.visit_float(f32::MAX.into(), visitor)
    }

    #[inline]
    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.built_in() {
            Some((Kind::Floating, number)) => visitor.visit_f64(number.as_f64()?),
            _ => self.visit_float(f64::MAX, visitor),
        }
    }

    #[inline]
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
