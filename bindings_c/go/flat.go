package brine

// #include <brine.h>
import "C"

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"slices"
	"unsafe"
)

// A block is a whole graph in the flat form that brine.h describes.
type block []byte

// A cell is a brine_cell.
type cell struct {
	kind  Kind
	flags uint32
	size  uint64
	data  uint64
}

const cellSize = C.sizeof_brine_cell

const (
	kindDate        Kind = C.BRINE_CELL_PYTHON + C.BRINE_PYTHON_DATE
	kindTime        Kind = C.BRINE_CELL_PYTHON + C.BRINE_PYTHON_TIME
	kindDateTime    Kind = C.BRINE_CELL_PYTHON + C.BRINE_PYTHON_DATETIME
	kindTimeDelta   Kind = C.BRINE_CELL_PYTHON + C.BRINE_PYTHON_TIMEDELTA
	kindTimeZone    Kind = C.BRINE_CELL_PYTHON + C.BRINE_PYTHON_TIMEZONE
	kindDecimal     Kind = C.BRINE_CELL_PYTHON + C.BRINE_PYTHON_DECIMAL
	kindFraction    Kind = C.BRINE_CELL_PYTHON + C.BRINE_PYTHON_FRACTION
	kindUUID        Kind = C.BRINE_CELL_PYTHON + C.BRINE_PYTHON_UUID
	kindPath        Kind = C.BRINE_CELL_PYTHON + C.BRINE_PYTHON_PATH
	kindRange       Kind = C.BRINE_CELL_PYTHON + C.BRINE_PYTHON_RANGE
	kindSlice       Kind = C.BRINE_CELL_PYTHON + C.BRINE_PYTHON_SLICE
	kindDeque       Kind = C.BRINE_CELL_PYTHON + C.BRINE_PYTHON_DEQUE
	kindDefaultDict Kind = C.BRINE_CELL_PYTHON + C.BRINE_PYTHON_DEFAULTDICT
	kindCounter     Kind = C.BRINE_CELL_PYTHON + C.BRINE_PYTHON_COUNTER
	kindFrozenDict  Kind = C.BRINE_CELL_PYTHON + C.BRINE_PYTHON_FROZENDICT
	kindPackedArray Kind = C.BRINE_CELL_PYTHON + C.BRINE_PYTHON_ARRAY
	kindNumpyScalar Kind = C.BRINE_CELL_NUMPY_SCALAR
	kindNumpyArray  Kind = C.BRINE_CELL_NUMPY_ARRAY
)

// Parts of a NumPy array have no cells in the block, so they are made up on the way.
const (
	kindRow       Kind = 1000 + iota // data is the array's, size its first element, and flags hold its axis
	kindUnsigned                     // data is a uint64
	kindPair                         // size and data are the bits of a complex128
	kindNumpyTime                    // data is the array's or scalar's, and size is the count of units

	axisShift = 8
)

const (
	flagShared   = C.BRINE_CELL_SHARED
	flagOrdered  = C.BRINE_CELL_ORDERED
	flagCreated  = C.BRINE_CELL_CREATED
	flagTensor   = C.BRINE_CELL_TENSOR
	flagMissing  = C.BRINE_CELL_MISSING
	flagWhole    = C.BRINE_CELL_WHOLE
	flagDeferred = C.BRINE_CELL_DEFERRED

	slotType       = C.BRINE_SLOT_TYPE
	slotArgs       = C.BRINE_SLOT_ARGS
	slotKwargs     = C.BRINE_SLOT_KWARGS
	slotItems      = C.BRINE_SLOT_ITEMS
	slotEntries    = C.BRINE_SLOT_ENTRIES
	slotAttrs      = C.BRINE_SLOT_ATTRS
	slotState      = C.BRINE_SLOT_STATE
	slotNative     = C.BRINE_SLOT_NATIVE
	slotNativeType = C.BRINE_SLOT_NATIVE_TYPE
	slotHandle     = C.BRINE_SLOT_HANDLE
	slotCalls      = C.BRINE_SLOT_CALLS
	slotRole       = C.BRINE_SLOT_ROLE
	slotScalar     = C.BRINE_SLOT_SCALAR
	slotSequence   = C.BRINE_SLOT_SEQUENCE
	slotMapping    = C.BRINE_SLOT_MAPPING
	slotRecord     = C.BRINE_SLOT_RECORD
	slotTime       = C.BRINE_SLOT_TIME
)

// The cells of a NumPy array or scalar.
const (
	numpyName = iota
	numpyDType
	numpyShape
	numpyElements
	numpyState
	numpyValue = numpyShape // of a scalar
)

func (b block) at(offset uint64) cell {
	return *(*cell)(unsafe.Pointer((*[cellSize]byte)(b[offset:])))
}

func (b block) child(c cell, index int) cell { return b.at(c.data + uint64(index)*cellSize) }

func (b block) number(c cell, index int) int64 { return int64(b.child(c, index).data) }

func (b block) bytes(c cell) []byte { return b[c.data : c.data+c.size] }

// peek gives text that must not outlive the block.
func (b block) peek(c cell) string { return unsafe.String(unsafe.SliceData(b.bytes(c)), c.size) }

func (b block) complex(c cell) complex128 {
	if c.kind == KindComplex {
		c.size, c.data = b.child(c, 0).data, b.child(c, 1).data
	}
	return complex(math.Float64frombits(c.size), math.Float64frombits(c.data))
}

// bigInteger takes any kind of integer, and returns nil for other cells.
func (b block) bigInteger(c cell) *big.Int {
	switch c.kind {
	case KindBoolean, KindInteger:
		return big.NewInt(int64(c.data))
	case kindUnsigned:
		return new(big.Int).SetUint64(c.data)
	case KindBigInteger:
		digits := slices.Clone(b.bytes(c))
		slices.Reverse(digits)
		number := new(big.Int).SetBytes(digits)
		if digits[0] >= 0x80 {
			number.Sub(number, new(big.Int).Lsh(big.NewInt(1), 8*uint(len(digits))))
		}
		return number
	}
	return nil
}

// narrow turns a big integer into an unsigned one, if it is that small.
func (b block) narrow(c cell) cell {
	if c.kind == KindBigInteger && c.size == 9 && b.bytes(c)[8] == 0 {
		return cell{kind: kindUnsigned, data: binary.LittleEndian.Uint64(b.bytes(c))}
	}
	return c
}

// content gives an object as the library reads it in the role of this slot. Otherwise it gives the cell itself.
func (b block) content(c cell, slot int) (cell, bool) {
	if c.kind == KindObject && uint64(slot) < c.size {
		if content := b.child(c, slot); content.kind != KindNone {
			return content, true
		}
	}
	return c, false
}

func (b block) isClass(object cell, class Global) bool {
	global := b.child(object, slotType)
	return global.kind == KindGlobal && b.peek(b.child(global, 0)) == class.Module && b.peek(b.child(global, 1)) == class.Name
}

// describe names a value for a message.
func (b block) describe(c cell) string {
	const quoted = 40
	text := func(c cell, index int) string { return abridge(b.peek(b.child(c, index)), 2*quoted) }
	switch c.kind {
	case KindInteger:
		return fmt.Sprint("int ", int64(c.data))
	case kindUnsigned:
		return fmt.Sprint("int ", c.data)
	case KindFloating:
		return fmt.Sprint("float ", math.Float64frombits(c.data))
	case kindPair:
		return "complex"
	case KindStr:
		return fmt.Sprintf("str %q", abridge(b.peek(c), quoted))
	case KindObject:
		if class := b.child(c, slotType); class.kind == KindGlobal {
			return text(class, 0) + "." + text(class, 1) + " object"
		}
	case KindGlobal:
		return text(c, 0) + "." + text(c, 1)
	case kindNumpyArray, kindRow:
		return "NumPy array of " + text(c, numpyName)
	case kindNumpyScalar, kindNumpyTime:
		return "NumPy " + text(c, numpyName)
	}
	if c.kind >= kindDate && c.kind <= kindPackedArray {
		return [...]string{"date", "time", "datetime", "timedelta", "tzinfo", "Decimal", "Fraction", "UUID", "path",
			"range", "slice", "deque", "defaultdict", "Counter", "frozendict", "array"}[c.kind-kindDate]
	}
	return c.kind.String()
}
