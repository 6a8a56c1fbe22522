//! What each part of serde's data model is in Python.

use super::Class;
use super::parts::{Parts, Shape};
use crate::{Builder, Draft, Error, Result, time};
use serde::ser::{self, Serialize};
use std::cell::RefCell;
use std::collections::HashMap;

#[derive(Clone, Copy)]
pub(super) struct Serializer<'a, 's> {
    pub(super) builder: Builder<'a>,
    /// Each name of a field or variant is made once, so that the pickle holds it once.
    pub(super) names: &'s RefCell<HashMap<&'static str, Draft<'a>>>,
    /// Whether Python must be able to hash the value.
    pub(super) is_key: bool,
}

impl<'a> Serializer<'a, '_> {
    pub(super) fn name(self, name: &'static str) -> Result<Draft<'a>> {
        if let Some(known) = self.names.borrow().get(name) {
            return Ok(*known);
        }
        let made = self.builder.str(name)?;
        self.names.borrow_mut().insert(name, made);
        Ok(made)
    }
}

macro_rules! scalars {
    ($($method:ident($type:ty))*) => {$(
        fn $method(self, value: $type) -> Result<Draft<'a>> {
            self.builder.make(value)
        }
    )*};
}

impl<'a, 's> ser::Serializer for Serializer<'a, 's> {
    type Ok = Draft<'a>;
    type Error = Error;
    type SerializeSeq = Parts<'a, 's>;
    type SerializeTuple = Parts<'a, 's>;
    type SerializeTupleStruct = Parts<'a, 's>;
    type SerializeTupleVariant = Parts<'a, 's>;
    type SerializeMap = Parts<'a, 's>;
    type SerializeStruct = Parts<'a, 's>;
    type SerializeStructVariant = Parts<'a, 's>;

    scalars! {
        serialize_bool(bool) serialize_f32(f32) serialize_f64(f64) serialize_str(&str)
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_i128(i128)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64) serialize_u128(u128)
    }

    fn serialize_char(self, letter: char) -> Result<Draft<'a>> {
        self.builder.str(letter.encode_utf8(&mut [0; 4]))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<Draft<'a>> {
        self.builder.bytes(bytes)
    }

    fn serialize_none(self) -> Result<Draft<'a>> {
        self.builder.make(())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Draft<'a>> {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Result<Draft<'a>> {
        self.builder.make(())
    }

    fn serialize_unit_struct(self, name: &'static str) -> Result<Draft<'a>> {
        match Class::named(name)? {
            Some(class) => Parts::new(self, Shape::Instance(class)).finish(),
            None => self.builder.make(()),
        }
    }

    /// The variants of an enum that is a class are its members.
    fn serialize_unit_variant(self, name: &'static str, _: u32, variant: &'static str) -> Result<Draft<'a>> {
        match (Class::named(name)?, Class::named(variant)?) {
            (_, Some(_)) => self.serialize_unit_struct(variant),
            (Some(_), None) => self.serialize_newtype_struct(name, variant),
            (None, None) => self.name(variant),
        }
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, value: &T) -> Result<Draft<'a>> {
        let Some(class) = Class::named(name)? else {
            return time::make_marked(self.builder, name, value.serialize(self)?);
        };
        let mut parts = Parts::new(self, Shape::Instance(class));
        parts.item(value)?;
        parts.finish()
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<Draft<'a>> {
        if Class::named(variant)?.is_some() {
            return self.serialize_newtype_struct(variant, value);
        }
        self.builder.dict([(self.name(variant)?, value.serialize(self).map_err(|error| error.inside(variant))?)])
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts<'a, 's>> {
        Ok(Parts::new(self, if self.is_key { Shape::Tuple } else { Shape::List }))
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts<'a, 's>> {
        Ok(Parts::new(self, Shape::Tuple))
    }

    fn serialize_tuple_struct(self, name: &'static str, _: usize) -> Result<Parts<'a, 's>> {
        Ok(Parts::new(self, Class::named(name)?.map_or(Shape::Tuple, Shape::Instance)))
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        size: usize,
    ) -> Result<Parts<'a, 's>> {
        Ok(self.serialize_tuple_struct(name, size)?.in_variant(name))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Parts<'a, 's>> {
        Ok(Parts::new(self, Shape::Dict))
    }

    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Parts<'a, 's>> {
        let shape = match Class::named(name)? {
            Some(class) => Shape::Instance(class),
            None if name == "Duration" => Shape::Duration,
            None if self.is_key => Shape::Tuple,
            None => Shape::Dict,
        };
        Ok(Parts::new(self, shape))
    }

    fn serialize_struct_variant(self, _: &'static str, _: u32, name: &'static str, _: usize) -> Result<Parts<'a, 's>> {
        Ok(Parts::new(self, Class::named(name)?.map_or(Shape::Dict, Shape::Instance)).in_variant(name))
    }
}
