"""PyTorch and NumPy take the tensors that brine exports through a current DLPack.

The system's header may be older than versioned tensors and float8. So the one file of libbrine that includes it is
compiled again, with the copy that PyTorch ships.
"""

import ctypes
import re
import subprocess
from pathlib import Path

import cffi
import numpy as np
import pytest
import torch
from torch.utils import cpp_extension

ROOT = Path(__file__).parents[2]
DTYPES = [
    *("bool", "uint8", "uint16", "uint32", "uint64", "int8", "int16", "int32", "int64"),
    *("float16", "bfloat16", "float32", "float64", "complex32", "complex64", "complex128"),
    *("float8_e4m3fn", "float8_e4m3fnuz", "float8_e5m2", "float8_e5m2fnuz", "float8_e8m0fnu", "float4_e2m1fn_x2"),
]


@pytest.fixture(scope="module")
def c(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("include")
    headers = (Path(each) / "ATen/dlpack.h" for each in cpp_extension.include_paths())
    (folder / "dlpack").mkdir()
    (folder / "dlpack/dlpack.h").symlink_to(next(filter(Path.exists, headers)))
    needed = re.findall(r"=> (/\S+)", subprocess.check_output(["ldd", build / "bindings_c/libbrine.so"], text=True))
    subprocess.check_call(
        [
            *("c++", "-std=c++20", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", "-o", folder / "libbrine.so"),
            *(f"-I{each}" for each in (folder, *(ROOT / part / "include" for part in ("core", "torch", "bindings_c")))),
            ROOT / "bindings_c/src/dlpack.cpp",
            *("-Wl,--allow-multiple-definition,--whole-archive", build / "bindings_c/libbrine.a"),
            *("-Wl,--no-whole-archive", *needed),
        ]
    )
    ffi = cffi.FFI()
    ffi.cdef(subprocess.check_output(["cc", "-E", "-P", "-DBRINE_FFI", ROOT / "bindings_c/include/brine.h"], text=True))
    return ffi, ffi.dlopen(str(folder / "libbrine.so"))


class Exported:
    """A saved tensor as brine exports it. All else of brine's is freed before a consumer sees it."""

    def __init__(self, c, tensor, folder, *, dtype=None, share=False, versioned=True):
        ffi, lib = c

        def fetch(result_type, function, *arguments):
            result, error = ffi.new(result_type + "**"), ffi.new("brine_error**")
            assert function(*arguments, result, error) == 0, ffi.string(error[0].what)
            return result[0]

        torch.save({"t": tensor}, folder / "in.pt")
        checkpoint = fetch("brine_checkpoint", lib.brine_open, bytes(folder / "in.pt"), lib.BRINE_FILE_MAP, ffi.NULL)
        tensors = fetch("brine_state_dict", lib.brine_checkpoint_state_dict, checkpoint, lib.BRINE_LISTING_STATE_DICT)
        found = fetch("brine_tensor", lib.brine_state_dict_at, tensors, lib.brine_str(b"t"))
        dtype_name = (dtype or str(tensor.dtype).removeprefix("torch.")).encode()
        arguments = found, lib.brine_find_dtype(lib.brine_str(dtype_name)), share, 1
        if versioned:
            exported = fetch("struct DLManagedTensorVersioned", lib.brine_tensor_to_versioned_dlpack, *arguments)
        else:
            exported = fetch("struct DLManagedTensor", lib.brine_tensor_to_dlpack, *arguments)
        lib.brine_tensor_free(found)
        lib.brine_state_dict_free(tensors)
        lib.brine_checkpoint_free(checkpoint)
        self.address = int(ffi.cast("uintptr_t", exported))
        self.name = b"dltensor_versioned" if versioned else b"dltensor"

    def __dlpack__(self, **_options):
        signature = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)
        return signature(("PyCapsule_New", ctypes.pythonapi))(self.address, self.name, None)

    def __dlpack_device__(self):
        return 1, 0


@pytest.mark.parametrize("versioned", [False, True])
@pytest.mark.parametrize("name", DTYPES)
def test_pytorch_takes_each_dtype(c, tmp_path, name, versioned):
    codes = (torch.arange(96) % (2 if name == "bool" else 64)).to(torch.uint8).reshape(2, 48)
    tensor = codes.view(getattr(torch, name))
    taken = torch.from_dlpack(Exported(c, tensor, tmp_path, versioned=versioned))
    assert (taken.dtype, taken.shape) == (tensor.dtype, tensor.shape)
    assert torch.equal(taken.view(torch.uint8), codes)


def test_pytorch_takes_a_conversion_to_float8(c, tmp_path):
    tensor = torch.linspace(-400, 400, 24).reshape(4, 6).t()
    taken = torch.from_dlpack(Exported(c, tensor, tmp_path, dtype="float8_e4m3fn"))
    assert torch.equal(taken.float(), tensor.to(torch.float8_e4m3fn).float())


@pytest.mark.parametrize("share", [False, True])
@pytest.mark.parametrize("shape", [(), (0, 3), (2, 3, 4)])
def test_numpy_may_write_only_to_a_copy(c, tmp_path, shape, share):
    tensor = torch.rand(shape)
    taken = np.from_dlpack(Exported(c, tensor, tmp_path, share=share))
    np.testing.assert_array_equal(taken, tensor.numpy(), strict=True)
    assert taken.flags.c_contiguous
    assert taken.size == 0 or taken.flags.writeable != share
