"""The numbers by which a contender shows that it read its input. Each is a sum, so that order does not matter."""

import struct
import zlib

DEPTH = 3  # objects refer to one another, so the walk has to stop somewhere
_pack_double = struct.Struct("<d").pack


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
