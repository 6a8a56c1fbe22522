"""Hostile objects of pandas and pyarrow: small pickles of tables that are long, wide or full of sharing."""

import struct

from files import aimed_at
from spelling import (
    DUP,
    NONE,
    POP,
    TUPLE3,
    array,
    binary,
    call,
    dict_of,
    dtype,
    get,
    integer,
    integers,
    kept,
    list_of,
    name,
    pickled,
    record,
    text,
    tuple_of,
)


def index(kind: str, **attributes: bytes) -> bytes:
    state = dict_of(*(text(key) + value for key, value in attributes.items()))
    return call("pandas.core.indexes.base._new_Index", name(f"pandas.{kind}"), state)


def counted(count: int, step: int = 1) -> bytes:
    return index("RangeIndex", start=integer(0), stop=integer(count * step), step=integer(step))


def labelled(label: bytes) -> bytes:
    return index("Index", data=array(dtype("O8"), integers(1), list_of(label)))


def manager(values: bytes, width: int, columns: bytes, rows: bytes) -> bytes:
    places = call("builtins.slice", integer(0), integer(width), integer(1))
    block = call("pandas._libs.internals._unpickle_block", values, places, integer(2))
    return call("pandas.core.internals.managers.BlockManager", tuple_of(block), list_of(columns, rows))


def frame(values: bytes, width: int, columns: bytes, rows: bytes) -> bytes:
    return record("pandas.core.frame.DataFrame", _mgr=manager(values, width, columns, rows))


def column_of(cell: bytes, count: int, label: bytes = text("a")) -> bytes:
    """One object in every row."""
    cells = array(dtype("O8"), integers(1, count), list_of(cell, DUP * (count - 1)))
    return frame(cells, 1, labelled(label), counted(count))


def arrow(of: bytes, count: int, *buffers: bytes, nulls: int = 0, children: bytes = b"") -> bytes:
    held = list_of(NONE, *(call("pyarrow.lib.py_buffer", binary(buffer)) for buffer in buffers))
    return tuple_of(of, integer(count), integer(nulls), integer(0), held, list_of(children), NONE)


def arrow_type(alias: str) -> bytes:
    return call("pyarrow.lib.type_for_alias", text(alias))


def restored(parts: bytes) -> bytes:
    return call("pyarrow.lib._restore_array", parts)


def with_ballast(tables: dict[str, bytes], size: int) -> dict[str, bytes]:
    return {title: pickled(binary(bytes(max(0, size - len(table)))) + POP + table) for title, table in tables.items()}


@aimed_at("tables")
def long_tables(size: int) -> dict[str, bytes]:
    """Their rows take no room in the file. A length that is refused at once proves little, so there are two."""

    def repeating(alias: str, count: int, *buffers: bytes) -> bytes:
        ends = arrow(arrow_type("int64"), 1, struct.pack("<q", count))
        encoded = call("pyarrow.lib.run_end_encoded", arrow_type("int64"), arrow_type(alias))
        return restored(arrow(encoded, count, children=ends + arrow(arrow_type(alias), 1, *buffers)))

    tables = {}
    for word, count in {"": 5 * size, "countless ": 2**50}.items():
        nulls = arrow(arrow_type("null"), 20 * count, nulls=20 * count)
        lists = call("pyarrow.lib.large_list", arrow_type("null"))
        tables |= {
            f"of {word}nulls": restored(nulls),
            f"of {word}items": restored(arrow(lists, 1, struct.pack("<2q", 0, 20 * count), children=nulls)),
            f"of {word}numbers": counted(2 * count, step=3),
            f"of {word}floats": repeating("double", count, struct.pack("<d", 1.2345678901234567e-300)),
        }
    tables["of narrow floats"] = repeating("halffloat", 10 * size, struct.pack("<e", 0.1234))
    tables["of times"] = repeating("timestamp[ns]", 5 * size, struct.pack("<q", 1234567890123456789))
    tables["of strings"] = repeating("string", size, struct.pack("<2i", 0, 100), b'"\1' * 50)
    return with_ballast(tables, size)


@aimed_at("tables")
def wide_tables(size: int) -> dict[str, bytes]:
    def empty(width: int) -> bytes:
        return frame(array(dtype("u1"), integers(width, 0), binary(b"")), width, counted(width), counted(0))

    doubling = kept(arrow_type("int8"), 0)
    doubling += kept(call("pyarrow.lib.struct", list_of(call("pyarrow.lib.field", text("a"), get(0)), DUP * 3)), 0) * 20
    tables = {
        "of many columns": empty(size // 10),
        "of countless columns": empty(2**50),
        "of a doubling type": doubling + restored(arrow(get(0), 0)),
        "with a doubling label": column_of(NONE, 1, label=text("a") + (DUP * 2 + TUPLE3) * 20),
        "with a long label": column_of(integer(1), size // 2, label=text("\1" * (size // 4))),
    }
    return with_ballast(tables, size)


@aimed_at("tables")
def sharing_in_tables(size: int) -> dict[str, bytes]:
    count = size // 2
    wide = manager(array(dtype("u1"), integers(count // 20, 0), binary(b"")), count // 20, get(1), counted(0))
    another = get(2) + b")\x81" + get(3) + b"b"
    parts = kept(counted(count // 20), 1) + kept(name("pandas.core.frame.DataFrame"), 2)
    tables = {
        "of a string": column_of(text("\1" * count), count),
        "of a list": column_of(list_of(integer(1), DUP * count), count),
        "of a dict": column_of(dict_of(text("a"), list_of(NONE, DUP * 100)), size),
        "of a decimal": column_of(call("decimal.Decimal", text("1" * 70)), size),
        "of doubling lists": column_of(kept(b"]", 0) + kept(list_of(get(0), get(0)), 0) * 30 + get(0), 1),
        "of a manager": parts + kept(dict_of(text("_mgr"), wide), 3) + list_of(another * (size // len(another))),
    }
    return with_ballast(tables, size)
