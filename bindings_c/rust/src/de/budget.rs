//! What a deserializer may spend.

use crate::pytorch::Tensor;
use crate::{Error, ErrorCode, Limit, Limits, Result, Value};
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashSet;

/// The work of visiting one node.
pub(super) const NODE: usize = 32;

/// A limit, and how much of it is used.
struct Account {
    name: &'static str,
    allowance: (u64, u64),
    spent: Cell<u64>,
    /// What is known to be allowed. It starts at the floor.
    most: Cell<u64>,
}

pub(super) struct Budget<'de> {
    pub(super) limits: Limits,
    root: Value<'de>,
    work: Account,
    memory: Account,
    depth: Account,
    /// A value does not know the size of its input, so the graph is measured, and only once a floor is passed.
    input_size: OnceCell<u64>,
    /// The storages that were opened, which are part of the input but not of the graph, and their size.
    storages: RefCell<(HashSet<u64>, u64)>,
}

impl<'de> Budget<'de> {
    pub(super) fn new(root: Value<'de>, limits: Limits, input_size: Option<u64>) -> Self {
        let open = |name, limit| {
            let allowance = limits.allowance(limit);
            Account { name, allowance, spent: Cell::new(0), most: Cell::new(allowance.0) }
        };
        let (work, memory, depth) =
            (open("work", Limit::Work), open("memory", Limit::Memory), open("depth", Limit::Depth));
        let input_size = input_size.map_or_else(OnceCell::new, OnceCell::from);
        Self { limits, root, work, memory, depth, input_size, storages: RefCell::default() }
    }

    pub(super) fn meet(&self, tensor: &Tensor) {
        let (seen, size) = &mut *self.storages.borrow_mut();
        if let Some(storage) = tensor.storage().filter(|storage| tensor.is_readable() && seen.insert(storage.identity))
        {
            *size = size.saturating_add(storage.size_bytes);
        }
    }

    /// Counts the work on `count` things of `size` bytes each.
    #[inline]
    pub(super) fn spend(&self, count: usize, size: usize) -> Result<()> {
        self.add(&self.work, count.saturating_mul(size))
    }

    /// Counts memory that the result may hold. Nothing is given back, since only the visitor knows what it keeps.
    #[inline]
    pub(super) fn allocate(&self, count: usize, size: usize) -> Result<()> {
        self.add(&self.memory, count.saturating_mul(size))
    }

    #[inline]
    pub(super) fn check_depth(&self, depth: usize) -> Result<()> {
        self.check(&self.depth, depth as u64)
    }

    #[inline]
    fn add(&self, account: &Account, amount: usize) -> Result<()> {
        account.spent.set(account.spent.get().saturating_add(amount as u64));
        self.check(account, account.spent.get())
    }

    #[inline]
    fn check(&self, account: &Account, amount: u64) -> Result<()> {
        if amount <= account.most.get() { Ok(()) } else { self.widen(account, amount) }
    }

    #[cold]
    fn widen(&self, account: &Account, amount: u64) -> Result<()> {
        let Account { name, allowance: (floor, factor), .. } = *account;
        let measure = || unsafe { fetch!(brine_measure(self.root.raw)) }.unwrap_or(0);
        let input_size = if factor == 0 { 0 } else { *self.input_size.get_or_init(measure) };
        let most = floor.saturating_add(factor.saturating_mul(input_size.saturating_add(self.storages.borrow().1)));
        account.most.set(most);
        if amount <= most {
            return Ok(());
        }
        Err(Error::new(ErrorCode::OverLimit, format!("reading this value passes the '{name}' limit of {most}")))
    }
}
