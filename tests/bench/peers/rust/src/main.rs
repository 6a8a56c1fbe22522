//! The Rust peers. contenders.py describes the arguments and the output, and digests.py the checks.

use std::fs;

use peers::{crc, Job, Result};
use pytorch_reader::PytorchReader;
use serde_pickle::{DeOptions, SerOptions, Value};

const DIGEST_DEPTH: u32 = 3;

fn digest(value: &Value, depth: u32) -> u64 {
    let inner = |item: &Value| digest(item, depth + 1);
    match value {
        Value::None => 2,
        Value::Bool(flag) => u64::from(*flag),
        Value::I64(number) => *number as u64,
        Value::F64(number) => number.to_bits(),
        Value::String(text) => crc(text),
        Value::List(items) | Value::Tuple(items) if depth < DIGEST_DEPTH => {
            items.iter().map(inner).fold(items.len() as u64, u64::wrapping_add)
        }
        Value::Dict(entries) if depth < DIGEST_DEPTH => entries
            .iter()
            .map(|(key, item)| inner(&key.clone().into_value()).wrapping_add(inner(item)))
            .fold(entries.len() as u64, u64::wrapping_add),
        _ => 3,
    }
}

fn describe(name: &str, shape: &[usize]) -> u64 {
    crc(name) + shape.iter().sum::<usize>() as u64
}

fn serde_pickle(task: &str, job: &Job) -> Result<()> {
    let input = fs::read(&job.file)?;
    let load = || Ok(serde_pickle::value_from_slice(&input, DeOptions::new())?);
    if task == "dump" {
        if job.options[0] != "2" {
            return Err("it writes protocols 2 and 3 only".into());
        }
        let value: Result<Value> = load();
        let value = value?;
        let output = job.time(|| Ok(serde_pickle::value_to_vec(&value, SerOptions::new().proto_v2())?))?;
        return Ok(fs::write(&job.options[1], output)?);
    }
    let value = job.time_repeated(load)?;
    job.report(|| digest(&value, 0));
    Ok(())
}

fn pytorch_reader(task: &str, job: &Job) -> Result<()> {
    if task == "list" {
        let (_, listed) = job.time(|| {
            let reader = PytorchReader::new(&job.file)?;
            let listed = reader.tensors().values().map(|tensor| describe(&tensor.name, tensor.shape())).sum();
            Ok((reader, listed))
        })?;
        job.report(|| listed);
        return Ok(());
    }
    // It cannot fill a caller's buffer, so it allocates its own.
    let buffers = job.time(|| {
        let reader = PytorchReader::new(&job.file)?;
        reader.tensors().values().map(|tensor| Ok(tensor.read()?)).collect::<Result<Vec<_>>>()
    })?;
    job.report(|| buffers.iter().map(crc).sum());
    Ok(())
}

fn anamnesis(task: &str, job: &Job) -> Result<()> {
    let open = || anamnesis::parse_pth(&job.file);
    match task {
        "list" => {
            let (_, listed) = job.time(|| {
                let file = open()?;
                let listed = file.tensor_info().iter().map(|tensor| describe(&tensor.name, &tensor.shape)).sum();
                Ok((file, listed))
            })?;
            job.report(|| listed);
        }
        "open-and-read" => {
            let mut buffers: Vec<_> = open()?.tensor_info().iter().map(|tensor| vec![1u8; tensor.byte_len]).collect();
            job.time(|| {
                let file = open()?;
                for (buffer, tensor) in buffers.iter_mut().zip(file.tensors()?) {
                    buffer.copy_from_slice(&tensor.data);
                }
                Ok(file)
            })?;
            job.report(|| buffers.iter().map(crc).sum());
        }
        _ => open()?.to_safetensors(&job.options[0])?,
    }
    Ok(())
}

fn main() {
    Job::main(|reader, task, job| match reader {
        "serde-pickle" => serde_pickle(task, job),
        "pytorch-reader" => pytorch_reader(task, job),
        "anamnesis" => anamnesis(task, job),
        _ => Err(format!("there is no reader {reader}").into()),
    });
}
