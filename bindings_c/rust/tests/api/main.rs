//! The public API against the real library. Expected values are the fixtures', which come from Python.

#[cfg(feature = "chrono")]
mod cases;
mod checkpoints;
#[cfg(feature = "serde")]
mod deserialize;
mod folders;
mod hooks;
mod readings;
mod reports;
#[cfg(feature = "serde")]
mod serialize;
mod tables;
#[cfg(any(feature = "chrono", feature = "jiff"))]
mod times;
mod values;
mod views;
mod writing;

use brine::{Document, Error, ErrorCode};
use std::path::{Path, PathBuf};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/data").join(name)
}

fn bytes_of(name: &str) -> Vec<u8> {
    std::fs::read(fixture(name)).unwrap()
}

fn document(name: &str) -> Document {
    brine::load_file(fixture(name)).unwrap()
}

fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

#[track_caller]
fn fails<T>(result: brine::Result<T>, code: ErrorCode) -> Error {
    let error = result.err().expect("it should fail");
    assert_eq!(error.code(), code, "{error}");
    error
}

#[test]
fn owners_and_views_cross_threads() {
    use brine::pytorch::{Bytes, Checkpoint, StateDict, Tensor};
    fn shared<T: Send + Sync>() {}
    shared::<(Document, brine::Value, Error, brine::Source, brine::Registry, brine::LoadOptions)>();
    shared::<(Checkpoint, StateDict, Tensor, Bytes, brine::numpy::Array, brine::python::View)>();

    let document = document("files/value.pkl");
    let squares = document.root().get("squares").unwrap().items().unwrap();
    let sums = std::thread::scope(|scope| {
        let sum = |half: &[brine::Value]| half.iter().map(|square| square.as_i64().unwrap()).sum::<i64>();
        [&squares[..50], &squares[50..]].map(|half| scope.spawn(move || sum(half))).map(|sum| sum.join().unwrap())
    });
    assert_eq!(sums, [40425, 287925]);
}
