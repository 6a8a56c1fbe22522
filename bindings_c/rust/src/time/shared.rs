//! What the types of both chrono and jiff need.

use super::*;
use crate::python::TimeZone;

/// Implements `Temporal` for each `type as Python => |python| from, |this| to`.
macro_rules! temporal {
    ($($type:ty as $python:ty => |$given:pat_param| $from:expr, |$this:ident| $to:expr;)*) => {$(
        impl Temporal for $type {
            type Python = $python;

            fn from_python($given: $python) -> Result<Self> {
                $from
            }

            fn to_python(&self) -> Result<$python> {
                let $this = self;
                $to
            }
        }
    )*};
}

pub(super) use temporal;

pub(super) fn out_of_range(reason: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::OutOfRange, reason)
}

pub(super) fn date(year: i32, month: u32, day: u32) -> Result<Date> {
    let year = year.try_into().map_err(|_| out_of_range(format_args!("Python has no year {year}")))?;
    Ok(Date { year, month: month as u8, day: day as u8 })
}

pub(super) fn naive_time(hour: u32, minute: u32, second: u32, nanosecond: u32) -> Result<Time> {
    let microsecond = whole_microseconds(nanosecond.into())? as u32;
    Ok(Time { hour: hour as u8, minute: minute as u8, second: second as u8, microsecond, ..Time::default() })
}

pub(super) fn refuse_zone(time: &Time) -> Result<()> {
    let lost = || Error::new(ErrorCode::WrongType, "this has a time zone, for which the type has no room");
    if time.zone.is_none() { Ok(()) } else { Err(lost()) }
}

impl Timestamp {
    pub(super) fn take_zone(&mut self) -> Result<TimeZone> {
        let naive = || Error::new(ErrorCode::WrongType, "this has no time zone, so it names no instant");
        self.datetime.time.zone.take().ok_or_else(naive)
    }

    pub(super) fn in_zone(mut self, key: &str, fold: bool) -> Self {
        self.datetime.time.zone = Some(TimeZone { key: key.to_owned(), ..TimeZone::default() });
        self.datetime.time.fold = fold;
        self
    }

    pub(super) fn at_offset(mut self, seconds: i32) -> Self {
        self.datetime.time.zone =
            Some(TimeZone { offset: Some(i64::from(seconds) * 1_000_000), ..TimeZone::default() });
        self
    }
}

impl TimeZone {
    pub(super) fn offset_in_seconds(&self) -> Result<Option<i32>> {
        let whole = |offset: i64| i32::try_from(offset / 1_000_000).ok().filter(|_| offset % 1_000_000 == 0);
        self.offset
            .map(|offset| whole(offset).ok_or_else(|| out_of_range("the offset is not whole seconds")))
            .transpose()
    }

    pub(super) fn unknown(&self) -> Error {
        Error::new(ErrorCode::WrongType, format!("the time zone '{:.64}' is not in the database", self.key))
    }
}
