//! What a deserializer may spend.

use crate::{Error, ErrorCode, Kind, Limit, Limits, Result, Value};
use std::cell::{Cell, OnceCell};
use std::collections::HashSet;

/// The work of visiting one node.
pub(super) const NODE: usize = 32;

pub(super) struct Budget<'de> {
    pub(super) limits: Limits,
    root: Value<'de>,
    work: (u64, u64),
    depth: (u64, u64),
    spent: Cell<u64>,
    /// A value does not know the size of its input, so the graph is measured, and only once a floor is passed.
    input_size: OnceCell<u64>,
}

impl<'de> Budget<'de> {
    pub(super) fn new(root: Value<'de>, limits: Limits) -> Self {
        let (work, depth) = (limits.allowance(Limit::Work), limits.allowance(Limit::Depth));
        Self { limits, root, work, depth, spent: Cell::new(0), input_size: OnceCell::new() }
    }

    /// Counts `count` things of `size` bytes each.
    pub(super) fn spend(&self, count: usize, size: usize) -> Result<()> {
        self.spent.set(self.spent.get().saturating_add(count.saturating_mul(size) as u64));
        self.check("work", self.work, self.spent.get())
    }

    pub(super) fn check_depth(&self, depth: usize) -> Result<()> {
        self.check("depth", self.depth, depth as u64)
    }

    fn check(&self, name: &str, (floor, factor): (u64, u64), amount: u64) -> Result<()> {
        if amount <= floor {
            return Ok(());
        }
        let input_size = if factor == 0 { 0 } else { *self.input_size.get_or_init(|| measure(self.root)) };
        let most = floor.saturating_add(factor.saturating_mul(input_size));
        if amount <= most {
            return Ok(());
        }
        Err(Error::new(ErrorCode::OverLimit, format!("reading this value passes the '{name}' limit of {most}")))
    }
}

/// About the least that a file with this graph can weigh: a byte for each reference, and each string and storage once.
fn measure(root: Value<'_>) -> u64 {
    let (mut seen, mut storages, mut pending, mut size) = (HashSet::new(), HashSet::new(), vec![root], 0u64);
    while let Some(value) = pending.pop() {
        size = size.saturating_add(1);
        if !value.identity().is_some_and(|identity| seen.insert(identity)) {
            continue;
        }
        let content = match value.kind() {
            Kind::Str => value.as_str_bytes().map_or(0, <[u8]>::len) as u64,
            Kind::Bytes | Kind::ByteArray => value.as_bytes().map_or(0, <[u8]>::len) as u64,
            Kind::Object if value.is_tensor() => value.as_tensor().map_or(0, |tensor| {
                let storage = tensor.storage().filter(|storage| storages.insert(storage.identity));
                storage.filter(|_| tensor.is_readable()).map_or(0, |storage| storage.size_bytes)
            }),
            _ => 0,
        };
        size = size.saturating_add(content);
        pending.extend(references(value).unwrap_or_default());
    }
    size
}

/// Only those that this node holds itself, so that nothing shared is counted twice.
fn references(value: Value<'_>) -> Result<Vec<Value<'_>>> {
    let (mut items, entries) = match value.kind() {
        Kind::Tuple | Kind::List | Kind::Set | Kind::FrozenSet => return value.items(),
        Kind::Dict => (Vec::new(), value.entries()?),
        Kind::Persistent => (Vec::new(), Vec::new()),
        Kind::Object => {
            let object = value.as_object()?;
            ([object.items()?, vec![object.recipe().args]].concat(), object.entries()?)
        }
        _ => return Ok(Vec::new()),
    };
    items.extend(entries.into_iter().flat_map(<[_; 2]>::from));
    items.extend(value.state());
    items.extend(Some(value.resolved()).filter(|resolved| !resolved.is(value)));
    Ok(items)
}
