use crate::{document, fails, fixture};
use brine::{Deserializer, Document, ErrorCode, Limit, Limits, Result, from_slice, from_value};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::time::Duration;

#[derive(Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Optimizer {
    Sgd,
    Adam,
}

#[derive(Debug, Deserialize, PartialEq)]
struct Layer {
    width: u16,
    dropout: Option<f32>,
}

#[derive(Debug, Deserialize, PartialEq)]
struct Config<'a> {
    name: &'a str,
    optimizer: Optimizer,
    layers: Vec<Layer>,
    timeout: Duration,
}

#[derive(Debug, Deserialize, PartialEq)]
struct Nest(Vec<Nest>);

#[test]
fn an_object_becomes_a_struct_that_borrows() -> Result<()> {
    let runs = document("examples/runs.pkl");
    let layers = vec![Layer { width: 64, dropout: None }, Layer { width: 32, dropout: Some(0.1) }];
    let expected = Config { name: "tiny", optimizer: Optimizer::Adam, layers, timeout: Duration::from_secs(7200) };
    assert_eq!(from_value::<Config>(runs.root().at_path("good.config")?)?, expected);
    Ok(())
}

#[test]
fn a_failure_has_a_path_that_leads_to_it() -> Result<()> {
    let runs = document("examples/runs.pkl");
    let error = fails(from_value::<BTreeMap<&str, BTreeMap<&str, Config>>>(runs.root()), ErrorCode::WrongType);
    assert_eq!(error.to_string(), r#"bad.config.layers[1].width: expected u16, found string "wide""#);
    assert_eq!(runs.root().at_path(error.location().path.as_ref().unwrap())?.as_str()?, "wide");

    let odd = brine::load(b"(Va b\n(I5\n(ddd.")?;
    let error = fails(from_value::<BTreeMap<&str, BTreeMap<u8, Layer>>>(odd.root()), ErrorCode::NotFound);
    assert_eq!(error.location().path.as_deref(), Some("['a b'][5]"));
    assert!(odd.root().at_path("['a b'][5]")?.is_empty()?);
    Ok(())
}

#[test]
fn nothing_is_clipped_or_dropped() -> Result<()> {
    fails(from_slice::<u8>(b"I256\n."), ErrorCode::OutOfRange);
    fails(from_slice::<f64>(b"L9007199254740993\n."), ErrorCode::OutOfRange);
    fails(from_slice::<f32>(b"F1e300\n."), ErrorCode::OutOfRange);
    fails(from_slice::<i64>(b"F1.5\n."), ErrorCode::WrongType);
    fails(from_slice::<String>(b"V\\ud800\n."), ErrorCode::OutOfRange);
    fails(from_slice::<(u8, u8)>(b"(I1\nI2\nI3\nt."), ErrorCode::WrongType);
    fails(from_slice::<Layer>(b"(I0\nI8\nd."), ErrorCode::WrongType);
    fails(from_slice::<Optimizer>(b"I1\n."), ErrorCode::WrongType);
    fails(from_slice::<u8>(b"Pid\n."), ErrorCode::WrongType);
    assert_eq!(from_slice::<u128>(b"L340282366920938463463374607431768211455\n.")?, u128::MAX);
    assert_eq!(
        from_slice::<(Vec<u8>, Vec<u8>, String)>(b"(C\x01\xffU\x01aU\x01at.")?,
        (vec![255], vec![97], "a".into())
    );
    Ok(())
}

#[test]
fn subclasses_and_slots_read_alike_under_every_protocol() -> Result<()> {
    #[derive(Debug, Deserialize, PartialEq)]
    enum Shape {
        Point { x: f64, y: f64 },
        Inner,
        Pair(u8, u8),
    }
    #[derive(Debug, Deserialize, PartialEq)]
    struct Objects {
        path: Vec<Shape>,
        inner: Shape,
        pair: Shape,
        table: BTreeMap<String, u8>,
        slotted: BTreeMap<String, u8>,
    }
    let expected = Objects {
        path: vec![Shape::Point { x: 1.5, y: -2.0 }, Shape::Point { x: 0.0, y: 4.0 }],
        inner: Shape::Inner,
        pair: Shape::Pair(1, 2),
        table: [("k".into(), 1)].into(),
        slotted: [("in_slot".into(), 1), ("in_dict".into(), 2)].into(),
    };
    for protocol in 0..=5 {
        assert_eq!(from_value::<Objects>(document(&format!("pickles/objects-p{protocol}.pkl")).root())?, expected);
    }
    assert_eq!(from_slice::<Shape>(b"(VPair\n(I1\nI2\ntd.")?, expected.pair);
    Ok(())
}

/// Each value of a family must read as the same `T` as the plain value that Python put beside it.
fn same_as_facts<T: DeserializeOwned + PartialEq + Debug>(document: &Document, family: &str, facts: &str) {
    let cases = document.root().get(family).unwrap().items().unwrap();
    assert!(!cases.is_empty());
    for case in cases {
        let read = |path| from_value::<T>(case.at_path(path).unwrap()).unwrap();
        assert_eq!(read("[0]"), read(facts));
    }
}

#[test]
fn standard_types_read_as_plain_values() {
    #[derive(Debug, Deserialize, PartialEq)]
    #[serde(untagged)]
    enum Scalar {
        Number(f64),
        Text(String),
    }
    for name in ["py313-p0", "py313-p5"] {
        let types = document(&format!("python_types/{name}.pkl"));
        for family in ["date", "time", "decimal", "uuid"] {
            same_as_facts::<String>(&types, family, "[1][0]");
        }
        same_as_facts::<String>(&types, "datetime", "[1].iso");
        same_as_facts::<String>(&types, "path", "[1]");
        same_as_facts::<(i128, i128)>(&types, "fraction", "[1]");
        same_as_facts::<Vec<i64>>(&types, "range", "[1]");
        same_as_facts::<Vec<i64>>(&types, "deque", "[1][0]");
        same_as_facts::<BTreeSet<i64>>(&types, "like_list", "[1]");
        same_as_facts::<Scalar>(&types, "like_scalar", "[1]");
        same_as_facts::<Scalar>(&types, "enum", "[1][1]");
        for family in ["defaultdict", "counter", "like_dict"] {
            same_as_facts::<BTreeMap<String, i64>>(&types, family, "[1]");
        }
        assert_eq!(from_value::<[i8; 2]>(types.root().at_path("array[0][0]").unwrap()).unwrap(), [-128, 127]);
    }
}

#[test]
fn arrays_and_tensors_read_as_nested_lists() -> Result<()> {
    assert_eq!(from_value::<Vec<Vec<u8>>>(document("files/grid.npy").root())?, [[0, 1, 2], [3, 4, 5]]);
    let arrays = document("numpy/numpy2_p5.pkl");
    assert_eq!(from_value::<Vec<Vec<Vec<f32>>>>(arrays.root().at_path("empty[0]")?)?, [[[0.0; 3]; 0]; 2]);
    assert_eq!(from_value::<u64>(arrays.root().at_path("['scalar u8'][0]")?)?, u64::MAX - 4);
    assert_eq!(from_value::<Vec<String>>(arrays.root().at_path("U7[0]")?)?[1..], ["", "a"]);

    let checkpoint = brine::pytorch::open(fixture("containers/zip.pt"))?;
    assert_eq!(from_value::<[[f32; 4]; 3]>(checkpoint.root().get("grid")?)?[2], [8.0, 9.0, 10.0, 11.0]);
    Ok(())
}

#[test]
fn cycles_and_deep_nesting_are_errors() -> Result<()> {
    assert!(fails(from_slice::<Nest>(b"]q\x00h\x00a."), ErrorCode::OverLimit).message().contains("contains itself"));
    fails(from_slice::<Nest>(b"cm\nC\n)\x81q\x00h\x00b."), ErrorCode::OverLimit);

    let nested = |depth: usize| [b"]".repeat(depth + 1), b"a".repeat(depth), b".".to_vec()].concat();
    from_slice::<Nest>(&nested(128))?;
    assert!(
        fails(from_slice::<Nest>(&nested(100_000)), ErrorCode::OverLimit).message().contains("'depth' limit of 128")
    );

    #[derive(Debug, Deserialize)]
    struct Endless(#[allow(dead_code)] Option<Box<Endless>>);
    fails(from_slice::<Endless>(b"K\x01."), ErrorCode::OverLimit);
    Ok(())
}

#[test]
fn a_type_that_ends_may_follow_a_cycle() -> Result<()> {
    #[derive(Deserialize)]
    struct Named {
        name: String,
    }
    #[derive(Deserialize)]
    struct Player {
        team: Named,
    }
    #[derive(Deserialize)]
    struct Team {
        players: Vec<Player>,
    }
    assert_eq!(from_value::<Team>(document("examples/team.pkl").root())?.players[1].team.name, "Gherkins");
    Ok(())
}

#[test]
fn sharing_is_held_to_the_work_limit_but_size_is_not() -> Result<()> {
    fn read<T: DeserializeOwned>(document: &Document) -> Result<T> {
        T::deserialize(Deserializer::new(document.root()).limits(Limits::new().scale(Limit::Work, 1000, 256)))
    }
    let large = Document::build(|builder| builder.list((0..2000).map(|_| [(); 0])))?;
    assert_eq!(read::<Nest>(&large)?.0.len(), 2000);

    let doubling = brine::load([&b"]"[..], &b"2\x86".repeat(100), b"."].concat())?;
    assert!(fails(read::<Nest>(&doubling), ErrorCode::OverLimit).message().contains("'work'"));

    let repeated = Document::build(|builder| builder.list([builder.make("x".repeat(5000))?; 5000]))?;
    fails(read::<Vec<String>>(&repeated), ErrorCode::OverLimit);
    fails(from_slice::<Vec<u64>>(b"cbuiltins\nrange\n(I0\nI9223372036854775807\nI1\ntR."), ErrorCode::OverLimit);
    Ok(())
}

#[test]
fn the_readme_reads_an_order() -> Result<()> {
    #[derive(serde::Deserialize)]
    struct Order {
        id: u32,
        customer: String,
        prices: Vec<f64>,
    }
    let data = crate::bytes_of("../../../docs/order.pkl");
    let order: Order = brine::from_slice(&data)?;
    assert_eq!((order.id, &*order.customer, &*order.prices), (1042, "Corner Deli", &[4.5, 8.0][..]));
    Ok(())
}
