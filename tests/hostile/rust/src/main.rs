//! Deserializes a file into Rust values, for run.py to measure. It exits as the brine command does.
//!
//! Usage: read-hostile any|json FILE --limits strict|default

use brine::{Limits, LoadOptions};
use serde::de::{Deserialize, DeserializeOwned, Deserializer, MapAccess, SeqAccess, Visitor};
use std::hint::black_box;
use std::process::ExitCode;

/// Takes a copy of whatever it is offered, where `serde_json::Value` stops at bytes and at keys that are no strings.
#[expect(dead_code, reason = "what it holds is measured, not read")]
enum Any {
    Scalar,
    Bytes(Vec<u8>),
    Parts(Vec<Any>),
}

impl<'de> Deserialize<'de> for Any {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyVisitor)
    }
}

struct AnyVisitor;

macro_rules! scalars {
    ($($method:ident($($type:ty)?))*) => {$(
        fn $method<E>(self $(, _: $type)?) -> Result<Any, E> {
            Ok(Any::Scalar)
        }
    )*};
}

impl<'de> Visitor<'de> for AnyVisitor {
    type Value = Any;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("anything")
    }

    scalars! {
        visit_unit() visit_none() visit_bool(bool) visit_f64(f64)
        visit_i64(i64) visit_u64(u64) visit_i128(i128) visit_u128(u128)
    }

    fn visit_str<E>(self, text: &str) -> Result<Any, E> {
        Ok(Any::Bytes(text.into()))
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Any, E> {
        Ok(Any::Bytes(bytes.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Any, A::Error> {
        let mut parts = Vec::new();
        while let Some(item) = items.next_element()? {
            parts.push(item);
        }
        Ok(Any::Parts(parts))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Any, A::Error> {
        let mut parts = Vec::new();
        while let Some((key, value)) = entries.next_entry()? {
            parts.extend([key, value]);
        }
        Ok(Any::Parts(parts))
    }
}

fn read<T: DeserializeOwned>(path: &str, limits: Limits) -> brine::Result<()> {
    let options = LoadOptions::new().limits(limits);
    let value = match std::fs::read(path) {
        Ok(bytes) if bytes.starts_with(&[0x80]) => options.deserialize::<T>(&bytes)?,
        _ => {
            let checkpoint = options.open(path)?;
            T::deserialize(brine::Deserializer::new(checkpoint.root()).limits(checkpoint.limits()?))?
        }
    };
    black_box(value);
    Ok(())
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().collect();
    let limits = if arguments[4] == "strict" { Limits::strict() } else { Limits::new() };
    let read = if arguments[1] == "json" { read::<serde_json::Value> } else { read::<Any> };
    read(&arguments[2], limits).map_or_else(
        |error| {
            eprintln!("brine: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
