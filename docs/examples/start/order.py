import ctypes
from ctypes import POINTER, Structure, byref, c_bool, c_char_p, c_double, c_int32, c_int64, c_size_t, c_uint64, c_void_p


class Value(Structure):
    _fields_ = [("kind", c_int32), ("bits", c_int64)]


class String(Structure):
    _fields_ = [("data", c_char_p), ("size", c_size_t)]


class Error(Structure):  # brine allocates errors, so the first fields are enough
    _fields_ = [("status", c_int32), ("has_offset", c_bool), ("offset", c_uint64), ("what", c_char_p)]


brine = ctypes.CDLL("libbrine.so.0")


def call(function: str, *arguments: object) -> None:
    error = POINTER(Error)()
    if getattr(brine, function)(*arguments, byref(error)) != 0:
        message = error.contents.what.decode()
        brine.brine_error_free(error)
        raise RuntimeError(message)


document, order, found, price = c_void_p(), Value(), Value(), c_double()
call("brine_load_file", b"order.pkl", None, byref(document))
try:
    call("brine_document_root", document, byref(order))
    path = b"prices[0]"
    call("brine_at_path", order, String(path, len(path)), byref(found))
    call("brine_as_double", found, byref(price))
    print(price.value)
finally:
    brine.brine_document_free(document)
