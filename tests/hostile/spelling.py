"""Spells pickles and checkpoints byte by byte, so that they can say what no real writer would."""

import io
import struct
import zipfile

MARK, POP, DUP, STOP, NONE, FALSE = b"(", b"0", b"2", b".", b"N", b"\x89"
TUPLE1, TUPLE2, TUPLE3, REDUCE, BUILD = b"\x85", b"\x86", b"\x87", b"R", b"b"


def integer(number: int) -> bytes:
    if 0 <= number < 256:
        return b"K" + bytes([number])
    size = number.bit_length() // 8 + 1
    length = b"\x8a" + bytes([size]) if size < 256 else b"\x8b" + struct.pack("<I", size)
    return length + number.to_bytes(size, "little", signed=True)


def text(string: str) -> bytes:
    data = string.encode()
    return (b"\x8c" + bytes([len(data)]) if len(data) < 256 else b"X" + struct.pack("<I", len(data))) + data


def binary(data: bytes) -> bytes:
    return b"B" + struct.pack("<I", len(data)) + data


def name(dotted: str) -> bytes:
    module, _, last = dotted.rpartition(".")
    return f"c{module}\n{last}\n".encode()


def put(index: int) -> bytes:
    return b"q" + bytes([index])


def get(index: int) -> bytes:
    return b"h" + bytes([index])


def kept(value: bytes, index: int) -> bytes:
    """Puts a value in the memo, and leaves nothing on the stack."""
    return value + put(index) + POP


def tuple_of(*items: bytes) -> bytes:
    return MARK + b"".join(items) + b"t"


def list_of(*items: bytes) -> bytes:
    return MARK + b"".join(items) + b"l"


def dict_of(*keys_and_values: bytes) -> bytes:
    return MARK + b"".join(keys_and_values) + b"d"


def integers(*numbers: int) -> bytes:
    return tuple_of(*map(integer, numbers))


def call(function: str, *arguments: bytes) -> bytes:
    return name(function) + tuple_of(*arguments) + REDUCE


def pickled(value: bytes) -> bytes:
    return b"\x80\x04" + value + STOP


def instance(of: str, state: bytes = b"") -> bytes:
    return name(of) + b")\x81" + (state + BUILD if state else b"")


def record(of: str, **attributes: bytes) -> bytes:
    return instance(of, dict_of(*(text(key) + value for key, value in attributes.items())))


def npy(described: str, shape: tuple[int, ...], data: bytes) -> bytes:
    header = f"{{'descr':'{described}','fortran_order':False,'shape':{shape}}}\n".encode()
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + data


def dtype(
    code: str, subarray: bytes = NONE, names: bytes = NONE, fields: bytes = NONE, size: int = -1, order: str = "|"
) -> bytes:
    state = tuple_of(integer(3), text(order), subarray, names, fields, integers(size, 1, 0)[1:-1])
    return call("numpy.dtype", text(code), FALSE, b"\x88") + state + BUILD


def array(element: bytes, shape: bytes, data: bytes) -> bytes:
    empty = call("numpy.core.multiarray._reconstruct", name("numpy.ndarray"), integers(0), binary(b"b"))
    return empty + tuple_of(integer(1), shape, element, FALSE, data) + BUILD


def storage(count: int, key: str = "0", kind: str = "Float", rest: bytes = b"") -> bytes:
    return tuple_of(text("storage"), name(f"torch.{kind}Storage"), text(key), text("cpu"), integer(count), rest) + b"Q"


def tensor(of: bytes, shape: tuple[int, ...], strides: tuple[int, ...], offset: int = 0) -> bytes:
    geometry = integer(offset) + integers(*shape) + integers(*strides)
    return call("torch._utils._rebuild_tensor_v2", of, geometry, FALSE, b"}")


def zip_of(members: list[tuple[str, bytes]], method: int = zipfile.ZIP_STORED) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for member, content in members:
            archive.writestr(zipfile.ZipInfo(member), content, method)
    return file.getvalue()


def checkpoint(value: bytes, *storages: bytes, method: int = zipfile.ZIP_STORED) -> bytes:
    data = [(f"a/data/{key}", content) for key, content in enumerate(storages)]
    return zip_of([("a/data.pkl", pickled(value)), ("a/version", b"3\n"), *data], method)


def legacy_storage(count: int, rest: bytes = b"") -> bytes:
    """What `torch.storage._load_from_bytes` is given."""
    header = pickled(integer(0x1950A86A20F9469CFC6C)) + pickled(integer(1001)) + pickled(b"}")
    pickles = pickled(rest + storage(count, rest=NONE)) + pickled(list_of(text("0")))
    return header + pickles + struct.pack("<Q", count) + bytes(4 * count)
