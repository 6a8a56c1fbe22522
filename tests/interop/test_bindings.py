"""Python loads what Go and Rust write, and calls the C library with no compiled glue."""

import os
import pickle
import subprocess
from pathlib import Path

import cffi
import pytest
import shapes

BINDINGS = Path(__file__).parents[2] / "bindings_c"


@pytest.mark.parametrize(
    ("language", "command"),
    [("go", "go run ./examples/classes"), ("rust", "cargo run --quiet --features serde --example write_classes")],
)
def test_each_kind_of_class_loads(build, language, command):
    library = (build / "bindings_c").resolve()
    version = (BINDINGS.parent / "VERSION").read_text().strip()
    (library / "brine.pc").write_text(
        f"Name: brine\nDescription: The build under test\nVersion: {version}\n"
        f"Cflags: -I{BINDINGS / 'include'}\nLibs: -L{library} -lbrine\n"
    )
    paths = {"PKG_CONFIG_PATH": str(library), "LD_LIBRARY_PATH": str(library)}
    environment = {"CARGO_TARGET_DIR": str(library / "cargo")} | os.environ | paths
    written = subprocess.check_output(command.split(), cwd=BINDINGS / language, env=environment)

    loaded = pickle.loads(written)
    classes = shapes.Plain, shapes.Slotted, shapes.Frozen, shapes.Pair, shapes.Model, shapes.OldModel
    expected = *(each(x=7, label="seven") for each in classes), shapes.Color.RED, (7, "seven")
    assert loaded == expected
    assert list(map(type, loaded)) == list(map(type, expected))
    assert loaded[4].model_dump(exclude_unset=True) == loaded[5].dict(exclude_unset=True) == {"x": 7, "label": "seven"}


@pytest.fixture
def c(build):
    ffi = cffi.FFI()
    ffi.cdef(subprocess.check_output(["cc", "-E", "-P", "-DBRINE_FFI", BINDINGS / "include/brine.h"], text=True))
    return ffi, ffi.dlopen(str(build / "bindings_c/libbrine.so"))


def fetch(ffi, result_type, function, *arguments):
    result, error = ffi.new(result_type + "*"), ffi.new("brine_error**")
    assert function(*arguments, result, error) == 0, ffi.string(error[0].what)
    return result[0]


def test_cffi_finds_every_function_and_no_union_by_value(c):
    ffi, lib = c
    names = [name for name in dir(lib) if name.startswith("brine_")]
    assert {"brine_str", "brine_load", "brine_floating"} <= set(names)
    for name in names:
        signature = ffi.typeof(getattr(lib, name))
        pending = [signature.result, *signature.args]
        while pending:
            each = pending.pop()
            assert each.kind != "union", name
            if each.kind == "struct":
                pending += [field.type for _, field in each.fields]


def test_cffi_reads_with_a_hook_and_writes(c):
    ffi, lib = c

    @ffi.callback("brine_make_fn")
    def halve(_user, identifier, _builder, result, _error):
        result.has_value, result.value = True, lib.brine_floating(identifier.bits / 2)
        return lib.BRINE_OK

    options = ffi.new(
        "brine_load_options*", {"struct_size": ffi.sizeof("brine_load_options"), "persistent_load": halve}
    )
    data = b"(Vhalf\nI-5\nQd."
    document = fetch(ffi, "brine_document*", lib.brine_load, lib.brine_copy(data, len(data)), options)
    root = fetch(ffi, "brine_value", lib.brine_document_root, document)
    half = fetch(ffi, "brine_value", lib.brine_get_str, root, lib.brine_str(b"half"))
    assert half.kind == lib.BRINE_KIND_FLOATING
    assert fetch(ffi, "double", lib.brine_as_double, half) == -2.5

    written = ffi.new("brine_buffer*")
    assert lib.brine_dump(root, ffi.NULL, lib.brine_to_buffer(written), ffi.NULL) == lib.BRINE_OK
    assert pickle.loads(ffi.buffer(written.data, written.size)) == {"half": -2.5}
    lib.brine_buffer_free(written)
    lib.brine_document_free(document)
