"""Hostile objects of the classes that brine reads as data."""

from collections.abc import Callable

from files import distinct, repeated_call, valid
from spelling import (
    BUILD,
    NONE,
    REDUCE,
    array,
    binary,
    call,
    dict_of,
    dtype,
    get,
    instance,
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

# A class, and the state of an instance that holds the given value.
HOLDERS: dict[str, tuple[str, Callable[[bytes], bytes]]] = {
    "UserDict": ("collections.UserDict", lambda held: dict_of(text("data"), held)),
    "ChainMap": ("collections.ChainMap", lambda held: dict_of(text("maps"), list_of(held, held))),
    "config": ("omegaconf.dictconfig.DictConfig", lambda held: dict_of(text("_content"), held)),
    "config node": ("omegaconf.nodes.AnyNode", lambda held: dict_of(text("_val"), held)),
    "pydantic": ("m.Model", lambda held: dict_of(text("__dict__"), held, text("__pydantic_fields_set__"), b"\x8f")),
}


@valid
def holders(size: int) -> dict[str, bytes]:
    """Nested in each other, holding themselves, and all holding one large dict."""
    large = kept(dict_of(*(text(f"{number:x}") + NONE for number in range(size // 20))), 0)
    files = {}
    for title, (of, state_with) in HOLDERS.items():
        start, one = kept(name(of), 1), get(1) + b")\x81" + state_with(get(0)) + BUILD
        files[f"nested {title}"] = pickled(start + kept(b"}", 0) + kept(one, 0) * (size // len(one)) + get(0))
        files[f"cyclic {title}"] = pickled(kept(instance(of), 0) + get(0) + state_with(get(0)) + BUILD)
        files[f"sharing {title}"] = pickled(start + large + list_of(one * (size // 2 // len(one))))
    return files


@valid
def built_from_one_argument(size: int) -> dict[str, bytes]:
    count = size // 10
    long_text = text("\1" * 4 * count)
    calls = {
        "message": ("builtins.KeyError", long_text),
        "OS error": ("builtins.OSError", integer(2) + long_text),
        "details": ("builtins.ValueError", distinct(count)),
        "model name": ("django.db.models.base.model_unpickle", tuple_of(long_text, long_text)),
        "pattern": ("re._compile", long_text + integer(0)),
        "address": ("ipaddress.IPv6Address", long_text),
        "dict items": ("cloudpickle.cloudpickle._make_dict_items", dict_of(distinct(count))),
        "range": ("dill._dill._eval_repr", long_text),
    }
    files = {title: pickled(repeated_call(*spelled, count)) for title, spelled in calls.items()}
    set_type = kept(call("dill._dill._load_type", text("set")), 0) + kept(tuple_of(list_of(distinct(count))), 1)
    return files | {"dill set": pickled(set_type + list_of((get(0) + get(1) + REDUCE) * count))}


@valid
def vast_sparse_matrix(_: int) -> bytes:
    zero = array(dtype("i8", order="<"), integers(1), binary(bytes(8)))
    shape = integers(2**31, 2**31)
    return pickled(record("scipy.sparse._coo.coo_matrix", _shape=shape, coords=tuple_of(zero, zero), data=zero))
