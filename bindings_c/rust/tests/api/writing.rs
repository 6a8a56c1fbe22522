use crate::checkpoints::{listing, names};
use crate::{bytes_of, document, fails, fixture, scratch};
use brine::pytorch::{self, ConvertOptions, SaveOptions, StateDict, Tensor};
use brine::{DType, Document, DumpOptions, Error, ErrorCode, Format, LoadOptions, Result, Source, TextOptions};
use std::collections::{BTreeMap, BTreeSet};
use std::io;

#[test]
fn rust_values_become_pythons() -> Result<()> {
    let document = Document::build(|builder| {
        let scalars = ((), true, -1i8, u64::MAX, i128::MIN, 0.5, "é", Some(brine::Complex { real: 1.0, imag: 2.0 }));
        let containers = (vec![1, 2], BTreeMap::from([("a", [(); 0])]), BTreeSet::from([3]), builder.frozenset([4])?);
        builder.make((
            scalars,
            containers,
            builder.bytes(b"\xff")?,
            builder.bytearray([0])?,
            builder.str(b"\xed\xa0\x80")?,
        ))
    })?;
    let expected = "((None, True, -1, 18446744073709551615, -170141183460469231731687303715884105728, 0.5, 'é', \
        (1+2j)), ([1, 2], {'a': []}, {3}, frozenset({4})), b'\\xff', bytearray(b'\\x00'), '\\ud800')";
    for protocol in 0..=5 {
        assert_eq!(brine::load(DumpOptions::new().protocol(protocol).dump(document.root())?)?.root().repr()?, expected);
    }
    assert!(DumpOptions::new().protocol(6).dump(document.root()).is_err());
    assert!(Document::build(|builder| builder.str(b"\xff")).is_err());
    Ok(())
}

#[test]
fn cycles_and_objects_are_built_in_steps() -> Result<()> {
    let document = Document::build(|builder| {
        let (list, set, dict) = (builder.list([1])?, builder.set([1])?, builder.empty_dict()?);
        builder.append(list, list)?;
        builder.add(set, 2)?;
        builder.set_item(dict, "unit", "m")?;
        let object = builder.create(builder.global("geo", "Keyworded")?, (3,), dict)?;
        builder.attach(object, 7u8)?;
        builder.make((list, set, object, builder.call(builder.global("builtins", "set")?, ([5],))?))
    })?;
    assert_eq!(document.root().get(2)?.native::<u8>()?, &7);
    let again = brine::load(brine::dump(document.root())?)?;
    let [list, set, object, called] = again.root().items()?[..] else { panic!() };
    assert_eq!([list.repr()?, set.repr()?, called.repr()?], ["[1, [...]]", "{1, 2}", "{5}"]);
    assert_eq!(object.as_object()?.kwargs()?[0].1.as_str()?, "m");
    Ok(())
}

#[test]
fn an_import_is_edited_and_outlives_its_source() -> Result<()> {
    let edited = Document::build(|builder| {
        let source = document("files/value.pkl");
        fails(
            builder.list([0]).and_then(|_| builder.import(&brine::load(b"N.")?, source.root())),
            ErrorCode::InvalidArgument,
        );
        let root = builder.import(&source, source.root())?;
        drop(source);
        builder.append(builder.at_path(root, "squares")?, -1)?;
        assert!(builder.erase(builder.get(root, "squares")?, 0)? && !builder.erase(root, "absent")?);
        Ok(root)
    })?;
    assert!(edited.root().to_json()?.replace(' ', "").starts_with(r#"{"name":"run","squares":[1,4,"#));
    assert_eq!(edited.root().at_path("squares[-1]")?.as_i64()?, -1);
    Ok(())
}

#[test]
fn arrays_are_written_as_numpys() -> Result<()> {
    let made = Document::build(|builder| {
        let columns = builder.array_from_bytes("u1", &[2, 2], brine::numpy::Order::Fortran, &[1, 3, 2, 4])?;
        let others = (builder.object_array(&[1], ["a"])?, builder.scalar("<f4", &0.5f32.to_le_bytes())?);
        builder.make((builder.array(&[2, 3], &[0, 1, 2, 3, 4, 5])?, columns, others))
    })?;
    let again = brine::load(brine::dump(made.root())?)?;
    assert_eq!(again.root().get(0)?.repr()?, document("files/grid.npy").root().repr()?);
    assert_eq!(again.root().get(1)?.as_array()?.to_vec::<u8>()?, [1, 2, 3, 4]);
    assert_eq!(again.root().at_path("[2][0]")?.as_array()?.objects()?[0].as_str()?, "a");
    assert_eq!(again.root().at_path("[2][1]")?.as_f64()?, 0.5);
    Ok(())
}

#[test]
fn the_writers_hooks_run() -> Result<()> {
    let source = document("pickles/objects-p4.pkl");
    let mut by_id = DumpOptions::new().replace(|point, builder| builder.persistent(point.attr("x")?).map(Some));
    let path = scratch("ids.pkl");
    by_id.dump_file(source.root().get("point")?, &path)?;
    assert_eq!(brine::load_file(path)?.root().as_persistent()?.as_f64()?, 1.5);

    let (bytes, mut carried) = (brine::load(b"C\x04data.")?, Vec::new());
    let carry = DumpOptions::new().protocol(5).in_band(|value| {
        carried.extend(value.as_bytes()?);
        Ok(false)
    });
    let pickle = { carry }.dump(bytes.root())?;
    assert!(brine::load(pickle.clone()).is_err());
    assert_eq!(LoadOptions::new().buffers([&carried[..]]).load(pickle)?.root().as_bytes()?, b"data");
    Ok(())
}

#[test]
fn a_writers_failure_is_kept_even_if_it_is_buffered() {
    let source = document("files/value.pkl");
    let error = fails(TextOptions::graph_json().write(source.root(), &mut [0u8; 4][..]), ErrorCode::Io);
    assert_eq!(error.io_error().unwrap().kind(), io::ErrorKind::WriteZero);
    fails(DumpOptions::new().write(source.root(), io::BufWriter::new(&mut [0u8; 4][..])), ErrorCode::Io);
}

#[test]
fn saved_tensors_come_back() -> Result<()> {
    let weight = Tensor::new([1.5f32, -2.0], &[1, 2])?;
    let tensors = StateDict::new([("weight", &weight)])?;
    assert!(StateDict::new([("a", &weight), ("a", &weight)]).is_err());
    for format in [Format::PytorchZip, Format::Safetensors] {
        let (mut file, mut last) = (Vec::new(), None);
        let progress = |done, total| {
            last = Some((done, total));
            Ok(())
        };
        SaveOptions::new().dtype(DType::Float16).progress(progress).write(&tensors, format, &mut file)?;
        let again = LoadOptions::new().open_source(&Source::from_bytes(file)?)?;
        assert_eq!((again.format(), last), (format, Some((4, 4))));
        assert_eq!(*again.state_dict()?.at("weight")?.bytes()?, [0x00, 0x3E, 0x00, 0xC0]);
    }

    let (graph, path) = (Document::build(|builder| builder.make((3, &tensors, &weight)))?, scratch("graph.pt"));
    SaveOptions::new().save_value(graph.root(), &path)?;
    let mut cancelled = SaveOptions::new().progress(|_, _| Err(Error::new(ErrorCode::HookFailed, "cancelled")));
    fails(cancelled.save(&tensors, Format::PytorchZip, &path), ErrorCode::HookFailed);
    assert_eq!(names(&pytorch::open(path)?.state_dict()?), ["1.weight", "2"]);
    Ok(())
}

#[test]
fn an_old_checkpoint_is_converted() -> Result<()> {
    let (input, output) = (fixture("containers/legacy2.pt"), scratch("converted.safetensors"));
    let mut options = ConvertOptions::new().select(|all| all.include("grid"));
    assert_eq!(options.convert_file(&input, &output)?.tensors, 1);
    let expected = String::from_utf8(bytes_of("containers/weights.txt")).unwrap();
    assert_eq!(listing(&pytorch::open(&output)?.state_dict()?).trim_end(), expected.lines().next().unwrap());

    let special = fixture("writing/special.pt");
    let error = fails(ConvertOptions::new().convert_file(&special, &output), ErrorCode::Unsupported);
    assert_eq!(error.location().tensor.as_deref(), Some("per_tensor"));
    let as_floats = SaveOptions::new().dtype(DType::Float32);
    let mut readable = ConvertOptions::new().save(as_floats).select(|all| all.exclude("meta"));
    readable.convert_file(&special, &output)?;
    assert_eq!(pytorch::open(&output)?.state_dict()?.at("per_tensor")?.dtype(), DType::Float32);

    let padded = scratch("padded.bin");
    std::fs::write(&padded, b"I1\n.abc")?;
    let report = ConvertOptions::new().format(Format::Pickle).protocol(3).convert_file(&padded, &padded)?;
    assert!(report.notes[0].starts_with("3 bytes"));
    assert_eq!(brine::load_file(&padded)?.protocol(), 3);
    fails(ConvertOptions::new().select(|_| panic!("on purpose")).convert_file(&input, &output), ErrorCode::HookFailed);
    Ok(())
}
