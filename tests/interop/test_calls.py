"""A rewritten pickle makes the calls of the original, in their order, and the graph shows all that they are given."""

import collections
import dataclasses
import io
import json
import math
import pickle
import pickletools
import random
import subprocess
import sys
from pathlib import Path

import cloudpickle
import dill
import numpy as np
import pytest

DATA = Path(__file__).parents[1] / "fixtures" / "data"
Point = collections.namedtuple("Point", "x")


class Plain:
    def __init__(self, content):
        self.content = content


class Boxed(Plain):
    def __reduce__(self):
        return Boxed, (None,), {"content": self.content}, None, None, set_content


class Built(Plain):
    def __reduce__(self):
        return Built, (self.content,), {"also": 1.25}


class Keyed:
    def __new__(cls, *, content):
        made = super().__new__(cls)
        made.content = content
        return made

    def __getnewargs_ex__(self):
        return (), {"content": self.content}


@dataclasses.dataclass(frozen=True, slots=True)
class Frozen:
    content: object


class Measured(np.ndarray):
    def __reduce__(self):
        make, args, state = super().__reduce__()
        return make, args, (*state, self.unit)


class Words(list):
    pass


def set_content(target, state):
    target.content = state["content"]


def noted(value, note):
    value.note = note
    return value


def measured(unit):
    array = np.zeros(2).view(Measured)
    array.unit = unit
    return array


def closure(content):
    return lambda: content


WRAPPERS = [
    Plain,
    Boxed,
    Built,
    Frozen,
    Point,
    measured,
    lambda content: Keyed(content=content),
    lambda content: noted(ValueError("message"), content),
    lambda content: noted(Words([1]), content),
    lambda content: collections.OrderedDict(key=content),
    lambda content: (content,),
]


def random_value(seed, wrappers):
    """Wraps earlier values in later ones, which gives sharing, and ties a few cycles."""
    chance = random.Random(seed)
    values = [f"text {seed}", chance.getrandbits(70), chance.random()]
    for _ in range(30):
        leaf = chance.choice([f"text {chance.random()}", chance.getrandbits(40), chance.random()])
        values.append(chance.choice(wrappers)([leaf, chance.choice(values)]))
    knots = [Boxed(None), Plain(None)]
    for knot in knots:
        knot.content = (knot, chance.choice(values))
    return chance.sample(values, 12) + knots


def comparable(value):
    return "NaN" if isinstance(value, float) and math.isnan(value) else value


class Inert:
    """Stands for any class and any result, so that loading runs nothing."""

    def __init__(self, name):
        self.name = name

    def __setitem__(self, key, value):
        pass

    def extend(self, items):
        pass

    append = extend


class Tracer(pickle._Unpickler):
    """Lists each call and BUILD, with an outline of what it is given at that moment."""

    # The calls by which one protocol spells what another has an opcode for.
    SPELLINGS = frozenset({"set", "frozenset", "bytes", "bytearray", "encode"})
    dispatch = dict(pickle._Unpickler.dispatch)  # noqa: RUF012

    def __init__(self, data):
        super().__init__(io.BytesIO(data), encoding="latin1")
        self.calls = []

    def find_class(self, module, name):
        return Inert(name)

    def persistent_load(self, pid):
        return Inert("persistent")

    def outline(self, value, depth=3):
        if isinstance(value, Inert):
            return value.name
        if isinstance(value, dict):
            value = list(value.items())
        if isinstance(value, (list, tuple)):
            return [self.outline(item, depth - 1) for item in value] if depth else len(value)
        return "spelled" if isinstance(value, (set, frozenset, bytes, bytearray)) else comparable(value)

    def call(self, count):
        callee, *given = self.stack[-count:]
        del self.stack[-count:]
        if callee.name in self.SPELLINGS:
            self.append(Inert("spelled"))
        else:
            self.calls.append((callee.name, self.outline(given)))
            self.append(Inert(f"{callee.name} {len(self.calls)}"))

    def build(self):
        state = self.stack.pop()
        self.calls.append(("BUILD", self.stack[-1].name, self.outline(state)))

    dispatch[pickle.REDUCE[0]] = dispatch[pickle.NEWOBJ[0]] = lambda self: self.call(2)
    dispatch[pickle.NEWOBJ_EX[0]] = lambda self: self.call(3)
    dispatch[pickle.BUILD[0]] = build


def calls_in(data):
    tracer = Tracer(data)
    tracer.load()
    return tracer.calls


def literals_in(data):
    """The strs and numbers among the opcodes' arguments, less those that name a call which the graph resolves."""
    kinds = ("UNICODE", "INT", "LONG1", "FLOAT")
    found = {argument for opcode, argument, _ in pickletools.genops(data) if any(kind in opcode.name for kind in kinds)}
    spellings = {"builtins", "complex", "collections", "OrderedDict", "copyreg", "_reconstructor"}
    return set(map(comparable, found)) - spellings


def literals_shown(node):
    if isinstance(node, list):
        return set().union(*map(literals_shown, node))
    if not isinstance(node, dict):
        return {node}
    if "int" in node:
        return {int(node["int"])}
    if "float" in node or "complex" in node:
        return {comparable(float(text)) for text in node.get("complex") or [node["float"]]}
    return set() if "ref" in node else literals_shown(list(node.values()))


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.parametrize("pickler", [pickle, cloudpickle, dill])
def test_nothing_is_lost(brine, convert, tmp_path, pickler, seed):
    protocol = 3 + seed % 3
    wrappers = WRAPPERS if pickler is pickle else [*WRAPPERS, closure, closure]
    data = pickler.dumps(random_value(seed, wrappers), protocol)
    path = tmp_path / "in.pkl"
    path.write_bytes(data)

    assert literals_in(data) <= literals_shown(json.loads(brine("graph", path)))
    assert calls_in(convert(path, ".pkl", "--protocol", protocol).read_bytes()) == calls_in(data)


def modern_fixtures():
    """The fixtures that are one plain pickle, of a protocol that has opcodes for bytes."""
    refused = (DATA / "refused.txt").read_text().splitlines()
    for path in sorted(DATA.rglob("*.pkl")):
        name, data = path.relative_to(DATA).as_posix(), path.read_bytes()
        if data[:1] == b"\x80" and data[1] >= 3 and name not in refused and b"joblib" not in data:
            yield pytest.param(path, id=name)


@pytest.mark.parametrize("path", list(modern_fixtures()))
def test_nothing_of_a_fixture_is_lost(brine, convert, path):
    data = path.read_bytes()
    assert literals_in(data) <= literals_shown(json.loads(brine("graph", path)))
    assert calls_in(convert(path, ".pkl", "--protocol", data[1]).read_bytes()) == calls_in(data)


@pytest.mark.parametrize("protocol", range(6))
def test_state_setter(convert, tmp_path, protocol):
    (tmp_path / "in.pkl").write_bytes(pickle.dumps([Boxed(Boxed(424242))]))
    [box] = pickle.loads(convert(tmp_path / "in.pkl", ".pkl", "--protocol", protocol).read_bytes())
    assert box.content.content == 424242


def test_calls_around_the_root(convert, tmp_path, capsys):
    (tmp_path / "in.pkl").write_bytes(b"cbuiltins\nprint\n(Vbefore\ntR0(lcbuiltins\nprint\n(Vafter\ntR0.")
    assert pickle.loads(convert(tmp_path / "in.pkl", ".pkl").read_bytes()) == []
    assert capsys.readouterr().out == "before\nafter\n"


# Run as a script, so that its functions and classes are pickled by value.
SCRIPT = """
import sys, cloudpickle, dill
SCALE = 10
def is_even(n): return n == 0 or flip(is_even(n - 1))
def flip(truth): return not truth
class Base:
    def size(self): return SCALE
class Shape(Base):
    def size(self): return super().size() + 1
    def twin(self): return Shape()
def make(step):
    def walk(n): return n * step
    return walk
dumps = {"cloudpickle": cloudpickle.dumps, "dill": lambda value: dill.dumps(value, recurse=True)}[sys.argv[1]]
sys.stdout.buffer.write(dumps([is_even, Shape(), make(7)]))
"""


@pytest.mark.parametrize("pickler", ["cloudpickle", "dill"])
def test_functions_and_classes_still_run(convert, tmp_path, pickler):
    data = subprocess.run([sys.executable, "-c", SCRIPT, pickler], capture_output=True, check=True).stdout
    (tmp_path / "in.pkl").write_bytes(data)
    for protocol in (2, 4, 5):
        rewritten = convert(tmp_path / "in.pkl", ".pkl", "--protocol", protocol).read_bytes()
        assert calls_in(rewritten) == calls_in(data)
        is_even, shape, walk = pickle.loads(rewritten)
        assert (is_even(6), is_even(7), shape.twin().size(), walk(3)) == (True, False, 11, 21)
