//! Links what a bundled brine rests on. zlib comes from libz-sys.

use crate::Result;
use std::env;

/// The packages of the `libarchive` feature: pkg-config's name, the library's, and Debian's.
const CODECS: [(&str, &str, &str); 4] = [
    ("libarchive", "archive", "libarchive-dev"),
    ("liblz4", "lz4", "liblz4-dev"),
    ("liblzma", "lzma", "liblzma-dev"),
    ("libzstd", "zstd", "libzstd-dev"),
];

pub(crate) fn find_codecs() -> Result<Vec<pkg_config::Library>> {
    let mut found = Vec::new();
    for (package, _, debian) in CODECS.iter().filter(|_| cfg!(feature = "libarchive")) {
        found.push(
            pkg_config::Config::new().cargo_metadata(false).print_system_libs(false).probe(package).map_err(
                |error| format!("brine's feature `libarchive` needs {package} (Debian: {debian}).\n{error}"),
            )?,
        );
    }
    Ok(found)
}

/// Leaves the C++ runtime to cc, unless it is to be static.
pub(crate) fn choose_cxx_runtime(build: &mut cc::Build) {
    if links_statically() {
        build.cpp_link_stdlib(None);
    }
}

pub(crate) fn link_dependencies(codecs: &[pkg_config::Library]) {
    // Without `bundle` it is the linker that looks for a static library, and it knows the compiler's own folders.
    let kind = if links_statically() { "static:-bundle" } else { "dylib" };
    for folder in codecs.iter().flat_map(|codec| &codec.link_paths) {
        println!("cargo::rustc-link-search=native={}", folder.display());
    }
    if cfg!(feature = "libarchive") {
        for library in CODECS.iter().map(|(_, library, _)| *library).chain(["bz2"]) {
            println!("cargo::rustc-link-lib={kind}={library}");
        }
    }
    if links_statically() {
        println!("cargo::rerun-if-env-changed=CXXSTDLIB");
        println!("cargo::rustc-link-lib={kind}={}", env::var("CXXSTDLIB").as_deref().unwrap_or("stdc++"));
    }
}

/// Elsewhere than on Linux and with MinGW, the C++ runtime is a part of the system, or follows Rust's own choice.
fn links_statically() -> bool {
    let target = |key: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    let is_wanted = cfg!(feature = "static") || target("FEATURE").split(',').any(|feature| feature == "crt-static");
    let is_mingw = target("OS") == "windows" && target("ENV") == "gnu" && target("ABI") != "llvm";
    is_wanted && (target("OS") == "linux" || is_mingw)
}
