use brine::pytorch::{ChangeKind, CheckOptions, Checkpoint, DiffOptions, SaveOptions, Selection, StatsOptions, Tensor};
use brine::{Document, ErrorCode, LoadOptions, Result, Source};

fn saved(epoch: i32, name: &str, elements: &[f32]) -> Result<Checkpoint> {
    let tensor = Tensor::new(elements.to_vec(), &[elements.len()])?;
    let document = Document::build(|builder| {
        let root = builder.dict([("epoch", epoch), (name, 0)])?;
        builder.set_item(root, "w", &tensor).map(|()| root)
    })?;
    let mut file = Vec::new();
    SaveOptions::new().write_value(document.root(), &mut file)?;
    LoadOptions::new().open_source(&Source::from_bytes(file)?)
}

#[test]
fn stats_have_the_figures_of_each_tensor() -> Result<()> {
    let selection = Selection::new().exclude("x").rename("w", "v");
    let report = StatsOptions::new().selection(selection).bins(2).stats(&saved(1, "a", &[0.0, 4.0, f32::NAN])?)?;
    let (tensor, finite) = (&report.tensors[0], report.tensors[0].finite.as_ref().unwrap());
    assert_eq!((&*tensor.name, tensor.count, tensor.nan, tensor.zeros), ("v", 3, 1, 1));
    assert_eq!((finite.max, finite.mean, finite.std, &*finite.histogram), (4.0, 2.0, 2.0, &[1, 1][..]));
    assert!(report.notes.len() == 1 && report.json.contains(r#""v""#));
    Ok(())
}

#[test]
fn a_diff_has_tensors_and_other_values() -> Result<()> {
    let (a, b) = (saved(1, "old", &[1.0, 2.0])?, saved(2, "new", &[1.0, 2.5])?);
    let report = DiffOptions::new().diff(&a, &b)?;
    assert_eq!((report.is_same, report.only_in_a, report.only_in_b), (false, vec!["old".into()], vec!["new".into()]));
    let [tensor, value] = &report.changed[..] else { panic!("{:?}", report.changed) };
    assert_eq!((tensor.kind, tensor.differing, tensor.max_abs_diff), (ChangeKind::Elements, 1, Some(0.5)));
    assert_eq!((&*value.name, value.kind, &*value.b), ("epoch", ChangeKind::Value, "2"));
    assert!(DiffOptions::new().tensors_only(true).tolerance(0.5, 0.0).diff(&a, &b)?.is_same);
    Ok(())
}

#[test]
fn a_check_names_what_it_refuses() -> Result<()> {
    assert!(CheckOptions::new().check("../../docs/sample.pth")?.is_ok);
    let mut options = CheckOptions::new().load(LoadOptions::new().strict(true)).allow("shop.*");
    let report = options.check_source(&Source::from_bytes(b"(cshop\nJar\ncos\nsystem\nl.")?)?;
    let file = &report.files[0];
    assert_eq!((report.is_ok, file.globals.len(), &*file.refused), (false, 2, &["os.system".to_owned()][..]));
    assert_eq!(file.error.as_ref().unwrap().code(), ErrorCode::Refused);
    Ok(())
}
