"""`brine json` gives the very text of Python's json module, on data large enough for batches and threads."""

import datetime
import json
import pickle
import random
import struct
import types

import numpy
import pytest


class Point:
    def __init__(self, **attributes):
        self.__dict__.update(attributes)


def a_float(rng):
    number = struct.unpack("d", rng.randbytes(8))[0]
    short = round(rng.uniform(-1, 1) * 10 ** rng.randint(-6, 18), rng.randint(0, 8))
    return rng.choice([number if numpy.isfinite(number) else 0.0, short, rng.random(), float(rng.randint(-300, 300))])


def a_str(rng):
    letters = rng.choice(["abc", 'ab"\\\n\x01', "aéж語😀"])
    return "".join(rng.choices(letters, k=rng.choice([0, 1, 3, 4, 8, 16, 17, 40])))


def a_value(rng, depth):
    kind = rng.randrange(6 if depth > 0 else 4)
    if kind == 4:
        return [a_value(rng, depth - 1) for _ in range(rng.randrange(5))]
    if kind == 5:
        return {a_str(rng): a_value(rng, depth - 1) for _ in range(rng.randrange(5))}
    makers = [a_float, a_str, lambda _: rng.getrandbits(rng.randint(1, 62)) - 9, lambda _: rng.choice([None, True])]
    return makers[kind](rng)


def as_data(value):
    return value.isoformat() if isinstance(value, datetime.datetime) else vars(value)


@pytest.fixture(scope="module")
def data():
    rng = random.Random(1)
    rows = [a_value(rng, 3) for _ in range(150_000)]
    # What a thread cannot write, wherever a share may start or end.
    mixed = rows.copy()
    odd = [2**70, "x" * 100_000, list(range(3000)), Point(x=1.5, y=[Point(z=None)])]
    for value in [*odd, datetime.datetime(2020, 1, 2, 3, 4, 5, 6), types.SimpleNamespace(a=1)]:
        mixed[rng.randrange(len(mixed))] = value
    return {"rows": rows, "mixed": mixed, "table": {f"key {i}": row for i, row in enumerate(rows)}}


@pytest.mark.parametrize(("indent", "threads"), [(0, 1), (0, 2), (2, 3)])
def test_large_data_prints_as_in_python(brine, tmp_path, data, indent, threads):
    path = tmp_path / "data.pkl"
    path.write_bytes(pickle.dumps(data))
    separators = (",", ": " if indent else ":")
    expected = json.dumps(data, indent=indent or None, separators=separators, ensure_ascii=False, default=as_data)
    printed = brine("json", "--data", "--indent", indent, "--threads", threads, path)
    assert printed.split(",") == (expected + "\n").split(",")


@pytest.mark.parametrize("dtype", ["float16", "float32"])
def test_narrow_floats_print_as_in_numpy(brine, tmp_path, dtype):
    size = numpy.dtype(dtype).itemsize
    bits = numpy.arange(1 << 16) if size == 2 else numpy.random.default_rng(1).integers(1 << 32, size=50_000)
    numbers = bits.astype(f"u{size}").view(dtype)
    numbers = numbers[numpy.isfinite(numbers)]
    numpy.save(tmp_path / "numbers.npy", numbers)
    assert brine("json", tmp_path / "numbers.npy").strip("[]\n").split(",") == [str(number) for number in numbers]
