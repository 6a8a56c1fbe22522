//! The types of jiff.

use super::shared::{date, naive_time, out_of_range, refuse_zone, temporal};
use super::{Temporal, Timestamp, delta};
use crate::{Result, python};
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};
use jiff::{SignedDuration, ZonedDateTime, civil};

/// Around a change of offset, fold picks the later one, as in Python.
fn offset_at(zone: &TimeZone, wall: civil::DateTime, fold: bool) -> Offset {
    match zone.to_ambiguous_timestamp(wall).offset() {
        AmbiguousOffset::Unambiguous { offset } => offset,
        AmbiguousOffset::Gap { after, .. } | AmbiguousOffset::Fold { after, .. } if fold => after,
        AmbiguousOffset::Gap { before, .. } | AmbiguousOffset::Fold { before, .. } => before,
    }
}

fn zoned(mut time: Timestamp) -> Result<ZonedDateTime> {
    let (zone, fold) = (time.take_zone()?, time.datetime.time.fold);
    let (wall, named) = (civil::DateTime::from_python(time)?, TimeZone::get(&zone.key).ok());
    let offset = match zone.offset_in_seconds()? {
        Some(seconds) => Offset::from_seconds(seconds).map_err(out_of_range)?,
        None => offset_at(named.as_ref().ok_or_else(|| zone.unknown())?, wall, fold),
    };
    Ok(offset.to_timestamp(wall).map_err(out_of_range)?.to_zoned_datetime(named.unwrap_or(TimeZone::fixed(offset))))
}

temporal! {
    civil::Date as python::Date =>
        |day| Self::new(day.year as i16, day.month as i8, day.day as i8).map_err(out_of_range),
        |day| date(day.year().into(), day.month() as u32, day.day() as u32);
    civil::Time as python::Time =>
        |time| {
            refuse_zone(&time)?;
            let nanoseconds = time.microsecond.saturating_mul(1000) as i32;
            Self::new(time.hour as i8, time.minute as i8, time.second as i8, nanoseconds).map_err(out_of_range)
        },
        |time| {
            naive_time(time.hour() as u32, time.minute() as u32, time.second() as u32, time.subsec_nanosecond() as u32)
        };
    civil::DateTime as Timestamp =>
        |Timestamp { datetime, nanosecond }| {
            let wall = civil::Date::from_python(datetime.date)?.to_datetime(civil::Time::from_python(datetime.time)?);
            wall.checked_add(SignedDuration::from_nanos(nanosecond.into())).map_err(out_of_range)
        },
        |wall| Ok(python::DateTime { date: wall.date().to_python()?, time: wall.time().to_python()? }.into());
    ZonedDateTime as Timestamp =>
        |time| zoned(time),
        |time| {
            let (wall, zone) = (time.datetime().to_python()?, time.time_zone());
            Ok(match zone.iana_name().filter(|name| *name != "UTC") {
                Some(name) => wall.in_zone(name, offset_at(zone, time.datetime(), false) != time.offset()),
                None => wall.at_offset(time.offset().seconds()),
            })
        };
    jiff::Timestamp as Timestamp =>
        |time| Ok(zoned(time)?.timestamp()),
        |time| time.to_zoned_datetime(TimeZone::UTC).to_python();
    SignedDuration as python::TimeDelta =>
        |span| {
            let (seconds, nanoseconds) = span.seconds_and_nanoseconds();
            Ok(Self::from_secs(seconds) + Self::from_nanos(nanoseconds))
        },
        |span| {
            let nanoseconds = i64::from(span.subsec_nanos());
            delta(span.as_secs() - i64::from(nanoseconds < 0), nanoseconds.rem_euclid(1_000_000_000))
        };
}
