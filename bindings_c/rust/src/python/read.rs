//! From the library's views to Rust's.

use super::*;
use crate::{Error, ErrorCode, Limits, Role};

/// Python's standard types.
impl<'a> Value<'a> {
    /// Whether it claims to have one of the standard types in [`View`].
    pub fn is_python(self) -> bool {
        self.resolved().info().python_type != sys::BRINE_PYTHON_OTHER
    }

    /// Of a standard type, such as a datetime or a Decimal.
    pub fn as_python(self) -> Result<View<'a>> {
        self.as_python_with(&Limits::new())
    }

    /// As [`as_python`](Self::as_python), with other limits than the defaults.
    pub fn as_python_with(self, limits: &Limits) -> Result<View<'a>> {
        // SAFETY: each member of the union is read under the type that selects it.
        unsafe { view(self.raw_view(limits)?, self) }
    }

    /// ISO 8601 for dates and times, the key or offset of a zone, and `str()` of a Decimal, UUID or path: the forms
    /// that other crates parse. `None` for the other standard types, and for a time whose zone has no offset or key.
    pub fn python_text(self) -> Result<Option<String>> {
        let view = self.raw_view(&Limits::new())?;
        if self.reading()?.role == Role::Time {
            return self.reading_as(Role::Text)?.map(|text| Ok(text.content.as_str()?.to_owned())).transpose();
        }
        let text = unsafe { (*view.get()).text.exact() }?;
        Ok((!text.is_empty()).then(|| text.to_owned()))
    }

    fn raw_view(self, limits: &Limits) -> Result<Owned<sys::brine_python>> {
        unsafe { Ok(Owned::new(fetch!(brine_as_python(self.raw, &limits.raw()))?)) }
    }
}

unsafe fn view<'a>(owner: Owned<sys::brine_python>, origin: Value<'a>) -> Result<View<'a>> {
    let value = |raw| origin.sibling(raw);
    unsafe {
        let sys::brine_python { r#type, r#as: raw, .. } = *owner.get();
        Ok(match r#type {
            sys::BRINE_PYTHON_DATE => View::Date(date(&raw.datetime)),
            sys::BRINE_PYTHON_TIME => View::Time(time(&raw.datetime)?),
            sys::BRINE_PYTHON_DATETIME => {
                View::DateTime(DateTime { date: date(&raw.datetime), time: time(&raw.datetime)? })
            }
            sys::BRINE_PYTHON_TIMEDELTA => {
                let sys::brine_timedelta { days, seconds, microseconds } = raw.timedelta;
                View::TimeDelta(TimeDelta { days, seconds, microseconds })
            }
            sys::BRINE_PYTHON_TIMEZONE => View::TimeZone(zone(&raw.timezone)?),
            sys::BRINE_PYTHON_DECIMAL => {
                let sys::brine_decimal { form, is_negative, digits, exponent } = raw.decimal;
                let form = DecimalForm::from_number(form).ok_or_else(too_new)?;
                View::Decimal(Decimal { form, is_negative, digits: digits.exact()?.to_owned(), exponent })
            }
            sys::BRINE_PYTHON_FRACTION => View::Fraction(Fraction {
                numerator: value(raw.fraction.numerator).as_big_int()?,
                denominator: value(raw.fraction.denominator).as_big_int()?,
            }),
            sys::BRINE_PYTHON_UUID => View::Uuid(Uuid(raw.uuid)),
            sys::BRINE_PYTHON_PATH => {
                let sys::brine_path { text, is_windows, is_pure } = raw.path;
                View::Path(Path { text: text.exact()?.to_owned(), is_windows, is_pure })
            }
            sys::BRINE_PYTHON_RANGE => {
                View::Range(Range { start: raw.range.start, stop: raw.range.stop, step: raw.range.step })
            }
            sys::BRINE_PYTHON_SLICE => {
                let sys::brine_slice { start, stop, step } = raw.slice;
                View::Slice(Slice { start: value(start), stop: value(stop), step: value(step) })
            }
            sys::BRINE_PYTHON_DEQUE => {
                let most = Some(value(raw.collection.max_length)).filter(|most| !most.is_none());
                View::Deque(Deque { items: origin.items()?, max_length: most.map(Value::as_u64).transpose()? })
            }
            sys::BRINE_PYTHON_DEFAULTDICT => {
                View::DefaultDict(DefaultDict { factory: value(raw.collection.factory), entries: origin.entries()? })
            }
            sys::BRINE_PYTHON_COUNTER => View::Counter(origin.entries()?),
            sys::BRINE_PYTHON_FROZENDICT => View::FrozenDict(origin.entries()?),
            sys::BRINE_PYTHON_ARRAY => {
                let typecode = raw.collection.typecode.exact()?.to_owned();
                View::Array(Array { typecode, content: value(raw.collection.content), _view: owner })
            }
            _ => return Err(too_new()),
        })
    }
}

fn too_new() -> Error {
    Error::new(ErrorCode::Unsupported, "libbrine knows this standard type, but this version of the crate does not")
}

/// The library has checked the ranges, here and below.
fn date(raw: &sys::brine_datetime) -> Date {
    Date { year: raw.year as u16, month: raw.month as u8, day: raw.day as u8 }
}

unsafe fn time(raw: &sys::brine_datetime) -> Result<Time> {
    Ok(Time {
        hour: raw.hour as u8,
        minute: raw.minute as u8,
        second: raw.second as u8,
        microsecond: raw.microsecond as u32,
        fold: raw.fold,
        zone: raw.has_zone.then(|| unsafe { zone(&raw.zone) }).transpose()?,
    })
}

unsafe fn zone(raw: &sys::brine_timezone) -> Result<TimeZone> {
    let (key, name) = unsafe { (raw.key.exact()?.to_owned(), raw.name.exact()?.to_owned()) };
    Ok(TimeZone { offset: raw.has_offset.then_some(raw.offset), key, name })
}
