use crate::{document, fails};
use brine::numpy::Kind;
use brine::python::{Date, View};
use brine::{Builder, DType, Document, Draft, ErrorCode, Result, Value};

/// Each case of a family: the value, and Python's facts about it.
fn cases<'a>(document: &'a Document, family: &str) -> Result<Vec<(Value<'a>, Value<'a>)>> {
    let cases = document.root().get(family)?.items()?;
    assert!(!cases.is_empty());
    cases.into_iter().map(|case| Ok((case.get(0)?, case.get(1)?))).collect()
}

#[test]
fn views_agree_with_python() -> Result<()> {
    let document = document("python_types/py313-p4.pkl");
    for (value, facts) in cases(&document, "datetime")? {
        let View::DateTime(both) = value.as_python()? else { panic!() };
        let (date, time, iso) = (both.date, both.time, facts.get("iso")?.as_str()?);
        assert_eq!(value.python_text()?.unwrap(), iso);
        let day = format!("{:04}-{:02}-{:02}", date.year, date.month, date.day);
        assert!(iso.starts_with(&format!("{day}T{:02}:{:02}:{:02}", time.hour, time.minute, time.second)));
        assert_eq!(i64::from(time.microsecond), facts.get("local")?.as_i64()?.rem_euclid(1_000_000));
        assert_eq!((time.fold, time.zone.is_some()), (facts.get("fold")?.as_bool()?, facts.get("aware")?.as_bool()?));
        let utc =
            time.zone.and_then(|zone| zone.offset).map(|offset| facts.get("local").unwrap().as_i64().unwrap() - offset);
        assert_eq!(utc, facts.get("utc")?.as_i64().ok());
    }
    for (value, facts) in cases(&document, "fraction")? {
        let View::Fraction(ratio) = value.as_python()? else { panic!() };
        assert_eq!((ratio.numerator, ratio.denominator), (facts.get(0)?.as_big_int()?, facts.get(1)?.as_big_int()?));
    }
    for (value, facts) in cases(&document, "uuid")? {
        let View::Uuid(uuid) = value.as_python()? else { panic!() };
        assert_eq!(uuid.0, facts.get(1)?.as_bytes()?);
    }
    for (value, facts) in cases(&document, "enum")? {
        assert_eq!(value.as_enum_member()?.value.repr()?, facts.get(1)?.repr()?);
    }
    assert!(!document.root().is_python());
    fails(document.root().as_python(), ErrorCode::WrongType);
    Ok(())
}

fn remake<'a>(builder: Builder<'a>, source: &Document, view: &View<'_>) -> Result<Draft<'a>> {
    let copy = |value: Value<'_>| builder.import(source, value);
    let dict = |entries: &[(Value<'_>, Value<'_>)]| {
        builder.dict(entries.iter().map(|&(key, value)| (copy(key).unwrap(), copy(value).unwrap())))
    };
    match view {
        View::Date(date) => builder.make(date),
        View::Time(time) => builder.make(time),
        View::DateTime(both) => builder.make(both),
        View::TimeDelta(delta) => builder.make(delta),
        View::Decimal(decimal) => builder.make(decimal),
        View::Fraction(ratio) => builder.make(ratio),
        View::Uuid(uuid) => builder.make(uuid),
        View::Path(path) => builder.make(path),
        View::Range(range) => builder.make(range),
        View::Slice(slice) => builder.slice(copy(slice.start)?, copy(slice.stop)?, copy(slice.step)?),
        View::Deque(deque) => {
            builder.deque(builder.list(deque.items.iter().map(|&item| copy(item).unwrap()))?, deque.max_length)
        }
        View::DefaultDict(table) => builder.default_dict(copy(table.factory)?, dict(&table.entries)?),
        View::Counter(entries) => builder.counter(dict(entries)?),
        View::Array(array) => {
            let items: Vec<_> = array.items()?.into_iter().map(|item| item.as_i64()).collect::<Result<_>>()?;
            builder.python_array(array.typecode(), items)
        }
        other => panic!("{other:?}"),
    }
}

#[test]
fn what_is_made_from_a_view_has_pythons_repr() -> Result<()> {
    let source = document("python_types/py313-p3.pkl");
    let families =
        "date time datetime timedelta decimal fraction uuid path range slice deque defaultdict counter array";
    for family in families.split(' ') {
        // The later datetimes have other libraries' zones, and the later arrays do not hold small ints.
        for case in source.root().get(family)?.items()?.into_iter().take(7) {
            let view = case.get(0)?.as_python()?;
            let made = Document::build(|builder| remake(builder, &source, &view))?;
            assert_eq!(made.root().repr()?, case.get(2)?.as_str()?);
        }
    }
    assert!(Document::build(|builder| builder.make(Date { year: 2023, month: 2, day: 29 })).is_err());
    Ok(())
}

#[test]
fn arrays_have_numpys_dtype_and_shape() -> Result<()> {
    let document = document("numpy/numpy2_p5.pkl");
    for (name, case) in document.root().entries()? {
        let array = case.get(0)?.as_array()?;
        let shape: Vec<_> = case.get(2)?.items()?.iter().map(|size| size.as_u64().unwrap() as usize).collect();
        assert_eq!((&*array.dtype_name(), array.shape()), (case.get(1)?.as_str()?, &shape[..]), "{name:?}");
        assert_eq!(array.is_scalar(), name.as_str()?.starts_with("scalar"));
    }
    Ok(())
}

#[test]
fn arrays_read_in_row_major_order() -> Result<()> {
    let document = document("numpy/numpy2_p5.pkl");
    let array = |name: &str| document.root().get(name)?.get(0)?.as_array();
    let fortran = array("fortran")?;
    assert_eq!((fortran.dtype(), fortran.strides()), (Some(DType::Int16), &[2, 4, 12][..]));
    assert_eq!(fortran.to_vec::<i64>()?, (0..24).collect::<Vec<_>>());
    let mut part = [0.0; 2];
    fortran.read_range(5, &mut part)?;
    assert_eq!(part, [5.0, 6.0]);
    assert!(fortran.read_range(23, &mut part).is_err());

    fails(fortran.view::<i16>(), ErrorCode::Unsupported);
    fails(array(">i2")?.view::<i16>(), ErrorCode::Unsupported);
    fails(array("i1")?.view::<u8>(), ErrorCode::WrongType);
    assert_eq!(array("i1")?.view::<i8>()?[..3], [-5, 6, 17]);
    assert_eq!(array("scalar u8")?.to_vec::<u64>()?, [u64::MAX - 4]);

    assert_eq!((array("U7")?.text(2)?, array("bytes")?.text_bytes(2)?), ("a".into(), vec![0xFF]));
    assert_eq!(array("M825s")?.time_unit(), Some((25, "s".into())));
    assert_eq!(array("objects")?.objects()?[3].as_f64()?, 2.5);
    assert_eq!(array("matrix")?.subclass().unwrap().name, "matrix");
    assert_eq!(array("records")?.kind(), Kind::Record);
    assert_eq!(array("records")?.field("at")?.field("x")?.to_vec::<f32>()?, [0.5, -1.0]);

    let error = array("masked")?.to_vec::<i64>().unwrap_err();
    assert!(error.message().ends_with("read its mask and its unmasked data separately"), "{error}");
    let (data, mask) = array("masked")?.unmask()?;
    assert_eq!(data.to_vec::<i64>()?, [1, 4, 2, 5, 3, 6]);
    assert_eq!(mask.to_vec::<bool>()?, [false, false, true, false, false, false]);
    Ok(())
}
