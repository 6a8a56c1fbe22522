//! Dates and times in serde, with the types of chrono and jiff under the features of those names.
//!
//! Their fields read as they are, from a `datetime`, a pandas `Timestamp` or a string in ISO 8601. A `ZoneInfo` is looked
//! up in that crate's time zone database, and `fold` is honoured. They write themselves as strings;
//! `#[serde(with = "brine::time")]` makes them Python's types, and also reads them where serde buffers its input, as
//! under `flatten` and `untagged`.
//!
//! ```
//! # #[cfg(feature = "jiff")] {
//! #[derive(serde::Serialize, serde::Deserialize)]
//! struct Meeting(#[serde(with = "brine::time")] jiff::ZonedDateTime);
//!
//! let noon: jiff::ZonedDateTime = "2024-07-01T12:00[Europe/Paris]".parse().unwrap();
//! let pickle = brine::to_vec(&Meeting(noon.clone()))?;
//! assert_eq!(brine::from_slice::<jiff::ZonedDateTime>(&pickle)?, noon);
//! # }
//! # Ok::<(), brine::Error>(())
//! ```

#[cfg(feature = "chrono")]
mod chrono;
#[cfg(feature = "jiff")]
mod jiff;
#[cfg(any(feature = "chrono", feature = "jiff"))]
mod shared;
mod text;

use crate::python::{Date, DateTime, Time, TimeDelta};
use crate::{Builder, Draft, Error, ErrorCode, Result};
use serde::de::{DeserializeOwned, Error as _};
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::borrow::Cow;

/// A datetime down to nanoseconds, as a pandas `Timestamp` has them. Only whole microseconds can be written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Timestamp {
    /// Up to the microsecond.
    pub datetime: DateTime,
    /// 0 to 999.
    pub nanosecond: u32,
}

impl From<DateTime> for Timestamp {
    fn from(datetime: DateTime) -> Self {
        Self { datetime, nanosecond: 0 }
    }
}

/// A type that stands for one of Python's dates, times and spans of time.
pub trait Temporal: Sized {
    /// [`Date`], [`Time`], [`Timestamp`] or [`TimeDelta`].
    type Python: Serialize + DeserializeOwned;

    /// The same moment or span, or an error: a naive datetime names no instant.
    fn from_python(python: Self::Python) -> Result<Self>;

    /// The reverse.
    fn to_python(&self) -> Result<Self::Python>;
}

impl<T: Temporal> Temporal for Option<T> {
    type Python = Option<T::Python>;

    fn from_python(python: Self::Python) -> Result<Self> {
        python.map(T::from_python).transpose()
    }

    fn to_python(&self) -> Result<Self::Python> {
        self.as_ref().map(T::to_python).transpose()
    }
}

impl<T: Temporal> Temporal for Vec<T> {
    type Python = Vec<T::Python>;

    fn from_python(python: Self::Python) -> Result<Self> {
        python.into_iter().map(T::from_python).collect()
    }

    fn to_python(&self) -> Result<Self::Python> {
        self.iter().map(T::to_python).collect()
    }
}

/// For `#[serde(with = "brine::time")]`.
pub fn serialize<T: Temporal, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    value.to_python().map_err(S::Error::custom)?.serialize(serializer)
}

/// For `#[serde(with = "brine::time")]`.
pub fn deserialize<'de, T: Temporal, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    T::from_python(T::Python::deserialize(deserializer)?).map_err(D::Error::custom)
}

/// The text of a time as the parser of `Target` needs it. chrono's takes no zone's name, and jiff's knows no fold.
#[allow(clippy::extra_unused_type_parameters, reason = "only the features use it")]
pub(crate) fn text_for<Target>(text: Cow<'_, str>) -> Result<Cow<'_, str>> {
    #[cfg(feature = "chrono")]
    if text.ends_with(']') && std::any::type_name::<Target>().starts_with("chrono::") {
        return Ok(::chrono::DateTime::<::chrono::FixedOffset>::from_python(text.parse()?)?.to_rfc3339().into());
    }
    #[cfg(feature = "jiff")]
    if text.ends_with(']') && std::any::type_name::<Target>().starts_with("jiff::") {
        let time: Timestamp = text.parse()?;
        if time.datetime.time.zone.is_some() {
            return Ok(::jiff::ZonedDateTime::from_python(time)?.to_string().into());
        }
    }
    Ok(text)
}

fn whole_microseconds(nanoseconds: i64) -> Result<i32> {
    match i32::try_from(nanoseconds / 1000) {
        Ok(microseconds) if nanoseconds % 1000 == 0 => Ok(microseconds),
        _ => Err(Error::new(ErrorCode::OutOfRange, "Python counts whole microseconds: round the time first")),
    }
}

/// `nanoseconds` is from 0 to a second.
pub(crate) fn delta(seconds: i64, nanoseconds: i64) -> Result<TimeDelta> {
    const DAY: i64 = 86_400;
    let too_long = |_| Error::new(ErrorCode::OutOfRange, "this span of time does not fit a timedelta");
    let days = seconds.div_euclid(DAY).try_into().map_err(too_long)?;
    Ok(TimeDelta { days, seconds: seconds.rem_euclid(DAY) as i32, microseconds: whole_microseconds(nanoseconds)? })
}

impl TimeDelta {
    pub(crate) fn seconds_and_nanoseconds(self) -> (i64, i64) {
        (i64::from(self.days) * 86_400 + i64::from(self.seconds), i64::from(self.microseconds) * 1000)
    }
}

// Other formats see text or a pair. This crate's serializer knows the name of the newtype around that.
pub(crate) const MARK: &str = "brine::";
const DATE: &str = "brine::Date";
const TIME: &str = "brine::Time";
const DATETIME: &str = "brine::DateTime";
const TIMEDELTA: &str = "brine::TimeDelta";

/// What the content of a newtype of this name stands for.
pub(crate) fn make_marked<'a>(builder: Builder<'a>, name: &str, content: Draft<'a>) -> Result<Draft<'a>> {
    // SAFETY: it is read before anything is made.
    let value = unsafe { content.peek() };
    match name {
        DATE => builder.make(value.as_str()?.parse::<Date>()?),
        TIME => builder.make(value.as_str()?.parse::<Time>()?),
        DATETIME => builder.make(value.as_str()?.parse::<DateTime>()?),
        TIMEDELTA => builder.make(delta(value.get(0)?.as_i64()?, value.get(1)?.as_i64()?)?),
        _ => Ok(content),
    }
}

macro_rules! as_text {
    ($($type:ty => $mark:ident,)*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_newtype_struct($mark, &self.text().map_err(S::Error::custom)?)
            }
        }

        /// From its text, which has no room for a zone's abbreviation.
        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
            }
        }
    )*};
}

as_text! { Date => DATE, Time => TIME, DateTime => DATETIME, Timestamp => DATETIME, }

impl Serialize for TimeDelta {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct(TIMEDELTA, &self.seconds_and_nanoseconds())
    }
}

impl<'de> Deserialize<'de> for TimeDelta {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (seconds, nanoseconds) = Deserialize::deserialize(deserializer)?;
        delta(seconds, nanoseconds).map_err(D::Error::custom)
    }
}
