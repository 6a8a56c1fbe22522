//! brine's Rust crate and serde-pickle, on a program's own structs. It is apart from the other peers, so that those do
//! not load libbrine.

use std::fs;

use peers::{crc, Job, Result};
use serde::{de::DeserializeOwned, Deserialize, Serialize};
use serde_pickle::{DeOptions, SerOptions};

/// As `of_graph` in digests.py.
trait Digest {
    fn digest(&self) -> u64;
}

macro_rules! digests {
    ($($type:ty: |$value:ident| $digest:expr;)*) => {$(
        impl Digest for $type {
            fn digest(&self) -> u64 {
                let $value = self;
                $digest
            }
        }
    )*};
}

digests! {
    bool: |truth| u64::from(*truth);
    i64: |number| *number as u64;
    f64: |number| number.to_bits();
    String: |text| crc(text);
    Option<String>: |text| text.as_ref().map_or(2, crc);
    (i64, i64): |pair| (2 + pair.0 + pair.1) as u64;
}

impl<T: Digest> Digest for Vec<T> {
    fn digest(&self) -> u64 {
        self.iter().map(T::digest).fold(self.len() as u64, u64::wrapping_add)
    }
}

macro_rules! structs {
    ($($name:ident { $($field:ident: $type:ty),* })*) => {$(
        #[derive(Deserialize, Serialize)]
        struct $name { $($field: $type),* }

        digests! { $name: |own| 0u64 $(.wrapping_add(1 + crc(stringify!($field))).wrapping_add(own.$field.digest()))*; }
    )*};
}

structs! {
    Record { id: i64, name: String, score: f64, active: bool, tags: Vec<String>, point: (i64, i64), note: Option<String> }
    Prefs { theme: String, lang: String, page_size: i64, tz: String }
    Message {
        id: i64, user: String, roles: Vec<String>, score: f64, active: bool, expires: i64, prefs: Prefs,
        note: Option<String>
    }
}

fn run<T: DeserializeOwned + Serialize + Digest>(is_brine: bool, task: &str, job: &Job) -> Result<()> {
    let input = fs::read(&job.file)?;
    if task == "load" {
        let value: T = job.time_repeated(|| {
            Ok(if is_brine { brine::from_slice(&input)? } else { serde_pickle::from_slice(&input, DeOptions::new())? })
        })?;
        job.report(|| value.digest());
        return Ok(());
    }
    let value: T = brine::from_slice(&input)?;
    let output = job.time_repeated(|| {
        Ok(if is_brine { brine::to_vec(&value)? } else { serde_pickle::to_vec(&value, SerOptions::new())? })
    })?;
    Ok(fs::write(&job.options[1], output)?)
}

fn main() {
    Job::main(|reader, task, job| {
        let is_message = job.file.rsplit('/').next().is_some_and(|name| name.starts_with("message"));
        let run = if is_message { run::<Message> } else { run::<Vec<Record>> };
        run(reader == "brine from Rust", task, job)
    });
}
