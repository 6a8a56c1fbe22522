"""Prints the digest of what a contender wrote, as Python's own libraries read it: judge.py FORM FILE."""

import gc
import json
import pickle
import re
import sys
import zlib
from pathlib import Path

import digests


def of_tensors(path: Path) -> int:
    import safetensors.torch
    import torch

    if path.suffix == ".safetensors":
        return digests.of_tensors(safetensors.torch.load_file(path))
    return digests.of_tensors(torch.load(path, mmap=True, weights_only=False))


def of_table(path: Path) -> int:
    import pyarrow.csv
    import pyarrow.ipc

    table = pyarrow.csv.read_csv(path) if path.suffix == ".csv" else pyarrow.ipc.open_file(path).read_all()
    return digests.of_frame(table.to_pandas())


def of_listing(path: Path) -> int:
    """The table that `brine ls` prints."""
    lines = re.findall(r"^(\S+) +\w+ +(\[[\d, ]*\])", path.read_text(), re.MULTILINE)
    return sum(zlib.crc32(name.encode()) + sum(json.loads(shape)) for name, shape in lines)


FORMS = {
    "graph": lambda path: digests.of_graph((pickle if path.suffix == ".pkl" else json).loads(path.read_bytes())),
    "figures": lambda path: digests.of_figures(json.loads(path.read_bytes())["tensors"]),
    "tensors": of_tensors,
    "table": of_table,
    "listing": of_listing,
}

if __name__ == "__main__":
    gc.disable()
    _, form, file = sys.argv
    print(json.dumps(FORMS[form](Path(file))))
