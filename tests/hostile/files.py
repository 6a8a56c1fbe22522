"""The hostile files. Each function makes one, or a dict of several, of about `size` bytes where size matters."""

import bz2
import gzip
import json
import lzma
import random
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from spelling import (
    BUILD,
    DUP,
    FALSE,
    NONE,
    POP,
    REDUCE,
    TUPLE1,
    TUPLE2,
    array,
    binary,
    call,
    checkpoint,
    dict_of,
    dtype,
    get,
    integer,
    integers,
    kept,
    legacy_storage,
    list_of,
    name,
    npy,
    pickled,
    put,
    record,
    storage,
    tensor,
    text,
    tuple_of,
    zip_of,
)

MILLION = 1_000_000
ONE_FLOAT = bytes(4)
SMALL_TENSOR = tensor(storage(1), (1,), (1,))
# In the name of a file that unpacks to more than `strict` allows. To that preset it would be just one more bomb.
FOR_DEFAULT = "default-sized "


@dataclass
class Folder:
    files: dict[str, bytes]

    def __len__(self) -> int:
        return sum(map(len, self.files.values()))


Content = bytes | Folder
Maker = Callable[[int], Content | Mapping[str, Content]]


@dataclass
class HostileFile:
    name: str
    content: Content
    fault: str  # what `check` or `convert` must say of a broken file; empty for one that is valid
    aim: str  # what it tries to make costly, which decides on the commands: values, opening, tables or streams


MAKERS: list[tuple[Maker, str, str]] = []


def valid(maker: Maker) -> Maker:
    """Every command must succeed, or name a limit or what the output cannot hold."""
    return broken("")(maker)


def aimed_at(aim: str) -> Callable[[Maker], Maker]:
    """Valid too, but for other commands than most files are."""
    return broken("", aim)


def broken(fault: str, aim: str = "values") -> Callable[[Maker], Maker]:
    """It must be refused, in words that match this regular expression."""

    def register(maker: Maker) -> Maker:
        MAKERS.append((maker, fault, aim))
        return maker

    return register


def hostile_files(size: int, only: list[str]) -> Iterator[HostileFile]:
    """All of them, or those whose names start with one of `only`, which must spell out the function's name."""
    for maker, fault, aim in MAKERS:
        starts = tuple(start for start in only if start.partition(" ")[0] == maker.__name__) if only else ("",)
        made = maker(size) if starts else {}
        for variant, content in made.items() if isinstance(made, Mapping) else [("", made)]:
            if (title := f"{maker.__name__} {variant}".strip()).startswith(starts):
                yield HostileFile(title, content, fault, aim)


def doubled(leaf: bytes) -> bytes:
    return leaf + (DUP + TUPLE2) * 60


def repeated_call(function: str, arguments: bytes, count: int) -> bytes:
    """A list of `count` calls, all with the same arguments."""
    return kept(name(function), 0) + kept(tuple_of(arguments), 1) + list_of((get(0) + get(1) + REDUCE) * count)


def distinct(count: int) -> bytes:
    return b"".join(b"J" + struct.pack("<i", number) for number in range(count))


@valid
def deep(size: int) -> dict[str, bytes]:
    depth = size
    tuples = b")" + TUPLE1 * depth
    return {
        "lists": pickled(b"]" * depth + b"a" * (depth - 1)),
        "tuples": pickled(tuples),
        "key": pickled(dict_of(tuples, NONE)),
        "equal keys": pickled(dict_of(tuples, NONE, tuples, NONE)),
        "ids": pickled(NONE + b"Q" * depth),
        "calls": pickled(name("m.f") + b")R" * (depth // 2)),
        "marks": pickled(b"(" * depth + b"l" * depth),
        "around a tensor": checkpoint(SMALL_TENSOR + TUPLE1 * depth, ONE_FLOAT),
        "key of a tensor": checkpoint(dict_of(tuples, SMALL_TENSOR), ONE_FLOAT),
    }


@broken("must be hashable")
def deep_list_as_key(size: int) -> bytes:
    return pickled(dict_of(b"]" * size + b"a" * (size - 1), NONE))


@valid
def doubling(size: int) -> dict[str, bytes]:
    # The ballast buys the largest allowance that a file of this size can have.
    ballast = binary(bytes(size)) + POP
    return {
        "value": pickled(ballast + doubled(b")")),
        "through the memo": pickled(ballast + b"]" + (put(0) + POP + list_of(get(0), get(0))) * 60),
        "floats": pickled(ballast + doubled(b"F1.2345678901234567e-300\n")),
        "big integers": pickled(ballast + doubled(integer(7**5000))),
        "objects": pickled(ballast + doubled(call("datetime.timedelta", integers(1, 2, 3)[1:-1]))),
        "equal keys": pickled(ballast + dict_of(doubled(b")"), NONE, doubled(b")"), NONE)),
        "around a tensor": checkpoint(ballast + doubled(SMALL_TENSOR), ONE_FLOAT),
        "beside a tensor": checkpoint(ballast + list_of(doubled(b")"), SMALL_TENSOR), ONE_FLOAT),
        "key of a tensor": checkpoint(ballast + dict_of(doubled(b")"), SMALL_TENSOR), ONE_FLOAT),
    }


@valid
def dicts_that_hold_each_other(size: int) -> dict[str, bytes]:
    def linked(holders: range) -> bytes:
        links = b"".join(text(f"d{other}") + get(other) + b"s" for other in range(16))
        with_tensor = text("t") + get(16) + b"s"
        dicts = b"".join(kept(b"}", index) for index in range(16)) + kept(SMALL_TENSOR, 16)
        filled = b"".join(get(index) + links + (with_tensor if index in holders else b"") + POP for index in range(16))
        return checkpoint(binary(bytes(size)) + POP + dicts + filled + get(0), ONE_FLOAT)

    return {"all": linked(range(16)), "first": linked(range(1))}


@valid
def many_names(size: int) -> dict[str, bytes]:
    count = size * 3 // 20
    whole = tensor(storage(count), (count,), (1,))
    long_name = name("torch." + "x" * count)
    odd_dtype = call("torch._utils._rebuild_meta_tensor_no_storage", long_name, integers(1), integers(1), FALSE)
    views = repeated_call("torch._utils._rebuild_tensor_v2", whole[whole.index(b"(") + 1 : -2], size // 20)
    return {
        "for one storage": checkpoint(list_of(whole, DUP * (size // 10)), bytes(4 * count)),
        "for many views": checkpoint(views, bytes(4 * count)),
        "of high rank": checkpoint(
            list_of(tensor(storage(1), (1,) * 64, (2**62,) * 64), DUP * (size * 9 // 10)), ONE_FLOAT
        ),
        "that are long": checkpoint(
            dict_of(text("k" * 4000), list_of(SMALL_TENSOR, DUP * (size * 9 // 10))), ONE_FLOAT
        ),
        "with a long dtype": checkpoint(list_of(odd_dtype, DUP * (size // 10))),
    }


@valid
def highest_memo_index(_: int) -> bytes:
    return pickled(b"]r\xff\xff\xff\xff0j\xff\xff\xff\xff")


@broken("truncated")
def huge_length(_: int) -> dict[str, bytes]:
    opcodes = {"str": b"\x8d", "bytes": b"\x8e", "bytearray": b"\x96", "frame": b"\x95"}
    files = {kind: pickled(opcode + struct.pack("<Q", 2**63)) for kind, opcode in opcodes.items()}
    return files | {"integer": pickled(b"\x8b\xff\xff\xff\x7f")}


@valid
def huge_integer(size: int) -> dict[str, bytes]:
    digits = 10 * size
    return {"in decimal": pickled(b"L" + b"9" * digits + b"L\n"), "in binary": pickled(integer(1 << digits * 10 // 3))}


@valid
def one_argument_again(size: int) -> dict[str, bytes]:
    count = size // 10
    numbers = list_of(distinct(count))
    pairs = list_of(*(integers(number, 0) for number in range(count // 2)))
    string, big = text("x" * 4 * count), integer(1 << 32 * count)
    calls = {
        "set": ("builtins.set", numbers),
        "frozenset": ("builtins.frozenset", numbers),
        "set of a string": ("builtins.set", list_of(string)),
        "set of an integer": ("builtins.set", list_of(big)),
        "bytes": ("builtins.bytes", list_of(integer(1) * count)),
        "bytearray": ("builtins.bytearray", binary(bytes(4 * count))),
        "OrderedDict": ("collections.OrderedDict", pairs),
        "encode": ("_codecs.encode", text("\xe9" * 2 * count) + text("latin1")),
        "list base": ("copyreg._reconstructor", name("m.C") + name("builtins.list") + numbers),
        "dict base": ("copyreg._reconstructor", name("m.C") + name("builtins.dict") + dict_of(distinct(count))),
        "storage": ("torch.storage._load_from_bytes", binary(legacy_storage(count))),
        "slow storage": ("torch.storage._load_from_bytes", binary(legacy_storage(1, b"]0" * count))),
        "Decimal": ("decimal.Decimal", text("1" * 4 * count)),
        "Fraction": ("fractions.Fraction", text("7" * 4000 + "/" + "3" * 4000)),
        "path": ("pathlib.PurePosixPath", text("a/" * 2 * count)),
        "unknown class": ("m.C", distinct(count)),
    }
    files = {title: pickled(repeated_call(*spelled, count)) for title, spelled in calls.items()}
    for title, key in {"string": string, "integer": big, "tuple": tuple_of(distinct(count // 2))}.items():
        files[f"{title} as key"] = pickled(kept(key, 0) + list_of((b"}" + get(0) + b"Ns") * count))
        files[f"equal {title} as key"] = pickled(kept(key, 0) + dict_of(key, NONE, (get(0) + NONE) * count))
    state = kept(name("m.C"), 0) + kept(dict_of(*(text(f"a{i}") + NONE for i in range(count // 4))), 1)
    return files | {"state": pickled(state + list_of((get(0) + b")\x81" + get(1) + BUILD) * count))}


@valid
def colliding_keys(size: int) -> dict[str, bytes]:
    numbers = range(1, size * 7 // 100)
    keys = {
        "in CPython": (integer(number * (2**61 - 1)) for number in numbers),
        "in the low bits": (integer(number << 40) for number in numbers),
        "NaN": (b"G\x7f\xf8" + bytes(6) for _ in numbers),
        "pairs": (integer(number) + DUP + TUPLE2 for number in numbers),
        "frozensets": (b"(" + integer(number) + integer(-number) + b"\x91" for number in numbers),
    }
    return {title: pickled(dict_of(NONE.join(spelled) + NONE)) for title, spelled in keys.items()}


@valid
def bomb(size: int) -> dict[str, bytes]:
    def streams(compress: Callable[[bytes], bytes], start: bytes, filler: bytes) -> bytes:
        piece = compress(filler * (2**22 // len(filler)))
        return compress(start) + piece * (size // len(piece))

    def zeros(compress: Callable[[bytes], bytes]) -> bytes:
        length = 2**22 * (size // len(compress(bytes(2**22))))
        return streams(compress, b"\x80\x04\x8e" + struct.pack("<Q", length), b"\0") + compress(b".")

    packers = {"gzip": gzip.compress, "bzip2": bz2.compress, "xz": lzma.compress}
    count = 40 * min(size, MILLION)
    files = {title: zeros(compress) for title, compress in packers.items()}
    # These stay below the strict limit on decompressed data, and the larger ones below the default.
    for title, filler in {"lists": b"]", "items": b"Na"}.items():
        files[f"of {title}"] = gzip.compress(pickled(b"]" + filler * (120 * min(size, MILLION) // len(filler))), 1)
        files[f"of {FOR_DEFAULT}{title}"] = streams(gzip.compress, b"\x80\x04]", filler) + gzip.compress(b".")
    return files | {
        "with no protocol": gzip.compress(b"]" * 120 * min(size, MILLION), 1),
        "in a bomb": gzip.compress(files["gzip"]),
        "storage": checkpoint(tensor(storage(count), (count,), (1,)), bytes(4 * count), method=zipfile.ZIP_DEFLATED),
    }


@valid
def packed(size: int) -> dict[str, bytes]:
    """Graphs just within the strict or default memory limit, compressed, with noise to earn a file of full size."""
    noise = binary(random.Random(0).randbytes(size)) + POP
    half = (size + min(size, MILLION)) // 2
    graphs = {}
    for word, count in {"": half, "more ": half * 8 // 3}.items():
        graphs |= {
            f"{word}tuples": b")" + TUPLE1 * 4 * count,
            f"{word}lists": b"]" + b"]a" * 2 * count,
            f"{word}floats": b"]" + b"G\x01\x23\x45\x67\x89\xab\xcd\xefa" * 4 * count,
            f"{word}objects": kept(name("m.C"), 0) + b"]" + (get(0) + b")\x81a") * count,
        }
    return {title: gzip.compress(pickled(noise + graph), 1) for title, graph in graphs.items()}


@valid
def packed_ballast(size: int) -> bytes:
    """The graph is far larger than the file, which must not earn what doubles in it a larger allowance."""
    ballast = binary(bytes(30 * size))
    return gzip.compress(pickled(list_of(doubled(list_of(integer(1))), ballast)), 1)


@valid
def one_long_value(size: int) -> dict[str, bytes]:
    """As long as the strict, or the default, limit on decompressed data allows. Each byte prints as several."""

    def packed_around(opcode: bytes, before: bytes, after: bytes, millions: int) -> bytes:
        piece = b"\1" * min(size, MILLION)
        start = b"\x80\x04" + before + opcode + struct.pack("<I", len(piece) * millions)
        return bz2.compress(start) + bz2.compress(piece * 20) * (millions // 20) + bz2.compress(after + b".")

    ones = array(dtype("u1"), integers(1), binary(b"\1"))
    copies = TUPLE1 + put(1) + POP + list_of((get(0) + get(1) + REDUCE) * 20)
    files = {}
    for word, millions in {"": 120, FOR_DEFAULT: 520}.items():
        files |= {
            f"{word}string": packed_around(b"X", b"", b"", millions),
            f"{word}bytes": packed_around(b"B", b"", b"", millions),
            f"{word}key": packed_around(b"X", b"(", TUPLE1 + ones + b"d", millions),
            f"{word}bytes in copies": packed_around(b"B", kept(name("builtins.bytearray"), 0), copies, millions),
        }
    return files


@valid
def shared_parts(size: int) -> dict[str, bytes]:
    """One large value that each of many keys, modules or copies would pay for anew."""
    ones = array(dtype("u1"), integers(1), binary(b"\1"))
    long_text = kept(name("argparse.Namespace"), 0) + kept(tuple_of(text("\1" * (size // 2))), 1) + kept(ones, 2)
    large = kept(list_of((NONE + TUPLE1) * (size * 2 // 5)), 0)

    def module(**attributes: bytes) -> bytes:
        return record("m.Module", **{"_parameters": get(1), "_buffers": b"}", "_modules": b"}"} | attributes)

    weight = kept(dict_of(text("w"), SMALL_TENSOR), 1)
    names = kept(b"\x8f(" + b"".join(text(f"{number:x}") for number in range(size // 16)) + b"\x90", 0)
    buffered = module(_buffers=get(1), _non_persistent_buffers_set=get(0))
    nested = b"".join(kept(module(_modules=dict_of(text("a"), get(2), text("b"), get(2))), 2) for _ in range(60))
    return {
        "in keys": pickled(long_text + dict_of((get(0) + get(1) + REDUCE + get(2)) * (size // 16))),
        "in modules": checkpoint(large + weight + list_of(module(x=get(0)) * (size // 1000)), ONE_FLOAT),
        "as buffer names": checkpoint(names + weight + list_of(buffered * (size // 200)), ONE_FLOAT),
        "as submodules": checkpoint(weight + kept(module(), 2) + nested + get(2), ONE_FLOAT),
        "as bytearrays": pickled(repeated_call("builtins.bytearray", binary(b"x" * (size // 2)), size // 10)),
        "as dicts": pickled(b"}" + (put(0) + POP + dict_of(text("a"), get(0), text("b"), get(0))) * 60),
    }


@valid
def tiled_in_many_dimensions(size: int) -> Folder:
    """A distributed checkpoint of tensors that are halved along one dimension after another."""
    rank = 20
    boxes = [
        ((0,) * cut + (1,) + (0,) * (rank - cut - 1), (1,) * (cut + 1) + (2,) * (rank - cut - 1)) for cut in range(rank)
    ]
    boxes.append(((0,) * rank, (1,) * rank))
    saved = [checkpoint(tensor(storage(1), shape, (0,) * rank), ONE_FLOAT) for _, shape in boxes]
    start = b"".join(kept(integers(*offsets), index) for index, (offsets, _) in enumerate(boxes))
    chunks = list_of(*(record("m.C", offsets=get(index), sizes=integers(*box[1])) for index, box in enumerate(boxes)))
    properties = record("m.P", dtype=name("torch.float32"))
    start += kept(record("m.T", properties=properties, size=integers(*(2,) * rank), chunks=chunks), 99)
    names = [text(str(number)) for number in range(max(1, size // 14_000))]
    data, places = bytearray(), []
    for title in names:
        for index, chunk in enumerate(saved):
            place = record("m.S", relative_path=text("d"), offset=integer(len(data)), length=integer(len(chunk)))
            places.append(record("m.I", fqn=title, offset=get(index)) + place)
            data += chunk
    metadata = record(
        "torch.distributed.checkpoint.metadata.Metadata",
        state_dict_metadata=dict_of(*(title + get(99) for title in names)),
        storage_data=dict_of(*places),
    )
    return Folder({".metadata": pickled(start + metadata), "d": bytes(data)})


@valid
def huge_xz_dictionary(_: int) -> bytes:
    packed = bytearray(lzma.compress(pickled(NONE)))
    packed[16] = 40  # 4 GiB
    packed[20:24] = struct.pack("<I", zlib.crc32(packed[12:20]))
    return bytes(packed)


@broken("overlaps|outside|two members")
def zip_members(_: int) -> dict[str, bytes]:
    whole = checkpoint(SMALL_TENSOR, ONE_FLOAT, ONE_FLOAT)
    last = whole.rindex(b"PK\x01\x02")

    def starting_at(offset: int) -> bytes:
        return whole[: last + 42] + struct.pack("<I", offset) + whole[last + 46 :]

    return {
        "that overlap": starting_at(0),
        "outside the file": starting_at(2**31),
        "with one name": whole.replace(b"a/data/1", b"a/data/0"),
    }


def record_of(*fields: bytes, size: int = 1) -> bytes:
    names = [text(f"f{index}") for index in range(len(fields))]
    described = (title + tuple_of(field, integer(0)) for title, field in zip(names, fields, strict=True))
    return dtype(f"V{size}", names=tuple_of(*names), fields=dict_of(*described), size=size)


@valid
def numpy(size: int) -> dict[str, bytes]:
    def wrapped(layer: bytes, depth: int) -> bytes:
        return pickled(kept(dtype("u1"), 0) + kept(layer, 0) * depth + array(get(0), integers(1), binary(b"x")))

    cyclic = record_of(get(0)).replace(REDUCE, REDUCE + put(0), 1)
    return {
        "nested records": wrapped(record_of(get(0)), size // 100),
        "nested subarrays": wrapped(dtype("V1", tuple_of(get(0), integers(1)), size=1), size // 100),
        "doubling records": wrapped(record_of(get(0), get(0)), 60),
        "cyclic dtype": pickled(array(cyclic, integers(1), binary(b"x"))),
        "empty items": pickled(array(dtype("V0", size=0), integers(2**40), binary(b""))),
        "empty strings": pickled(array(dtype("U0", size=0), integers(2**40), binary(b""))),
        "empty rows": pickled(array(dtype("u1"), integers(2**40, 0), binary(b""))),
    }


@valid
def short_for_much(_: int) -> dict[str, bytes]:
    return {
        "Decimal": pickled(call("decimal.Decimal", text("1E+10000000"))),
        "range": pickled(call("builtins.range", integers(0, 2**62, 1)[1:-1])),
    }


@broken("cannot take")
def bytes_of_a_number(_: int) -> bytes:
    return pickled(call("builtins.bytes", integer(2**40)))


@broken("overflow|negative")
def geometry(_: int) -> dict[str, bytes]:
    views = {
        "shape overflows": ((2**32, 2**32), (0, 0), 0),
        "stride overflows": ((5,), (2**62,), 0),
        "offset overflows": ((2,), (1,), 2**63 - 1),
        "negative size": ((-1,), (1,), 0),
        "negative stride": ((2,), (-1,), 0),
        "negative offset": ((1,), (1,), -1),
    }
    return {title: checkpoint(tensor(storage(1), *view), ONE_FLOAT) for title, view in views.items()}


def sparse(index: int, length: int) -> bytes:
    parts = tuple_of(tensor(storage(1, "1", "Long"), (1, 1), (1, 1)), SMALL_TENSOR, integers(length))
    layout = call("torch.serialization._get_layout", text("torch.sparse_coo"))
    return checkpoint(call("torch._utils._rebuild_sparse_tensor", layout, parts), ONE_FLOAT, struct.pack("<q", index))


@valid
def expanded(size: int) -> dict[str, bytes]:
    def to_limit(shape: tuple[int, ...], strides: tuple[int, ...]) -> bytes:
        return checkpoint(list_of(tensor(storage(size, kind="Byte"), shape, strides), DUP * 9), ballast)

    ballast = bytes(size)
    return {
        "to 2^40": checkpoint(tensor(storage(1), (2**40,), (0,)), ONE_FLOAT),
        "sparse": sparse(0, 2**40),
        "up to the limit": to_limit((240 * MILLION,), (0,)),
        "in short rows": to_limit((2,) * 27, tuple(range(27))),
        "in many short rows": checkpoint(
            list_of(*[tensor(storage(size, kind="Byte"), (2,) * 23, tuple(range(23)))] * 100), ballast
        ),
    }


@broken("has index")
def sparse_index(_: int) -> dict[str, bytes]:
    return {"too large": sparse(4, 4), "negative": sparse(-1, 4)}


@broken("declared|should have")
def storage_with_two_sizes(_: int) -> bytes:
    return checkpoint(list_of(SMALL_TENSOR, tensor(storage(2**30), (2**30,), (1,))), ONE_FLOAT)


@broken("pickled storage name")
def storages_in_storages(_: int) -> bytes:
    stream = legacy_storage(1)
    for _ in range(2000):
        stream = legacy_storage(1, call("torch.storage._load_from_bytes", binary(stream)) + POP)
    return pickled(call("torch.storage._load_from_bytes", binary(stream)))


@valid
def many_parts(size: int) -> dict[str, bytes]:
    empty = {"dtype": "U8", "shape": [0], "data_offsets": [0, 0]}
    header = json.dumps({str(number): empty for number in range(size * 3 // 200)}).encode()
    members = [(f"{number}.npy", npy("|u1", (0,), b"")) for number in range(size // 160)]
    long_module = kept(text("m" * (size // 10)), 0)
    return {
        "safetensors": struct.pack("<Q", len(header)) + header,
        "npz": zip_of(members),
        "globals": pickled(long_module + list_of(*(get(0) + text(f"{i:x}") + b"\x93" for i in range(size // 10)))),
    }
