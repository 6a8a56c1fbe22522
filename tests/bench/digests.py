"""The numbers by which a contender shows that it read its input. Most are sums, so that order does not matter."""

from __future__ import annotations

import math
import struct
import zlib
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas

Digest = int | list[float]

DEPTH = 3  # objects refer to one another, so the walk has to stop somewhere
FIGURES = ("min", "max", "mean", "std", "nan", "inf", "zeros")
_pack_double = struct.Struct("<d").pack


def agree(digest: Digest | None, expected: Digest) -> bool:
    """Figures may differ by as much as float32 rounds them."""
    if not isinstance(digest, list) or len(digest) != len(expected):
        return digest == expected
    return all(math.isclose(*pair, rel_tol=1e-5, abs_tol=1e-6) for pair in zip(digest, expected, strict=True))


def of_graph(root) -> int:
    """Covers every number, string and container length. An object stands for the dict of its attributes."""
    return _sum([root], 0) % 2**64


def _sum(values, depth: int) -> int:
    total = 0
    for value in values:
        kind = type(value)
        if kind is str:
            total += zlib.crc32(value.encode())
        elif kind is int or kind is bool:
            total += value
        elif kind is float:
            total += int.from_bytes(_pack_double(value), "little")
        elif value is None:
            total += 2
        elif depth == DEPTH:
            total += 3
        elif kind is list or kind is tuple:
            total += len(value) + _sum(value, depth + 1)
        else:
            entries = value if kind is dict else vars(value)
            total += len(entries) + _sum(entries, depth + 1) + _sum(entries.values(), depth + 1)
    return total


def of_listing(tensors: dict) -> int:
    """Covers every name and shape."""
    return sum(zlib.crc32(name.encode()) + sum(tensor.shape) for name, tensor in tensors.items())


def of_elements(tensors) -> int:
    """Covers every element, in row-major order."""
    import torch

    return sum(zlib.crc32(tensor.contiguous().view(torch.uint8).numpy()) for tensor in tensors)


def of_tensors(tensors: dict) -> int:
    return of_listing(tensors) + of_elements(tensors.values())


def of_figures(tensors: Iterable[dict[str, float]]) -> list[float]:
    return [float(figures[name]) for figures in tensors for name in FIGURES]


def of_frame(frame: pandas.DataFrame) -> int:
    """Covers every label, and every cell in its place."""
    total = zlib.crc32(",".join(frame.columns).encode())
    for _, column in frame.items():
        if column.dtype.kind == "O":
            cells = "\n".join(column.tolist()).encode()
        else:
            cells = (column.dt.as_unit("ns") if column.dtype.kind == "M" else column).to_numpy().tobytes()
        total = zlib.crc32(cells, total)
    return total
