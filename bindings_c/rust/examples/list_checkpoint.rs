//! Lists a checkpoint's tensors, and reads one: `list_checkpoint FILE [NAME]`.

use std::process::ExitCode;

fn list(path: &str, wanted: Option<&str>) -> brine::Result<()> {
    let tensors = brine::pytorch::open(path)?.state_dict()?;
    for (name, tensor) in &tensors {
        println!("{} {} {:?}", brine::printable(name), brine::printable(&tensor.dtype_name()), tensor.shape());
    }

    let Some(name) = wanted.or(tensors.iter().next().map(|(name, _)| name)) else { return Ok(()) };
    let tensor = tensors.at(name)?;
    let mut first = vec![0f32; tensor.element_count().min(4)];
    tensor.read_range(0, &mut first)?;
    println!("{} starts with {first:.4?}", brine::printable(name));
    Ok(())
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let Some(path) = arguments.first() else {
        eprintln!("usage: list_checkpoint FILE [NAME]");
        return ExitCode::from(2);
    };
    match list(path, arguments.get(1).map(String::as_str)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{path}: {error}");
            ExitCode::FAILURE
        }
    }
}
