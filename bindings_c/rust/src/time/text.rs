//! Dates and times as ISO 8601, with a zone's key in brackets as in RFC 9557.

use super::{Timestamp, whole_microseconds};
use crate::python::make::raw_datetime;
use crate::python::{Date, DateTime, Time, TimeZone};
use crate::{Error, ErrorCode, Result, callback, sys};
use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

const FOLD: &str = "[fold=1]";
const NANOSECONDS: i64 = 1_000_000_000;

/// The library writes the text. It refuses a time that no clock shows, and a zone with neither an offset nor a key.
fn text_of(which: i32, date: Option<&Date>, time: &Time, nanosecond: u32) -> Result<String> {
    let (raw, nanosecond) = (raw_datetime(date, time), nanosecond.try_into().unwrap_or(i32::MAX));
    callback::to_string(|output| unsafe { call!(brine_time_text(which, &raw, nanosecond, output)) })
}

macro_rules! texts {
    ($($type:ty => |$this:ident| $text:expr;)*) => {$(
        impl $type {
            pub(super) fn text(&self) -> Result<String> {
                let $this = self;
                $text
            }
        }

        /// Python's `isoformat`, then the zone's key, then `[fold=1]` where no offset tells two equal times apart.
        /// For a value that has no such text, it shows the reason in angle brackets.
        impl Display for $type {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                f.pad(&self.text().unwrap_or_else(|error| format!("<{error}>")))
            }
        }
    )*};
}

texts! {
    Date => |date| text_of(sys::BRINE_PYTHON_DATE, Some(date), &Time::default(), 0);
    Time => |time| text_of(sys::BRINE_PYTHON_TIME, None, time, 0);
    DateTime => |both| text_of(sys::BRINE_PYTHON_DATETIME, Some(&both.date), &both.time, 0);
    Timestamp => |at| text_of(sys::BRINE_PYTHON_DATETIME, Some(&at.datetime.date), &at.datetime.time, at.nanosecond);
}

fn digits(text: &str, count: usize, most: i64) -> Option<i64> {
    let is_plain = text.len() == count && text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse().ok().filter(|&number| is_plain && number <= most)
}

fn parse_date(text: &str) -> Option<Date> {
    let [year, month, day] = text.splitn(4, '-').collect::<Vec<_>>()[..] else { return None };
    let (year, month) = (digits(year, 4, 9999)?, digits(month, 2, 12)?);
    let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    let days = [0, 31, 28 + i64::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month as usize];
    let day = digits(day, 2, days).filter(|&day| day > 0 && year > 0)?;
    Some(Date { year: year as u16, month: month as u8, day: day as u8 })
}

/// The nanoseconds in "1504", "15:04", "15:04:05" or "15:04:05.000006".
fn parse_clock(text: &str) -> Option<i64> {
    let (hour, rest) = text.split_at_checked(2)?;
    let (minute, rest) = rest.strip_prefix(':').unwrap_or(rest).split_at_checked(2)?;
    let rest = if rest.is_empty() { "00" } else { rest.strip_prefix(':')? };
    let (second, fraction) = rest.split_once('.').unwrap_or((rest, "0"));
    let scale = 10i64.pow(9usize.checked_sub(fraction.len())? as u32);
    let seconds = (digits(hour, 2, 23)? * 60 + digits(minute, 2, 59)?) * 60 + digits(second, 2, 59)?;
    Some(seconds * NANOSECONDS + digits(fraction, fraction.len(), NANOSECONDS)? * scale)
}

/// Gives apart the nanoseconds that a `Time` has no room for.
fn parse_time(text: &str) -> Option<(Time, u32)> {
    let (text, fold) = text.strip_suffix(FOLD).map_or((text, false), |rest| (rest, true));
    let (text, key) = text.split_once('[').unwrap_or((text, "]"));
    let (clock, offset) = text.split_at(text.find(['+', '-', 'Z']).unwrap_or(text.len()));
    let offset = match offset.split_at_checked(1) {
        None => None,
        Some(("Z", rest)) => Some(rest.is_empty().then_some(0)?),
        Some((sign, size)) => {
            Some(parse_clock(size).filter(|size| size % 1000 == 0)? / if sign == "-" { -1000 } else { 1000 })
        }
    };
    let zone = TimeZone { offset, key: key.strip_suffix(']')?.to_owned(), name: String::new() };
    let clock = parse_clock(clock)?;
    let (seconds, nanoseconds) = (clock / NANOSECONDS, (clock % NANOSECONDS) as u32);
    let (hour, minute, second) = ((seconds / 3600) as u8, (seconds / 60 % 60) as u8, (seconds % 60) as u8);
    let zone = Some(zone).filter(|zone| *zone != TimeZone::default());
    Some((Time { hour, minute, second, microsecond: nanoseconds / 1000, fold, zone }, nanoseconds % 1000))
}

fn not_a(what: &str, text: &str) -> Error {
    Error::new(ErrorCode::WrongType, format!("expected a {what} in ISO 8601, found '{text:.64}'"))
}

impl FromStr for Date {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse_date(text).ok_or_else(|| not_a("date", text))
    }
}

impl FromStr for Time {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (time, nanosecond) = parse_time(text).ok_or_else(|| not_a("time", text))?;
        whole_microseconds(nanosecond.into()).map(|_| time)
    }
}

impl FromStr for DateTime {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Timestamp { datetime, nanosecond } = text.parse()?;
        whole_microseconds(nanosecond.into()).map(|_| datetime)
    }
}

/// Also with a space for the `T`, as Python's `str` gives.
impl FromStr for Timestamp {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parsed = text.split_once(['T', ' ']).and_then(|(date, time)| parse_date(date).zip(parse_time(time)));
        let (date, (time, nanosecond)) = parsed.ok_or_else(|| not_a("datetime", text))?;
        Ok(Self { datetime: DateTime { date, time }, nanosecond })
    }
}
