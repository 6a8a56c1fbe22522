use crate::fails;
use brine::{DumpOptions, ErrorCode, LoadOptions, Registry, Result, Role, TextOptions};

#[test]
fn a_type_of_ones_own_reads_as_its_content_after_the_registry_is_gone() -> Result<()> {
    let mut classes = Registry::new();
    classes.add_type("m", "Box", |object, builder| builder.make((object.attr("x")?, 4)))?;
    let document =
        LoadOptions::new().strict(true).classes(&classes).load(b"(cm\nBox\n)\x81(Vx\nI3\ndbcm\nBox\n)\x81l.")?;
    drop(classes);
    let (full, broken) = (document.root().get(0)?, document.root().get(1)?);
    assert_eq!(TextOptions::data_json().to_string(full)?, "[3,4]");
    assert_eq!((full.reading()?.role, broken.reading()?.role), (Role::Sequence, Role::Opaque));
    assert!(full.reading_as(Role::Text)?.is_none());
    fails(full.elements(), ErrorCode::WrongType);
    Ok(())
}

#[test]
fn dropped_calls_are_kept() -> Result<()> {
    let document = brine::load(b"cos\ngetpid\n)R0cm\nC\n)\x81q\x00cm\nset\n(h\x00I5\ntR0.")?;
    let again = brine::load(DumpOptions::new().calls_of(&document).dump(document.root())?)?;
    assert_eq!(again.calls()?[0].repr()?, "os.getpid()");
    assert!(again.root().as_object()?.calls()?[0].as_object()?.args()?[0].is(again.root()));
    Ok(())
}

#[test]
fn old_protocols_tell_what_they_change() -> Result<()> {
    let mut notes = Vec::new();
    let class = brine::load(b"cbuiltins\nFileNotFoundError\n.")?;
    DumpOptions::new().protocol(2).note(|note| notes.push(note.to_owned())).dump(class.root())?;
    assert!(notes[0].contains("OSError"));
    Ok(())
}

#[cfg(feature = "serde")]
#[test]
fn with_no_target_type_only_the_name_of_a_class_may_be_left_out() -> Result<()> {
    let json = |pickle: &[u8]| brine::from_slice::<serde_json::Value>(pickle).map(|value| value.to_string());
    assert_eq!(json(b"cm\nC\n(I1\ntR(Va\nI2\ndb.")?, r#"{"$args":[1],"$class":"m.C","a":2}"#);
    assert_eq!(json(b"ccollections\nOrderedDict\n)RVk\nI1\ns(Va\nI2\ndb.")?, r#"{"$state":{"a":2},"k":1}"#);
    assert_eq!(json(b"cm\nC\n)\x81(Va\nI2\ndb.")?, r#"{"a":2}"#);
    Ok(())
}
