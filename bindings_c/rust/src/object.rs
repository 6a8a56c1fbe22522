//! What a pickle says about classes, objects and persistent ids.

use crate::{Error, ErrorCode, Kind, Result, Value, sys};
use std::borrow::Cow;
use std::fmt;

/// The name of a class or function. A surrogate in it is spelled `\ud800`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Global<'a> {
    /// Such as `collections`. Python 2's names are given as Python 3 has them.
    pub module: Cow<'a, str>,
    /// Such as `deque` or `Outer.Inner`.
    pub name: Cow<'a, str>,
}

impl Global<'_> {
    /// Whether it has this module and name.
    pub fn is(&self, module: &str, name: &str) -> bool {
        self.module == module && self.name == name
    }

    pub(crate) unsafe fn new(module: sys::brine_string, name: sys::brine_string) -> Self {
        unsafe { Self { module: module.text(), name: name.text() } }
    }

    pub(crate) unsafe fn all(raw: Vec<sys::brine_value>) -> Result<Vec<Self>> {
        raw.into_iter().map(|global| unsafe { Value::new(global) }.as_global()).collect()
    }
}

impl fmt::Display for Global<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.module, self.name)
    }
}

/// A member of an `enum.Enum`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EnumMember<'a> {
    /// The enum.
    pub class: Global<'a>,
    /// The member's value or, if `is_by_name`, its name.
    pub value: Value<'a>,
    /// Whether the pickle holds the name.
    pub is_by_name: bool,
}

/// An object's construction exactly as the pickle spells it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Recipe<'a> {
    /// Whether NEWOBJ created it. If not, REDUCE called for it.
    pub is_created: bool,
    /// What is called or created.
    pub callee: Value<'a>,
    /// The arguments of `callee`, as a tuple.
    pub args: Value<'a>,
    /// The base class that `copyreg._reconstructor` made it from.
    pub base: Option<Value<'a>>,
    /// How many of its items or entries came from that base.
    pub from_base: usize,
    /// Whether its items came by ADDITEMS, and not by APPENDS.
    pub items_were_added: bool,
}

/// The record of an instance or a call. Its attributes and state are those of its [`value`](Self::value).
#[derive(Clone, Copy, Debug)]
pub struct Object<'a>(Value<'a>);

impl<'a> Object<'a> {
    /// The object as a value.
    pub fn value(self) -> Value<'a> {
        self.0
    }

    /// Its class or function. `None` if the pickle computes it.
    pub fn class(self) -> Option<Global<'a>> {
        let info = self.0.info();
        (info.r#type.kind == sys::BRINE_KIND_GLOBAL).then(|| unsafe { Global::new(info.module, info.name) })
    }

    /// Its positional arguments.
    pub fn args(self) -> Result<Vec<Value<'a>>> {
        self.0.sibling(self.0.info().args).items()
    }

    /// Its keyword arguments.
    pub fn kwargs(self) -> Result<Vec<(Value<'a>, Value<'a>)>> {
        Ok(self.0.sibling_entries(unsafe { collect!(brine_object_kwargs(self.0.raw)) }?))
    }

    /// What was appended or added to it.
    pub fn items(self) -> Result<Vec<Value<'a>>> {
        Ok(self.0.siblings(unsafe { collect!(brine_object_items(self.0.raw)) }?))
    }

    /// What was assigned in it by key. Keys may repeat.
    pub fn entries(self) -> Result<Vec<(Value<'a>, Value<'a>)>> {
        Ok(self.0.sibling_entries(unsafe { collect!(brine_object_entries(self.0.raw)) }?))
    }

    /// What the pickle then calls for the effect alone, such as `setter(object, state)`.
    pub fn calls(self) -> Result<Vec<Value<'a>>> {
        Ok(self.0.siblings(unsafe { collect!(brine_object_calls(self.0.raw)) }?))
    }

    /// How the pickle makes it.
    pub fn recipe(self) -> Recipe<'a> {
        let info = self.0.info();
        Recipe {
            is_created: info.is_created,
            callee: self.0.sibling(info.callee),
            args: self.0.sibling(info.callee_args),
            base: info.has_base.then(|| self.0.sibling(info.base)),
            from_base: info.from_base,
            items_were_added: info.items_were_added,
        }
    }
}

/// Globals, objects and persistent ids.
impl<'a> Value<'a> {
    pub(crate) fn info(self) -> sys::brine_value_info {
        unsafe { describe!(brine_describe(self.raw) -> brine_value_info) }.expect("a value has a description")
    }

    fn of_kind(self, kind: Kind) -> Result<Self> {
        if self.kind() == kind {
            return Ok(self);
        }
        Err(Error::new(ErrorCode::WrongType, format!("expected {kind}, found {}", self.kind())))
    }

    /// Of a global.
    pub fn as_global(self) -> Result<Global<'a>> {
        let mut module = sys::brine_string::default();
        unsafe { fetch!(brine_as_global(self.raw, &raw mut module)).map(|name| Global::new(module, name)) }
    }

    /// Of an object, whatever it stands for or was reconstructed as.
    pub fn as_object(self) -> Result<Object<'a>> {
        self.of_kind(Kind::Object).map(Object)
    }

    /// Of a persistent id: the id.
    pub fn as_persistent(self) -> Result<Self> {
        Ok(self.sibling(self.of_kind(Kind::Persistent)?.info().id))
    }

    /// Of a member of an `enum.Enum`.
    pub fn as_enum_member(self) -> Result<EnumMember<'a>> {
        let (mut class, mut value) = Default::default();
        let is_by_name = unsafe { fetch!(brine_as_enum_member(self.raw, &raw mut class, &raw mut value)) }?;
        Ok(EnumMember { class: self.sibling(class).as_global()?, value: self.sibling(value), is_by_name })
    }

    /// What the last BUILD gave an object, OrderedDict or persistent id.
    pub fn state(self) -> Option<Self> {
        let info = self.info();
        info.has_state.then(|| self.sibling(info.state))
    }

    /// What the BUILDs before the last one gave it.
    pub fn earlier_states(self) -> Result<Vec<Self>> {
        Ok(self.siblings(unsafe { collect!(brine_earlier_states(self.raw)) }?))
    }

    /// The value that a reconstructor returned for this object, or else this value.
    pub fn resolved(self) -> Self {
        if matches!(self.kind(), Kind::Object | Kind::Persistent) { self.sibling(self.info().resolved) } else { self }
    }

    /// Whether it is an OrderedDict.
    pub fn is_ordered(self) -> bool {
        self.info().is_ordered
    }

    /// Whether it was a Python 2 `str`.
    pub fn is_python2(self) -> bool {
        self.info().is_python2
    }
}
