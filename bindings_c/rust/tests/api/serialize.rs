use crate::fails;
use brine::python::{Date, DateTime};
use brine::{ErrorCode, Result, from_slice, to_vec};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::time::Duration;

fn written(value: &impl Serialize) -> String {
    brine::load(to_vec(value).unwrap()).unwrap().root().repr().unwrap()
}

#[derive(Clone, Debug, Deserialize, Serialize, PartialEq, Eq, PartialOrd, Ord)]
struct Cell {
    row: u8,
    tags: Vec<char>,
}

#[derive(Debug, Deserialize, Serialize, PartialEq)]
enum Event {
    Start,
    Wait(Duration),
    Move(i8, i128),
    Put {
        cell: Option<Cell>,
    },
    #[serde(rename = "class:m.Point,slots")]
    Point {
        x: u8,
    },
    #[serde(rename = "class:m.Pair,args")]
    Pair(u8, u8),
}

#[test]
fn the_data_model_is_written_and_comes_back() -> Result<()> {
    let cell = Cell { row: 1, tags: vec!['é'] };
    let events = vec![
        Event::Start,
        Event::Wait(Duration::from_millis(86_401_500)),
        Event::Move(-1, 1 << 70),
        Event::Put { cell: Some(cell.clone()) },
        Event::Put { cell: None },
        Event::Point { x: 1 },
        Event::Pair(2, 3),
    ];
    assert_eq!(
        written(&&events[..5]),
        "['Start', {'Wait': datetime.timedelta(days=1, seconds=1, microseconds=500000)}, \
         {'Move': (-1, 1180591620717411303424)}, {'Put': {'cell': {'row': 1, 'tags': ['é']}}}, {'Put': {'cell': None}}]"
    );
    assert_eq!(written(&events[6]), "m.Pair(2, 3)");
    assert_eq!(from_slice::<Vec<Event>>(&to_vec(&events)?)?, events);
    assert_eq!(written(&BTreeMap::from([(cell, ())])), "{(1, ('é',)): None}");

    let mut pickle = Vec::new();
    brine::to_writer(&mut pickle, &events)?;
    assert_eq!(pickle, to_vec(&events)?);
    Ok(())
}

#[test]
fn dates_are_pythons_here_and_text_elsewhere() -> Result<()> {
    let day = Date { year: 2024, month: 2, day: 29 };
    assert_eq!(written(&day), "datetime.date(2024, 2, 29)");
    assert_eq!(serde_json::to_string(&day).unwrap(), r#""2024-02-29""#);
    for text in ["2020-10-25T02:30:00[Europe/Paris][fold=1]", "0001-01-01T00:00:00.000001-03:30:01"] {
        assert_eq!(from_slice::<String>(&to_vec(&text.parse::<DateTime>()?)?)?, text);
    }
    for text in ["2023-02-29T00:00", "2024-01-01T24:00", "2024-01-01T00:00Zx", "2024-01-01T00:00:00.", "2024-01-01Té"]
    {
        fails(text.parse::<DateTime>(), ErrorCode::WrongType);
    }
    Ok(())
}

#[test]
fn nothing_is_written_wrongly() {
    #[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
    #[serde(untagged)]
    enum Key {
        Truth(bool),
        Number(u8),
    }
    #[derive(Serialize)]
    #[serde(rename = "class:m.C,state")]
    struct Gap {
        #[serde(skip_serializing_if = "Option::is_none")]
        first: Option<u8>,
    }
    #[derive(Serialize)]
    #[serde(rename = "class:m.C")]
    struct Nameless(u8, u8);

    fails(to_vec(&BTreeMap::from([(Key::Truth(true), 0), (Key::Number(1), 0)])), ErrorCode::OutOfRange);
    fails(to_vec(&Gap { first: None }), ErrorCode::InvalidArgument);
    fails(to_vec(&Nameless(1, 2)), ErrorCode::InvalidArgument);
    let error = fails(to_vec(&BTreeMap::from([("a", [Duration::from_nanos(1)])])), ErrorCode::OutOfRange);
    assert_eq!(error.location().path.as_deref(), Some("a[0]"));
}

#[test]
fn a_stream_and_a_graph_hold_the_same() -> Result<()> {
    let cell = |row| Cell { row, tags: vec!['a'; usize::from(row % 3)] };
    let entry = |number: u32| {
        let events = [Event::Point { x: 1 }, Event::Put { cell: Some(cell(number as u8)) }, Event::Start];
        (number.to_string(), (events, BTreeMap::from([(cell(1), u64::MAX - u64::from(number))])))
    };
    let value: BTreeMap<_, _> = (0..5000).map(entry).collect();
    assert_eq!(written(&value), brine::to_document(&value)?.root().repr()?);
    assert_eq!(from_slice::<BTreeMap<_, _>>(&to_vec(&value)?)?, value);
    Ok(())
}

#[test]
fn a_late_failure_is_not_put_in_the_wrong_place() {
    #[derive(Serialize)]
    struct Twice {
        a: u8,
        #[serde(flatten)]
        rest: BTreeMap<&'static str, u8>,
    }
    let error = fails(to_vec(&(Twice { a: 1, rest: [("a", 2)].into() }, vec![0; 5000])), ErrorCode::OutOfRange);
    assert!(error.message().contains("'a'") && error.location().path.is_none(), "{error}");

    let error = fails(brine::to_writer(&mut [0; 100][..], &vec![0.5; 50_000]), ErrorCode::Io);
    assert_eq!(error.io_error().map(std::io::Error::kind), Some(std::io::ErrorKind::WriteZero));
}

#[test]
fn a_failure_cannot_be_ignored() {
    struct Careless;

    impl Serialize for Careless {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            use serde::ser::SerializeSeq;
            let mut items = serializer.serialize_seq(None)?;
            let _ = items.serialize_element(&[Duration::from_nanos(1)]);
            items.end()
        }
    }
    fails(to_vec(&Careless), ErrorCode::InvalidArgument);
    fails(brine::to_document(&Careless), ErrorCode::InvalidArgument);
}
