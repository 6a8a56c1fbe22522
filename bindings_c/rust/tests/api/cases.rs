//! The cases that C++ and Go run too.

use crate::fixture;
use brine::{Result, from_slice};
use chrono::{DateTime, TimeDelta, Utc};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Deserialize, Serialize)]
struct Item {
    id: i64,
    name: String,
}

#[derive(Deserialize, Serialize)]
struct Span {
    left: i64,
    right: i64,
}

#[derive(Deserialize, Serialize)]
struct Task {
    task: String,
    args: Vec<i64>,
}

fn repr(value: impl Serialize) -> Result<String> {
    brine::to_document(&value)?.root().repr()
}

fn shown<T: DeserializeOwned + Serialize>(pickle: &[u8]) -> Result<String> {
    repr(from_slice::<T>(pickle)?)
}

fn run(target: &str, pickle: &[u8]) -> Result<String> {
    match target {
        "int" => shown::<i64>(pickle),
        "int?" => shown::<Option<i64>>(pickle),
        "str" => shown::<String>(pickle),
        "str?" => shown::<Option<String>>(pickle),
        "list[int]" => shown::<Vec<i64>>(pickle),
        "list[int?]" => shown::<Vec<Option<i64>>>(pickle),
        "list[list[float]]" => shown::<Vec<Vec<f64>>>(pickle),
        "list[item]" => shown::<Vec<Item>>(pickle),
        "dict[int]" => shown::<BTreeMap<String, i64>>(pickle),
        "dict[list[str]]" => shown::<BTreeMap<String, Vec<String>>>(pickle),
        "item" => shown::<Item>(pickle),
        "span" => shown::<Span>(pickle),
        "task" => shown::<Task>(pickle),
        "pair" => shown::<(i64, String)>(pickle),
        "duration" => repr(from_slice::<TimeDelta>(pickle)?.num_nanoseconds()),
        "instant" => repr(from_slice::<DateTime<Utc>>(pickle)?.timestamp_nanos_opt()),
        "instant?" => repr(from_slice::<Option<DateTime<Utc>>>(pickle)?.map(|time| time.timestamp_nanos_opt())),
        "any" | "all" => Ok(from_slice::<serde_json::Value>(pickle)?.to_string()),
        _ => panic!("{target} is no target"),
    }
}

#[test]
fn every_case_has_pythons_result() {
    let mut wrong = Vec::new();
    for line in std::fs::read_to_string(fixture("cases.tsv")).unwrap().lines() {
        let [name, digits, checks @ ..] = &line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let byte = |at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap();
        let pickle: Vec<u8> = (0..digits.len()).step_by(2).map(byte).collect();
        for check in checks.chunks(2) {
            let (target, expected, result) = (check[0], check[1], run(check[0], &pickle));
            let got = result.as_ref().map_or_else(|error| format!("error:{}", error.code()), String::clone);
            let is_right = match (target, expected) {
                ("all", words) => words.split(',').all(|word| got.contains(word)),
                (_, "error") => result.is_err(),
                _ => got == expected,
            };
            if !is_right {
                wrong.push(format!("{name} as {target}: got {result:?}, expected {expected}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
