"""Hostile streams: compressed ones that are slow to unpack or to run, and ones of many pickles."""

import bz2
import functools
import gzip
import lzma
import random
import struct
from collections.abc import Callable

from files import FOR_DEFAULT, MILLION, ONE_FLOAT, SMALL_TENSOR, aimed_at, doubled, valid
from spelling import (
    DUP,
    NONE,
    POP,
    STOP,
    TUPLE1,
    array,
    binary,
    checkpoint,
    dict_of,
    dtype,
    get,
    integers,
    kept,
    list_of,
    name,
    pickled,
    text,
)

PIECE = 2**22


def repeated(
    start: bytes, filler: bytes, end: bytes, size: int, ratio: int, compress: Callable[[bytes], bytes] = gzip.compress
) -> bytes:
    """A file of about `size` bytes that expands `ratio` times, or as far as it can. Noise makes up the rest."""
    piece = compress(filler * (PIECE // len(filler)))
    count = max(1, min(size * ratio // PIECE, size // len(piece)))
    noise = binary(random.Random(0).randbytes(max(0, size - count * len(piece)))) + POP
    return compress(b"\x80\x04" + noise + start) + piece * count + compress(end)


def ratios(size: int) -> dict[str, int]:
    """Those that stay just within the strict, and the default, limit on decompressed data."""
    return {"": 128 + 128 * min(size, MILLION) // size, FOR_DEFAULT: 1032}


@aimed_at("opening")
def idle(size: int) -> dict[str, bytes]:
    """Opcodes that take time and leave nothing behind, so that `memory` does not stop them."""
    keys = kept(text("k00k"), 0) + dict_of(*(text(f"k{number:02}k") + NONE for number in range(31)))
    fillers = {
        "pops": (NONE, NONE + POP),
        "marks": (b"]", b"(e"),
        "puts": (NONE, b"q\0"),
        "protocols": (NONE, b"\x80\x04"),
        "entries": (b"}", b"NNs"),
        "entries among others": (keys, get(0) + b"Ns"),
        "entries of a list": (list_of(NONE), b"\x89Ns"),
        "states": (b"]", b"Nb"),
        "calls": (kept(name("builtins.bytes"), 0) + NONE, get(0) + b")R0"),
        "frames": (NONE, b"\x95" + bytes(8)),
        "puts in text": (NONE, b"p0\n"),
        "floats in text": (NONE, b"F2.2250738585072011e-308\n0"),
        "globals": (NONE, name("m.f") + POP),
    }
    return {
        word + title: repeated(start, filler, STOP, size, ratio)
        for word, ratio in ratios(size).items()
        for title, (start, filler) in fillers.items()
    }


@valid
def at_every_limit(size: int) -> dict[str, bytes]:
    """Fills `decompressed` with bytes and `memory` with a graph, and leaves the command to spend its own on top."""

    def filled(zeros: int, depth: int, compress: Callable[[bytes], bytes]) -> bytes:
        piece, count = compress(bytes(PIECE)), zeros // PIECE
        noise = binary(random.Random(0).randbytes(max(0, size - count * len(piece)))) + POP
        start = b"\x80\x04" + noise + b"\x8e" + struct.pack("<Q", count * PIECE)
        ones = array(dtype("u1"), integers(1), binary(b"\1"))
        return compress(start) + piece * count + compress(POP + ones + TUPLE1 * depth + STOP)

    floor = min(size, MILLION)
    quick_xz = functools.partial(lzma.compress, preset=0)
    return {
        "in gzip": filled(125 * (floor + size), 2 * (floor + size), gzip.compress),
        "in gzip, with a smaller graph": filled(125 * (floor + size), (floor + size) // 2, gzip.compress),
        f"{FOR_DEFAULT}in xz": filled(500 * floor + 1000 * size, 6 * (floor + size), quick_xz),
    }


@aimed_at("opening")
def slow_to_unpack(size: int) -> dict[str, bytes]:
    start = b"\x80\x04\x8e" + struct.pack("<Q", 2**50)
    block = bz2.compress(bytes(random.Random(0).choices(range(256), k=200)) * 4400)
    matches = lzma.compress(b"ab" * PIECE, preset=0)
    files = {
        "bzip2 blocks": bz2.compress(start) + block * (size // len(block)),
        "xz matches": lzma.compress(start) + matches * (size // len(matches)),
    }
    for title, compress in {"gzip": gzip.compress, "bzip2": bz2.compress, "xz": lzma.compress}.items():
        stream = compress(b"")
        piece = gzip.compress(stream * (PIECE // len(stream)))
        files[f"empty {title}"] = stream * (size // len(stream)) + compress(pickled(NONE))
        files[f"empty {title} in gzip"] = piece * (size // len(piece) // 4) + gzip.compress(compress(pickled(NONE)))
    return files


@aimed_at("streams")
def appended(size: int) -> dict[str, bytes]:
    small = checkpoint(SMALL_TENSOR, ONE_FLOAT)
    bomb = pickled(b")" + doubled(b"")[: 2 * 16])
    shared = pickled(kept(list_of(text("a"), DUP * (size // 2)), 0) + NONE)
    return {
        "checkpoints": small * (size // len(small)),
        "pickles": pickled(NONE) * (size // 4),
        "pickles in gzip": repeated(NONE + STOP, NONE + STOP, b"", size, 100),
        "pickles that double": bomb * (size // len(bomb)),
        "pickles that share a memo": shared + pickled(get(0)) * (size // 10),
    }
