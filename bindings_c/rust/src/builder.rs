//! Making graphs.

use crate::ffi::Owned;
use crate::{Document, Error, ErrorCode, Key, Kind, Make, Result, Value, hooks, sys};
use std::any::Any;
use std::marker::PhantomData;

/// Ties drafts to one builder, since the lifetime can neither grow nor shrink, and keeps both on one thread.
type Brand<'a> = PhantomData<*mut &'a ()>;

/// A value that is being built. It can be read once it is in a [`Document`]; until then it may change.
///
/// It belongs to one builder:
///
/// ```compile_fail
/// brine::Document::build(|outer| {
///     let list = outer.list([1, 2])?;
///     brine::Document::build(|inner| inner.tuple([list]))?;
///     Ok(list)
/// });
/// ```
#[derive(Clone, Copy)]
pub struct Draft<'a> {
    pub(crate) raw: sys::brine_value,
    /// False for what came from a `Value`, to which there may be references.
    is_editable: bool,
    brand: Brand<'a>,
}

opaque_debug!(Draft<'_>);

/// A hook can put the values that it is given into what it makes, but cannot change them.
impl<'a> From<Value<'a>> for Draft<'a> {
    fn from(value: Value<'a>) -> Self {
        Self { raw: value.raw, is_editable: false, brand: PhantomData }
    }
}

impl<'a> Draft<'a> {
    /// Nothing that it reaches may change while the value is in use.
    pub(crate) unsafe fn peek(self) -> Value<'a> {
        unsafe { Value::new(self.raw) }
    }

    fn target(self) -> Result<sys::brine_value> {
        let message = "this value cannot be changed: only those that the builder made or imported can";
        if self.is_editable { Ok(self.raw) } else { Err(Error::new(ErrorCode::InvalidArgument, message)) }
    }
}

numbered! {
    /// How a class takes its fields. A pickle cannot tell, so the writer has to.
    #[non_exhaustive]
    pub enum Fields {
        /// In `__dict__`: an ordinary class or dataclass.
        Dict = BRINE_FIELDS_DICT,
        /// In `__slots__`.
        Slots = BRINE_FIELDS_SLOTS,
        /// As a list for `__setstate__`: a dataclass that is frozen and has slots.
        State = BRINE_FIELDS_STATE,
        /// A model of pydantic 2.
        Pydantic = BRINE_FIELDS_PYDANTIC,
        /// A model of pydantic 1.
        Pydantic1 = BRINE_FIELDS_PYDANTIC1,
    }
}

/// Makes any graph, sharing and cycles included. [`Document::build`] and hooks lend one to a closure.
///
/// Wherever it takes a value, it takes anything that implements [`Make`].
#[derive(Clone, Copy)]
pub struct Builder<'a> {
    pub(crate) raw: *mut sys::brine_builder,
    /// Whether its graph also holds values that a hook is reading.
    is_lent: bool,
    brand: Brand<'a>,
}

opaque_debug!(Builder<'_>);

impl Document {
    /// The document whose root `build` returns.
    ///
    /// ```
    /// let document = brine::Document::build(|builder| {
    ///     let point = builder.create(builder.global("geo", "Point")?, (), ())?;
    ///     builder.set_state(point, builder.dict([("x", 1.5), ("y", -2.0)])?)?;
    ///     builder.make(("origin", point))
    /// })?;
    /// assert_eq!(document.root().at_path("[1].x")?.as_f64()?, 1.5);
    /// # Ok::<(), brine::Error>(())
    /// ```
    pub fn build(build: impl for<'a> FnOnce(Builder<'a>) -> Result<Draft<'a>>) -> Result<Self> {
        let mut owner = unsafe { Owned::new(fetch!(brine_builder_new())?) };
        let root = build(Builder { raw: owner.get_mut(), is_lent: false, brand: PhantomData })?;
        unsafe { Ok(Self::new(fetch!(brine_builder_finish(owner.get_mut(), root.raw))?)) }
    }
}

impl<'a> Builder<'a> {
    /// `raw` must be valid for `'a`.
    pub(crate) unsafe fn lent(raw: *mut sys::brine_builder) -> Self {
        Self { raw, is_lent: true, brand: PhantomData }
    }

    /// Wraps a value that this builder has just made.
    pub(crate) fn made(self, raw: Result<sys::brine_value>) -> Result<Draft<'a>> {
        raw.map(|raw| Draft { raw, is_editable: true, brand: PhantomData })
    }

    /// The Python value for a Rust one.
    pub fn make(self, value: impl Make<'a>) -> Result<Draft<'a>> {
        value.make(self)
    }

    pub(crate) fn all(self, items: impl IntoIterator<Item: Make<'a>>) -> Result<Vec<sys::brine_value>> {
        items.into_iter().map(|item| Ok(item.make(self)?.raw)).collect()
    }

    /// A str from UTF-8 that may hold surrogates, as [`Value::as_str_bytes`] gives it.
    pub fn str(self, text: impl AsRef<[u8]>) -> Result<Draft<'a>> {
        self.made(unsafe { fetch!(brine_make_str(self.raw, sys::brine_string::new(&text))) })
    }

    /// `bytes`.
    pub fn bytes(self, bytes: impl AsRef<[u8]>) -> Result<Draft<'a>> {
        self.binary(Kind::Bytes, bytes.as_ref())
    }

    /// A `bytearray`.
    pub fn bytearray(self, bytes: impl AsRef<[u8]>) -> Result<Draft<'a>> {
        self.binary(Kind::ByteArray, bytes.as_ref())
    }

    fn binary(self, kind: Kind, bytes: &[u8]) -> Result<Draft<'a>> {
        self.made(unsafe { fetch!(brine_make_bytes(self.raw, kind as i32, sys::brine_buffer::copied(bytes))) })
    }

    /// A `tuple`.
    pub fn tuple(self, items: impl IntoIterator<Item: Make<'a>>) -> Result<Draft<'a>> {
        self.container(Kind::Tuple, &self.all(items)?)
    }

    /// A `list`.
    pub fn list(self, items: impl IntoIterator<Item: Make<'a>>) -> Result<Draft<'a>> {
        self.container(Kind::List, &self.all(items)?)
    }

    /// A `set`.
    pub fn set(self, items: impl IntoIterator<Item: Make<'a>>) -> Result<Draft<'a>> {
        self.container(Kind::Set, &self.all(items)?)
    }

    /// A `frozenset`.
    pub fn frozenset(self, items: impl IntoIterator<Item: Make<'a>>) -> Result<Draft<'a>> {
        self.container(Kind::FrozenSet, &self.all(items)?)
    }

    fn container(self, kind: Kind, items: &[sys::brine_value]) -> Result<Draft<'a>> {
        self.made(unsafe { fetch!(brine_make_items(self.raw, kind as i32, items.as_ptr(), items.len())) })
    }

    /// A `dict`.
    pub fn dict(self, entries: impl IntoIterator<Item = (impl Make<'a>, impl Make<'a>)>) -> Result<Draft<'a>> {
        self.table(false, entries)
    }

    /// An `OrderedDict`.
    pub fn ordered_dict(self, entries: impl IntoIterator<Item = (impl Make<'a>, impl Make<'a>)>) -> Result<Draft<'a>> {
        self.table(true, entries)
    }

    /// A `dict` for [`set_item`](Self::set_item) to fill.
    pub fn empty_dict(self) -> Result<Draft<'a>> {
        self.dict([((), ()); 0])
    }

    fn table(
        self,
        is_ordered: bool,
        entries: impl IntoIterator<Item = (impl Make<'a>, impl Make<'a>)>,
    ) -> Result<Draft<'a>> {
        let entries = entries.into_iter().map(|(key, value)| self.entry(key, value)).collect::<Result<Vec<_>>>()?;
        self.made(unsafe { fetch!(brine_make_dict(self.raw, is_ordered, entries.as_ptr(), entries.len())) })
    }

    fn entry(self, key: impl Make<'a>, value: impl Make<'a>) -> Result<sys::brine_entry> {
        Ok(sys::brine_entry { key: key.make(self)?.raw, value: value.make(self)?.raw })
    }

    /// The name of a class or function.
    pub fn global(self, module: &str, name: &str) -> Result<Draft<'a>> {
        let (module, name) = (sys::brine_string::new(module), sys::brine_string::new(name));
        self.made(unsafe { fetch!(brine_make_global(self.raw, module, name)) })
    }

    /// `callee(*args)`. `args` is a tuple or list, or `()` for none.
    pub fn call(self, callee: impl Make<'a>, args: impl Make<'a>) -> Result<Draft<'a>> {
        let (callee, args) = (callee.make(self)?.raw, self.arguments(args)?);
        self.made(unsafe { fetch!(brine_make_call(self.raw, callee, args.as_ptr(), args.len())) })
    }

    /// `class.__new__(class, *args, **kwargs)`: how an ordinary instance starts. Either may be `()` for none.
    pub fn create(self, class: impl Make<'a>, args: impl Make<'a>, kwargs: impl Make<'a>) -> Result<Draft<'a>> {
        let (class, args, kwargs) = (class.make(self)?.raw, self.arguments(args)?, kwargs.make(self)?.raw);
        self.made(unsafe { fetch!(brine_make_object(self.raw, class, args.as_ptr(), args.len(), kwargs)) })
    }

    fn arguments(self, args: impl Make<'a>) -> Result<Vec<sys::brine_value>> {
        let args = args.make(self)?.raw;
        if args.kind == sys::BRINE_KIND_NONE { Ok(Vec::new()) } else { unsafe { collect!(brine_items(args)) } }
    }

    /// A persistent id.
    pub fn persistent(self, id: impl Make<'a>) -> Result<Draft<'a>> {
        self.made(unsafe { fetch!(brine_make_persistent(self.raw, id.make(self)?.raw)) })
    }

    /// A deep copy of a part of `source`, which may be dropped afterwards.
    pub fn import(self, source: &Document, part: Value<'_>) -> Result<Draft<'a>> {
        self.reached(unsafe { fetch!(brine_import(self.raw, source.raw.get(), part.raw)) }?, true)
    }

    /// `draft[key]`, to edit a part of what was imported.
    pub fn get<'k>(self, draft: Draft<'a>, key: impl Into<Key<'k>>) -> Result<Draft<'a>> {
        let key = key.into();
        // SAFETY: the value is gone before the builder can change anything.
        self.reached(unsafe { draft.peek() }.get(key)?.raw, draft.is_editable)
    }

    /// As [`get`](Self::get), for a path of keys, indices and attributes.
    pub fn at_path(self, draft: Draft<'a>, path: &str) -> Result<Draft<'a>> {
        self.reached(unsafe { draft.peek() }.at_path(path)?.raw, draft.is_editable)
    }

    /// In a hook, a value that was not made this instant may be one that the hook was given.
    fn reached(self, raw: sys::brine_value, is_editable: bool) -> Result<Draft<'a>> {
        Ok(Draft { raw, is_editable: is_editable && !self.is_lent, brand: PhantomData })
    }

    /// `target.append(item)`, on a list, bytearray or object.
    pub fn append(self, target: Draft<'a>, item: impl Make<'a>) -> Result<()> {
        unsafe { call!(brine_append(self.raw, target.target()?, &item.make(self)?.raw, 1)) }
    }

    /// `target.add(item)`, on a set or object.
    #[allow(clippy::should_implement_trait, reason = "it has Python's name, and is no sum")]
    pub fn add(self, target: Draft<'a>, item: impl Make<'a>) -> Result<()> {
        unsafe { call!(brine_add(self.raw, target.target()?, &item.make(self)?.raw, 1)) }
    }

    /// `target[key] = value`, on a dict, list, bytearray or object.
    pub fn set_item(self, target: Draft<'a>, key: impl Make<'a>, value: impl Make<'a>) -> Result<()> {
        unsafe { call!(brine_set_items(self.raw, target.target()?, &self.entry(key, value)?, 1)) }
    }

    /// `del target[key]`, on a dict or list. Returns whether the key was there.
    pub fn erase(self, target: Draft<'a>, key: impl Make<'a>) -> Result<bool> {
        let erased = unsafe { call!(brine_erase(self.raw, target.target()?, key.make(self)?.raw)) };
        Ok(crate::ffi::optional(erased)?.is_some())
    }

    /// BUILD: gives an object or OrderedDict its state, usually a dict of attributes.
    pub fn set_state(self, target: Draft<'a>, state: impl Make<'a>) -> Result<()> {
        unsafe { call!(brine_set_state(self.raw, target.target()?, state.make(self)?.raw)) }
    }

    /// Gives an object from [`create`](Self::create) its fields, in the order in which its class declares them.
    pub fn set_fields(
        self,
        target: Draft<'a>,
        form: Fields,
        fields: impl IntoIterator<Item = (impl Make<'a>, impl Make<'a>)>,
    ) -> Result<()> {
        let fields = fields.into_iter().map(|(name, value)| self.entry(name, value)).collect::<Result<Vec<_>>>()?;
        unsafe { call!(brine_set_fields(self.raw, target.target()?, form as i32, fields.as_ptr(), fields.len())) }
    }

    /// Has Python call `callee(*args)` once an object has its state, and drop the result.
    pub fn add_call(self, target: Draft<'a>, callee: impl Make<'a>, args: impl Make<'a>) -> Result<()> {
        let (callee, args) = (callee.make(self)?.raw, self.arguments(args)?);
        unsafe { call!(brine_add_call(self.raw, target.target()?, callee, args.as_ptr(), args.len())) }
    }

    /// Hangs a native on an object or persistent id.
    pub fn attach(self, target: Draft<'a>, native: impl Any + Send + Sync) -> Result<()> {
        unsafe { call!(brine_attach(self.raw, target.target()?, hooks::raw_native(Box::new(native)))) }
    }

    /// In a hook, counts work that the input can make it repeat, such as bytes copied, against the work limit.
    pub fn spend(self, work: u64) -> Result<()> {
        unsafe { call!(brine_builder_spend(self.raw, work)) }
    }
}
