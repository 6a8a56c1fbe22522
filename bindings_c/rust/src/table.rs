//! Tables, on their way to Arrow.

use crate::ffi::{self, Owned};
use crate::{Limits, Result, Value, sys};
use std::borrow::Cow;

/// How a table is read. [`Value::table`] is short for the defaults.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct TableOptions {
    limits: Limits,
    columns: Option<Vec<String>>,
}

impl TableOptions {
    /// All columns, under the default limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// The limits on the reading.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Reads only these columns, in this order. Each must be there and be readable. The levels of the index count as
    /// columns, so name them too if you want them.
    pub fn columns(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { columns: Some(names.into_iter().map(Into::into).collect()), ..self }
    }

    /// Checks all that the file claims about the table.
    pub fn read(&self, value: Value<'_>) -> Result<Table> {
        let columns: Vec<_> = self.columns.iter().flatten().map(sys::brine_string::new).collect();
        let options = sys::brine_table_options {
            struct_size: size_of::<sys::brine_table_options>(),
            limits: self.limits.raw(),
            columns: if self.columns.is_some() { columns.as_ptr() } else { std::ptr::null() },
            column_count: columns.len(),
        };
        unsafe { Ok(Table(Owned::new(fetch!(brine_table_read(value.raw, &options))?))) }
    }
}

/// A pandas frame, series or index, a pyarrow table or array, or a NumPy record array, as columns of Arrow. It may
/// outlive its document. For rows as structs, deserialize the value into a `Vec` instead.
pub struct Table(Owned<sys::brine_table>);

opaque_debug!(Table);

impl Value<'_> {
    /// Reads the value as a table.
    pub fn table(self) -> Result<Table> {
        TableOptions::new().read(self)
    }
}

impl Table {
    /// The number of rows.
    pub fn row_count(&self) -> u64 {
        self.info().row_count
    }

    /// The names of the columns, and then of the levels of the index.
    pub fn names(&self) -> Vec<Cow<'_, str>> {
        let info = self.info();
        unsafe { ffi::slice(info.names, info.column_count).iter().map(|name| name.text()).collect() }
    }

    /// All that was left out or changed, such as a column that cannot be read.
    pub fn notes(&self) -> Vec<Cow<'_, str>> {
        let info = self.info();
        unsafe { ffi::slice(info.notes, info.note_count).iter().map(|note| note.text()).collect() }
    }

    /// Fills an `ArrowArrayStream` of Arrow's C stream interface, which then may outlive the table and its document.
    /// A large table comes in several batches. The schema carries pandas' metadata, which tells the index.
    ///
    /// # Safety
    ///
    /// `Stream` must have that struct's layout, as `FFI_ArrowArrayStream` has in every version of arrow-rs. What it
    /// held before is overwritten without being released.
    pub unsafe fn export_stream<Stream>(&self, stream: &mut Stream) -> Result<()> {
        const { assert!(size_of::<Stream>() == 5 * size_of::<usize>(), "this is no ArrowArrayStream") };
        unsafe { call!(brine_table_export_stream(self.0.get(), std::ptr::from_mut(stream).cast())) }
    }

    fn info(&self) -> sys::brine_table_info {
        unsafe { describe!(brine_table_describe(self.0.get()) -> brine_table_info) }.expect("a table has a description")
    }
}
