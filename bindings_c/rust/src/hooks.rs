//! Closures that turn objects and persistent ids into the application's own types.

use crate::callback::{self, ErrorSlot, guard};
use crate::ffi::Owned;
use crate::{Builder, Draft, Error, ErrorCode, Result, Value, sys};
use std::any::{Any, type_name};
use std::ffi::c_void;
use std::marker::PhantomData;
use std::sync::Arc;

type Native = Box<dyn Any + Send + Sync>;

/// Its address marks the natives that are a `Box<Native>`, and not another binding's.
static NATIVE_TYPE: u8 = 0;

fn native_type() -> usize {
    (&raw const NATIVE_TYPE).addr()
}

/// It leaks unless it is passed on.
pub(crate) fn raw_native(native: Native) -> sys::brine_native {
    let pointer = Box::into_raw(Box::new(native)).cast();
    sys::brine_native { pointer, destroy: Some(callback::release::<Native>), r#type: native_type() }
}

unsafe fn downcast<'a, T: Any>(pointer: *mut c_void) -> Result<&'a T> {
    let wrong = || Error::new(ErrorCode::WrongType, format!("this value's native is no {}", type_name::<T>()));
    unsafe { &**pointer.cast::<Native>() }.downcast_ref().ok_or_else(wrong)
}

/// Natives.
impl<'a> Value<'a> {
    /// What a hook made for this object or persistent id. None, or one of another type, is [`ErrorCode::WrongType`].
    pub fn native<T: Any>(self) -> Result<&'a T> {
        // SAFETY: the type number says that `raw_native` made it, and the graph owns it.
        unsafe { downcast(fetch!(brine_as_native(self.raw, native_type()))?) }
    }
}

/// What a hook makes of an object or persistent id.
#[derive(Debug)]
#[non_exhaustive]
pub enum Outcome<'a> {
    /// Nothing: it stays data.
    Unchanged,
    /// A value that the object resolves to, or that takes the persistent id's place.
    Value(Draft<'a>),
    /// A Rust value that hangs on it, for [`Value::native`]. The document owns it.
    Native(Box<dyn Any + Send + Sync>),
}

impl Outcome<'_> {
    /// Boxes a native.
    pub fn native(native: impl Any + Send + Sync) -> Self {
        Self::Native(Box::new(native))
    }
}

/// The input right after a BUILD, for formats that put data of their own there.
#[derive(Debug)]
pub struct RawInput<'a>(*mut sys::brine_raw_input, PhantomData<&'a ()>);

impl<'a> RawInput<'a> {
    /// Consumes exactly `size` bytes.
    pub fn read(&mut self, size: u64) -> Result<&'a [u8]> {
        unsafe { Ok(fetch!(brine_raw_read(self.0, size))?.get()) }
    }

    /// Consumes one whole pickle, with a memo of its own, into the same document.
    pub fn load(&mut self) -> Result<Value<'a>> {
        unsafe { Ok(Value::new(fetch!(brine_raw_load(self.0))?)) }
    }
}

type MakeFn<'h> = dyn for<'a> Fn(Value<'a>, Builder<'a>) -> Result<Outcome<'a>> + Send + Sync + 'h;
type CreateFn<'h> = dyn Fn(Value<'_>) -> Result<Native> + Send + Sync + 'h;
type FillFn<'h> = dyn Fn(*mut c_void, Value<'_>) -> Result<()> + Send + Sync + 'h;
type AtBuildFn<'h> = dyn for<'a> Fn(Value<'a>, Builder<'a>, RawInput<'a>) -> Result<Draft<'a>> + Send + Sync + 'h;

enum Hooks<'h> {
    None,
    Make(Box<MakeFn<'h>>),
    TwoSteps(Box<CreateFn<'h>>, Box<FillFn<'h>>),
    AtBuild(Box<AtBuildFn<'h>>),
}

/// What to do with the objects of one class. The default does nothing, and only makes the class known to strict mode.
///
/// An error that a closure returns ends the load, and so does a panic, as [`ErrorCode::HookFailed`]. What a closure is
/// given cannot leave it:
///
/// ```compile_fail,E0521
/// let kept = std::sync::Mutex::new(Vec::new());
/// brine::Reconstructor::native(|object| Ok(kept.lock().unwrap().push(object)));
/// ```
///
/// A native goes wherever its document goes, so it must be `Send + Sync`:
///
/// ```compile_fail,E0277
/// brine::Reconstructor::native(|_| Ok(std::rc::Rc::new(1)));
/// ```
#[derive(Clone)]
pub struct Reconstructor<'h>(Arc<Hooks<'h>>);

opaque_debug!(Reconstructor<'_>);

impl Default for Reconstructor<'_> {
    fn default() -> Self {
        Self(Arc::new(Hooks::None))
    }
}

impl<'h> Reconstructor<'h> {
    /// `make` runs once the whole pickle is read, children first. The object keeps its record.
    pub fn new(make: impl for<'a> Fn(Value<'a>, Builder<'a>) -> Result<Outcome<'a>> + Send + Sync + 'h) -> Self {
        Self(Arc::new(Hooks::Make(Box::new(make))))
    }

    /// As [`new`](Self::new), for a closure that always makes a native.
    pub fn native<T: Any + Send + Sync>(make: impl Fn(Value<'_>) -> Result<T> + Send + Sync + 'h) -> Self {
        Self::new(move |object, _| make(object).map(Outcome::native))
    }

    /// The form for cycles. Every `create` runs before any other reconstructor; then `fill` completes each native,
    /// children first. Other closures can see the native by then, so it changes through a `OnceLock` or a `Mutex`.
    pub fn two_steps<T: Any + Send + Sync>(
        create: impl Fn(Value<'_>) -> Result<T> + Send + Sync + 'h,
        fill: impl Fn(&T, Value<'_>) -> Result<()> + Send + Sync + 'h,
    ) -> Self {
        Self(Arc::new(Hooks::TwoSteps(
            Box::new(move |object| Ok(Box::new(create(object)?))),
            // SAFETY: the library passes the pointer that it got from `create`.
            Box::new(move |pointer, object| fill(unsafe { downcast(pointer) }?, object)),
        )))
    }

    /// `read` runs right after each BUILD, may consume input, and gives the value that takes the object's place.
    pub fn at_build(
        read: impl for<'a> Fn(Value<'a>, Builder<'a>, RawInput<'a>) -> Result<Draft<'a>> + Send + Sync + 'h,
    ) -> Self {
        Self(Arc::new(Hooks::AtBuild(Box::new(read))))
    }

    /// It points to the closures, which stay in place for as long as a clone of `self` lives.
    pub(crate) fn raw(&self) -> sys::brine_reconstructor {
        let mut raw = sys::brine_reconstructor {
            struct_size: size_of::<sys::brine_reconstructor>(),
            user: callback::user(&*self.0),
            ..Default::default()
        };
        match *self.0 {
            Hooks::None => {}
            Hooks::Make(_) => raw.make = Some(make),
            Hooks::TwoSteps(..) => {
                raw.create = Some(create);
                raw.fill = Some(fill);
            }
            Hooks::AtBuild(_) => raw.at_build = Some(at_build),
        }
        raw
    }
}

/// The body of a `brine_make_fn`.
pub(crate) unsafe fn run_make(
    hook: &(impl for<'a> Fn(Value<'a>, Builder<'a>) -> Result<Outcome<'a>> + ?Sized),
    value: sys::brine_value,
    builder: *mut sys::brine_builder,
    result: *mut sys::brine_result,
    error: ErrorSlot,
) -> i32 {
    unsafe {
        guard(error, || {
            match hook(Value::new(value), Builder::lent(builder))? {
                Outcome::Unchanged => {}
                Outcome::Value(draft) => ((*result).has_value, (*result).value) = (true, draft.raw),
                Outcome::Native(native) => (*result).native = raw_native(native),
            }
            Ok(())
        })
    }
}

unsafe extern "C" fn make(
    user: *mut c_void,
    value: sys::brine_value,
    builder: *mut sys::brine_builder,
    result: *mut sys::brine_result,
    error: ErrorSlot,
) -> i32 {
    let Hooks::Make(hook) = (unsafe { &*user.cast() }) else { return sys::BRINE_INVALID_ARGUMENT };
    unsafe { run_make(&**hook, value, builder, result, error) }
}

unsafe extern "C" fn create(
    user: *mut c_void,
    object: sys::brine_value,
    native: *mut sys::brine_native,
    error: ErrorSlot,
) -> i32 {
    let Hooks::TwoSteps(hook, _) = (unsafe { &*user.cast() }) else { return sys::BRINE_INVALID_ARGUMENT };
    unsafe { guard(error, || hook(Value::new(object)).map(|made| *native = raw_native(made))) }
}

unsafe extern "C" fn fill(user: *mut c_void, object: sys::brine_value, pointer: *mut c_void, error: ErrorSlot) -> i32 {
    let Hooks::TwoSteps(_, hook) = (unsafe { &*user.cast() }) else { return sys::BRINE_INVALID_ARGUMENT };
    unsafe { guard(error, || hook(pointer, Value::new(object))) }
}

unsafe extern "C" fn at_build(
    user: *mut c_void,
    object: sys::brine_value,
    builder: *mut sys::brine_builder,
    input: *mut sys::brine_raw_input,
    replacement: *mut sys::brine_value,
    error: ErrorSlot,
) -> i32 {
    let Hooks::AtBuild(hook) = (unsafe { &*user.cast() }) else { return sys::BRINE_INVALID_ARGUMENT };
    let input = RawInput(input, PhantomData);
    unsafe {
        guard(error, || hook(Value::new(object), Builder::lent(builder), input).map(|made| *replacement = made.raw))
    }
}

/// The classes that an application knows. Loads only read it, so threads may share one; documents do not need it.
pub struct Registry<'h> {
    pub(crate) raw: Owned<sys::brine_registry>,
    reconstructors: Vec<Reconstructor<'h>>,
}

opaque_debug!(Registry<'_>);

impl Default for Registry<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'h> Registry<'h> {
    /// A registry that knows no class.
    pub fn new() -> Self {
        let raw = unsafe { Owned::new(fetch!(brine_registry_new()).expect("there is memory for a registry")) };
        Self { raw, reconstructors: Vec::new() }
    }

    /// Registers a class or function under its Python 3 name, such as `("geo", "Outer.Inner")`.
    pub fn add(&mut self, module: &str, name: &str, reconstructor: Reconstructor<'h>) -> Result<&mut Self> {
        let (module, name, hooks) = (sys::brine_string::new(module), sys::brine_string::new(name), reconstructor.raw());
        self.reconstructors.push(reconstructor);
        unsafe { call!(brine_registry_add(self.raw.get_mut(), module, name, &hooks)) }.map(|()| self)
    }

    /// As `copyreg.add_extension`: the global that the EXT opcodes mean by `code`.
    pub fn add_extension(&mut self, module: &str, name: &str, code: i32) -> Result<&mut Self> {
        let (module, name) = (sys::brine_string::new(module), sys::brine_string::new(name));
        unsafe { call!(brine_registry_add_extension(self.raw.get_mut(), module, name, code)) }.map(|()| self)
    }

    /// Adds PyTorch's classes, for tensors in plain pickles. Opening a checkpoint does this by itself.
    pub fn add_pytorch(&mut self) -> Result<&mut Self> {
        unsafe { call!(brine_registry_add_pytorch(self.raw.get_mut())) }.map(|()| self)
    }
}
