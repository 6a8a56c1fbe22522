//! Gathers the parts of sequences, maps and structs, and makes the whole.

use super::Class;
use super::serializer::Serializer;
use crate::python::TimeDelta;
use crate::{Draft, Error, ErrorCode, Result};
use serde::ser::{self, Serialize};

#[derive(Clone, Copy)]
pub(super) enum Shape {
    List,
    Tuple,
    Dict,
    /// A dict, unless it has the fields of the standard library's `Duration`.
    Duration,
    Instance(Class),
}

pub(super) struct Parts<'a, 's> {
    serializer: Serializer<'a, 's>,
    shape: Shape,
    variant: Option<&'static str>,
    keys: Vec<Draft<'a>>,
    values: Vec<Draft<'a>>,
}

impl<'a, 's> Parts<'a, 's> {
    pub(super) fn new(serializer: Serializer<'a, 's>, shape: Shape) -> Self {
        let is_key = serializer.is_key && matches!(shape, Shape::Tuple);
        Self { serializer: Serializer { is_key, ..serializer }, shape, variant: None, keys: vec![], values: vec![] }
    }

    /// An instance needs no dict around it: its class tells the variant.
    pub(super) fn in_variant(self, name: &'static str) -> Self {
        Self { variant: Some(name).filter(|_| !matches!(self.shape, Shape::Instance(_))), ..self }
    }

    pub(super) fn item<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        let made = value.serialize(self.serializer).map_err(|error| match self.keys.last() {
            Some(key) => error.inside(&crate::de::step_for(unsafe { key.peek() })),
            None => error.inside(&format!("[{}]", self.values.len())),
        })?;
        self.values.push(made);
        Ok(())
    }

    fn field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Result<()> {
        self.keys.push(self.serializer.name(name)?);
        self.item(value)
    }

    /// The fields after a gap would take each other's places.
    fn skip(&self, name: &'static str) -> Result<()> {
        match self.shape {
            Shape::Dict | Shape::Duration => Ok(()),
            Shape::Instance(class) if !class.is_positional() => Ok(()),
            _ => Err(Error::new(
                ErrorCode::InvalidArgument,
                format!("'{name}' is written by position: it cannot be skipped"),
            )),
        }
    }

    pub(super) fn finish(self) -> Result<Draft<'a>> {
        let builder = self.serializer.builder;
        let made = match self.shape {
            Shape::List => builder.list(&self.values),
            Shape::Tuple => builder.tuple(&self.values),
            Shape::Dict => self.dict(),
            Shape::Duration => self.duration().map_or_else(|| self.dict(), |delta| builder.make(delta?)),
            Shape::Instance(class) => self.instance(class),
        }?;
        self.variant.map_or(Ok(made), |name| builder.dict([(self.serializer.name(name)?, made)]))
    }

    fn dict(&self) -> Result<Draft<'a>> {
        let made = self.serializer.builder.dict(self.keys.iter().zip(&self.values))?;
        if unsafe { made.peek() }.len()? != self.keys.len() {
            return Err(Error::new(ErrorCode::OutOfRange, "two of the keys are equal in Python"));
        }
        Ok(made)
    }

    fn duration(&self) -> Option<Result<TimeDelta>> {
        let number = |index: usize, name| unsafe {
            self.values[index].peek().as_i64().ok().filter(|_| self.keys[index].peek().as_str().ok() == Some(name))
        };
        (self.keys.len() == 2).then(|| Some(crate::time::delta(number(0, "secs")?, number(1, "nanos")?)))?
    }

    fn instance(&self, class: Class) -> Result<Draft<'a>> {
        let builder = self.serializer.builder;
        let global = builder.global(class.module, class.name)?;
        let Some(form) = class.fields else { return builder.call(global, builder.tuple(&self.values)?) };
        let made = builder.create(global, (), ())?;
        if self.keys.len() == self.values.len() {
            builder.set_fields(made, form, self.keys.iter().zip(&self.values))?;
        } else if class.is_positional() {
            builder.set_fields(made, form, self.values.iter().enumerate())?;
        } else {
            let message = format!("the fields of {} have no names: end its name in ,args or ,state", class.name);
            return Err(Error::new(ErrorCode::InvalidArgument, message));
        }
        Ok(made)
    }
}

/// Implements each trait with these methods, and `end`.
macro_rules! gathers {
    ($($name:ident)*: $methods:tt) => { $(gathers!(@one $name $methods);)* };
    (@one $name:ident { $($methods:tt)* }) => {
        impl<'a> ser::$name for Parts<'a, '_> {
            type Ok = Draft<'a>;
            type Error = Error;

            $($methods)*

            fn end(self) -> Result<Draft<'a>> {
                self.finish()
            }
        }
    };
}

gathers!(SerializeSeq SerializeTuple: {
    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.item(value)
    }
});

gathers!(SerializeTupleStruct SerializeTupleVariant: {
    fn serialize_field<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.item(value)
    }
});

gathers!(SerializeStruct SerializeStructVariant: {
    fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Result<()> {
        self.field(name, value)
    }

    fn skip_field(&mut self, name: &'static str) -> Result<()> {
        self.skip(name)
    }
});

gathers!(SerializeMap: {
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        self.keys.push(key.serialize(Serializer { is_key: true, ..self.serializer })?);
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.item(value)
    }
});
