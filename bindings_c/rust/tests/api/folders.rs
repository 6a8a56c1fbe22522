use crate::scratch;
use brine::pytorch::{ConvertOptions, Listing, SaveOptions, StateDict, Tensor};
use brine::{DType, Format, LoadOptions, Result, Source};

const SAMPLE: &str = "../../docs/sample.pth";

#[test]
fn a_folder_of_the_applications_is_listed() -> Result<()> {
    let (weights, mut file) =
        (brine::pytorch::open(SAMPLE)?.state_dict_under("state_dict", Listing::StateDict)?, Vec::new());
    assert!(weights.notes()?.is_empty());
    SaveOptions::new().metadata("step", "7").write(&weights, Format::Safetensors, &mut file)?;
    let checkpoint = LoadOptions::new().open_folder(["pytorch_model.bin", "model.safetensors"], |name| match name {
        "model.safetensors" => Source::from_bytes(file.clone()),
        _ => Source::file(SAMPLE),
    })?;
    assert_eq!(checkpoint.state_dict()?.len(), 4);
    assert!(checkpoint.metadata()?.contains(&("step".into(), "7".into())));
    assert!(checkpoint.notes()?.concat().contains("model.safetensors"));
    Ok(())
}

#[test]
fn shards_and_dropped_parts() -> Result<()> {
    let folder = scratch("shards");
    std::fs::create_dir_all(&folder)?;
    ConvertOptions::new()
        .under("state_dict")
        .max_shard_size(1000)
        .convert_file(SAMPLE, folder.join("model.safetensors"))?;
    let shards = brine::pytorch::open(&folder)?;
    assert_eq!((shards.format(), shards.state_dict()?.len()), (Format::Shards, 4));

    ConvertOptions::new().drop_path("config.lr").convert_file(SAMPLE, scratch("smaller.pt"))?;
    let smaller = brine::pytorch::open(scratch("smaller.pt"))?;
    let config = smaller.root().get("config")?;
    assert_eq!((config.contains("lr")?, config.contains("name")?), (false, true));
    Ok(())
}

#[test]
fn losses_are_noted() -> Result<()> {
    assert_eq!(LoadOptions::new().load_source(&Source::from_bytes(b"I1\n.I2\n.")?)?.notes().len(), 1);

    let (huge, mut notes) = (Tensor::new([f32::MAX], &[1])?, String::new());
    let options = SaveOptions::new().dtype(DType::Float16);
    options.note(|note| notes.push_str(note)).write(&StateDict::new([("huge", &huge)])?, Format::Npy, Vec::new())?;
    assert!(notes.contains("infinite"), "{notes}");
    Ok(())
}
