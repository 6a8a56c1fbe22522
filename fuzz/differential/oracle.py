"""CPython's C unpickler with stand-ins for every class, so that nothing runs. It gives graphs in brine's JSON form."""

import _compat_pickle
import base64
import codecs
import io
import pickle
from typing import Any

UNDECODED = "\U0010fffe"  # starts a Python 2 str that is not UTF-8, since a codec has to return text


def decode_python2(data: bytes, _errors: str = "strict") -> tuple[str, int]:
    try:
        return str(data, "utf-8"), len(data)
    except UnicodeDecodeError:
        return UNDECODED + str(data, "latin-1"), len(data)


codecs.register(lambda name: codecs.CodecInfo(None, decode_python2) if name == "brine_python2" else None)


class OutOfScope(BaseException):
    """The stand-ins cannot tell what real Python would do."""


class Stateful:
    def __setstate__(self, state: Any) -> None:
        self.fields = {**getattr(self, "fields", {}), "state": state}


class Ordered(Stateful, dict):
    pass


class Reference:
    def __init__(self, key: Any) -> None:
        self.key = key

    def __setstate__(self, _state: Any) -> None:
        raise OutOfScope


class Instance(Stateful):
    def __new__(cls, /, *args: Any, **kwargs: Any) -> "Instance":
        return instance(cls, "new", args, kwargs=list(kwargs.items()))

    def __call__(self, /, *args: Any) -> "Instance":
        return instance(self, "call", args)

    def __setitem__(self, key: Any, value: Any) -> None:
        self.fields["entries"].append((key, value))

    def add(self, item: Any) -> None:
        self.fields["items"].append(item)

    append = add


def instance(cls: Any, via: str, args: Any, **more: Any) -> Instance:
    made = object.__new__(Instance)
    made.fields = {"class": cls, "via": via, "args": args, "kwargs": [], "items": [], "entries": [], **more}
    return made


class Named(type):
    def __call__(cls, /, *args: Any) -> Any:
        if cls.path not in SPELLINGS:
            return instance(cls, "call", args)
        if any(type(arg) is str and arg.startswith(UNDECODED) for arg in args):
            raise OutOfScope
        return SPELLINGS[cls.path](cls, *args)


def from_base(_: Named, cls: Any, base: Any, contents: Any) -> Instance:
    match getattr(base, "path", None):
        case ("builtins", "object"):
            return instance(cls, "new", ())
        case ("builtins", "list"):
            return instance(cls, "new", (), items=list(contents))
        case ("builtins", "dict"):
            return instance(cls, "new", (), entries=list(contents.items()))
    return instance(cls, "new", (contents,), **({} if base is None else {"base": base}))


def encode(self: Named, text: Any, encoding: Any) -> Any:
    return text.encode(encoding) if encoding in ("latin1", "latin-1") else instance(self, "call", (text, encoding))


def binary(kind: type, *args: Any) -> Any:
    if args and isinstance(args[0], int):  # a length, which no pickler writes
        raise TypeError
    if kind is bytearray and args and len(args) == (1 if isinstance(args[0], str) else 2):
        raise OutOfScope  # an encoding without text, or the reverse: Python refuses both, and brine reads them
    return kind(*args)


SPELLINGS = {
    ("builtins", "set"): lambda _, *args: set(*args),
    ("builtins", "frozenset"): lambda _, *args: frozenset(*args),
    ("builtins", "complex"): lambda _, *args: complex(*args),
    ("builtins", "bytes"): lambda _, *args: binary(bytes, *args),
    ("builtins", "bytearray"): lambda _, *args: binary(bytearray, *args),
    ("collections", "OrderedDict"): lambda _, *args: Ordered(*args),
    ("copyreg", "__newobj__"): lambda _, cls, *args: instance(cls, "new", args),
    ("copyreg", "_reconstructor"): from_base,
    ("_codecs", "encode"): encode,
}
CLASSES: dict[tuple[str, str], Named] = {}


class Loader(pickle.Unpickler):
    def __init__(self, data: bytes) -> None:
        super().__init__(io.BytesIO(data), encoding="brine_python2")
        self.renames = data[:1] != pickle.PROTO or data[1:2] < b"\3"

    def find_class(self, module: str, name: str) -> Named:
        path = module, name
        if UNDECODED in module + name:
            raise OutOfScope
        if self.renames:
            path = _compat_pickle.NAME_MAPPING.get(path) or (_compat_pickle.IMPORT_MAPPING.get(module, module), name)
        if path not in CLASSES:
            CLASSES[path] = Named("StandIn", (Instance,), {"path": path})
        return CLASSES[path]

    def persistent_load(self, key: Any) -> Reference:
        return Reference(key)


def graph_of(data: bytes) -> dict:
    """What `brine graph` should print for this pickle, up to the numbering of nodes."""
    try:
        root = Loader(data).load()
    except pickle.UnpicklingError as error:
        if "not Instance" in str(error):  # a class that the pickle makes itself is a type in real Python
            raise OutOfScope from error
        raise
    objects: list[Any] = []
    places: dict[int, int] = {}

    def value(x: Any) -> Any:
        match x:
            case str() if x.startswith(UNDECODED):
                return value(x[1:].encode("latin-1"))
            case None | bool() | str():
                return x
            case int():
                return {"int": hex(x)}
            case float():
                return {"float": repr(x)}
            case complex():
                return {"complex": [repr(x.real), repr(x.imag)]}
            case bytes() | memoryview():
                return {"bytes": base64.b64encode(x).decode()}
            case Named():
                return {"global": list(x.path)}
        if places.setdefault(id(x), len(objects)) == len(objects):
            objects.append(x)
        return {"ref": places[id(x)]}

    def field(name: str, content: Any) -> Any:
        if name in ("args", "items"):
            return [value(item) for item in content]
        if name in ("kwargs", "entries"):
            return [[value(key), value(item)] for key, item in content]
        return content if name in ("type", "via", "data") else value(content)

    def fields(x: Any) -> dict:
        match x:
            case Instance():
                return {"type": "object", **x.fields}
            case Reference():
                return {"type": "persistent", "id": x.key}
            case dict():
                kind = "ordereddict" if isinstance(x, Ordered) else "dict"
                return {"type": kind, "entries": x.items(), **getattr(x, "fields", {})}
            case bytearray():
                return {"type": "bytearray", "data": base64.b64encode(x).decode()}
        return {"type": type(x).__name__, "items": x}

    return {"root": value(root), "nodes": [{k: field(k, v) for k, v in fields(x).items()} for x in objects]}
