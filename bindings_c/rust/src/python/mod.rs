//! Python's standard types, the same under every protocol and Python version.
//!
//! [`Value::as_python`](crate::Value::as_python) reads them, and [`Builder::make`](crate::Builder::make) makes them.

pub(crate) mod make;
mod read;

use crate::ffi::Owned;
use crate::{BigInt, Result, Value, sys};

/// A view of whichever standard type a value has.
#[derive(Debug)]
#[non_exhaustive]
pub enum View<'a> {
    /// `datetime.date`.
    Date(Date),
    /// `datetime.time`.
    Time(Time),
    /// `datetime.datetime`.
    DateTime(DateTime),
    /// `datetime.timedelta`.
    TimeDelta(TimeDelta),
    /// A `tzinfo` of the standard library, pytz or dateutil.
    TimeZone(TimeZone),
    /// `decimal.Decimal`.
    Decimal(Decimal),
    /// `fractions.Fraction`.
    Fraction(Fraction),
    /// `uuid.UUID`.
    Uuid(Uuid),
    /// A class of `pathlib`.
    Path(Path),
    /// `range`.
    Range(Range),
    /// `slice`.
    Slice(Slice<'a>),
    /// `collections.deque`.
    Deque(Deque<'a>),
    /// `collections.defaultdict`.
    DefaultDict(DefaultDict<'a>),
    /// `collections.Counter`: its entries.
    Counter(Vec<(Value<'a>, Value<'a>)>),
    /// `frozendict`: its entries.
    FrozenDict(Vec<(Value<'a>, Value<'a>)>),
    /// `array.array`.
    Array(Array<'a>),
}

/// A day in the proleptic Gregorian calendar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Date {
    /// 1 to 9999.
    pub year: u16,
    /// 1 to 12.
    pub month: u8,
    /// From 1.
    pub day: u8,
}

/// A time of day.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Time {
    /// 0 to 23.
    pub hour: u8,
    /// 0 to 59.
    pub minute: u8,
    /// 0 to 59.
    pub second: u8,
    /// 0 to 999 999.
    pub microsecond: u32,
    /// Whether it is the second of two equal times, where clocks go back.
    pub fold: bool,
    /// `None` if it is naive.
    pub zone: Option<TimeZone>,
}

/// A date and a time.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DateTime {
    /// The local date.
    pub date: Date,
    /// The local time, and the zone.
    pub time: Time,
}

/// A span of time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TimeDelta {
    /// Carries the sign.
    pub days: i32,
    /// 0 to 86 399.
    pub seconds: i32,
    /// 0 to 999 999.
    pub microseconds: i32,
}

/// What a pickle says about a time zone.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct TimeZone {
    /// Local time minus UTC, in microseconds. `None` where only a time zone database could tell.
    pub offset: Option<i64>,
    /// Such as `Europe/Paris`. Empty for a fixed offset.
    pub key: String,
    /// Such as `CEST`, if the pickle holds it.
    pub name: String,
}

numbered! {
    /// Whether a [`Decimal`] is a number.
    pub enum DecimalForm {
        /// A number.
        Finite = BRINE_DECIMAL_FINITE,
        /// `Infinity`.
        Infinity = BRINE_DECIMAL_INFINITY,
        /// `NaN`.
        Nan = BRINE_DECIMAL_NAN,
        /// `sNaN`.
        SignalingNan = BRINE_DECIMAL_SIGNALING_NAN,
    }
}

/// `digits` times ten to the `exponent`, as written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Decimal {
    /// Whether it is a number.
    pub form: DecimalForm,
    /// Its sign, which zero has too.
    pub is_negative: bool,
    /// The coefficient in decimal.
    pub digits: String,
    /// The power of ten.
    pub exponent: i64,
}

/// A ratio, as written: it is never reduced.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fraction {
    /// Above the line.
    pub numerator: BigInt,
    /// Below the line.
    pub denominator: BigInt,
}

/// A UUID's bytes, the most significant first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Uuid(pub [u8; 16]);

/// A path of either system.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path {
    /// Python's `str(path)`.
    pub text: String,
    /// Whether it follows the rules of Windows.
    pub is_windows: bool,
    /// Whether it is a `PurePath`.
    pub is_pure: bool,
}

/// The integers from `start` up to `stop`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Range {
    /// The first.
    pub start: i64,
    /// The bound, which is left out.
    pub stop: i64,
    /// Never zero.
    pub step: i64,
}

/// `start:stop:step`, each of which may be any value.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Slice<'a> {
    pub start: Value<'a>,
    pub stop: Value<'a>,
    pub step: Value<'a>,
}

/// A double-ended queue.
#[derive(Clone, Debug)]
pub struct Deque<'a> {
    /// From left to right.
    pub items: Vec<Value<'a>>,
    /// Its `maxlen`.
    pub max_length: Option<u64>,
}

/// A dict with a factory for missing values.
#[derive(Clone, Debug)]
pub struct DefaultDict<'a> {
    /// Usually a global, or None.
    pub factory: Value<'a>,
    /// In file order.
    pub entries: Vec<(Value<'a>, Value<'a>)>,
}

/// An `array.array`, unpacked.
pub struct Array<'a> {
    typecode: String,
    content: Value<'a>,
    /// It holds the items, so they borrow from the array and not from the document.
    _view: Owned<sys::brine_python>,
}

opaque_debug!(Array<'_>);

impl Array<'_> {
    /// Such as `d`.
    pub fn typecode(&self) -> &str {
        &self.typecode
    }

    /// The elements, as Python would give them.
    pub fn items(&self) -> Result<Vec<Value<'_>>> {
        self.content.items()
    }
}
