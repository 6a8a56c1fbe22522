use crate::{document, fails};
use brine::time::Temporal;
use brine::{ErrorCode, from_slice, from_value, to_vec};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::fmt::Debug;

#[derive(Debug, Deserialize, Serialize, PartialEq)]
struct Python<T: Temporal>(#[serde(with = "brine::time")] T);

/// Times in and around gaps and folds, each with the instant that Python gives it.
fn clock_changes<Plain: DeserializeOwned, T: Temporal + Debug + PartialEq>(
    plain: fn(Plain) -> i64,
    seconds: fn(&T) -> i64,
) {
    let changes = document("go/clock-changes.pkl");
    for case in changes.root().items().unwrap() {
        let (field, expected): (Plain, i64) = from_value(case).unwrap();
        let time: Python<T> = from_value(case.get(0).unwrap()).unwrap();
        assert_eq!((plain(field), seconds(&time.0)), (expected, expected), "{case:?}");
        assert_eq!(from_slice::<Python<T>>(&to_vec(&time).unwrap()).unwrap(), time);
    }
    fails(from_slice::<Python<T>>(b"V2024-02-29T12:00:00\n."), ErrorCode::WrongType);
    fails(from_slice::<Python<T>>(b"V2024-02-29T12:00:00[Mars/Olympus]\n."), ErrorCode::WrongType);
    let precise: Python<T> = from_slice(b"V2024-02-29T12:00:00.000000001Z\n.").unwrap();
    assert!(to_vec(&precise).unwrap_err().message().contains("whole microseconds"));
}

fn comes_back<T: Temporal + Debug + PartialEq>(value: T, repr: &str) {
    let value = Python(value);
    let pickle = to_vec(&value).unwrap();
    assert_eq!(from_slice::<Python<T>>(&pickle).unwrap(), value);
    assert_eq!(brine::load(pickle).unwrap().root().repr().unwrap(), repr);
}

const BEFORE_ZERO: &str = "datetime.timedelta(days=-1, seconds=86398, microseconds=500000)";

#[cfg(feature = "chrono")]
#[test]
fn chrono_agrees_with_python() {
    use chrono::{DateTime, NaiveDate, TimeDelta, Utc};
    clock_changes(|time: DateTime<Utc>| time.timestamp(), DateTime::<chrono_tz::Tz>::timestamp);
    let day = NaiveDate::from_ymd_opt(2024, 2, 29).unwrap();
    comes_back(vec![Some(day), None], "[datetime.date(2024, 2, 29), None]");
    comes_back(day.and_hms_opt(1, 2, 3).unwrap(), "datetime.datetime(2024, 2, 29, 1, 2, 3)");
    comes_back(TimeDelta::milliseconds(-1500), BEFORE_ZERO);
    fails(from_slice::<DateTime<Utc>>(b"V2150-07-01T12:00:00[Europe/Paris]\n."), ErrorCode::OutOfRange);
}

#[cfg(feature = "jiff")]
#[test]
fn jiff_agrees_with_python() {
    use jiff::{SignedDuration, Timestamp, ZonedDateTime, civil};
    clock_changes(Timestamp::as_second, |time: &ZonedDateTime| time.timestamp().as_second());
    comes_back(civil::datetime(2024, 2, 29, 1, 2, 3, 0), "datetime.datetime(2024, 2, 29, 1, 2, 3)");
    comes_back(SignedDuration::from_millis(-1500), BEFORE_ZERO);
}
