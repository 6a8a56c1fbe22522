//! The declarations of brine.h. In tests, each macro also gives `claims()`: its declarations as conditions in C,
//! which `drift` has the C compiler hold against the header.

#![allow(non_camel_case_types)]

#[cfg(brine_bundled)]
use libz_sys as _; // links the zlib that the bundled library calls

macro_rules! constants {
    ($($name:ident = $number:expr,)*) => {
        $(pub(crate) const $name: i32 = $number;)*

        #[cfg(test)]
        pub(super) fn claims() -> Vec<String> {
            vec![$(format!("{} == {}", stringify!($name), $name)),*]
        }
    };
}

macro_rules! opaque_types {
    ($($name:ident,)*) => {$(
        #[repr(C)]
        pub(crate) struct $name([u8; 0]);

        #[cfg(test)]
        spelled!($name => stringify!($name));
    )*};
}

macro_rules! callbacks {
    ($($name:ident($($parameter:ident: $type:ty),*) $(-> $result:ty)?;)*) => {$(
        pub(crate) type $name = Option<unsafe extern "C" fn($($parameter: $type),*) $(-> $result)?>;
    )*};
}

macro_rules! records {
    ($($keyword:tt $name:ident { $($field:ident: $type:ty),* })*) => {
        $(
            #[repr(C)]
            #[derive(Clone, Copy)]
            pub(crate) $keyword $name { $(pub(crate) $field: $type),* }

            impl Default for $name {
                fn default() -> Self {
                    // SAFETY: every field is a number, a bool, a raw pointer, an optional function or such a record.
                    unsafe { std::mem::zeroed() }
                }
            }

            #[cfg(test)]
            spelled!($name => stringify!($name));
        )*

        #[cfg(test)]
        pub(super) fn claims() -> Vec<String> {
            use super::drift::{field_claim, size_claim};
            vec![$(
                size_claim::<$name>(),
                $(field_claim::<$name, $type>(stringify!($field), std::mem::offset_of!($name, $field)),)*
            )*]
        }
    };
}

macro_rules! functions {
    ($($name:ident($($parameter:ident: $type:ty),*) $(-> $result:ty)?;)*) => {
        unsafe extern "C" {
            $(pub(crate) fn $name($($parameter: $type),*) $(-> $result)?;)*
        }

        #[cfg(test)]
        pub(super) fn claims() -> Vec<String> {
            use super::drift::type_claim;
            vec![$(
                type_claim::<Option<unsafe extern "C" fn($($type),*) $(-> $result)?>>(concat!("&", stringify!($name)))
            ),*]
        }
    };
}

#[cfg(test)]
#[macro_use]
mod drift;

#[cfg_attr(not(feature = "serde"), allow(dead_code, reason = "only serde asks for default limits, and takes steps"))]
mod constants;
#[cfg_attr(not(feature = "serde"), allow(dead_code, reason = "some serve only serde"))]
mod functions;
mod types;

pub(crate) use {constants::*, functions::*, types::*};
