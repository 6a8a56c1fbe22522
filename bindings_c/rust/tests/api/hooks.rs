use crate::{bytes_of, fails};
use brine::{Error, ErrorCode, LoadOptions, Outcome, Reconstructor, Registry, Result};
use std::sync::{Arc, OnceLock};

#[derive(Debug, PartialEq)]
struct Point(f64, f64);

fn points() -> Reconstructor<'static> {
    Reconstructor::native(|object| Ok(Point(object.attr("x")?.as_f64()?, object.attr("y")?.as_f64()?)))
}

fn load_objects(reconstructor: Reconstructor<'_>) -> Result<brine::Document> {
    let mut classes = Registry::new();
    classes.add("geo", "Point", reconstructor)?;
    LoadOptions::new().classes(&classes).load(bytes_of("pickles/objects-p4.pkl"))
}

#[test]
fn a_native_has_its_own_type_only() -> Result<()> {
    let document = load_objects(points())?;
    let point = document.root().get("point")?;
    assert_eq!(point.native::<Point>()?, &Point(1.5, -2.0));
    fails(point.native::<String>(), ErrorCode::WrongType);
    fails(document.root().get("tree")?.native::<Point>(), ErrorCode::WrongType);
    Ok(())
}

#[test]
fn natives_are_dropped_once() -> Result<()> {
    let counted = Arc::new(());
    let document = load_objects(Reconstructor::native(|_| Ok(counted.clone())))?;
    assert_eq!(Arc::strong_count(&counted), 3);
    drop(document);
    assert_eq!(Arc::strong_count(&counted), 1);

    let second_fails = Reconstructor::native(|_| match Arc::strong_count(&counted) {
        1 => Ok(counted.clone()),
        _ => Err(Error::new(ErrorCode::Mismatch, "one is enough")),
    });
    assert!(fails(load_objects(second_fails), ErrorCode::Mismatch).message().contains("one is enough"));
    assert_eq!(Arc::strong_count(&counted), 1);
    Ok(())
}

#[test]
fn panics_are_contained() -> Result<()> {
    let error = fails(load_objects(Reconstructor::new(|_, _| panic!("on {}", "purpose"))), ErrorCode::HookFailed);
    assert!(error.message().contains("panicked: on purpose"));

    struct Bomb;
    impl Drop for Bomb {
        fn drop(&mut self) {
            panic!("on purpose");
        }
    }
    drop(load_objects(Reconstructor::native(|_| Ok(Bomb)))?);
    fails(load_objects(Reconstructor::new(|_, _| std::panic::panic_any(Bomb))), ErrorCode::HookFailed);
    Ok(())
}

#[test]
fn an_object_resolves_to_what_is_built() -> Result<()> {
    let document = load_objects(Reconstructor::new(|object, builder| {
        builder.spend(1)?;
        builder.make((object.attr("y")?, "km")).map(Outcome::Value)
    }))?;
    assert_eq!(document.root().get("point")?.resolved().repr()?, "(-2.0, 'km')");
    Ok(())
}

#[test]
fn a_hook_cannot_change_what_it_reads() {
    let direct =
        Reconstructor::new(|object, builder| builder.set_state(object.into(), ()).map(|()| Outcome::Unchanged));
    fails(load_objects(direct), ErrorCode::InvalidArgument);
    let through_its_own_list = Reconstructor::new(|object, builder| {
        let reached = builder.get(builder.list([object])?, 0)?;
        builder.set_state(reached, ()).map(|()| Outcome::Unchanged)
    });
    fails(load_objects(through_its_own_list), ErrorCode::InvalidArgument);
}

#[test]
fn two_steps_close_a_cycle() -> Result<()> {
    struct Team(String);
    let mut classes = Registry::new();
    let team = Reconstructor::two_steps(|team| Ok(Team(team.attr("name")?.as_str()?.into())), |_, _| Ok(()));
    let player = Reconstructor::two_steps(
        |_| Ok(OnceLock::<String>::new()),
        |club, player| player.attr("team")?.native::<Team>().map(|team| club.set(team.0.clone()).unwrap()),
    );
    classes.add("league", "Team", team)?.add("league", "Player", player)?;
    let document = LoadOptions::new().classes(&classes).strict(true).load(bytes_of("examples/team.pkl"))?;
    assert_eq!(document.root().at_path("players[1]")?.native::<OnceLock<String>>()?.get().unwrap(), "Gherkins");
    Ok(())
}

#[test]
fn find_class_answers_for_what_the_registry_lacks() -> Result<()> {
    let mut classes = Registry::new();
    classes.add_extension("geo", "Point", 300)?;
    let strict = || LoadOptions::new().classes(&classes).strict(true);
    let knowing = strict().find_class(|global| Ok(global.is("geo", "Point").then(points)));
    assert_eq!(knowing.load(bytes_of("pickles/extension.pkl"))?.root().native::<Point>()?, &Point(1.5, -2.0));
    fails(strict().find_class(|_| Ok(None)).load(bytes_of("pickles/extension.pkl")), ErrorCode::Refused);
    Ok(())
}

#[test]
fn persistent_ids_are_replaced_marked_or_left() -> Result<()> {
    let options = LoadOptions::new().persistent_load(|id, builder| match id.get(1)?.as_i64()? {
        7 => builder.make("seven").map(Outcome::Value),
        number => Ok(Outcome::native(number)),
    });
    let document = options.load(bytes_of("examples/orders.pkl"))?;
    assert_eq!(document.root().at_path("[0].by")?.as_str()?, "seven");
    let marked = document.root().at_path("[1].by")?;
    assert_eq!((marked.native::<i64>()?, marked.as_persistent()?.repr()?.as_str()), (&3, "('customer', 3)"));
    Ok(())
}

#[test]
fn a_hook_at_build_consumes_input() -> Result<()> {
    let blob = Reconstructor::at_build(|object, builder, mut input| {
        let bytes = builder.bytes(input.read(object.state().unwrap().as_u64()?)?)?;
        builder.make((bytes, input.load()?))
    });
    let mut classes = Registry::new();
    classes.add("m", "Blob", blob)?;
    let document = LoadOptions::new().classes(&classes).load(b"cm\nBlob\n)\x81K\x03bxyzK\x09..")?;
    assert_eq!(document.root().repr()?, "(b'xyz', 9)");
    Ok(())
}
