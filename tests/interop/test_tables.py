"""pyarrow, pandas, DuckDB, polars, arrow-go and arrow-rs take the tables that brine reads."""

import base64
import datetime as dt
import decimal
import itertools
import json
import os
import pickle
import subprocess
import uuid
import zoneinfo
from pathlib import Path

import cffi
import duckdb
import joblib
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.csv
import pytest

HERE = Path(__file__).parent
FIXTURES = HERE.parent / "fixtures/data/tables"
ROWS = 70_001  # more than one batch


def saved(value, folder, protocol=5):
    path = folder / "table.pkl"
    path.write_bytes(pickle.dumps(value, protocol))
    return path


def read_arrow(path):
    table = pa.ipc.open_file(path.read_bytes()).read_all()
    table.validate(full=True)
    return table


@pytest.fixture(scope="module")
def large():
    random = np.random.default_rng(1)
    number = random.integers(-(2**62), 2**62, ROWS)
    gaps = random.random(ROWS) < 0.1
    words = np.array(["oak", "żółw", 'a,"b"', "two\nlines", "語"], dtype=object)[number % 5]
    return pd.DataFrame(
        {
            "number": number,
            "real": np.where(gaps, np.nan, random.normal(size=ROWS) * 10.0 ** random.integers(-30, 30, ROWS)),
            "flag": pd.arrays.BooleanArray(number % 3 == 0, gaps),
            "word": pd.Series(np.where(gaps, None, words), dtype=object),
            "kind": pd.Categorical(words),
            "at": pd.to_datetime(number // 1000 * 1000, utc=True).where(~gaps),
        }
    )


@pytest.mark.parametrize("protocol", [2, 5])
def test_a_large_frame_is_what_pyarrow_makes_of_it(convert, tmp_path, large, protocol):
    table = read_arrow(convert(saved(large, tmp_path, protocol), ".arrow"))
    assert table.equals(pa.Table.from_pandas(large))


def test_columns_that_are_made_in_batches(convert, tmp_path, large):
    random = np.random.default_rng(2)
    levels = pd.MultiIndex.from_arrays([large["word"], random.integers(0, 9, ROWS)], names=["word", "n"])
    strided = pd.DataFrame(random.normal(size=(ROWS, 70)), levels, list(map(str, range(70))), copy=False)
    assert read_arrow(convert(saved(strided, tmp_path), ".arrow")).equals(pa.Table.from_pandas(strided))

    dense = pd.DataFrame({kind: np.repeat(random.integers(0, 3, ROWS), 9)[:ROWS] for kind in ("block", "integer")})
    sparse = pd.DataFrame({kind: pd.arrays.SparseArray(dense[kind], kind=kind) for kind in dense})
    assert read_arrow(convert(saved(sparse, tmp_path), ".arrow")).equals(pa.Table.from_pandas(dense))

    cuts = [0, 3, 3, 65_537, 65_600, ROWS]
    whole = pa.Table.from_pandas(large).append_column("lists", pa.array([[row] * (row % 3) for row in range(ROWS)]))
    chunked = pa.concat_tables(whole[start:end] for start, end in itertools.pairwise(cuts))
    assert read_arrow(convert(saved(chunked, tmp_path), ".arrow")).equals(whole)


def test_times_have_the_offsets_of_every_zone(convert, tmp_path):
    random = np.random.default_rng(3)
    seconds = [*random.integers(10**8, 2 * 10**9, 40).tolist(), *random.integers(2 * 10**9, 10**11, 40).tolist()]
    zoneinfo.reset_tzpath(["/usr/share/zoneinfo"])  # Python may bring a database of another year
    names = sorted(name for name in zoneinfo.available_timezones() if Path("/usr/share/zoneinfo", name).is_file())
    zones = [zoneinfo.ZoneInfo.no_cache(name) for name in names if name[0].isupper()]
    zoneinfo.reset_tzpath()
    times = {zone.key: [dt.datetime.fromtimestamp(second, zone) for second in seconds] for zone in zones}
    lines = convert(saved(pd.DataFrame(times, dtype=object), tmp_path), ".jsonl").read_text().splitlines()
    assert len(times) > 300
    expected = [{name: each[row].isoformat() for name, each in times.items()} for row in range(len(seconds))]
    assert list(map(json.loads, lines)) == expected


def test_csv_reads_back_exactly(convert, tmp_path, large):
    expected = pa.Table.from_pandas(large.astype({"kind": object}))
    path = convert(saved(large, tmp_path), ".csv")
    parsing = pa.csv.ParseOptions(newlines_in_values=True)
    typing = pa.csv.ConvertOptions(column_types=expected.schema, strings_can_be_null=True)
    assert pa.csv.read_csv(path, parse_options=parsing, convert_options=typing).equals(expected)


@pytest.mark.parametrize("extension", [".csv", ".jsonl"])
def test_duckdb_finds_the_types_and_values_of_text(convert, tmp_path, large, extension):
    path = convert(saved(large, tmp_path), extension)
    query = 'select number, real, flag, word, kind::varchar, epoch_us("at"::timestamptz) from {}'
    with duckdb.connect() as database:
        database.register("expected", pa.Table.from_pandas(large))
        assert database.sql(query.format(f"'{path}'")).fetchall() == database.sql(query.format("expected")).fetchall()


def restorable_frames():
    days = pd.date_range("2021-03-27", periods=3, tz="Europe/Berlin", name="day")
    plain = pd.DataFrame({"v": [1.5, np.nan, 3], "s": ["a", None, "c"]})
    return {
        "default": plain,
        "no rows": plain.iloc[:0],
        "zoned index": plain.set_axis(days),
        "levels": plain.set_axis(pd.MultiIndex.from_arrays([["n", "s", "n"], [3, 1, 2]], names=["shop", None])),
        "index named as a column": plain.set_axis(pd.Index([7, 8, 9], name="v")),
        "period index": plain.set_axis(pd.period_range("2020", periods=3, freq="Q", name="q")),
        "number labels": pd.DataFrame(np.eye(2)),
        "label levels": plain.set_axis(pd.MultiIndex.from_tuples([("a", 1), ("a", 2)], names=["x", "y"]), axis=1),
        "dtypes": pd.DataFrame(
            {
                "nullable": pd.array([1, None, 3], dtype="UInt8"),
                "string": pd.array(["a", None, ""], dtype="string"),
                "backed": pd.array([1, None, 3], dtype="int16[pyarrow]"),
                "size": pd.Categorical(["s", None, "l"], categories=["s", "m", "l"], ordered=True),
                "span": pd.interval_range(0, 3),
                "month": pd.period_range("2020", periods=3, freq="M"),
                "took": pd.to_timedelta([1, None, 3]),
            }
        ),
    }


@pytest.mark.parametrize("name", restorable_frames())
def test_read_feather_restores_the_frame(convert, tmp_path, name):
    frame = restorable_frames()[name]
    restored = pd.read_feather(convert(saved(frame, tmp_path), ".arrow"))
    pd.testing.assert_frame_equal(restored, frame, check_freq=False)


def arrow_arrays():
    words = ["a", None, "longer than twelve bytes", "é"]
    lists = [[1], None, [], [2, None]]
    cells = {
        pa.null(): [None],
        pa.bool_(): [True, None, False],
        pa.float16(): [np.float16(0.5), None],
        pa.uint64(): [2**64 - 1, None],
        pa.date32(): [dt.date(1, 1, 1), None],
        pa.date64(): [dt.date(1969, 1, 1), None],
        pa.time32("ms"): [dt.time(23, 59), None],
        pa.time64("us"): [dt.time(1, 2, 3, 4), None],
        pa.timestamp("s", "+05:30"): [-1, None],
        pa.duration("ms"): [-1, None],
        pa.month_day_nano_interval(): [(1, 2, 3), None],
        pa.binary(2): [b"ab", None],
        pa.uuid(): [uuid.UUID(int=5).bytes, None],
        pa.list_(pa.int8(), 2): [[1, None], None],
        pa.map_(pa.string(), pa.int8()): [[("a", 1), ("b", None)], None, []],
        pa.struct([("a", pa.string()), ("b", pa.list_(pa.int8()))]): [{"a": "x", "b": [1]}, None, {}],
        pa.list_(pa.dictionary(pa.int8(), pa.string())): [["a", "b"], None, ["a"]],
    }
    cells |= {each(9, 2): [decimal.Decimal("-1.25"), None] for each in (pa.decimal32, pa.decimal128, pa.decimal256)}
    cells |= dict.fromkeys((pa.string(), pa.large_string(), pa.string_view(), pa.large_binary()), words)
    cells |= dict.fromkeys((pa.dictionary(pa.uint8(), pa.string(), True),), words)
    cells |= {each(pa.int8()): lists for each in (pa.list_, pa.large_list, pa.list_view, pa.large_list_view)}
    arrays = [pa.array((values * 20)[:20], kind) for kind, values in cells.items()]
    arrays.append(pa.RunEndEncodedArray.from_arrays([5, 6, 20], ["a", None, "b"]))
    arrays.append(pa.FixedShapeTensorArray.from_numpy_ndarray(np.arange(80).reshape(20, 2, 2)))
    arrays.append(pa.array(pd.period_range("2020", periods=20, freq="M").array))
    return {str(array.type): array for array in arrays}


@pytest.fixture
def exported(build):
    """Reads a file's table through the C library, and imports its stream once all else is freed."""
    ffi = cffi.FFI()
    header = HERE.parents[1] / "bindings_c/include/brine.h"
    ffi.cdef(subprocess.check_output(["cc", "-E", "-P", "-DBRINE_FFI", header], text=True))
    lib = ffi.dlopen(str(build / "bindings_c/libbrine.so"))

    def run(path):
        document, root, table = ffi.new("brine_document**"), ffi.new("brine_value*"), ffi.new("brine_table**")
        stream = ffi.new("void*[5]")
        assert lib.brine_load_file(bytes(path), ffi.NULL, document, ffi.NULL) == 0
        assert lib.brine_document_root(document[0], root, ffi.NULL) == 0
        assert lib.brine_table_read(root[0], ffi.NULL, table, ffi.NULL) == 0
        lib.brine_document_free(document[0])
        assert lib.brine_table_export_stream(table[0], ffi.cast("struct ArrowArrayStream*", stream), ffi.NULL) == 0
        lib.brine_table_free(table[0])
        return pa.RecordBatchReader._import_from_c(int(ffi.cast("uintptr_t", stream)))

    return run


@pytest.mark.parametrize("pieces", [[(0, 20)], [(3, 14)], [(9, 13), (5, 5), (1, 11)], []])
def test_every_arrow_type_with_offsets_and_chunks(convert, exported, tmp_path, pieces):
    arrays = arrow_arrays().items()
    original = pa.table({name: pa.chunked_array([each[a:b] for a, b in pieces], each.type) for name, each in arrays})
    path = saved(original, tmp_path)
    for table in read_arrow(convert(path, ".arrow")), exported(path).read_all():
        table.validate(full=True)
        assert table.to_pydict() == original.to_pydict()
        changed = [field.name for field in table.schema if field.type != original[field.name].type]
        assert all("view" in name or "run_end" in name for name in changed), changed
    assert len(list(map(json.loads, convert(path, ".jsonl").read_text().splitlines()))) == len(original)


def test_the_stream_feeds_pyarrow_duckdb_and_polars(exported, tmp_path, large):
    path = saved(large, tmp_path)
    expected = pa.Table.from_pandas(large)
    assert exported(path).read_all().equals(expected)
    assert pl.DataFrame(exported(path)).equals(pl.DataFrame(expected))
    query = 'sum(number::hugeint), max(real), count(flag), min(word), count(distinct kind), max("at")::varchar'
    assert (
        duckdb.from_arrow(exported(path)).aggregate(query).fetchall()
        == duckdb.from_arrow(expected).aggregate(query).fetchall()
    )


@pytest.mark.parametrize("version", ["0.17", "0.25", "3.0"])
def test_the_frames_of_other_eras_are_valid_arrow(convert, brine, version):
    path = FIXTURES / f"pandas-{version}.pkl"
    for name in "reversed", "narrow", "no_columns", "objects", "categories", "sparse", "by levels", "labels tuples":
        place = f"[{name!r}][0]"
        columns = json.loads(brine("json", path, f"[{name!r}][1]"))
        frame = convert(path, ".arrow", "--under", place)
        assert read_arrow(frame).column_names == [name for name, _ in columns]
        assert len(pd.read_feather(frame)) == len(columns[0][1] if columns else range(4))


def test_the_one_table_of_a_joblib_file_needs_no_path(convert, tmp_path, large):
    joblib.dump({"epoch": 3, "log": large[:100]}, tmp_path / "run.joblib", compress=3)
    assert read_arrow(convert(tmp_path / "run.joblib", ".arrow")).equals(pa.Table.from_pandas(large[:100]))


def test_a_polars_frame_holds_arrow_where_the_manual_says(brine, tmp_path):
    original = pl.DataFrame({"a": [1, None], "s": ["x", "y"]})
    printed = brine("json", saved(original, tmp_path))
    stream = base64.b64decode(json.loads(printed)["$state"]["$bytes"])
    table = pa.ipc.open_stream(stream).read_all()
    assert table.to_pydict() == original.to_dict(as_series=False)


@pytest.mark.parametrize(("folder", "command"), [("arrow_go", "go run ."), ("arrow_rs", "cargo run --quiet")])
def test_the_hand_over_to_go_and_rust(build, tmp_path, folder, command):
    library, root = (build / "bindings_c").resolve(), HERE.parents[1]
    (tmp_path / "brine.pc").write_text(
        f"Name: brine\nDescription: The build under test\nVersion: {(root / 'VERSION').read_text().strip()}\n"
        f"Cflags: -I{root / 'bindings_c/include'}\nLibs: -L{library} -lbrine\n"
    )
    paths = {"PKG_CONFIG_PATH": str(tmp_path), "LD_LIBRARY_PATH": str(library)}
    environment = {"CARGO_TARGET_DIR": str(library / "cargo")} | os.environ | paths
    arguments = [*command.split(), FIXTURES / "samples.pkl"]
    printed = subprocess.check_output(arguments, cwd=HERE / folder, env=environment, text=True)
    assert printed == "3 rows of item price sold size at\ntea 2.5, 1 null\n"
