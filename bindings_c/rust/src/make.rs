//! Rust values as Python values.

use crate::{BigInt, Builder, Complex, Draft, Global, Result, Value, sys};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// A Rust value that has a Python one. Implement it for your own types.
///
/// | Rust | Python |
/// |---|---|
/// | `()`, `None` | `None` |
/// | `bool`, integers, floats, [`BigInt`], [`Complex`], strings | the same |
/// | slices, arrays, `Vec` | `list`; for `bytes`, see [`Builder::bytes`] |
/// | tuples, maps, sets | `tuple`, `dict`, `set` |
/// | the types in [`python`](crate::python) | `datetime`, `Decimal` and the rest |
/// | [`Tensor`](crate::pytorch::Tensor) | a tensor |
/// | [`StateDict`](crate::pytorch::StateDict) | an `OrderedDict` of tensors |
pub trait Make<'a> {
    /// Makes the value in this builder.
    fn make(&self, builder: Builder<'a>) -> Result<Draft<'a>>;
}

/// Implements `Make` for each `[generic parameters] type => |self, builder| body`.
macro_rules! make {
    ($([$($generics:tt)*] $type:ty => |$this:pat_param, $builder:pat_param| $body:expr;)*) => {$(
        impl<'a, $($generics)*> crate::Make<'a> for $type {
            #[inline]
            fn make(&self, $builder: crate::Builder<'a>) -> crate::Result<crate::Draft<'a>> {
                let $this = self;
                $body
            }
        }
    )*};
}

pub(crate) use make;

make! {
    [] Draft<'a> => |draft, _| Ok(*draft);
    [] Value<'a> => |value, _| Ok(Draft::from(*value));
    [] () => |(), _| Ok(Value::default().into());
    [] str => |text, builder| builder.str(text);
    [] String => |text, builder| builder.str(text);
    [] Global<'_> => |global, builder| builder.global(&global.module, &global.name);
    [] u64 => |&number, builder| {
        i64::try_from(number).map_or_else(|_| u128::from(number).make(builder), |small| small.make(builder))
    };
    [] usize => |number, builder| (*number as u64).make(builder);
    [] isize => |number, builder| (*number as i64).make(builder);
    [] i128 => |number, builder| BigInt::from(*number).make(builder);
    [] u128 => |number, builder| BigInt::from(*number).make(builder);
    [] BigInt => |number, builder| {
        let bytes = sys::brine_bytes::new(number.as_signed_bytes_le());
        builder.made(unsafe { fetch!(brine_make_integer(builder.raw, bytes)) })
    };
    [] Complex<f64> => |number, builder| {
        builder.made(unsafe { fetch!(brine_make_complex(builder.raw, number.real, number.imag)) })
    };
    [T: Make<'a> + ?Sized] &T => |value, builder| T::make(value, builder);
    [T: Make<'a> + ?Sized] Box<T> => |value, builder| T::make(value, builder);
    [T: Make<'a>] Option<T> => |option, builder| option.as_ref().map_or(().make(builder), |value| value.make(builder));
    [T: Make<'a>] [T] => |items, builder| builder.list(items);
    [T: Make<'a>, const N: usize] [T; N] => |items, builder| builder.list(items);
    [T: Make<'a>] Vec<T> => |items, builder| builder.list(items);
    [T: Make<'a>] BTreeSet<T> => |items, builder| builder.set(items);
    [T: Make<'a>, S] HashSet<T, S> => |items, builder| builder.set(items);
    [K: Make<'a>, V: Make<'a>] BTreeMap<K, V> => |entries, builder| builder.dict(entries);
    [K: Make<'a>, V: Make<'a>, S] HashMap<K, V, S> => |entries, builder| builder.dict(entries);
}

macro_rules! make_numbers {
    ($($type:ty),*) => {
        make! { $([] $type => |number, _| Ok(Value::from(*number).into());)* }
    };
}

make_numbers!(bool, i8, i16, i32, i64, u8, u16, u32, f32, f64);

/// Implements `Make` for the tuple with these items, and for the shorter ones.
macro_rules! make_tuples {
    () => {};
    ($first:ident $First:ident $($item:ident $Item:ident)*) => {
        make! {
            [$First: Make<'a>, $($Item: Make<'a>),*] ($First, $($Item),*) => |($first, $($item),*), builder| {
                builder.tuple([$first.make(builder)?, $($item.make(builder)?),*])
            };
        }
        make_tuples!($($item $Item)*);
    };
}

make_tuples!(a A b B c C d D e E f F g G h H);
