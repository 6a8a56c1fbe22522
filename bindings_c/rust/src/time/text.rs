//! Dates and times as ISO 8601, with a zone's key in brackets as in RFC 9557.

use super::{Timestamp, whole_microseconds};
use crate::python::{Date, DateTime, Time, TimeZone};
use crate::{Error, ErrorCode, Result};
use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

const FOLD: &str = "[fold=1]";
const NANOSECONDS: i64 = 1_000_000_000;

/// Python's `isoformat`.
impl Display for Date {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}-{:02}-{:02}", self.year, self.month, self.day)
    }
}

/// Python's `isoformat`, then the zone's key, then `[fold=1]` where no offset tells two equal times apart.
impl Display for Time {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_time(f, self, 0)
    }
}

impl Display for DateTime {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}T{}", self.date, self.time)
    }
}

impl Display for Timestamp {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}T", self.datetime.date)?;
        write_time(f, &self.datetime.time, self.nanosecond)
    }
}

fn write_fraction(f: &mut Formatter<'_>, microseconds: u64, nanoseconds: u32) -> fmt::Result {
    match (microseconds, nanoseconds) {
        (0, 0) => Ok(()),
        (_, 0) => write!(f, ".{microseconds:06}"),
        _ => write!(f, ".{microseconds:06}{nanoseconds:03}"),
    }
}

fn write_time(f: &mut Formatter<'_>, time: &Time, nanosecond: u32) -> fmt::Result {
    write!(f, "{:02}:{:02}:{:02}", time.hour, time.minute, time.second)?;
    write_fraction(f, time.microsecond.into(), nanosecond)?;
    let offset = time.zone.as_ref().and_then(|zone| zone.offset);
    if let Some(offset) = offset {
        let (seconds, microseconds) = (offset.unsigned_abs() / 1_000_000, offset.unsigned_abs() % 1_000_000);
        write!(f, "{}{:02}:{:02}", if offset < 0 { '-' } else { '+' }, seconds / 3600, seconds / 60 % 60)?;
        if (seconds % 60, microseconds) != (0, 0) {
            write!(f, ":{:02}", seconds % 60)?;
            write_fraction(f, microseconds, 0)?;
        }
    }
    if let Some(zone) = time.zone.as_ref().filter(|zone| !zone.key.is_empty()) {
        write!(f, "[{}]", zone.key)?;
    }
    if time.fold && offset.is_none() { f.write_str(FOLD) } else { Ok(()) }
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
