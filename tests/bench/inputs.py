"""Writes one input, and prints the digests that its readers must give: inputs.py NAME SCALE PATH."""

import json
import pickle
import random
import string
import sys
from pathlib import Path

import digests

SEED = 7
RECORD_FIELDS = ("id", "name", "score", "active", "tags", "point", "note")
MESSAGE = {
    "id": 123456,
    "user": "backup.service",
    "roles": ["admin", "editor", "viewer"],
    "score": 0.875,
    "active": True,
    "expires": 1767225600,
    "prefs": {"theme": "dark", "lang": "en", "page_size": 50, "tz": "Z"},
    "note": None,
}


class Event:
    """A plain instance, pickled as `__main__.Event`."""


class Data(random.Random):
    """Seeded values, of about `count` records, numbers, words or objects."""

    def word(self, letters: str = string.ascii_lowercase) -> str:
        length = self.randint(3, 12)
        return "".join(self.choices(letters, k=length))

    def record(self, number: int) -> dict:
        name, score = self.word(), self.random()
        tags = [self.word() for _ in range(self.randint(0, 4))]
        point = self.randint(0, 70_000), self.randint(-500, 500)
        return dict(zip(RECORD_FIELDS, (number, name, score, number % 3 == 0, tags, point, None), strict=True))

    def records(self, count: int) -> list:
        return list(map(self.record, range(count)))

    def numbers(self, count: int) -> list:
        """Rows of 500, of integers and of floats by turns."""
        draws = (lambda: self.randint(0, 2**30), self.random)
        return [[draws[row % 2]() for _ in range(500)] for row in range(count // 500)]

    def vocabulary(self, count: int) -> dict:
        """A few words repeat, and many are not ASCII."""
        letters = string.ascii_lowercase + "éüñжд語"
        return dict((self.word(letters), number) for number in range(count))

    def objects(self, count: int) -> list:
        """Each refers to an earlier one."""
        kinds = [self.word() for _ in range(20)]
        made = []
        while len(made) < count:
            event = Event()
            event.serial = len(made)
            event.kind = self.choice(kinds)
            event.weight = self.random()
            event.parent = self.choice(made) if made else None
            made.append(event)
        return made

    def message(self, _count: int) -> dict:
        return MESSAGE

    def metrics(self, count: int) -> list[tuple[str, tuple[int, float]]]:
        """What a client sends to Graphite."""
        return [(f"servers.{self.word()}.cpu.load", (1767225600 + second, self.random())) for second in range(count)]


# How many of each, by the name of the data and its protocol.
PICKLES = {
    "records-p4": 400_000,
    "records-p2": 400_000,
    "records-p0": 200_000,
    "numbers-p4": 5_000_000,
    "vocabulary-p4": 1_500_000,
    "objects-p4": 600_000,
    "message-p4": 1,
    "metrics-p4": 500,
}

# The shape and dtype of single tensors. All but the last three are saved in another order than row-major.
TENSORS = {
    "transposed": ((8192, 8192), "float32"),
    "channels-last-64": ((64, 64, 128, 128), "float32"),
    "channels-last-3": ((448, 3, 224, 224), "float32"),
    "channels-last-3x3": ((7168, 1024, 3, 3), "float32"),
    "float32": ((8192, 8192), "float32"),
    "float16": ((8192, 8192), "float16"),
    "bfloat16": ((8192, 8192), "bfloat16"),
}


def write_pickle(name: str, scale: float, path: Path) -> dict:
    data, protocol = name.split("-p")
    root = getattr(Data(SEED), data)(int(PICKLES[name] * scale))
    path.write_bytes(pickle.dumps(root, int(protocol)))
    return {"graph": digests.of_graph(root)}


def write_state_dict(name: str, scale: float, path: Path) -> dict:
    import torch

    torch.manual_seed(SEED)
    if name == "small-tensors":
        count, shape = int(50_000 * scale), (4, 4)
    else:
        count, shape = 300, (max(1, round(874 * scale)), 1024)  # 1 GiB in all
    tensors = {f"model.layers.{number // 10}.part{number % 10}.weight": torch.randn(shape) for number in range(count)}
    torch.save(tensors, path, _use_new_zipfile_serialization=name != "large-legacy")
    listing, elements = digests.of_listing(tensors), digests.of_elements(tensors.values())
    return {"listing": listing, "float32": elements, "tensors": listing + elements}


def write_tensor(name: str, scale: float, path: Path) -> dict:
    import torch

    torch.manual_seed(SEED)
    (outer, *inner), dtype = TENSORS[name]
    tensor = torch.randn(max(2, int(outer * scale)), *inner).to(getattr(torch, dtype))
    if name == "transposed":
        tensor = tensor.t()
    elif name.startswith("channels-last"):
        tensor = tensor.contiguous(memory_format=torch.channels_last)
    torch.save({"tensor": tensor}, path)
    targets = ("float16", "bfloat16") if name == "float32" else ("float32",)
    return {target: digests.of_elements([tensor.to(getattr(torch, target))]) for target in targets}


def write_weights(name: str, scale: float, path: Path) -> dict[str, digests.Digest]:
    """512 MiB of bfloat16. The copy has the same bytes, and the changed one another last element."""
    import torch

    torch.manual_seed(SEED)
    shape = max(1, int(4096 * scale)), 1024
    tensors = {f"layers.{number}.weight": torch.randn(shape).bfloat16() for number in range(64)}
    tensors["layers.7.weight"][0, :3] = torch.tensor([torch.nan, torch.inf, 0])
    if name == "weights-changed":
        tensors["layers.63.weight"][-1, -1] += 1
    with path.open("wb") as file:  # a path's name would be written into the archive
        torch.save(tensors, file)
    if name != "weights":
        return {}

    def figures(tensor: torch.Tensor) -> dict[str, float]:
        finite = tensor[tensor.isfinite()].double().numpy()
        spread = finite.min(), finite.max(), finite.mean(), finite.std()
        counts = tensor.isnan().sum(), tensor.isinf().sum(), (finite == 0).sum()
        return dict(zip(digests.FIGURES, spread + counts, strict=True))

    return {"figures": digests.of_figures(map(figures, tensors.values()))}


def write_arrays(_name: str, scale: float, path: Path) -> dict[str, digests.Digest]:
    import numpy
    import torch

    draws = numpy.random.default_rng(SEED)
    arrays = {f"item{number}": draws.random(8, dtype="float32") for number in range(int(100_000 * scale))}
    path.write_bytes(pickle.dumps(arrays, 4))
    return {"tensors": digests.of_tensors({name: torch.from_numpy(array) for name, array in arrays.items()})}


def write_frame(_name: str, scale: float, path: Path) -> dict[str, digests.Digest]:
    import numpy
    import pandas

    draws, count = numpy.random.default_rng(SEED), int(2_000_000 * scale)
    names = [f"user{number}" for number in draws.integers(10**7, size=count).tolist()]
    columns = {
        "id": numpy.arange(count),
        "score": draws.normal(size=count),
        "name": pandas.Series(names, dtype=object),
        "kind": pandas.Categorical.from_codes(draws.integers(5, size=count), ["red", "green", "blue", "cyan", "black"]),
        "when": pandas.Timestamp("2020-01-01") + pandas.to_timedelta(draws.integers(10**8, size=count), unit="s"),
    }
    frame = pandas.DataFrame(columns)
    frame.to_pickle(path, compression=None)
    return {"table": digests.of_frame(frame)}


WRITERS = {
    **dict.fromkeys(PICKLES, write_pickle),
    **dict.fromkeys(TENSORS, write_tensor),
    **dict.fromkeys(["small-tensors", "large-zip", "large-legacy"], write_state_dict),
    **dict.fromkeys(["weights", "weights-copy", "weights-changed"], write_weights),
    "arrays": write_arrays,
    "frame": write_frame,
}

if __name__ == "__main__":
    _, name, scale, path = sys.argv
    print(json.dumps(WRITERS[name](name, float(scale), Path(path))))
