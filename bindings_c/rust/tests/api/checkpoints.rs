use crate::{bytes_of, fails, fixture};
use brine::pytorch::{self, Destination, Layout, Listing, LoadIntoOptions, MismatchKind, Part, StateDict, Tensor};
use brine::{DType, ErrorCode, Format, LoadOptions, Registry, Result, Source, Threads};

fn weights(name: &str) -> StateDict {
    pytorch::open(fixture(name)).unwrap().state_dict().unwrap()
}

pub(crate) fn names(tensors: &StateDict) -> Vec<&str> {
    tensors.iter().map(|(name, _)| name).collect()
}

/// As the fixtures list tensors.
pub(crate) fn listing(tensors: &StateDict) -> String {
    let line = |(name, tensor): (&str, &Tensor)| {
        format!("{name} {} {:?} {:08x}\n", tensor.dtype(), tensor.shape(), tensor.crc32().unwrap())
    };
    tensors.iter().map(line).collect()
}

fn crc32(bytes: impl IntoIterator<Item = u8>) -> u32 {
    let step = |crc: u32, _| (crc >> 1) ^ (0xEDB8_8320 * (crc & 1));
    !bytes.into_iter().fold(!0, |crc, byte| (0..8).fold(crc ^ u32::from(byte), step))
}

#[test]
fn every_tensor_reads_as_in_pytorch() -> Result<()> {
    for file in ["dtypes", "views", "sparse", "quantized", "special", "module"] {
        let tensors = weights(&format!("tensors/{file}.pt"));
        let expected = String::from_utf8(bytes_of(&format!("tensors/{file}.pt.tsv"))).unwrap();
        assert_eq!(tensors.len(), expected.lines().count());
        for ((name, tensor), line) in tensors.iter().zip(expected.lines()) {
            let columns: Vec<_> = line.split('\t').collect();
            assert_eq!([name, &tensor.dtype_name(), &format!("{:?}", tensor.shape())], columns[..3]);
            if columns[3] == "-" {
                assert!(!tensor.is_readable() && tensor.to_vec::<f32>().is_err(), "{name}");
                continue;
            }
            assert_eq!(tensor.dtype(), columns[1].parse()?);
            assert_eq!(format!("{:08x}", crc32(tensor.bytes()?.iter().copied())), columns[3], "{name}");
            if columns[4] != "-" {
                let floats = tensor.with_threads(Threads::UpTo(2)).to_vec::<f32>()?;
                assert_eq!(
                    format!("{:08x}", crc32(floats.into_iter().flat_map(f32::to_le_bytes))),
                    columns[4],
                    "{name}"
                );
            }
        }
    }
    Ok(())
}

#[test]
fn containers_are_recognized() -> Result<()> {
    let expected = String::from_utf8(bytes_of("containers/weights.txt")).unwrap();
    for (name, format) in [("zip.pt", Format::PytorchZip), ("legacy2.pt", Format::PytorchLegacy)] {
        let checkpoint = pytorch::open(fixture("containers").join(name))?;
        assert_eq!((checkpoint.format(), listing(&checkpoint.state_dict()?)), (format, expected.clone()));
        assert!(checkpoint.globals()?.iter().any(|global| global.is("torch._utils", "_rebuild_tensor_v2")));
    }
    let wrapped = pytorch::open(fixture("containers/zip.pt.gz"))?;
    assert_eq!((wrapped.wrappers(), wrapped.trailing_bytes()), (&[Format::Gzip][..], 0));
    assert!(wrapped.verify()? > 0);
    Ok(())
}

#[test]
fn shards_come_from_a_closure() -> Result<()> {
    let shard = |name: &str| Source::from_bytes(bytes_of(&format!("containers/shards/{name}")));
    let checkpoint = LoadOptions::new().open_source_with(&shard("pytorch_model.bin.index.json")?, shard)?;
    assert_eq!(checkpoint.format(), Format::Shards);
    assert_eq!(listing(&checkpoint.state_dict()?), listing(&weights("containers/shards")));
    Ok(())
}

#[test]
fn a_mapped_tensor_is_viewed_in_place_and_outlives_its_checkpoint() -> Result<()> {
    let path = fixture("containers/zip.pt");
    let grid = unsafe { pytorch::open_mapped(&path) }?.state_dict()?.at("grid")?.clone();
    let expected: Vec<f32> = (0..12u8).map(f32::from).collect();
    assert_eq!(grid.view::<f32>()?, expected);
    assert_eq!(grid.view::<f32>()?.as_ptr().cast(), grid.bytes()?.as_ptr());
    assert!(grid.view::<i32>().is_err());
    assert!(weights("containers/zip.pt").at("grid")?.view::<f32>().is_err(), "a safe open must not map");

    let position = grid.position()?.unwrap();
    assert_eq!(bytes_of("containers/zip.pt")[position.offset as usize..][..48], *grid.bytes()?);
    assert_eq!(position.file, Some(path));
    Ok(())
}

#[test]
fn reads_fill_the_callers_memory() -> Result<()> {
    let tensor = Tensor::new(vec![1i16, 2, 3, 4, 5, 6], &[2, 3])?;
    let transposed = tensor.as_strided(DType::Int16, &[(3, 1), (2, 3)], 0)?;
    assert!(transposed.storage() == tensor.storage() && !transposed.is_contiguous() && !transposed.is(&tensor));
    let (mut all, mut part, mut half, mut streamed) = ([0.0; 6], [0u8; 2], [0; 2], Vec::new());
    transposed.read(&mut all)?;
    transposed.read_range(3, &mut part)?;
    transposed.read_range_bytes(0, DType::Float16, &mut half)?;
    transposed.stream(DType::Int8, &mut streamed)?;
    assert_eq!((all, part, half), ([1.0, 4.0, 2.0, 5.0, 3.0, 6.0], [5, 3], [0x00, 0x3C]));
    assert_eq!(streamed, [1, 4, 2, 5, 3, 6]);
    assert!(transposed.read(&mut part).is_err() && tensor.as_strided(DType::Int16, &[(7, 1)], 0).is_err());
    assert!(Tensor::new(vec![1u8], &[2]).is_err());
    fails(Tensor::new(vec![1u8], &[usize::MAX]), ErrorCode::OutOfRange);
    Ok(())
}

#[test]
fn a_stored_byte_is_never_an_invalid_bool() -> Result<()> {
    let tensor = Tensor::from_bytes(vec![0, 1, 2], DType::Bool, &[3])?;
    assert!(tensor.view::<bool>().is_err());
    let mut room = [false; 3];
    tensor.read(&mut room)?;
    for bools in [tensor.to_vec::<bool>()?, room.to_vec()] {
        assert_eq!(*Tensor::new(bools, &[3])?.as_strided(DType::UInt8, &[(3, 1)], 0)?.bytes()?, [0, 1, 1]);
    }
    Ok(())
}

#[test]
fn tensors_have_parts() -> Result<()> {
    let (sparse, quantized) = (weights("tensors/sparse.pt"), weights("tensors/quantized.pt"));
    let csr = sparse.at("csr")?;
    assert_eq!((csr.layout(), csr.part(Part::CompressedIndices)?.unwrap().shape()), (Layout::SparseCsr, &[5][..]));
    assert!(csr.part(Part::Scales)?.is_none() && csr.position()?.is_none());
    assert_eq!(quantized.at("qint8")?.part(Part::Integers)?.unwrap().dtype(), DType::Int8);

    let nested = pytorch::open(fixture("tensors/nested.pt"))?;
    assert_eq!(names(&nested.root().get("strided")?.as_tensor()?.components()?), ["0", "1", "2"]);

    let mut classes = Registry::new();
    let plain = LoadOptions::new().classes(classes.add_pytorch()?).load(bytes_of("containers/plain.pkl"))?;
    assert_eq!(plain.root().get("grid")?.as_tensor()?.shape(), [3, 4]);
    Ok(())
}

#[test]
fn selections_give_new_state_dicts() -> Result<()> {
    let checkpoint = pytorch::open(fixture("tensors/module.pt"))?;
    let all = checkpoint.state_dict()?;
    let chosen = all.under("model")?.include("weight$")?.exclude("layers")?;
    assert_eq!(names(&chosen), ["embed.weight", "out.weight"]);
    assert_eq!(names(&chosen.strip_prefix("out.")?.rename(r"(\w+)\.weight", "$1.w")?), ["embed.w", "weight"]);
    fails(chosen.rename(".*", "same"), ErrorCode::Mismatch);
    assert!(chosen.find("kept").is_none() && chosen.at("out.weight")?.is_parameter());
    assert!(fails(chosen.at("kept"), ErrorCode::NotFound).to_string().contains("kept"));

    let summary = chosen.summarize()?;
    assert_eq!((summary.parameters, summary.tied), (6, 1));
    let hidden = all.clone().summarize()?.hidden as usize;
    assert!(hidden > 0);
    assert_eq!(checkpoint.state_dict_with(Listing::All)?.len(), all.len() + hidden);
    Ok(())
}

#[test]
fn a_model_is_filled_whole_or_reported() -> Result<()> {
    let tensors = weights("containers/zip.pt");
    let (mut grid, mut column, mut other) = ([0f64; 12], [0f32; 2], [0u8; 1]);
    let mut places = [
        Destination::new("grid", &mut grid, &[3, 4]),
        Destination::new("column", &mut column, &[2]),
        Destination::from_bytes("other", &mut other, DType::Int8, &[]),
    ];
    let converting = LoadIntoOptions::new().convert(true);
    fails(tensors.load_into(&mut places, converting), ErrorCode::Mismatch);
    let foreseen = tensors.compare(&places, converting)?;
    let report = tensors.load_into(&mut places, converting.partial(true))?;
    assert_eq!(report, foreseen);
    assert_eq!(
        [report.loaded, report.missing, report.unexpected],
        [&["grid"][..], &["other"], &["steps", "half", "nothing"]]
    );
    assert_eq!((report.mismatched[0].name.as_str(), report.mismatched[0].kind), ("column", MismatchKind::Shape));
    assert_eq!((grid[11], column), (11.0, [0.0; 2]));
    Ok(())
}

#[test]
fn limits_are_fixed_for_the_size_of_the_file() -> Result<()> {
    let limits = brine::Limits::new().scale(brine::Limit::Work, 1_000_000, 10);
    let checkpoint =
        brine::LoadOptions::new().limits(limits).open_source(&brine::Source::from_bytes(b"\x80\x02N.")?)?;
    let shown = format!("{:?}", checkpoint.limits()?);
    assert!(shown.contains("Work: (1000040, 0)") && shown.contains("Depth: (128, 0)"), "{shown}");
    Ok(())
}
