"""Real Python 2.7 loads what brine writes at protocols 0 to 2. BRINE_PYTHON2 names it."""

import array
import errno
import os
import pickle
import subprocess

import pytest

pytestmark = pytest.mark.parametrize("protocol", range(3))

# The same classes as Python 2 has them, in a module of the same name as this one.
CLASSES = """
class Old:
    def __init__(self, size):
        self.size = size

class Initialised(Old):
    def __getinitargs__(self):
        return (self.size,)

class Outer(object):
    class Inner(object):
        pass

class Keyed(object):
    def __new__(cls, first, **keywords):
        made = object.__new__(cls)
        made.given = first, keywords
        return made
"""


class Outer:
    class Inner:
        pass


class Keyed:
    def __new__(cls, first, **keywords):
        made = super().__new__(cls)
        made.given = first, keywords
        return made

    def __getnewargs_ex__(self):
        return (1,), {"second": 2}

    def __getstate__(self):
        return None


@pytest.fixture
def python2(tmp_path):
    """Runs statements in the test's folder."""
    (tmp_path / f"{__name__}.py").write_text(CLASSES)

    def run(code):
        start = f"import array, cPickle, pickle, StringIO, UserDict\nfrom {__name__} import *\n"
        command = [os.environ["BRINE_PYTHON2"], "-B", "-c", start + code]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr

    return run


@pytest.fixture
def holds_in_python2(python2, convert, tmp_path, protocol):
    """Rewrites in.pkl, and has both of Python 2's unpicklers check a claim about its `value`."""

    def check(claim, *options):
        path = convert(tmp_path / "in.pkl", ".pkl", "--protocol", protocol, *options)
        python2(f"for module in pickle, cPickle:\n value = module.load(open({path.name!r}, 'rb'))\n assert {claim}")
        return path

    return check


@pytest.mark.parametrize("written_with", [0, 2])
def test_old_style_instances(python2, holds_in_python2, written_with):
    python2(
        "old = Old(3); old.me = old\n"
        "value = [old, Initialised(4), StringIO.StringIO('text'), UserDict.UserDict(a=1)]\n"
        f"pickle.dump(value, open('in.pkl', 'wb'), {written_with})"
    )
    holds_in_python2(
        "[item.__class__ for item in value] == [Old, Initialised, StringIO.StringIO, UserDict.UserDict]"
        " and value[0].me is value[0] and (value[0].size, value[1].size, value[2].read()) == (3, 4, 'text')"
    )


def test_exceptions_that_python2_lacks(holds_in_python2, tmp_path):
    errors = [FileNotFoundError(errno.ENOENT, "gone", "a.txt"), ModuleNotFoundError("no such module")]
    (tmp_path / "in.pkl").write_bytes(pickle.dumps(errors))
    path = holds_in_python2("map(type, value) == [OSError, ImportError] and value[0].filename == 'a.txt'")
    assert isinstance(pickle.loads(path.read_bytes())[0], FileNotFoundError)


def test_respelled_arrays(holds_in_python2, tmp_path):
    arrays = [array.array("i", [1, -2]), array.array("d", [0.5]), array.array("B")]
    (tmp_path / "in.pkl").write_bytes(pickle.dumps(arrays))
    claim = "value == [array.array('i', [1, -2]), array.array('d', [0.5]), array.array('B')]"
    path = holds_in_python2(claim, "--respell")
    assert pickle.loads(path.read_bytes()) == arrays


def test_respelled_nested_classes_and_keywords(holds_in_python2, tmp_path):
    (tmp_path / "in.pkl").write_bytes(pickle.dumps([Outer.Inner(), Keyed(1, second=2)]))
    path = holds_in_python2("type(value[0]) is Outer.Inner and value[1].given == (1, {'second': 2})", "--respell")
    inner, keyed = pickle.loads(path.read_bytes())
    assert (type(inner), keyed.given) == (Outer.Inner, (1, {"second": 2}))
