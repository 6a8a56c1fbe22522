"""Real PyTorch and safetensors load equal values from the checkpoints that brine writes."""

import json
import zipfile
import zlib
from pathlib import Path

import pytest
import safetensors
import safetensors.torch
import torch
from torch import nn

DATA = Path(__file__).parents[1] / "fixtures" / "data" / "writing"


def raw(tensor: torch.Tensor) -> torch.Tensor:
    dense = tensor.dequantize() if tensor.is_quantized else tensor.detach().to_dense().resolve_conj().resolve_neg()
    return dense.contiguous().reshape(-1).view(torch.uint8)


def assert_same(actual: dict[str, torch.Tensor], expected: dict[str, torch.Tensor]) -> None:
    assert sorted(actual) == sorted(expected)
    for name, tensor in expected.items():
        assert (actual[name].dtype, actual[name].shape) == (tensor.dtype, tensor.shape), name
        assert actual[name].is_meta if tensor.is_meta else torch.equal(raw(actual[name]), raw(tensor)), name


def address(tensor: torch.Tensor) -> int:
    return tensor.untyped_storage().data_ptr()


@pytest.fixture
def model() -> nn.Module:
    return nn.Sequential(nn.Linear(3, 4), nn.BatchNorm1d(4), nn.Linear(4, 2))


def test_checkpoint_built_in_cpp(samples):
    root = torch.load(samples / "built.pt", weights_only=True)
    weight = torch.arange(1.0, 7.0).reshape(2, 3)
    assert root["epoch"] == 3
    assert_same(root["model"], {"weight": weight, "column": weight[:, 1], "bits": weight[0, :1].view(torch.int32)})
    assert len({address(tensor) for tensor in root["model"].values()}) == 1


@pytest.mark.parametrize("mmap", [False, True])
@pytest.mark.parametrize("name", ["dtypes", "views", "special"])
def test_every_kind_of_tensor(convert, name, mmap):
    path = convert(DATA / f"{name}.pt", ".pt")
    assert zipfile.ZipFile(path).testzip() is None
    actual, expected = torch.load(path, weights_only=True, mmap=mmap), torch.load(DATA / f"{name}.pt")
    assert_same(actual, expected)
    for key, tensor in expected.items():
        for fact in ("__class__", "layout", "requires_grad"):
            assert getattr(actual[key], fact) == getattr(tensor, fact), key
    if name == "views":
        assert actual["tied"] is actual["base"]
        assert address(actual["corner"]) == address(actual["base"])


@pytest.mark.parametrize("extension", [".pt", ".safetensors"])
def test_another_dtype(convert, extension):
    path = convert(DATA / "views.pt", extension, "--dtype", "bfloat16")
    actual = torch.load(path, weights_only=True) if extension == ".pt" else safetensors.torch.load_file(path)
    original = torch.load(DATA / "views.pt")
    assert_same(actual, {name: t.bfloat16() if t.is_floating_point() else t for name, t in original.items()})


def test_safetensors_and_back(convert):
    path = convert(DATA / "dtypes.pt", ".safetensors", "--exclude", "bits|complex(32|128)")
    with safetensors.safe_open(path, "pt") as file:
        assert file.metadata() == {"format": "pt"}
    actual, original = safetensors.torch.load_file(path), torch.load(DATA / "dtypes.pt")
    assert len(actual) == 20
    assert_same(actual, {name: original[name] for name in actual})
    assert_same(torch.load(convert(path, ".pt"), weights_only=True), actual)


def test_legacy_training_checkpoint(convert, model, tmp_path):
    optimizer = torch.optim.Adam(model.parameters())
    model(torch.randn(5, 3)).sum().backward()
    optimizer.step()
    saved = {"epoch": 3, "model": model.state_dict(), "optimizer": optimizer.state_dict()}
    torch.save(saved, tmp_path / "in.pth", _use_new_zipfile_serialization=False)
    actual = torch.load(convert(tmp_path / "in.pth", ".pt"), weights_only=True, mmap=True)
    torch.testing.assert_close(actual["optimizer"]["state"], saved["optimizer"]["state"], rtol=0, atol=0)
    assert actual["optimizer"]["param_groups"] == saved["optimizer"]["param_groups"]
    assert actual["model"]._metadata == saved["model"]._metadata
    assert_same(actual["model"], saved["model"])


@pytest.mark.parametrize("scripted", [False, True])
def test_whole_model_becomes_its_state_dict(convert, model, scripted, tmp_path):
    torch.jit.script(model).save(tmp_path / "in.pt") if scripted else torch.save(model, tmp_path / "in.pt")
    actual = torch.load(convert(tmp_path / "in.pt", ".pt"), weights_only=True)
    assert_same(actual, model.state_dict())
    model.load_state_dict(actual)


def test_objects_become_plain_data(convert):
    actual = torch.load(convert(DATA / "training.pth", ".pt"), weights_only=True)
    original = torch.load(DATA / "training.pth", weights_only=False)
    assert_same(actual["model"], original["model"].state_dict())
    assert actual["args"] == vars(original["args"])
    assert actual["history"].tolist() == original["history"].tolist()
    for key in ("epoch", "best", "counts", "tags"):
        assert actual[key] == original[key]


def test_tensors_with_no_dense_form(convert):
    actual = torch.load(convert(DATA / "never_dense.pt", ".pt"), weights_only=True)
    assert actual["sparse"].indices().tolist() == [[3], [5]]
    assert (actual["expanded"].shape, actual["expanded"].stride()) == ((10**10,), (0,))
    assert (actual["meta"].dtype, actual["version"]) == (torch.int4, "1.2.3")


def test_past_4_gib_and_2_to_the_31_elements(brine, convert, request, tmp_path):
    if not request.config.getoption("--large"):
        pytest.skip("needs --large, 10 GiB of disk and 10 GiB of memory")
    # A period that is prime, so that an index or offset that wraps at 2^31 or 2^32 changes the values.
    huge = torch.arange(251, dtype=torch.uint8).repeat(2**32 // 251 + 1000)
    tensors = {"huge": huge, "tail": huge[-100:], "spread": huge[:: 2**28], "after": torch.arange(5.0)}
    source = tmp_path / "in.pt"
    try:
        torch.save(tensors, source)
        listed = json.loads(brine("ls", "--json", "--checksum", source))["tensors"]
        assert [row["crc32"] for row in listed] == [f"{zlib.crc32(raw(t).numpy()):08x}" for t in tensors.values()]
        assert listed[-1]["file_offset"] > 2**32
        path = convert(source, ".pt")
        for mmap in (False, True):
            assert_same(torch.load(path, weights_only=True, mmap=mmap), tensors)
        assert "ok" in brine("check", path)
        path.unlink()
        assert_same(safetensors.torch.load_file(convert(source, ".safetensors")), tensors)
    finally:
        for path in tmp_path.iterdir():
            path.unlink()
