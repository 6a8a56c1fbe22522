//! From Rust's views to Python objects.

use super::*;
use crate::make::make;
use crate::sys::brine_python_as as Content;
use crate::{Builder, Draft, Make};

make! {
    [] Date => |date, builder| builder.datetime(sys::BRINE_PYTHON_DATE, Some(date), &Time::default());
    [] Time => |time, builder| builder.datetime(sys::BRINE_PYTHON_TIME, None, time);
    [] DateTime => |both, builder| builder.datetime(sys::BRINE_PYTHON_DATETIME, Some(&both.date), &both.time);
    [] TimeZone => |zone, builder| builder.standard(sys::BRINE_PYTHON_TIMEZONE, Content { timezone: raw_zone(zone) });
    [] Uuid => |uuid, builder| builder.standard(sys::BRINE_PYTHON_UUID, Content { uuid: uuid.0 });
    [] TimeDelta => |&TimeDelta { days, seconds, microseconds }, builder| {
        let timedelta = sys::brine_timedelta { days, seconds, microseconds };
        builder.standard(sys::BRINE_PYTHON_TIMEDELTA, Content { timedelta })
    };
    [] Decimal => |&Decimal { form, is_negative, ref digits, exponent }, builder| {
        let digits = sys::brine_string::new(digits);
        let decimal = sys::brine_decimal { form: form as i32, is_negative, digits, exponent };
        builder.standard(sys::BRINE_PYTHON_DECIMAL, Content { decimal })
    };
    [] Fraction => |ratio, builder| {
        let (numerator, denominator) = (ratio.numerator.make(builder)?.raw, ratio.denominator.make(builder)?.raw);
        let fraction = sys::brine_fraction { numerator, denominator };
        builder.standard(sys::BRINE_PYTHON_FRACTION, Content { fraction })
    };
    [] Path => |&Path { ref text, is_windows, is_pure }, builder| {
        let path = sys::brine_path { text: sys::brine_string::new(text), is_windows, is_pure };
        builder.standard(sys::BRINE_PYTHON_PATH, Content { path })
    };
    [] Range => |&Range { start, stop, step }, builder| {
        builder.standard(sys::BRINE_PYTHON_RANGE, Content { range: sys::brine_range { start, stop, step } })
    };
}

fn raw_zone(zone: &TimeZone) -> sys::brine_timezone {
    sys::brine_timezone {
        has_offset: zone.offset.is_some(),
        offset: zone.offset.unwrap_or_default(),
        key: sys::brine_string::new(&zone.key),
        name: sys::brine_string::new(&zone.name),
    }
}

/// It points into `time`.
pub(crate) fn raw_datetime(date: Option<&Date>, time: &Time) -> sys::brine_datetime {
    let (year, month, day) = date.map_or((0, 0, 0), |date| (date.year.into(), date.month.into(), date.day.into()));
    sys::brine_datetime {
        year,
        month,
        day,
        hour: time.hour.into(),
        minute: time.minute.into(),
        second: time.second.into(),
        microsecond: time.microsecond.try_into().unwrap_or(i32::MAX), // refused either way
        fold: time.fold,
        has_zone: time.zone.is_some(),
        zone: time.zone.as_ref().map(raw_zone).unwrap_or_default(),
    }
}

/// Python's standard types that hold other values.
impl<'a> Builder<'a> {
    /// A `slice`.
    pub fn slice(self, start: impl Make<'a>, stop: impl Make<'a>, step: impl Make<'a>) -> Result<Draft<'a>> {
        let (start, stop, step) = (start.make(self)?.raw, stop.make(self)?.raw, step.make(self)?.raw);
        self.standard(sys::BRINE_PYTHON_SLICE, Content { slice: sys::brine_slice { start, stop, step } })
    }

    /// A `deque`, from a list.
    pub fn deque(self, items: impl Make<'a>, max_length: Option<u64>) -> Result<Draft<'a>> {
        let rest = sys::brine_collection { max_length: max_length.make(self)?.raw, ..Default::default() };
        self.collection(sys::BRINE_PYTHON_DEQUE, items, rest)
    }

    /// A `defaultdict`, from a dict.
    pub fn default_dict(self, factory: impl Make<'a>, entries: impl Make<'a>) -> Result<Draft<'a>> {
        let rest = sys::brine_collection { factory: factory.make(self)?.raw, ..Default::default() };
        self.collection(sys::BRINE_PYTHON_DEFAULTDICT, entries, rest)
    }

    /// A `Counter`, from a dict.
    pub fn counter(self, entries: impl Make<'a>) -> Result<Draft<'a>> {
        self.collection(sys::BRINE_PYTHON_COUNTER, entries, Default::default())
    }

    /// A `frozendict`, from a dict.
    pub fn frozen_dict(self, entries: impl Make<'a>) -> Result<Draft<'a>> {
        self.collection(sys::BRINE_PYTHON_FROZENDICT, entries, Default::default())
    }

    /// An `array.array`, from a list.
    pub fn python_array(self, typecode: &str, items: impl Make<'a>) -> Result<Draft<'a>> {
        let rest = sys::brine_collection { typecode: sys::brine_string::new(typecode), ..Default::default() };
        self.collection(sys::BRINE_PYTHON_ARRAY, items, rest)
    }

    fn collection(self, which: i32, content: impl Make<'a>, rest: sys::brine_collection) -> Result<Draft<'a>> {
        self.standard(which, Content { collection: sys::brine_collection { content: content.make(self)?.raw, ..rest } })
    }

    fn datetime(self, which: i32, date: Option<&Date>, time: &Time) -> Result<Draft<'a>> {
        self.standard(which, Content { datetime: raw_datetime(date, time) })
    }

    fn standard(self, which: i32, content: Content) -> Result<Draft<'a>> {
        let view = sys::brine_python { r#type: which, text: Default::default(), r#as: content };
        self.made(unsafe { fetch!(brine_make_python(self.raw, &view)) })
    }
}
