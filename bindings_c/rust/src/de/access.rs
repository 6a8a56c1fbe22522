//! Hands the parts of sequences, maps and variants to serde, and puts each step into the path of a failure.

use super::datum::{Datum, Want};
use super::node::{Node, Place};
use crate::{Error, Limit, Limits, Result, TextOptions, Value};
use serde::de::value::CowStrDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, Error as _, Unexpected, Visitor};
use std::borrow::Cow;

/// The entries that one node of a `BTreeMap` has room for. Each takes about two places, in any kind of map.
const MAP_NODE: usize = 11;
/// The items that the smallest `Vec` has room for, if it is not told their number.
const SMALLEST_VEC: usize = 4;

/// The Rust value is charged for too, so many times its size: one small dict may stand for a large struct again and
/// again.
fn read<'de, S: DeserializeSeed<'de>>(
    parent: &Place<'de, '_>,
    datum: Datum<'de>,
    places: usize,
    seed: S,
) -> Result<S::Value> {
    parent.budget.spend(1, size_of::<S::Value>())?;
    parent.budget.allocate(places, size_of::<S::Value>())?;
    seed.deserialize(parent.child(datum)?)
}

/// A key as a step of a path, in the form that `Value::at_path` follows.
pub(crate) fn step_for(key: Value<'_>) -> String {
    const LONGEST: usize = 200;
    let is_name = |text: &&str| {
        text.len() <= LONGEST
            && text.starts_with(|first: char| !first.is_numeric())
            && text.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
    };
    key.as_str().ok().filter(is_name).map(str::to_owned).unwrap_or_else(|| {
        let text = TextOptions::repr().limits(Limits::new().set(Limit::Output, LONGEST as u64)).to_string(key);
        format!("[{}]", text.as_deref().unwrap_or("..."))
    })
}

struct Items<'de, 'p, I> {
    place: &'p Place<'de, 'p>,
    rest: std::iter::Enumerate<I>,
}

pub(super) fn visit_items<'de, V: Visitor<'de>>(
    place: &Place<'de, '_>,
    items: impl ExactSizeIterator<Item = Datum<'de>>,
    visitor: V,
) -> Result<V::Value> {
    let total = items.len();
    let mut access = Items { place, rest: items.enumerate() };
    let made = visitor.visit_seq(&mut access)?;
    all_used(total, access.rest.len()).map(|()| made)
}

fn all_used(total: usize, left: usize) -> Result<()> {
    if left == 0 { Ok(()) } else { Err(Error::custom(format_args!("expected {} items, found {total}", total - left))) }
}

impl<'de, I: ExactSizeIterator<Item = Datum<'de>>> de::SeqAccess<'de> for Items<'de, '_, I> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some((index, item)) = self.rest.next() else { return Ok(None) };
        read(self.place, item, if index == 0 { SMALLEST_VEC } else { 1 }, seed)
            .map(Some)
            .map_err(|error| error.inside(&format!("[{index}]")))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.rest.len())
    }
}

struct Entries<'de, 'p, I> {
    place: &'p Place<'de, 'p>,
    rest: I,
    total: usize,
    is_struct: bool,
    /// Of the entry at hand. Only a failure needs the key again.
    key: Datum<'de>,
    value: Datum<'de>,
}

pub(super) fn visit_entries<'de, V: Visitor<'de>>(
    place: &Place<'de, '_>,
    entries: impl ExactSizeIterator<Item = (Datum<'de>, Datum<'de>)>,
    want: Want,
    visitor: V,
) -> Result<V::Value> {
    let (total, is_struct) = (entries.len(), matches!(want, Want::Struct(_)));
    let mut access = Entries { place, rest: entries, total, is_struct, key: Datum::None, value: Datum::None };
    let made = visitor.visit_map(&mut access)?;
    all_used(total, access.rest.len()).map(|()| made)
}

impl<'de, I: ExactSizeIterator> Entries<'de, '_, I> {
    fn read<S: DeserializeSeed<'de>>(&self, part: Datum<'de>, seed: S) -> Result<S::Value> {
        let places = match self.total - self.rest.len() {
            _ if self.is_struct => 1,
            1 => MAP_NODE,
            _ => 2,
        };
        read(self.place, part, places, seed).map_err(|error| match &self.key {
            Datum::Value(key) => error.inside(&step_for(*key)),
            Datum::Str(name) => error.inside(name),
            _ => error,
        })
    }
}

impl<'de, I: ExactSizeIterator<Item = (Datum<'de>, Datum<'de>)>> de::MapAccess<'de> for Entries<'de, '_, I> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(entry) = self.rest.next() else { return Ok(None) };
        (self.key, self.value) = entry;
        self.read(self.key.clone(), seed).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        let value = std::mem::replace(&mut self.value, Datum::None);
        self.read(value, seed)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.rest.len())
    }
}

pub(super) struct Variant<'de, 'p> {
    pub(super) name: Cow<'de, str>,
    pub(super) content: Option<Node<'de, 'p>>,
}

impl<'de, 'p> Variant<'de, 'p> {
    fn into_content(self) -> Result<Node<'de, 'p>> {
        self.content.ok_or_else(|| Error::invalid_type(Unexpected::UnitVariant, &"a variant with content"))
    }
}

impl<'de> de::EnumAccess<'de> for Variant<'de, '_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(mut self, seed: S) -> Result<(S::Value, Self)> {
        Ok((seed.deserialize(CowStrDeserializer::<Error>::new(std::mem::take(&mut self.name)))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'de, '_> {
    type Error = Error;

    /// Its content is left out, as are the keys that a struct lacks.
    fn unit_variant(self) -> Result<()> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self.into_content()?)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        self.into_content()?.deserialize_tuple_struct("", length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &'static [&'static str], visitor: V) -> Result<V::Value> {
        self.into_content()?.deserialize_struct("", fields, visitor)
    }
}
