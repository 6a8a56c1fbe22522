"""Real Python rebuilds the same objects from the pickles that brine writes, under every protocol."""

import collections
import pickle
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

DATA = Path(__file__).parents[1] / "fixtures" / "data" / "interop"
Point = collections.namedtuple("Point", "x y")
pytestmark = pytest.mark.parametrize("protocol", range(6))


class Words(list):
    pass


class Table(dict):
    pass


class Count(int):
    pass


class Label(str):
    pass


class Pair(tuple):
    pass


class Tags(set):
    pass


@pytest.fixture
def reloaded(convert, protocol):
    """What Python loads from a file after a trip through brine."""
    return lambda path, **options: pickle.loads(convert(path, ".pkl", "--protocol", protocol).read_bytes(), **options)


def test_values_built_in_cpp(samples, protocol):
    root = pickle.loads((samples / f"built-{protocol}.pkl").read_bytes())
    assert root["twice"][0] == [1, 2.5, None, "grüß"]
    assert root["twice"][0] is root["twice"][1]
    assert root["scores"] == {"a": [1, 2], "b": []}
    assert root["self"] is root
    np.testing.assert_array_equal(root["array"], np.arange(1, 7, dtype="f4").reshape(2, 3), strict=True)


@pytest.mark.parametrize("written_with", [0, 2])
def test_python2_numpy(reloaded, written_with):
    path = DATA / f"python2-numpy-{written_with}.pkl"
    np.testing.assert_equal(reloaded(path, encoding="latin1"), pickle.loads(path.read_bytes(), encoding="latin1"))


@pytest.mark.parametrize("written_with", [0, 2, 5])
def test_namedtuples_and_subclasses(reloaded, written_with, tmp_path):
    values = [Point(1, [2]), Words("ab"), Table(a=1), Count(2**70), Label("é"), Pair((1, 2)), Tags({3})]
    for value in values[1:]:
        value.note = "kept"
    (tmp_path / "in.pkl").write_bytes(pickle.dumps(values, written_with))
    copies = reloaded(tmp_path / "in.pkl")
    assert copies == values
    assert list(map(type, copies)) == list(map(type, values))
    assert [copy.note for copy in copies[1:]] == ["kept"] * 6


@pytest.mark.parametrize("written_with", [2, 5])
def test_dataframe(reloaded, written_with, tmp_path):
    columns = {"n": [1, 2, 3], "x": [0.5, np.nan, 2], "s": ["a", None, "ü"], "c": pd.Categorical(["u", "v", "u"])}
    frame = pd.DataFrame(columns, index=pd.date_range("2020-01-01", periods=3, tz="UTC"))
    frame.to_pickle(tmp_path / "in.pkl", protocol=written_with)
    pd.testing.assert_frame_equal(reloaded(tmp_path / "in.pkl"), frame)


@pytest.mark.parametrize("compress", [0, 3])
def test_scikit_learn_from_joblib(reloaded, compress, tmp_path):
    rows = np.random.default_rng(0).normal(size=(40, 3))
    labels = rows.sum(axis=1) > 0
    models = [make_pipeline(StandardScaler(), LogisticRegression()), RandomForestClassifier(2, random_state=0)]
    joblib.dump([model.fit(rows, labels) for model in models], tmp_path / "in.joblib", compress=compress)
    for copy, model in zip(reloaded(tmp_path / "in.joblib"), models, strict=True):
        np.testing.assert_array_equal(copy.predict_proba(rows), model.predict_proba(rows))
