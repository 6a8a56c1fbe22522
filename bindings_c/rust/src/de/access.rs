//! Hands the parts of sequences, maps and variants to serde, and puts each step into the path of a failure.

use super::datum::{Datum, Want};
use super::node::{Node, Place};
use crate::{Error, Limit, Limits, Result, TextOptions, Value};
use serde::de::value::CowStrDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, Error as _, Unexpected, Visitor};
use std::borrow::Cow;
use std::vec::IntoIter;

/// The entries that one node of a `BTreeMap` has room for. Each takes about two places, in any kind of map.
const MAP_NODE: usize = 11;
/// The items that the smallest `Vec` has room for, if it is not told their number.
const SMALLEST_VEC: usize = 4;

/// A `Value`, or a `Datum` for what is not in the graph.
pub(super) trait Part<'de>: Into<Datum<'de>> + Clone {}

impl<'de, P: Into<Datum<'de>> + Clone> Part<'de> for P {}

/// The Rust value is charged for too, so many times its size: one small dict may stand for a large struct again and
/// again.
#[inline]
fn read<'de, S: DeserializeSeed<'de>>(
    parent: &Place<'de, '_>,
    part: impl Part<'de>,
    places: usize,
    seed: S,
) -> Result<S::Value> {
    let datum = part.into();
    parent.budget.spend(1, size_of::<S::Value>())?;
    parent.budget.allocate(places, size_of::<S::Value>())?;
    parent.admit_child(datum.identity())?;
    seed.deserialize(parent.admitted_child(datum))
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

struct Items<'de, 'p, P> {
    place: &'p Place<'de, 'p>,
    rest: std::iter::Enumerate<IntoIter<P>>,
}

pub(super) fn visit_items<'de, V: Visitor<'de>>(
    place: &Place<'de, '_>,
    items: Vec<impl Part<'de>>,
    visitor: V,
) -> Result<V::Value> {
    let total = items.len();
    let mut access = Items { place, rest: items.into_iter().enumerate() };
    let made = visitor.visit_seq(&mut access)?;
    all_used(total, access.rest.len()).map(|()| made)
}

#[inline]
fn all_used(total: usize, left: usize) -> Result<()> {
    if left == 0 { Ok(()) } else { Err(Error::custom(format_args!("expected {} items, found {total}", total - left))) }
}

impl<'de, P: Part<'de>> de::SeqAccess<'de> for Items<'de, '_, P> {
    type Error = Error;

    #[inline]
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

struct Entries<'de, 'p, P> {
    place: &'p Place<'de, 'p>,
    rest: IntoIter<(P, P)>,
    total: usize,
    is_struct: bool,
    /// Of the entry at hand. Only a failure needs the key again.
    key: Option<P>,
    value: Option<P>,
}

pub(super) fn visit_entries<'de, P: Part<'de>, V: Visitor<'de>>(
    place: &Place<'de, '_>,
    entries: Vec<(P, P)>,
    want: Want,
    visitor: V,
) -> Result<V::Value> {
    let (total, is_struct) = (entries.len(), matches!(want, Want::Struct(_)));
    let mut access = Entries { place, rest: entries.into_iter(), total, is_struct, key: None, value: None };
    let made = visitor.visit_map(&mut access)?;
    all_used(total, access.rest.len()).map(|()| made)
}

impl<'de, P: Part<'de>> Entries<'de, '_, P> {
    #[inline]
    fn read<S: DeserializeSeed<'de>>(&self, part: P, seed: S) -> Result<S::Value> {
        let places = match self.total - self.rest.len() {
            _ if self.is_struct => 1,
            1 => MAP_NODE,
            _ => 2,
        };
        read(self.place, part, places, seed).map_err(|error| self.locate(error))
    }

    #[cold]
    fn locate(&self, error: Error) -> Error {
        match self.key.clone().map(P::into) {
            Some(Datum::Value(key)) => error.inside(&step_for(key)),
            Some(Datum::Str(name)) => error.inside(&name),
            _ => error,
        }
    }
}

impl<'de, P: Part<'de>> de::MapAccess<'de> for Entries<'de, '_, P> {
    type Error = Error;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some((key, value)) = self.rest.next() else { return Ok(None) };
        (self.key, self.value) = (Some(key.clone()), Some(value));
        self.read(key, seed).map(Some)
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        let value = self.value.take().ok_or_else(|| Error::custom("a value was asked for before its key"))?;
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
