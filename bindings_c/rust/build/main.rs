//! Links the installed libbrine that pkg-config finds, or else compiles brine's sources into the crate.

mod bundled;
mod linking;
mod sources;

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Whether the environment variable is set to anything but nothing or 0.
fn is_set(name: &str) -> bool {
    println!("cargo::rerun-if-env-changed={name}");
    env::var_os(name).is_some_and(|value| !value.is_empty() && value != "0")
}

/// Links one libbrine or the other, and returns the folders of its headers.
fn link() -> Result<Vec<PathBuf>> {
    let must_be_installed = is_set("BRINE_NO_BUNDLE");
    if must_be_installed || !cfg!(feature = "bundled") {
        match pkg_config::Config::new().atleast_version(env!("CARGO_PKG_VERSION")).probe("brine") {
            Ok(library) => return Ok(library.include_paths),
            Err(error) if must_be_installed => {
                let advice = "Install it, and add its lib/pkgconfig to PKG_CONFIG_PATH.";
                return Err(format!("libbrine was not found, and BRINE_NO_BUNDLE is set. {advice}\n{error}").into());
            }
            Err(_) => {}
        }
    }
    println!("cargo::rustc-cfg=brine_bundled");
    bundled::build()
}

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed=build");
    println!("cargo::rustc-check-cfg=cfg(brine_bundled)");
    if env::var_os("DOCS_RS").is_some() {
        return ExitCode::SUCCESS;
    }
    match link() {
        Ok(folders) => {
            // For the test that holds the declarations against the header.
            let folders = env::join_paths(folders).unwrap_or_default();
            println!("cargo::rustc-env=BRINE_INCLUDE_PATH={}", folders.to_string_lossy());
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
