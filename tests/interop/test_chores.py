"""stats, diff and check, against what PyTorch, NumPy and Python say about the same files."""

import json
import os
import pickle
import random
import shutil
import subprocess

import numpy as np
import pytest
import safetensors.torch
import torch

FLOATS = [torch.float64, torch.float32, torch.float16, torch.bfloat16, torch.float8_e4m3fn, torch.float8_e5m2]
INTEGERS = [torch.bool, torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64]


@pytest.fixture
def run(build):
    def call(*arguments, **options):
        command = [build / "brine", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, check=False, **options)

    return call


def random_tensors(seed):
    torch.manual_seed(seed)
    tensors = {}
    for dtype in FLOATS + INTEGERS:
        values = torch.randn(131, 67, dtype=torch.float64) * 3 + (100 if dtype.itemsize > 2 else 4)
        values[torch.rand(values.shape) < 0.1] = 0
        if dtype.is_floating_point:
            values[::50, ::30] = torch.nan
            values[3, 3] = torch.inf
        tensor = values.to(dtype) if dtype.is_floating_point else values.abs().to(dtype)
        tensors |= {f"{dtype}": tensor, f"{dtype}.turned": tensor.t(), f"{dtype}.part": tensor[5::3, 1:]}
    tensors["large"] = torch.randn(4_300_000).add(1000)
    tensors["sparse"] = tensors["torch.float32"].to_sparse()
    tensors["quantized"] = torch.quantize_per_tensor(torch.randn(99), 0.05, 3, torch.qint8)
    return tensors


def dense(tensor):
    return (tensor.dequantize() if tensor.is_quantized else tensor.to_dense()).double()


def test_stats_are_pytorchs(brine, tmp_path):
    tensors = random_tensors(0)
    torch.save(tensors, tmp_path / "a.pt")
    rows = json.loads(brine("stats", "--json", "--histogram", tmp_path / "a.pt"))["tensors"]
    assert [row["name"] for row in rows] == list(tensors)
    for row in rows:
        values = dense(tensors[row["name"]])
        finite = values[values.isfinite()]
        counts = [values.isnan().sum(), values.isinf().sum(), (values == 0).sum()]
        assert [row[key] for key in ("min", "max", "nan", "inf", "zeros")] == [finite.min(), finite.max(), *counts]
        assert [row["mean"], row["std"]] == pytest.approx(
            [finite.mean().item(), finite.std(correction=0).item()], 1e-11
        )
        assert row["histogram"] == np.histogram(finite.numpy(), 16)[0].tolist(), row["name"]


def test_stats_are_numpys(brine, tmp_path):
    generator = np.random.default_rng(0)
    arrays = {
        "far": generator.normal(1e12, 1, 10_001),
        "big_endian": generator.normal(size=(30, 7)).astype(">f4"),
        "fortran": np.asfortranarray(generator.integers(0, 2**32, (30, 7), dtype=np.uint32)),
        "complex": generator.normal(size=9) + 1j * generator.normal(size=9),
    }
    np.savez_compressed(tmp_path / "a.npz", **arrays)
    for row in json.loads(brine("stats", "--json", tmp_path / "a.npz"))["tensors"]:
        array = arrays[row["name"]]
        values = (np.abs(array) if array.dtype.kind == "c" else array).astype(np.longdouble)
        expected = [float(figure) for figure in (values.min(), values.max(), values.mean(), values.std())]
        assert [row[key] for key in ("min", "max", "mean", "std")] == pytest.approx(expected, 1e-11)


@pytest.mark.parametrize(("atol", "rtol"), [(0, 0), (2, 0), (0.5, 0.03)])
def test_diff_counts_as_isclose_does(run, tmp_path, atol, rtol):
    a, b = random_tensors(1), random_tensors(2)
    b["large"] = a["large"].clone()
    b["large"][-1] += 100
    torch.save(a, tmp_path / "a.pt")
    torch.save(dict(reversed(b.items())), tmp_path / "b.pt")
    done = run("diff", "--json", "--atol", atol, "--rtol", rtol, tmp_path / "a.pt", tmp_path / "b.pt")
    assert done.returncode == 1
    changed = {row["name"]: row for row in json.loads(done.stdout)["changed"]}
    for name in a:
        left, right = dense(a[name]), dense(b[name])
        differing = (~torch.isclose(left, right, rtol, atol, equal_nan=True)).sum()
        assert changed.get(name, {"differing": 0})["differing"] == differing, name
        if differing:
            assert changed[name]["max_abs_diff"] == (left - right)[left.isfinite() & right.isfinite()].abs().max()


def test_diff_across_formats(run, tmp_path):
    model = torch.nn.Sequential(torch.nn.Linear(8, 4), torch.nn.BatchNorm1d(4))
    state = model.state_dict()
    torch.save(state, tmp_path / "a.pt")
    torch.save(dict(state), tmp_path / "b.pt", _use_new_zipfile_serialization=False)
    torch.save(model, tmp_path / "whole.pt")
    safetensors.torch.save_file(state, tmp_path / "c.safetensors")
    np.savez(tmp_path / "d.npz", **{name: tensor.numpy() for name, tensor in state.items()})
    for other in ("b.pt", "c.safetensors", "d.npz"):
        done = run("diff", tmp_path / "a.pt", tmp_path / other)
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert run("diff", tmp_path / "whole.pt", tmp_path / "whole.pt").returncode == 0
    assert run("diff", tmp_path / "whole.pt", tmp_path / "c.safetensors").returncode == 0

    safetensors.torch.save_file(model.half().state_dict(), tmp_path / "half.safetensors")
    assert run("diff", tmp_path / "a.pt", tmp_path / "half.safetensors").returncode == 1
    assert run("diff", tmp_path / "a.pt", tmp_path / "half.safetensors", "--atol", "1e-3").returncode == 0


def random_value(generator, depth):
    kind = generator.choice([list, tuple, dict, frozenset, None] if depth else [None])
    if kind is None:
        return generator.choice([None, 2, 2**70, 0.5, "a", b"a", 1j])
    count = generator.randrange(3)
    if kind is dict:
        return {random_value(generator, 0): random_value(generator, depth - 1) for _ in range(count)}
    return kind(random_value(generator, 0 if kind is frozenset else depth - 1) for _ in range(count))


def test_diff_of_plain_pickles_is_pythons_equality(run, tmp_path):
    generator = random.Random(0)
    a = {f"k{i}": random_value(generator, 2) for i in range(3000)}
    b = {key: random_value(generator, 2) if generator.random() < 0.7 else value for key, value in reversed(a.items())}
    (tmp_path / "a.pkl").write_bytes(pickle.dumps(a, 2))
    (tmp_path / "b.pkl").write_bytes(pickle.dumps(b, 5))
    report = json.loads(run("diff", "--json", tmp_path / "a.pkl", tmp_path / "b.pkl").stdout)
    names = report["only_in_a"] + report["only_in_b"] + [row["name"] for row in report["changed"]]
    assert {name.split(".")[0] for name in names} == {key for key in a if a[key] != b[key]}


class Shell:
    def __reduce__(self):
        return os.system, ("true",)


def test_check_finds_what_pytorch_calls_unsafe(run, tmp_path):
    model = torch.nn.Linear(2, 2)
    safetensors.torch.save_file(model.state_dict(), tmp_path / "model.safetensors")
    torch.save({"model": model, "hook": Shell()}, tmp_path / "training_args.bin")
    torch.jit.save(torch.jit.script(model), tmp_path / "scripted.pt", {"hidden.pkl": pickle.dumps(Shell())})
    (tmp_path / "config.json").write_text("{}")
    done = run("check", "--strict", "--json", tmp_path)
    files = {os.path.basename(row["file"]): row for row in map(json.loads, done.stdout.splitlines())}
    assert done.returncode == 1
    assert files["model.safetensors"]["ok"]
    unsafe = torch.serialization.get_unsafe_globals_in_checkpoint(tmp_path / "training_args.bin")
    assert sorted(files["training_args.bin"]["refused"]) == sorted(unsafe)
    assert "posix.system" in files["scripted.pt"]["refused"]
    assert any("code" in note for note in files["scripted.pt"]["notes"])
    assert "skipped 1 file" in done.stderr


def test_ls_totals_are_pytorchs(brine, tmp_path):
    model = torch.nn.ModuleDict(
        {"embed": torch.nn.Embedding(9, 4), "body": torch.nn.GRU(4, 4), "head": torch.nn.Linear(4, 9)}
    )
    model.head.weight = model.embed.weight
    torch.save(model.state_dict(), tmp_path / "a.pt")
    listing = json.loads(brine("ls", "--json", "--depth", 1, tmp_path / "a.pt"))
    sizes = {name: sum(weight.numel() for weight in part.parameters()) for name, part in model.items()}
    assert {branch["name"]: branch["parameters"] for branch in listing["tree"]} == sizes
    assert {row["name"]: row["tied_to"] for row in listing["tensors"] if "tied_to" in row} == {
        "head.weight": "embed.weight"
    }


def test_each_answers_a_pipe_as_it_is_written(build):
    command = [build / "brine", "json", "--each", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for number in range(3):
            pickle.dump({"n": number}, process.stdin)
            process.stdin.flush()
            assert json.loads(process.stdout.readline()) == {"n": number}
        process.stdin.close()
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("line", "offers"), [("brine st", "stats"), ("brine diff --at", "--atol"), ("brine ls --limits s", "strict")]
)
def test_bash_completes(brine, line, offers):
    words = line.split()
    call = f'COMP_WORDS=({line}); COMP_CWORD={len(words) - 1}; _brine; echo "${{COMPREPLY[@]}}"'
    script = brine("completions", "bash") + call
    assert (
        subprocess.run([shutil.which("bash"), "-c", script], capture_output=True, text=True, check=True).stdout
        == offers + "\n"
    )
