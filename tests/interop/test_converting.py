"""PyTorch, Lightning, transformers, NumPy and safetensors load what `brine convert` makes with its options."""

import json
import subprocess
from pathlib import Path

import lightning
import numpy as np
import pytest
import safetensors
import safetensors.torch
import torch
import transformers
from torch import nn
from torch.ao import quantization

DATA = Path(__file__).parents[1] / "fixtures" / "data"


def assert_equal(actual: object, expected: object) -> None:
    torch.testing.assert_close(actual, expected, rtol=0, atol=0)


def saved(value: object, folder: Path) -> Path:
    torch.save(value, folder / "in.pt")
    return folder / "in.pt"


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.words = nn.Embedding(9, 8)
        self.body = nn.Sequential(nn.Linear(8, 6), nn.BatchNorm1d(6), nn.ReLU(), nn.Linear(6, 2, bias=False))

    def forward(self, words):
        return self.body(self.words(words))


def dynamic_network(dtype: torch.dtype) -> nn.Module:
    linear = quantization.default_dynamic_qconfig if dtype == torch.qint8 else quantization.float16_dynamic_qconfig
    configs = {nn.Linear: linear, nn.Embedding: quantization.float_qparams_weight_only_qconfig}
    return quantization.quantize_dynamic(Network().eval(), configs)


@pytest.mark.parametrize("dtype", [torch.qint8, torch.float16])
def test_dynamically_quantized_model(convert, dtype, tmp_path):
    model, fresh = dynamic_network(dtype), dynamic_network(dtype)
    state = torch.load(convert(saved(model, tmp_path), ".pt"), weights_only=True)
    assert list(state) == list(model.state_dict())
    assert state._metadata == model.state_dict()._metadata
    fresh.load_state_dict(state)
    assert_equal(fresh(torch.arange(9)), model(torch.arange(9)))


@pytest.mark.parametrize("layer", [nn.LSTM, nn.GRU, nn.LSTMCell])
def test_dynamically_quantized_recurrent_model(convert, layer, tmp_path):
    model, fresh = (quantization.quantize_dynamic(nn.Sequential(layer(4, 3))) for _ in range(2))
    state = torch.load(convert(saved(model, tmp_path), ".pt"), weights_only=False)
    assert state._metadata == model.state_dict()._metadata
    fresh.load_state_dict(state)
    steps = torch.randn(2, 4) if layer is nn.LSTMCell else torch.randn(2, 1, 4)
    assert_equal(fresh(steps), model(steps))


def static_network() -> nn.Module:
    layers = [nn.Conv2d(1, 2, 2, bias=False), nn.Flatten(), nn.Linear(8, 2)]
    model = nn.Sequential(quantization.QuantStub(), *layers, quantization.DeQuantStub()).eval()
    model.qconfig = quantization.default_qconfig
    model = quantization.prepare(model)
    model(torch.randn(4, 1, 3, 3))
    return quantization.convert(model)


def test_statically_quantized_model(convert, tmp_path):
    model, fresh = static_network(), static_network()
    fresh.load_state_dict(torch.load(convert(saved(model, tmp_path), ".pt"), weights_only=True))
    images = torch.randn(2, 1, 3, 3)
    assert_equal(fresh(images), model(images))


def test_cycle_through_a_tuple(convert, tmp_path):
    cycle = ([], torch.ones(2))
    cycle[0].append(cycle)
    actual = torch.load(convert(saved({"cycle": cycle}, tmp_path), ".pt"), weights_only=True)["cycle"]
    assert actual[0][0][0] is actual[0]
    assert_equal(actual[1], cycle[1])


def test_selection_leaves_no_secret(convert, tmp_path):
    fused = torch.arange(1000.0, 1048.0).reshape(4, 12)
    tensors = {"query": fused[:, :4], "secret": fused[:, 4:8], "value": fused[:, 8:], "tied": fused[:, :4]}
    path = convert(saved(tensors, tmp_path), ".pt", "--exclude", "secret")
    assert not any(number.numpy().tobytes() in path.read_bytes() for number in tensors.pop("secret").flatten())
    actual = torch.load(path, weights_only=True, mmap=True)
    assert_equal(dict(actual), tensors)
    assert actual["tied"].data_ptr() == actual["query"].data_ptr()


class Regression(lightning.LightningModule):
    def __init__(self, width: int, folder: Path) -> None:
        super().__init__()
        self.save_hyperparameters()
        self.layer = nn.Linear(width, 1)

    def training_step(self, batch):
        return self.layer(batch).square().mean()

    def configure_optimizers(self):
        return torch.optim.Adam(self.parameters())


def test_lightning_checkpoint_without_its_optimizer(convert, tmp_path):
    model = Regression(3, Path("data"))
    trainer = lightning.Trainer(max_epochs=1, logger=False, enable_checkpointing=False, accelerator="cpu")
    trainer.fit(model, torch.utils.data.DataLoader(torch.randn(4, 3)))
    trainer.save_checkpoint(tmp_path / "in.ckpt")
    path = convert(tmp_path / "in.ckpt", ".ckpt", "--drop", "optimizer_states", "--drop", "lr_schedulers")
    assert "optimizer_states" not in torch.load(path, weights_only=False)
    loaded = Regression.load_from_checkpoint(path, weights_only=False)
    assert loaded.hparams == model.hparams
    assert_equal(loaded.state_dict(), model.state_dict())


@pytest.mark.parametrize("name", ["model.safetensors", "pytorch_model.bin"])
def test_shards_load_in_transformers(brine, name, tmp_path):
    config = transformers.GPT2Config(vocab_size=50, n_positions=8, n_embd=16, n_layer=2, n_head=2)
    model = transformers.GPT2LMHeadModel(config).eval()
    folder = tmp_path / "model"
    config.save_pretrained(folder)
    once = ["--tied-once"] if name.endswith(".safetensors") else []
    brine("convert", saved(model.state_dict(), tmp_path), folder / name, "--max-shard-size", "10KB", *once)
    index = json.loads((folder / f"{name}.index.json").read_text())
    assert len(set(index["weight_map"].values())) > 2
    assert index["metadata"]["total_size"] == 4 * model.num_parameters()
    loaded, report = transformers.GPT2LMHeadModel.from_pretrained(folder, output_loading_info=True)
    assert not any(report.values())
    assert_equal(loaded.state_dict(), model.state_dict())


def test_numpy_files(convert, build, tmp_path):
    dtypes = "bool uint8 int8 uint16 int16 uint32 int32 uint64 int64 float16 float32 float64 complex64 complex128"
    tensors = {name: torch.arange(6).reshape(2, 3).t().to(getattr(torch, name)) for name in dtypes.split()}
    tensors |= {"größe": torch.tensor(1.5), "empty": torch.zeros(0)}
    source = saved(tensors, tmp_path)
    with np.load(convert(source, ".npz")) as arrays:
        assert list(arrays) == list(tensors)
        for name, tensor in tensors.items():
            np.testing.assert_array_equal(arrays[name], tensor.numpy(), strict=True)
    one = convert(source, ".npy", "--include", "float16")
    np.testing.assert_array_equal(np.load(one, mmap_mode="r"), tensors["float16"].numpy(), strict=True)
    command = [build / "brine", "convert", source, "-", "--to", "npy", "--include", "float16"]
    assert subprocess.run(command, capture_output=True, check=True).stdout == one.read_bytes()


def test_safetensors_metadata_and_dtypes(convert, tmp_path):
    tensors = {"weight": torch.randn(3), "norm": torch.randn(3), "small": torch.randn(3).to(torch.float8_e4m3fnuz)}
    safetensors.torch.save_file(tensors, tmp_path / "in.safetensors", {"format": "pt", "license": "MIT"})
    options = ["--metadata", "note=größe", "--dtype", "bf16", "--dtype-only", "weight"]
    path = convert(tmp_path / "in.safetensors", ".safetensors", *options)
    with safetensors.safe_open(path, "pt") as file:
        assert file.metadata() == {"format": "pt", "license": "MIT", "note": "größe"}
    assert_equal(safetensors.torch.load_file(path), tensors | {"weight": tensors["weight"].bfloat16()})


def test_tied_weights_written_once(convert, tmp_path):
    model, fresh = (nn.Sequential(nn.Embedding(5, 3), nn.Linear(3, 5)) for _ in range(2))
    model[1].weight, fresh[1].weight = model[0].weight, fresh[0].weight
    path = convert(saved(model.state_dict(), tmp_path), ".safetensors", "--tied-once")
    assert sorted(safetensors.torch.load_file(path)) == ["0.weight", "1.bias"]
    safetensors.torch.load_model(fresh, path)
    assert_equal(fresh.state_dict(), model.state_dict())


def test_torchao_weights(convert):
    actual = safetensors.torch.load_file(convert(DATA / "quantized" / "torchao.pt", ".safetensors", "--dtype", "fp32"))
    expected = torch.load(DATA / "quantized" / "torchao-dense.pt")
    assert_equal(actual, {name: tensor.float() for name, tensor in expected.items()})
