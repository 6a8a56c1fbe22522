package brine

// #include <brine.h>
import "C"

import (
	"reflect"
	"slices"
)

// DType is the type of a tensor's elements. The numbers are those of PyTorch's ScalarType.
type DType int32

// UnknownDType stands for one that brine does not know.
const (
	UnknownDType   DType = C.BRINE_DTYPE_UNKNOWN
	Uint8          DType = C.BRINE_DTYPE_UINT8
	Int8           DType = C.BRINE_DTYPE_INT8
	Int16          DType = C.BRINE_DTYPE_INT16
	Int32          DType = C.BRINE_DTYPE_INT32
	Int64          DType = C.BRINE_DTYPE_INT64
	Float16        DType = C.BRINE_DTYPE_FLOAT16
	Float32        DType = C.BRINE_DTYPE_FLOAT32
	Float64        DType = C.BRINE_DTYPE_FLOAT64
	Complex32      DType = C.BRINE_DTYPE_COMPLEX32
	Complex64      DType = C.BRINE_DTYPE_COMPLEX64
	Complex128     DType = C.BRINE_DTYPE_COMPLEX128
	Bool           DType = C.BRINE_DTYPE_BOOL
	QInt8          DType = C.BRINE_DTYPE_QINT8
	QUint8         DType = C.BRINE_DTYPE_QUINT8
	QInt32         DType = C.BRINE_DTYPE_QINT32
	BFloat16       DType = C.BRINE_DTYPE_BFLOAT16
	QUint4x2       DType = C.BRINE_DTYPE_QUINT4X2
	QUint2x4       DType = C.BRINE_DTYPE_QUINT2X4
	Bits1x8        DType = C.BRINE_DTYPE_BITS1X8
	Bits2x4        DType = C.BRINE_DTYPE_BITS2X4
	Bits4x2        DType = C.BRINE_DTYPE_BITS4X2
	Bits8          DType = C.BRINE_DTYPE_BITS8
	Bits16         DType = C.BRINE_DTYPE_BITS16
	Float8E5M2     DType = C.BRINE_DTYPE_FLOAT8_E5M2
	Float8E4M3FN   DType = C.BRINE_DTYPE_FLOAT8_E4M3FN
	Float8E5M2FNUZ DType = C.BRINE_DTYPE_FLOAT8_E5M2FNUZ
	Float8E4M3FNUZ DType = C.BRINE_DTYPE_FLOAT8_E4M3FNUZ
	Uint16         DType = C.BRINE_DTYPE_UINT16
	Uint32         DType = C.BRINE_DTYPE_UINT32
	Uint64         DType = C.BRINE_DTYPE_UINT64
	Float8E8M0FNU  DType = C.BRINE_DTYPE_FLOAT8_E8M0FNU
	Float4E2M1FNx2 DType = C.BRINE_DTYPE_FLOAT4_E2M1FN_X2
	BComplex32     DType = C.BRINE_DTYPE_BCOMPLEX32
)

// String returns PyTorch's name, such as "float32".
func (d DType) String() string { return C.GoString(C.brine_dtype_name(C.brine_dtype(d))) }

// ItemSize returns the bytes of one element: 1 where elements share a byte, and 0 for UnknownDType.
func (d DType) ItemSize() int { return int(C.brine_item_size(C.brine_dtype(d))) }

// FindDType returns the dtype with this name or alias.
func FindDType(name string) (dtype DType, ok bool) {
	dtype = DType(C.brine_find_dtype(cString(name)))
	return dtype, dtype != UnknownDType
}

// Element is a Go type that has a dtype.
type Element interface {
	bool | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float32 | float64 | complex64 | complex128
}

// DTypeOf returns the dtype of a Go type.
func DTypeOf[T Element]() DType { return dtypeOf(reflect.TypeFor[T]()) }

var elementTypes = [...]reflect.Type{
	Bool:       reflect.TypeFor[bool](),
	Int8:       reflect.TypeFor[int8](),
	Int16:      reflect.TypeFor[int16](),
	Int32:      reflect.TypeFor[int32](),
	Int64:      reflect.TypeFor[int64](),
	Uint8:      reflect.TypeFor[uint8](),
	Uint16:     reflect.TypeFor[uint16](),
	Uint32:     reflect.TypeFor[uint32](),
	Uint64:     reflect.TypeFor[uint64](),
	Float32:    reflect.TypeFor[float32](),
	Float64:    reflect.TypeFor[float64](),
	Complex64:  reflect.TypeFor[complex64](),
	Complex128: reflect.TypeFor[complex128](),
}

func dtypeOf(t reflect.Type) DType { return DType(slices.Index(elementTypes[:], t)) }
