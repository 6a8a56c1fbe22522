//! Finds brine's C++: in `native/` if this crate is a source package, or else in the checkout around it.

use crate::Result;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

const LIBRARIES: [&str; 3] = ["core", "torch", "bindings_c"];

pub(crate) struct Unit {
    pub(crate) file: PathBuf,
    pub(crate) highest_optimisation: u32,
}

pub(crate) struct Sources {
    pub(crate) units: Vec<Unit>,
    pub(crate) include_folders: Vec<PathBuf>,
    /// The header whose `#error` lines say what is missing.
    pub(crate) prelude: PathBuf,
}

/// A line of units.txt.
struct Row {
    name: String,
    highest_optimisation: u32,
    folders: Vec<String>,
}

impl Row {
    fn unit_in(&self, folder: &Path) -> Unit {
        Unit { file: folder.join(format!("brine_{}.cpp", self.name)), highest_optimisation: self.highest_optimisation }
    }
}

pub(crate) fn find(crate_folder: &Path, out: &Path) -> Result<Sources> {
    let native = crate_folder.join("native");
    if native.is_dir() {
        return of_package(&native);
    }
    match crate_folder.ancestors().nth(2) {
        Some(root) if root.join("bindings_c/bundle").is_dir() => of_checkout(root, out),
        _ => Err("this copy of the crate has none of brine's C++ sources, which `cargo vendor` leaves behind. \
                  Use the crate that `./dev package` writes, or install libbrine where pkg-config finds it."
            .into()),
    }
}

fn of_package(native: &Path) -> Result<Sources> {
    watch(native);
    Ok(Sources {
        units: rows(native)?.iter().map(|row| row.unit_in(&native.join("src"))).collect(),
        include_folders: vec![native.join("include")],
        prelude: native.join("prelude.hpp"),
    })
}

fn of_checkout(root: &Path, out: &Path) -> Result<Sources> {
    let bundle = root.join("bindings_c/bundle");
    let prelude = bundle.join("prelude.hpp");
    let rows = rows(&bundle)?;
    let listed: Vec<PathBuf> = rows.iter().flat_map(|row| &row.folders).map(|folder| root.join(folder)).collect();

    let mut units = Vec::new();
    for row in &rows {
        let mut code = format!("#define BRINE_VERSION \"{}\"\n", env!("CARGO_PKG_VERSION"));
        writeln!(code, "#include \"{}\"", prelude.display())?;
        for folder in &row.folders {
            for source in sources_under(root.join(folder), &listed)? {
                writeln!(code, "#include \"{}\"", source.display())?;
            }
        }
        let unit = row.unit_in(out);
        fs::write(&unit.file, code)?;
        units.push(unit);
    }

    let include_folders: Vec<PathBuf> =
        LIBRARIES.iter().flat_map(|library| ["include", "src"].map(|part| root.join(library).join(part))).collect();
    include_folders.iter().chain([&bundle]).for_each(|folder| watch(folder));
    Ok(Sources { units, include_folders, prelude })
}

fn rows(folder: &Path) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for line in fs::read_to_string(folder.join("units.txt"))?.lines().filter(|line| !line.starts_with('#')) {
        let mut words = line.split_whitespace().map(String::from);
        if let (Some(name), Some(level)) = (words.next(), words.next()) {
            rows.push(Row { name, highest_optimisation: level.parse()?, folders: words.collect() });
        }
    }
    Ok(rows)
}

/// The source files in the folder and below it, but not in a folder that is listed on its own.
fn sources_under(top: PathBuf, listed: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut sources = Vec::new();
    let mut pending = vec![top];
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            if path.is_dir() && !listed.contains(&path) {
                pending.push(path);
            } else if path.extension().is_some_and(|extension| extension == "cpp") {
                sources.push(path);
            }
        }
    }
    sources.sort();
    Ok(sources)
}

fn watch(folder: &Path) {
    println!("cargo::rerun-if-changed={}", folder.display());
}
