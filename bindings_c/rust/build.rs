//! Finds the installed libbrine through pkg-config.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var_os("DOCS_RS").is_some() {
        return;
    }
    match pkg_config::Config::new().atleast_version(env!("CARGO_PKG_VERSION")).probe("brine") {
        Ok(library) => {
            // For the test that holds the declarations against the header.
            let folders = std::env::join_paths(library.include_paths).unwrap_or_default();
            println!("cargo::rustc-env=BRINE_INCLUDE_PATH={}", folders.to_string_lossy());
        }
        Err(error) => {
            eprintln!("libbrine was not found. Install it, and add its lib/pkgconfig to PKG_CONFIG_PATH.\n{error}");
            std::process::exit(1);
        }
    }
}
