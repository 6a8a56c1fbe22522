//! Objects, as the library reads them.

use super::arrays;
use super::budget::{Budget, NODE};
use super::datum::{Datum, Want};
use crate::python::{Fraction, Range, View};
use crate::{Reading, Result, Role, Value, sys};

impl<'de> Datum<'de> {
    pub(super) fn open_object(value: Value<'de>, want: Want, budget: &Budget<'de>) -> Result<Self> {
        budget.spend(64, NODE)?; // looking into an object costs several calls
        let (info, own) = (value.info(), value.reading()?);
        if info.is_tensor {
            return arrays::open_tensor(&value.as_tensor()?, budget);
        }
        if want == Want::Any && own.role == Role::Array && own.is_partial {
            let state = value.siblings(unsafe { collect!(brine_array_own_state(value.raw)) }?);
            let Some(items) = value.reading_as(Role::Sequence)?.filter(|_| !state.is_empty()) else {
                return Self::spell(value);
            };
            let parts = [("$items", Some(Self::Value(items.content))), ("$state", Some(Self::Items(state)))];
            return Ok(Self::spelled(Vec::new(), parts));
        }
        if want == Want::Any && own.role == Role::Table && own.is_partial {
            return Self::spell(value); // its rows would leave out its attributes
        }
        // NumPy's times have a text of their own, NaT too.
        if info.is_array && (matches!(own.role, Role::Array | Role::Opaque) || matches!(want, Want::Any | Want::Text)) {
            if let Some(opened) = arrays::open_array(&value.as_array_with(&budget.limits)?, budget)? {
                return Ok(opened);
            }
        }
        if want != Want::Text {
            if let Some(parts) = Self::standard_parts(&own, value, budget)? {
                return Ok(parts);
            }
        }
        if let Some(fields) = Self::fields(value, &own, want, budget)? {
            return Ok(fields);
        }
        if matches!(own.role, Role::Array | Role::Table) && !(info.is_array || own.content.is(value.elements()?)) {
            return Ok(Self::Value(value.elements()?));
        }
        let roles = match own.role {
            Role::Array => &[Role::Sequence],
            Role::Time if want == Want::Any => &[Role::Text],
            _ => want.roles(),
        };
        if let Some(reading) = roles.iter().find_map(|&role| value.reading_as(role).transpose()) {
            return Ok(Self::Value(reading?.content));
        }
        // A deque's limit and a defaultdict's factory are no data.
        let is_whole = !own.is_partial || info.python_type != sys::BRINE_PYTHON_OTHER;
        match want {
            _ if is_whole && own.role != Role::Time && !own.content.is(value) => Ok(Self::Value(own.content)),
            _ if value.state().is_some_and(|state| state.is(value)) => Ok(Self::Value(value)), // a cycle
            Want::Any => Self::spell(value),
            _ => Ok(Self::Unfit(value)),
        }
    }

    /// What an object has by name or by position, for a struct or tuple. What it stands for goes before how it is
    /// spelled.
    fn fields(value: Value<'de>, own: &Reading<'de>, want: Want, budget: &Budget<'de>) -> Result<Option<Self>> {
        let (names, count) = match want {
            Want::Struct(names) => (names, names.len()),
            Want::Tuple(count) => (&[][..], count),
            Want::Entries if matches!(own.role, Role::Array | Role::Table | Role::Opaque) => {
                return Ok(Some(value.attrs()?).filter(|attrs| !attrs.is_empty()).map(Self::Entries));
            }
            _ => return Ok(None),
        };
        let object = value.as_object()?;
        let entries_as = |role| value.reading_as(role)?.map(|reading| reading.content.entries()).transpose();
        let mut named = None;
        if let Want::Struct(_) = want {
            let spelled = [value.attrs()?, object.kwargs()?].map(|entries| Some(entries).filter(|all| !all.is_empty()));
            let mut missing = names.to_vec();
            for mut source in
                [entries_as(Role::Mapping)?, entries_as(Role::Record)?].into_iter().chain(spelled).flatten()
            {
                budget.spend(source.len(), NODE + names.len())?;
                let mut is_new = |key: Value<'de>| {
                    let found = key.as_str().ok().and_then(|key| missing.iter().position(|name| *name == key));
                    found.map(|index| missing.swap_remove(index)).is_some()
                };
                source.retain(|&(key, _)| is_new(key) || named.is_none());
                named.get_or_insert_with(Vec::new).append(&mut source);
            }
            if missing.len() < names.len() {
                return Ok(named.map(Self::Entries));
            }
        }
        let length = match own.role {
            Role::Array | Role::Table => return Ok(named.map(Self::Entries)),
            _ => value.reading_as(Role::Sequence)?.map(|items| items.content.len()).transpose()?,
        };
        let args = value.sibling(value.info().args);
        if length != Some(count) && count > 0 && value.state().is_none() && args.len()? == count {
            return Ok(Some(Self::Value(args)));
        }
        Ok(named.filter(|named| !named.is_empty() || length.unwrap_or(0) == 0).map(Self::Entries))
    }

    /// All the parts of an object, under the names that they have in JSON.
    fn spell(value: Value<'de>) -> Result<Self> {
        let (object, info, attrs) = (value.as_object()?, value.info(), value.attrs()?);
        let entries = |entries: Vec<_>| Some(entries).filter(|entries| !entries.is_empty()).map(Self::Entries);
        let items = |items: Vec<_>| Some(items).filter(|items| !items.is_empty()).map(Self::Items);
        let class = if object.class().is_some() { info.r#type } else { info.callee };
        let is_plain = attrs.iter().all(|(name, _)| name.as_str().is_ok_and(|name| !name.starts_with('$')));
        let is_state_told = is_plain && !attrs.is_empty() && value.earlier_states()?.is_empty();
        let parts = [
            ("$class", Some(Self::Value(value.sibling(class)))),
            ("$args", items(object.args()?)),
            ("$kwargs", entries(object.kwargs()?)),
            ("$items", items(object.items()?)),
            ("$entries", entries(object.entries()?)),
            ("$calls", items(object.calls()?)),
            ("$earlier_states", items(value.earlier_states()?)),
            ("$state", value.state().filter(|_| !is_state_told).map(Self::Value)),
        ];
        Ok(Self::spelled(if is_state_told { attrs } else { Vec::new() }, parts))
    }

    pub(super) fn spelled<const N: usize>(
        entries: Vec<(Value<'de>, Value<'de>)>,
        parts: [(&'static str, Option<Self>); N],
    ) -> Self {
        let parts = parts.into_iter().filter_map(|(name, part)| Some((Self::Str(name.into()), part?)));
        Self::Spelled(
            parts.chain(entries.into_iter().map(|(key, value)| (Self::Value(key), Self::Value(value)))).collect(),
        )
    }

    /// The standard types that serde's data model has as tuples.
    fn standard_parts(own: &Reading<'de>, value: Value<'de>, budget: &Budget<'de>) -> Result<Option<Self>> {
        use sys::{BRINE_PYTHON_FRACTION, BRINE_PYTHON_RANGE, BRINE_PYTHON_SLICE, BRINE_PYTHON_TIMEDELTA};
        let value = if own.role == Role::Time { own.content } else { value };
        if !matches!(
            value.info().python_type,
            BRINE_PYTHON_TIMEDELTA | BRINE_PYTHON_FRACTION | BRINE_PYTHON_RANGE | BRINE_PYTHON_SLICE
        ) {
            return Ok(None);
        }
        Ok(match value.as_python_with(&budget.limits)? {
            View::TimeDelta(delta) => {
                let (seconds, nanoseconds) = delta.seconds_and_nanoseconds();
                Some(Self::Computed(vec![
                    Self::Signed(seconds),
                    Self::Signed(nanoseconds + i64::from(own.nanoseconds)),
                ]))
            }
            View::Fraction(Fraction { numerator, denominator }) => {
                budget.spend(numerator.as_signed_bytes_le().len() + denominator.as_signed_bytes_le().len(), 1)?;
                Some(Self::Computed(vec![numerator.into(), denominator.into()]))
            }
            View::Range(range) => Some(Self::expand(range, budget)?),
            View::Slice(slice) => Some(Self::Items(vec![slice.start, slice.stop, slice.step])),
            _ => None,
        })
    }

    fn expand(Range { start, stop, step }: Range, budget: &Budget<'de>) -> Result<Self> {
        let (start, stop, step) = (i128::from(start), i128::from(stop), i128::from(step));
        let count = (stop - start + step - step.signum()).checked_div(step).unwrap_or(0).max(0);
        budget.spend(count.try_into().unwrap_or(usize::MAX), NODE)?;
        budget.allocate(count.try_into().unwrap_or(usize::MAX), size_of::<Self>())?;
        Ok(Self::Computed((0..count).map(|index| Self::Signed((start + index * step) as i64)).collect()))
    }
}
