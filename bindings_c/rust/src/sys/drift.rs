//! Has the C compiler compare every declaration with brine.h: constants, sizes, offsets, field types and signatures.

use std::ffi::{c_char, c_void};
use std::io::Write;
use std::process::{Command, Output, Stdio};

/// A type that C can spell.
pub(super) trait Spelled {
    fn in_c() -> String;
}

macro_rules! spelled {
    ($($type:ty => $spelling:expr),*) => {$(
        impl crate::sys::drift::Spelled for $type {
            fn in_c() -> String {
                $spelling.to_owned()
            }
        }
    )*};
}

spelled!(() => "void", c_void => "void", c_char => "char", bool => "bool", f64 => "double", usize => "size_t");
spelled!(i32 => "int32_t", i64 => "int64_t", u32 => "uint32_t", u64 => "uint64_t", [u8; 16] => "uint8_t[16]");

impl<T: Spelled> Spelled for *const T {
    fn in_c() -> String {
        format!("const __typeof__({})*", T::in_c())
    }
}

impl<T: Spelled> Spelled for *mut T {
    fn in_c() -> String {
        format!("__typeof__({})*", T::in_c())
    }
}

/// Spells the functions with these parameters, and those with fewer.
macro_rules! spelled_functions {
    ($($first:ident $($rest:ident)*)?) => {
        impl<R: Spelled, $($first: Spelled, $($rest: Spelled),*)?> Spelled
            for Option<unsafe extern "C" fn($($first, $($rest),*)?) -> R>
        {
            fn in_c() -> String {
                let parameters: Vec<String> = vec![$($first::in_c(), $($rest::in_c()),*)?];
                let list = if parameters.is_empty() { "void".to_owned() } else { parameters.join(", ") };
                format!("{} (*)({list})", R::in_c())
            }
        }
        $(spelled_functions!($($rest)*);)?
    };
}

spelled_functions!(A B C D E F G H);

pub(super) fn type_claim<T: Spelled>(expression: &str) -> String {
    format!("__builtin_types_compatible_p(__typeof__({expression}), {})", T::in_c())
}

pub(super) fn size_claim<Record: Spelled>() -> String {
    format!("sizeof({0}) == {1} && _Alignof({0}) == {2}", Record::in_c(), size_of::<Record>(), align_of::<Record>())
}

pub(super) fn field_claim<Record: Spelled, Field: Spelled>(field: &str, offset: usize) -> String {
    let (record, field) = (Record::in_c(), field.trim_start_matches("r#"));
    format!("offsetof({record}, {field}) == {offset} && {}", type_claim::<Field>(&format!("(({record}*)0)->{field}")))
}

const PRELUDE: &str = "#include <brine.h>
typedef __typeof__(((brine_value*)0)->as) brine_value_as;
typedef __typeof__(((brine_python*)0)->as) brine_python_as;
";

fn compile(claims: &[String]) -> Output {
    let folders = std::env::split_paths(env!("BRINE_INCLUDE_PATH")).filter(|folder| folder.is_dir());
    let mut compiler = Command::new(std::env::var_os("CC").unwrap_or("cc".into()))
        .args(folders.map(|folder| format!("-I{}", folder.display())))
        .args(["-std=c11", "-fsyntax-only", "-xc", "-"])
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("this test needs a C compiler");
    let assertions: String = claims.iter().map(|claim| format!("_Static_assert({claim}, \"{claim}\");\n")).collect();
    let mut input = compiler.stdin.take().unwrap();
    std::thread::spawn(move || input.write_all((PRELUDE.to_owned() + &assertions).as_bytes()));
    compiler.wait_with_output().unwrap()
}

#[test]
fn declarations_match_the_header() {
    let output = compile(&[super::constants::claims(), super::types::claims(), super::functions::claims()].concat());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn wrong_declarations_are_caught() {
    let wrong = [
        "BRINE_OK == 1".to_owned(),
        field_claim::<super::brine_range, i64>("stop", 0),
        field_claim::<super::brine_range, u64>("stop", 8),
        type_claim::<Option<unsafe extern "C" fn(i64) -> usize>>("&brine_item_size"),
    ];
    let report = String::from_utf8(compile(&wrong).stderr).unwrap();
    for claim in wrong {
        assert!(report.lines().any(|line| line.contains("error") && line.contains(&claim)), "{claim}: {report}");
    }
}

#[test]
fn the_crate_has_the_version_of_the_library() {
    assert_eq!(crate::version(), env!("CARGO_PKG_VERSION"));
}
