//! Compiles brine's C++ into a static library.

use crate::sources::{self, Unit};
use crate::{Result, linking};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, fs, thread};

/// Compiles and links it, and returns the folders of its headers.
pub(crate) fn build() -> Result<Vec<PathBuf>> {
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("Cargo did not set OUT_DIR")?);
    let sources = sources::find(&env::current_dir()?, &out)?;
    let codecs = linking::find_codecs()?;

    let mut build = cc::Build::new();
    build.cpp(true).std("c++20").debug(false).warnings(false).define("NDEBUG", None);
    build.includes(&sources.include_folders).includes(codecs.iter().flat_map(|codec| &codec.include_paths));
    if let Ok(zlib) = env::var("DEP_Z_INCLUDE") {
        build.includes(zlib.split(','));
    }
    if cfg!(feature = "libarchive") {
        build.define("BRINE_WITH_LIBARCHIVE", "1");
    }
    let compiler = build.try_get_compiler()?;
    if compiler.is_like_msvc() {
        build.flag("/EHsc").flag("/bigobj").flag("/utf-8").flag("/permissive-").flag("/Zc:preprocessor");
    } else {
        build.flag("-fvisibility=hidden").flag("-fvisibility-inlines-hidden");
        if env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|architecture| architecture == "x86") {
            build.flag("-msse2").flag("-mfpmath=sse"); // the x87 unit rounds otherwise than Python
        }
    }
    if compiler.is_like_gnu() && env::var_os("CARGO_CFG_WINDOWS").is_some() {
        build.flag("-Wa,-mbig-obj");
    }
    linking::choose_cxx_runtime(&mut build);

    check_requirements(&build, &sources.prelude, &out)?;
    let objects = compile_all(&build, &sources.units)?;
    build.objects(objects).try_compile("brine_bundled")?;
    linking::link_dependencies(&codecs);
    Ok(sources.include_folders)
}

/// Says in a line what is missing, where the compiler would say it in pages, once for each unit.
fn check_requirements(build: &cc::Build, prelude: &Path, out: &Path) -> Result<()> {
    let probe = out.join("requirements.cpp");
    fs::write(&probe, format!("#include \"{}\"\n", prelude.display()))?;
    let compiler = build.try_get_compiler()?;
    let name = compiler.path().display();
    let output = compiler.to_command().arg("-E").arg(probe).output().map_err(|error| {
        format!("brine needs a C++20 compiler, and {name} cannot be run: {error}. Install one, or name it in CXX.")
    })?;
    if output.status.success() {
        return Ok(());
    }

    let complaints = String::from_utf8_lossy(&output.stderr);
    let mut needs: Vec<&str> =
        complaints.lines().filter_map(|line| line[line.find("brine needs")?..].split('"').next()).collect();
    needs.dedup();
    if needs.is_empty() {
        return Err(format!("brine needs a C++20 compiler, and {name} says:\n{complaints}").into());
    }
    Err(format!("{}\nIf headers are in an unusual place, add it to CXXFLAGS with -I.", needs.join("\n")).into())
}

/// cc's own parallel mode would give all units one level of optimisation.
fn compile_all(build: &cc::Build, units: &[Unit]) -> Result<Vec<PathBuf>> {
    let jobs = env::var("NUM_JOBS").ok().and_then(|jobs| jobs.parse().ok()).unwrap_or(1);
    let next = AtomicUsize::new(0);
    let work = || {
        let mut results = Vec::new();
        while let Some(unit) = units.get(next.fetch_add(1, Ordering::Relaxed)) {
            results.push((&unit.file, compile(build.clone(), unit)));
        }
        results
    };
    let mut results: Vec<_> = thread::scope(|scope| {
        let workers: Vec<_> = (0..units.len().min(jobs)).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("a compiling thread panicked")).collect()
    });
    results.sort_by_key(|(file, _)| *file); // the same library, whichever thread was first

    let mut objects = Vec::new();
    for (_, result) in results {
        objects.extend(result?);
    }
    Ok(objects)
}

fn compile(mut build: cc::Build, unit: &Unit) -> std::result::Result<Vec<PathBuf>, cc::Error> {
    // The levels that are no number, s and z, stay as they are.
    if let Some(level) = env::var("OPT_LEVEL").ok().and_then(|level| level.parse::<u32>().ok()) {
        build.opt_level(level.min(unit.highest_optimisation));
    }
    build.file(&unit.file).try_compile_intermediates()
}
