"""Makes ordinary files that lie near the default limits, and checks that their commands succeed.

They are compressible, cyclic or full of sharing, as real data is. Needs Python 3.10 and its standard library, on Linux.
"""

import argparse
import bz2
import gzip
import lzma
import pickle
import random
import struct
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from confined import MIB, run_confined
from spelling import (
    BUILD,
    DUP,
    FALSE,
    array,
    binary,
    call,
    checkpoint,
    dict_of,
    dtype,
    get,
    instance,
    integer,
    integers,
    kept,
    list_of,
    npy,
    pickled,
    put,
    storage,
    tensor,
    text,
    tuple_of,
    zip_of,
)

LITTLE_MEMORY = 64 * MIB


@dataclass
class OrdinaryFile:
    content: bytes
    commands: list[str]
    lean: list[str] = field(default_factory=list)  # further commands, which must need little memory
    note: str = ""  # what the first command must say on standard error


MAKERS: list[Callable[[], OrdinaryFile]] = []


def ordinary(maker: Callable[[], OrdinaryFile]) -> Callable[[], OrdinaryFile]:
    MAKERS.append(maker)
    return maker


def mostly_zeros(size: int, stride: int) -> bytes:
    data = bytearray(size)
    data[::stride] = b"\1" * len(range(0, size, stride))
    return bytes(data)


def small_array(number: int) -> bytes:
    return array(dtype("u1"), integers(4), binary(struct.pack("<I", number)))


def floats(count: int, key: str = "0") -> bytes:
    return tensor(storage(count, key), (count,), (1,))


def linked_cells(count: int, are_near: Callable[[int, int], bool], array_size: int) -> bytes:
    """Cells that each hold an array and their neighbours."""
    cells = range(count)
    made = b"".join(kept(instance("world.Cell"), cell) for cell in cells)
    for cell in cells:
        near = (other for other in cells if other != cell and are_near(cell, other))
        position = array(dtype("u1"), integers(array_size), binary(bytes([cell]) * array_size))
        state = dict_of(text("position"), position, text("neighbours"), list_of(*map(get, near)))
        made += kept(get(cell) + state + BUILD, cell)
    return made + list_of(*map(get, cells))


def grid(side: int) -> bytes:
    return linked_cells(side * side, lambda a, b: abs(a // side - b // side) + abs(a % side - b % side) == 1, 4)


@ordinary
def segmentation_labels() -> OrdinaryFile:
    labels = npy("|u1", (300, 1024, 1024), mostly_zeros(300 * MIB, 4099))
    content = zip_of([("labels.npy", labels)], zipfile.ZIP_DEFLATED)
    return OrdinaryFile(content, ["check", "convert out.safetensors", "convert out.pt", "convert out.pkl"], ["ls"])


@ordinary
def densest_deflate_stream() -> OrdinaryFile:
    """More than the floor of any limit, at nearly the highest ratio that deflate has."""
    count = 300 * MIB
    packer = zlib.compressobj(9, wbits=31)
    start, zeros = packer.compress(npy("<f4", (count,), b"")), bytes(4 * MIB)
    content = start + b"".join(packer.compress(zeros) for _ in range(300)) + packer.flush()
    return OrdinaryFile(content, ["ls --checksum"])


@ordinary
def fresh_optimizer_state() -> OrdinaryFile:
    count, keys = 5_000_000, range(10)
    state = dict_of(*(integer(key) + dict_of(text("sum"), floats(count, str(key))) for key in keys))
    content = gzip.compress(checkpoint(dict_of(text("state"), state), *[bytes(4 * count)] * len(keys)), 6)
    return OrdinaryFile(content, ["check", "convert out.pt", "convert out.safetensors --dtype bfloat16"], ["ls"])


@ordinary
def masks() -> OrdinaryFile:
    mask = array(dtype("b1"), integers(512, 512), binary(mostly_zeros(512 * 512, 509)))
    content = lzma.compress(pickled(list_of(*[mask] * 600)), preset=0)
    return OrdinaryFile(content, ["check", "convert out.safetensors", "convert out.pt", "convert out.pkl"])


@ordinary
def identity_matrix() -> OrdinaryFile:
    side = 2000
    one = struct.pack("<d", 1)
    elements = (one + bytes(8 * side)) * (side - 1) + one
    content = zlib.compress(npy("<f8", (side, side), elements), 3)
    return OrdinaryFile(content, ["json", "json --data", "show", "convert out.safetensors"])


@ordinary
def handwritten_digits() -> OrdinaryFile:
    """Floats that are mostly zero, in the shape of MNIST."""
    source = random.Random(0)
    images = [bytes(4 * 600) + struct.pack("<184f", *(source.randrange(256) / 256 for _ in range(184))) for _ in "abc"]
    pixels = array(dtype("f4", order="<"), integers(60_000, 784), binary(b"".join(source.choices(images, k=60_000))))
    content = gzip.compress(pickled(tuple_of(pixels, list_of(integer(7) * 60_000))), 6)
    return OrdinaryFile(content, ["check", "convert out.safetensors", "convert out.pt", "convert out.pkl"])


@ordinary
def padded_tokens() -> OrdinaryFile:
    source = random.Random(0)
    rows = [[source.randrange(30_000) for _ in range(source.randrange(4, 20))] for _ in range(20_000)]
    padded = {
        "input_ids": [row + [0] * (512 - len(row)) for row in rows],
        "attention_mask": [[1] * len(row) + [0] * (512 - len(row)) for row in rows],
    }
    content = gzip.compress(pickle.dumps(padded, 4), 6)
    return OrdinaryFile(content, ["check", "json", "convert out.pt", "convert out.pkl"])


@ordinary
def repeated_log_lines() -> OrdinaryFile:
    content = bz2.compress(pickle.dumps({"log": 'step done: "ok"\n' * 2_000_000}, 4))
    return OrdinaryFile(content, ["json", "show --full", "graph", "convert out.pkl --protocol 0"])


@ordinary
def one_row_many_times() -> OrdinaryFile:
    return OrdinaryFile(pickle.dumps([[0] * 5000] * 5000, 4), ["json", "json --data", "show", "convert out.pt"])


@ordinary
def records_that_share_a_list() -> OrdinaryFile:
    classes = [f"class {number}" for number in range(200)]
    records = [{"id": number, "classes": classes} for number in range(100_000)]
    return OrdinaryFile(pickle.dumps(records, 4), ["json", "json --data", "ls", "convert out.pt"])


@ordinary
def a_million_small_dicts() -> OrdinaryFile:
    records = [{"x": number % 100, "y": None} for number in range(1_000_000)]
    return OrdinaryFile(pickle.dumps(records, 4), ["convert out.pt", "convert out.pkl", "json", "ls"])


@ordinary
def one_weight_tied_a_hundred_times() -> OrdinaryFile:
    content = checkpoint(list_of(floats(MIB), DUP * 99), random.Random(0).randbytes(4 * MIB))
    return OrdinaryFile(content, ["convert out.safetensors", "convert out.pt", "ls --checksum"])


@ordinary
def large_sparse_matrix() -> OrdinaryFile:
    parts = tuple_of(tensor(storage(2, "1", "Long"), (2, 1), (1, 1)), floats(1), integers(10**6, 10**6), FALSE)
    layout = call("torch.serialization._get_layout", text("torch.sparse_coo"))
    matrix = dict_of(text("graph"), call("torch._utils._rebuild_sparse_tensor", layout, parts))
    return OrdinaryFile(checkpoint(matrix, bytes(4), struct.pack("<2q", 5, 7)), ["ls", "check", "convert out.pt"])


@ordinary
def grid_of_cells() -> OrdinaryFile:
    return OrdinaryFile(pickled(grid(6)), ["ls", "check", "convert out.safetensors", "convert out.pt"], note="shortest")


@ordinary
def agents_that_know_each_other() -> OrdinaryFile:
    """Few enough paths to list them all, but a copy of the array for each would take 4 GB."""
    content = pickled(linked_cells(8, lambda _a, _b: True, 40_000))
    return OrdinaryFile(content, ["convert out.safetensors", "convert out.npz", "convert out.pt"], note="shortest")


@ordinary
def ring_of_cells() -> OrdinaryFile:
    """The names of all its paths would not fit the header of a safetensors file."""
    content = pickled(linked_cells(200, lambda a, b: (a - b) % 200 in (1, 199), 4000))
    return OrdinaryFile(content, ["convert out.safetensors", "convert out.npz"], note="shortest")


@ordinary
def model_beside_a_grid() -> OrdinaryFile:
    model = dict_of(text("embedding"), floats(1) + put(200), text("head"), get(200))
    content = checkpoint(dict_of(text("environment"), grid(5), text("model"), model), bytes(4))
    return OrdinaryFile(content, ["convert out.safetensors --under model", "show model.head", "check"])


@ordinary
def linked_list() -> OrdinaryFile:
    nodes = b"".join(b"(" + text("value") + small_array(number) + text("next") for number in range(20_000))
    content = pickled(nodes + b"N" + b"d" * 20_000)
    return OrdinaryFile(content, ["ls", "check", "convert out.safetensors", "convert out.pt"], note="shortened")


def failures(file: OrdinaryFile, path: Path, build: Path) -> Iterator[str]:
    for index, command in enumerate(file.commands + file.lean):
        word, *rest = command.split()
        done = run_confined(build, [build / "brine", word, path, *rest])
        if done.status != 0:
            yield f"{command}: exit status {done.status}: {done.message[:300]}"
        elif index == 0 and file.note not in done.message:
            yield f"{command}: does not say '{file.note}'"
        elif command in file.lean and done.memory > LITTLE_MEMORY:
            yield f"{command}: took {done.memory // MIB} MiB"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=lambda path: Path(path).resolve(), help="an optimised build's folder")
    parser.add_argument("only", nargs="?", default="", help="the start of a file's name")
    parser.add_argument("--keep", type=Path, help="write the files to this folder, and run nothing")
    options = parser.parse_args()

    makers = [maker for maker in MAKERS if maker.__name__.startswith(options.only)]
    failed = 0
    with tempfile.TemporaryDirectory() as folder:
        for maker in makers:
            file = maker()
            path = (options.keep or Path(folder)) / maker.__name__
            path.write_bytes(file.content)
            found = [] if options.keep else list(failures(file, path, options.build))
            line = f"{maker.__name__:<42}{len(file.content) / MIB:>7.2f} MiB"
            print(line, *(f"\n  FAILED {text.strip()}" for text in found), flush=True)
            failed += bool(found)
    print(f"{len(makers)} files, {failed} failed")
    return 1 if failed or not makers else 0


if __name__ == "__main__":
    sys.exit(main())
