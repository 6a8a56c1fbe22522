//! The types of chrono, with the time zones of chrono-tz.

use super::shared::{date, naive_time, out_of_range, refuse_zone, temporal};
use super::{Temporal, Timestamp, delta};
use crate::{Result, python};
use chrono::{DateTime, Datelike, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, Offset, TimeDelta, TimeZone};
use chrono::{Timelike, Utc};
use chrono_tz::Tz;

/// chrono-tz has no rules from this year on, and would answer with winter time.
const END_OF_RULES: i32 = 2100;

fn exists<T>(made: Option<T>) -> Result<T> {
    made.ok_or_else(|| out_of_range("chrono has no such time"))
}

fn zone_named(zone: &python::TimeZone, year: i32) -> Result<Tz> {
    if year >= END_OF_RULES {
        return Err(out_of_range(format_args!("chrono-tz does not know the offsets of the year {year}")));
    }
    zone.key.parse().map_err(|_| zone.unknown())
}

/// Around a change of offset, fold picks the later one, as in Python.
fn offset_at(zone: Tz, wall: NaiveDateTime, fold: bool) -> FixedOffset {
    let offsets = zone.offset_from_local_datetime(&wall);
    let beside_the_gap = || zone.offset_from_utc_datetime(&(wall + TimeDelta::days(if fold { 1 } else { -1 })));
    if fold { offsets.latest() } else { offsets.earliest() }.unwrap_or_else(beside_the_gap).fix()
}

temporal! {
    NaiveDate as python::Date =>
        |day| exists(Self::from_ymd_opt(day.year.into(), day.month.into(), day.day.into())),
        |day| date(day.year(), day.month(), day.day());
    NaiveTime as python::Time =>
        |time| {
            refuse_zone(&time)?;
            exists(Self::from_hms_micro_opt(time.hour.into(), time.minute.into(), time.second.into(), time.microsecond))
        },
        |time| naive_time(time.hour(), time.minute(), time.second(), time.nanosecond());
    NaiveDateTime as Timestamp =>
        |Timestamp { datetime, nanosecond }| {
            let wall = NaiveDate::from_python(datetime.date)?.and_time(NaiveTime::from_python(datetime.time)?);
            Ok(wall + TimeDelta::nanoseconds(nanosecond.into()))
        },
        |wall| Ok(python::DateTime { date: wall.date().to_python()?, time: wall.time().to_python()? }.into());
    DateTime<FixedOffset> as Timestamp =>
        |mut time| {
            let (zone, fold) = (time.take_zone()?, time.datetime.time.fold);
            let wall = NaiveDateTime::from_python(time)?;
            let offset = match zone.offset_in_seconds()? {
                Some(seconds) => exists(FixedOffset::east_opt(seconds))?,
                None => offset_at(zone_named(&zone, wall.year())?, wall, fold),
            };
            exists(wall.and_local_timezone(offset).single())
        },
        |time| Ok(time.naive_local().to_python()?.at_offset(time.offset().local_minus_utc()));
    DateTime<Utc> as Timestamp =>
        |time| Ok(DateTime::<FixedOffset>::from_python(time)?.to_utc()),
        |time| time.fixed_offset().to_python();
    DateTime<Tz> as Timestamp =>
        |time| {
            let zone = time.clone().take_zone()?;
            let instant = DateTime::<FixedOffset>::from_python(time)?;
            let is_utc = zone.key.is_empty() && zone.offset == Some(0);
            Ok(instant.with_timezone(&if is_utc { Tz::UTC } else { zone_named(&zone, instant.year())? }))
        },
        |time| {
            let fold = offset_at(time.timezone(), time.naive_local(), false) != time.offset().fix();
            Ok(time.naive_local().to_python()?.in_zone(time.timezone().name(), fold))
        };
    TimeDelta as python::TimeDelta =>
        |span| {
            let (seconds, nanoseconds) = span.seconds_and_nanoseconds();
            exists(u32::try_from(nanoseconds).ok().and_then(|nanoseconds| Self::new(seconds, nanoseconds)))
        },
        |span| {
            let nanoseconds = i64::from(span.subsec_nanos());
            delta(span.num_seconds() - i64::from(nanoseconds < 0), nanoseconds.rem_euclid(1_000_000_000))
        };
}
