//! What a value stands for.

use crate::callback::{self, ErrorSlot, guard};
use crate::{Builder, Draft, Registry, Result, Value, sys};
use std::borrow::Cow;
use std::ffi::c_void;

numbered! {
    /// What a value is to someone who wants its data, and what the content of its [`Reading`] then is.
    #[non_exhaustive]
    pub enum Role {
        /// Nothing is known. The value itself or, for a mere wrapper, what it wraps.
        Opaque = BRINE_ROLE_OPAQUE,
        /// None.
        Missing = BRINE_ROLE_MISSING,
        /// A bool, int, float or complex.
        Number = BRINE_ROLE_NUMBER,
        /// A str.
        Text = BRINE_ROLE_TEXT,
        /// Bytes or a bytearray.
        Bytes = BRINE_ROLE_BYTES,
        /// A date, time, datetime or timedelta.
        Time = BRINE_ROLE_TIME,
        /// A list, tuple, set or frozenset.
        Sequence = BRINE_ROLE_SEQUENCE,
        /// A dict. One that holds an object's entries may repeat a key; the last counts.
        Mapping = BRINE_ROLE_MAPPING,
        /// A dict from the names of fields to their values.
        Record = BRINE_ROLE_RECORD,
        /// The array or tensor itself: see [`Value::elements`].
        Array = BRINE_ROLE_ARRAY,
        /// The table itself: see [`Value::elements`].
        Table = BRINE_ROLE_TABLE,
    }
}

/// What a value stands for. Deserializing goes by it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading<'a> {
    /// What kind of data it is.
    pub role: Role,
    /// The data. Its parts have readings of their own.
    pub content: Value<'a>,
    /// Whether the class is unknown, and the role was told from how the object was made.
    pub is_guess: bool,
    /// Whether the content leaves out more than the name of the class.
    pub is_partial: bool,
    /// Of a time: 0 to 999, to add to the content's microseconds.
    pub nanoseconds: u32,
    /// Of an instant whose content is in UTC: the key of its own time zone.
    pub zone: Option<Cow<'a, str>>,
}

/// Readings.
impl<'a> Value<'a> {
    /// What it stands for, for a caller that names no type.
    pub fn reading(self) -> Result<Reading<'a>> {
        Ok(self.read(unsafe { describe!(brine_reading_of(self.raw) -> brine_reading) }?))
    }

    /// The value in this role, where any guess may serve: an enum member is text.
    pub fn reading_as(self, role: Role) -> Result<Option<Reading<'a>>> {
        let reading = self.read(unsafe { describe!(brine_reading_as(self.raw, role as i32) -> brine_reading) }?);
        Ok(Some(reading).filter(|reading| reading.role == role))
    }

    /// What is in an array or table: a NumPy array, or a list with a dict for each row.
    pub fn elements(self) -> Result<Self> {
        Ok(self.sibling(unsafe { fetch!(brine_elements_of(self.raw)) }?))
    }

    fn read(self, raw: sys::brine_reading) -> Reading<'a> {
        let role = Role::from_number(raw.role);
        Reading {
            role: role.unwrap_or(Role::Opaque),
            content: role.map_or(self, |_| self.sibling(raw.content)),
            is_guess: raw.is_guess,
            is_partial: raw.is_partial,
            nanoseconds: raw.nanoseconds as u32,
            zone: (raw.zone.size != 0).then(|| unsafe { raw.zone.text() }),
        }
    }
}

type Content = Box<dyn for<'a> Fn(Value<'a>, Builder<'a>) -> Result<Draft<'a>> + Send + Sync>;

impl Registry<'_> {
    /// Adds a class to the known types: its objects read everywhere as the value that `content` gives, and keep their
    /// own record. It runs when an object is first read, so documents keep it. If it fails, the object is opaque.
    pub fn add_type(
        &mut self,
        module: &str,
        name: &str,
        content: impl for<'a> Fn(Value<'a>, Builder<'a>) -> Result<Draft<'a>> + Send + Sync + 'static,
    ) -> Result<&mut Self> {
        let (module, name) = (sys::brine_string::new(module), sys::brine_string::new(name));
        let user = Box::into_raw(Box::<Content>::new(Box::new(content))).cast();
        let release = Some(callback::release::<Content> as _);
        unsafe { call!(brine_registry_add_type(self.raw.get_mut(), module, name, Some(read_content), user, release)) }?;
        Ok(self)
    }
}

unsafe extern "C" fn read_content(
    user: *mut c_void,
    object: sys::brine_value,
    builder: *mut sys::brine_builder,
    content: *mut sys::brine_value,
    error: ErrorSlot,
) -> i32 {
    let hook: &Content = unsafe { &*user.cast() };
    unsafe { guard(error, || hook(Value::new(object), Builder::lent(builder)).map(|made| *content = made.raw)) }
}
