//! Gathers the parts of sequences, maps and structs, and makes the whole.

use super::Class;
use super::composer::Composer;
use super::serializer::Serializer;
use crate::python::TimeDelta;
use crate::{Builder, Draft, Error, ErrorCode, Result, sys};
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

/// A value that has been started.
#[derive(Clone, Copy)]
struct Opened {
    shape: Shape,
    /// Where its drafts begin, if its parts are held back.
    first: Option<usize>,
}

impl Opened {
    #[inline]
    fn new(composer: &mut Composer<'_>, shape: Shape, is_key: bool) -> Self {
        let step = match shape {
            _ if is_key || composer.is_holding() => None,
            Shape::List => Some(sys::BRINE_STEP_LIST),
            Shape::Tuple => Some(sys::BRINE_STEP_TUPLE),
            Shape::Dict => Some(sys::BRINE_STEP_DICT),
            Shape::Duration | Shape::Instance(_) => None,
        };
        let Some(step) = step else { return Self { shape, first: Some(composer.hold()) } };
        composer.step(step, 0);
        Self { shape, first: None }
    }

    #[inline]
    fn close(self, composer: &mut Composer<'_>, has_names: bool) -> Result<()> {
        let Some(first) = self.first else {
            composer.step(sys::BRINE_STEP_CLOSE, 0);
            return Ok(());
        };
        composer.release(first, |builder, parts| make(builder, self.shape, parts, has_names))
    }
}

pub(super) struct Parts<'a, 's> {
    composer: &'s mut Composer<'a>,
    opened: Opened,
    /// The dict from the name of a variant to this value.
    around: Option<Opened>,
    are_keys: bool,
    has_names: bool,
    count: usize,
}

impl<'a, 's> Parts<'a, 's> {
    #[inline]
    pub(super) fn new(Serializer { composer, is_key }: Serializer<'a, 's>, shape: Shape) -> Self {
        let (opened, are_keys) = (Opened::new(composer, shape, is_key), is_key && matches!(shape, Shape::Tuple));
        Self { composer, opened, around: None, are_keys, has_names: false, count: 0 }
    }

    /// An instance needs no dict around it: its class tells the variant.
    pub(super) fn of_variant(serializer: Serializer<'a, 's>, name: &'static str, shape: Shape) -> Result<Self> {
        if let Some(class) = Class::named(name)? {
            return Ok(Self::new(serializer, Shape::Instance(class)));
        }
        let around = Some(Opened::new(serializer.composer, Shape::Dict, serializer.is_key));
        serializer.composer.add_name(name)?;
        Ok(Self { around, ..Self::new(serializer, shape) })
    }

    /// `step` tells where the part is, and is asked only after a failure.
    #[inline]
    fn part<T: Serialize + ?Sized>(
        &mut self,
        value: &T,
        is_key: bool,
        step: impl FnOnce(&Self) -> String,
    ) -> Result<()> {
        let added = value.serialize(Serializer { composer: self.composer, is_key });
        added.and_then(|()| self.composer.flush_if_full()).map_err(|error| {
            self.composer.has_failed = true;
            error.inside(&step(self))
        })
    }

    #[inline]
    pub(super) fn item<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.count += 1;
        self.part(value, self.are_keys, |parts| format!("[{}]", parts.count - 1))
    }

    #[inline]
    pub(super) fn field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Result<()> {
        if !matches!(self.opened.shape, Shape::Tuple) {
            self.has_names = true;
            self.composer.add_name(name)?;
        }
        self.part(value, self.are_keys, |parts| parts.step_for(name))
    }

    fn key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        self.count += 1;
        self.part(key, true, |parts| format!("keys()[{}]", parts.count - 1))
    }

    #[cold]
    fn step_for<T: Serialize + ?Sized>(&self, key: &T) -> String {
        // SAFETY: the value is gone before the builder can change anything.
        let made = self.composer.builder.serialize(key);
        made.map_or("[...]".into(), |key| crate::de::step_for(unsafe { key.peek() }))
    }

    /// The fields after a gap would take each other's places.
    fn skip(&self, name: &'static str) -> Result<()> {
        match self.opened.shape {
            Shape::Dict | Shape::Duration => Ok(()),
            Shape::Instance(class) if !class.is_positional() => Ok(()),
            _ => Err(Error::new(
                ErrorCode::InvalidArgument,
                format!("'{name}' is written by position: it cannot be skipped"),
            )),
        }
    }

    #[inline]
    pub(super) fn finish(self) -> Result<()> {
        self.opened.close(self.composer, self.has_names)?;
        self.around.map_or(Ok(()), |around| around.close(self.composer, true))
    }
}

/// With names, and for a dict, `parts` has keys and values in turn.
fn make<'a>(builder: Builder<'a>, shape: Shape, parts: &[Draft<'a>], has_names: bool) -> Result<Draft<'a>> {
    match shape {
        Shape::List => builder.list(parts),
        Shape::Tuple => builder.tuple(parts),
        Shape::Dict => dict(builder, parts),
        Shape::Duration => duration(parts).map_or_else(|| dict(builder, parts), |delta| builder.make(delta?)),
        Shape::Instance(class) => instance(builder, class, parts, has_names),
    }
}

fn pairs<'a>(parts: &[Draft<'a>]) -> impl Iterator<Item = (Draft<'a>, Draft<'a>)> {
    parts.chunks_exact(2).map(|pair| (pair[0], pair[1]))
}

fn dict<'a>(builder: Builder<'a>, parts: &[Draft<'a>]) -> Result<Draft<'a>> {
    let made = builder.dict(pairs(parts))?;
    if 2 * unsafe { made.peek() }.len()? != parts.len() {
        return Err(Error::new(ErrorCode::OutOfRange, "two of the keys are equal in Python"));
    }
    Ok(made)
}

fn duration(parts: &[Draft<'_>]) -> Option<Result<TimeDelta>> {
    let number = |at: usize, name| unsafe {
        parts[at + 1].peek().as_i64().ok().filter(|_| parts[at].peek().as_str().ok() == Some(name))
    };
    (parts.len() == 4).then(|| Some(crate::time::delta(number(0, "secs")?, number(2, "nanos")?)))?
}

fn instance<'a>(builder: Builder<'a>, class: Class, parts: &[Draft<'a>], has_names: bool) -> Result<Draft<'a>> {
    let global = builder.global(class.module, class.name)?;
    let Some(form) = class.fields else {
        let values = parts.iter().skip(has_names.into()).step_by(1 + usize::from(has_names));
        return builder.call(global, builder.tuple(values)?);
    };
    let made = builder.create(global, (), ())?;
    if has_names || parts.is_empty() {
        builder.set_fields(made, form, pairs(parts))?;
    } else if class.is_positional() {
        builder.set_fields(made, form, parts.iter().enumerate())?;
    } else {
        let message = format!("the fields of {} have no names: end its name in ,args or ,state", class.name);
        return Err(Error::new(ErrorCode::InvalidArgument, message));
    }
    Ok(made)
}

/// Implements each trait with these methods, and `end`.
macro_rules! gathers {
    ($($name:ident)*: $methods:tt) => { $(gathers!(@one $name $methods);)* };
    (@one $name:ident { $($methods:tt)* }) => {
        impl ser::$name for Parts<'_, '_> {
            type Ok = ();
            type Error = Error;

            $($methods)*

            #[inline]
            fn end(self) -> Result<()> {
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
        self.key(key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.part(value, false, |parts| format!("values()[{}]", parts.count.saturating_sub(1)))
    }

    fn serialize_entry<K: Serialize + ?Sized, V: Serialize + ?Sized>(&mut self, key: &K, value: &V) -> Result<()> {
        self.key(key)?;
        self.part(value, false, |parts| parts.step_for(key))
    }
});
