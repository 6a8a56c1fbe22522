//! What each part of serde's data model is in Python.

use super::Class;
use super::composer::Composer;
use super::parts::{Parts, Shape};
use crate::{Error, Result, time};
use serde::ser::{self, Serialize};

/// It adds one value to the composer.
pub(super) struct Serializer<'a, 's> {
    pub(super) composer: &'s mut Composer<'a>,
    /// Whether Python must be able to hash the value.
    pub(super) is_key: bool,
}

macro_rules! scalars {
    ($($method:ident($type:ty))*) => {$(
        #[inline]
        fn $method(self, value: $type) -> Result<()> {
            self.composer.add(value)
        }
    )*};
}

impl<'a, 's> ser::Serializer for Serializer<'a, 's> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Parts<'a, 's>;
    type SerializeTuple = Parts<'a, 's>;
    type SerializeTupleStruct = Parts<'a, 's>;
    type SerializeTupleVariant = Parts<'a, 's>;
    type SerializeMap = Parts<'a, 's>;
    type SerializeStruct = Parts<'a, 's>;
    type SerializeStructVariant = Parts<'a, 's>;

    scalars! {
        serialize_bool(bool) serialize_f32(f32) serialize_f64(f64)
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_i128(i128)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64) serialize_u128(u128)
    }

    #[inline]
    fn serialize_str(self, text: &str) -> Result<()> {
        self.composer.add_str(text)
    }

    fn serialize_char(self, letter: char) -> Result<()> {
        self.composer.add_str(letter.encode_utf8(&mut [0; 4]))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<()> {
        self.composer.add_bytes(bytes)
    }

    #[inline]
    fn serialize_none(self) -> Result<()> {
        self.composer.add(())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<()> {
        value.serialize(self)
    }

    #[inline]
    fn serialize_unit(self) -> Result<()> {
        self.composer.add(())
    }

    fn serialize_unit_struct(self, name: &'static str) -> Result<()> {
        match Class::named(name)? {
            Some(class) => Parts::new(self, Shape::Instance(class)).finish(),
            None => self.composer.add(()),
        }
    }

    /// The variants of an enum that is a class are its members.
    fn serialize_unit_variant(self, name: &'static str, _: u32, variant: &'static str) -> Result<()> {
        match (Class::named(name)?, Class::named(variant)?) {
            (_, Some(_)) => self.serialize_unit_struct(variant),
            (Some(_), None) => self.serialize_newtype_struct(name, variant),
            (None, None) => self.composer.add_name(variant),
        }
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, value: &T) -> Result<()> {
        if name.starts_with(time::MARK) {
            let first = self.composer.hold();
            value.serialize(Serializer { composer: self.composer, is_key: false })?;
            return self.composer.release(first, |builder, parts| time::make_marked(builder, name, parts[0]));
        }
        let Some(class) = Class::named(name)? else { return value.serialize(self) };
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
    ) -> Result<()> {
        if Class::named(variant)?.is_some() {
            return self.serialize_newtype_struct(variant, value);
        }
        let mut parts = Parts::new(self, Shape::Dict);
        parts.field(variant, value)?;
        parts.finish()
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Parts<'a, 's>> {
        let shape = if self.is_key { Shape::Tuple } else { Shape::List };
        Ok(Parts::new(self, shape))
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Parts<'a, 's>> {
        Ok(Parts::new(self, Shape::Tuple))
    }

    fn serialize_tuple_struct(self, name: &'static str, _: usize) -> Result<Parts<'a, 's>> {
        Ok(Parts::new(self, Class::named(name)?.map_or(Shape::Tuple, Shape::Instance)))
    }

    fn serialize_tuple_variant(self, _: &'static str, _: u32, name: &'static str, _: usize) -> Result<Parts<'a, 's>> {
        Parts::of_variant(self, name, Shape::Tuple)
    }

    #[inline]
    fn serialize_map(self, _: Option<usize>) -> Result<Parts<'a, 's>> {
        Ok(Parts::new(self, Shape::Dict))
    }

    #[inline]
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
        Parts::of_variant(self, name, Shape::Dict)
    }
}
