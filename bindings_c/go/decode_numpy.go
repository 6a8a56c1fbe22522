package brine

import (
	"encoding/binary"
	"math"
	"reflect"
	"unsafe"
)

// plain sees through a NumPy scalar, and an array with no dimensions stays what it is.
func (d *decoder) plain(c cell) cell {
	if c.kind != kindNumpyScalar {
		return c
	}
	if d.isTime(c) {
		return cell{kind: kindNumpyTime, size: d.child(c, numpyValue).data, data: c.data}
	}
	return d.child(c, numpyValue)
}

func (d *decoder) dtype(array cell) DType { return DType(d.number(array, numpyDType)) }

func (d *decoder) isTime(array cell) bool {
	return d.dtype(array) == Int64 && timeFamily(d.peek(d.child(array, numpyName))) != ""
}

func asRow(c cell) cell {
	if c.kind == kindRow {
		return c
	}
	return cell{kind: kindRow, data: c.data}
}

// shape gives the dimensions that a row has left, as a tuple.
func (d *decoder) shape(row cell) cell {
	shape, axis := d.child(row, numpyShape), uint64(row.flags>>axisShift)
	return cell{kind: KindTuple, size: shape.size - axis, data: shape.data + axis*cellSize}
}

// count gives the number of elements in a row. A product can only wrap around on its way to a zero.
func (d *decoder) count(row cell) uint64 {
	count, shape := uint64(1), d.shape(row)
	for i := range int(shape.size) {
		count *= d.child(shape, i).data
	}
	return count
}

func (d *decoder) rowItem(row cell, index uint64) cell {
	if d.shape(row).size == 1 {
		return d.element(row, row.size+index)
	}
	row.flags += 1 << axisShift
	row.size += index * d.count(row)
	return row
}

func (d *decoder) element(array cell, index uint64) cell {
	elements, dtype := d.child(array, numpyElements), d.dtype(array)
	if dtype == UnknownDType {
		return d.child(elements, int(index))
	}
	size := uint64(storedSize(dtype))
	var padded [16]byte
	copy(padded[:], d.bytes(elements)[index*size:][:size])
	low, high := binary.LittleEndian.Uint64(padded[:]), binary.LittleEndian.Uint64(padded[8:])
	widen := func(single uint64) uint64 { return math.Float64bits(float64(math.Float32frombits(uint32(single)))) }
	switch dtype {
	case Bool:
		return cell{kind: KindBoolean, data: min(low, 1)}
	case Float16:
		return cell{kind: KindFloating, data: math.Float64bits(halfValue(uint16(low)))}
	case Float32:
		return cell{kind: KindFloating, data: widen(low)}
	case Float64:
		return cell{kind: KindFloating, data: low}
	case Complex64:
		return cell{kind: kindPair, size: widen(low), data: widen(low >> 32)}
	case Complex128:
		return cell{kind: kindPair, size: low, data: high}
	case Int8, Int16, Int32, Int64:
		if d.isTime(array) {
			return cell{kind: kindNumpyTime, size: low, data: array.data}
		}
		unused := 64 - 8*size
		return cell{kind: KindInteger, data: uint64(int64(low<<unused) >> unused)}
	}
	if low > math.MaxInt64 {
		return cell{kind: kindUnsigned, data: low}
	}
	return cell{kind: KindInteger, data: low}
}

// storedSize is DType.ItemSize for NumPy's numbers, with no call into the library.
func storedSize(dtype DType) uintptr {
	if dtype == Float16 {
		return 2
	}
	return elementTypes[dtype].Size()
}

func halfValue(bits uint16) float64 {
	exponent, fraction := int(bits>>10&0x1f), float64(bits&0x3ff)
	var magnitude float64
	switch {
	case exponent == 0:
		magnitude = math.Ldexp(fraction, -24)
	case exponent < 0x1f:
		magnitude = math.Ldexp(0x400+fraction, exponent-25)
	case fraction == 0:
		magnitude = math.Inf(1)
	default:
		return math.NaN()
	}
	return math.Copysign(magnitude, float64(int16(bits)))
}

// packed gives the bytes of items that are already laid out as Go's elements would be.
func (d *decoder) packed(items sequence, element reflect.Type) ([]byte, bool) {
	switch c := items.of; {
	case c.kind == KindBytes || c.kind == KindByteArray:
		return d.bytes(c), element == elementTypes[Uint8]
	case c.kind == kindRow && d.shape(c).size == 1 && !d.isTime(c):
		return d.packedRow(c, element)
	}
	return nil, false
}

func (d *decoder) packedRow(row cell, element reflect.Type) ([]byte, bool) {
	dtype := d.dtype(row)
	if dtype == UnknownDType || dtype == Bool || elementTypes[dtype] != element { // a Go bool must be exactly 0 or 1
		return nil, false
	}
	size := uint64(element.Size())
	return d.bytes(d.child(row, numpyElements))[row.size*size:][:d.count(row)*size], true
}

// memoryOf gives the bytes of a slice whose elements hold no pointers.
func memoryOf(slice reflect.Value) []byte {
	return unsafe.Slice((*byte)(slice.UnsafePointer()), slice.Len()*int(slice.Type().Elem().Size()))
}

// dataType is the type of the elements of Array.Data.
func dataType(dtype DType, name string) reflect.Type {
	switch {
	case dtype == Float16:
		return elementTypes[Float32]
	case dtype != UnknownDType:
		return elementTypes[dtype]
	case name == "object":
		return reflect.TypeFor[any]()
	case len(name) > 1 && name[1] == 'S':
		return reflect.TypeFor[[]byte]()
	}
	return stringType
}

func (d *decoder) array(c cell) (*Array, error) {
	return record(d, c, func(made *Array) (err error) {
		if made.DType, err = d.text(d.child(c, numpyName)); err != nil {
			return err
		}
		if c.kind == kindNumpyTime {
			made.Shape, made.Data = []int64{}, []int64{int64(c.size)}
			return nil
		}
		if c.kind == kindNumpyArray && c.size > numpyState {
			if err := d.convert(d.child(c, numpyState), reflect.ValueOf(&made.State).Elem()); err != nil {
				return under("state", err)
			}
		}
		row := asRow(c)
		if err := d.intoSlice(d.shape(row), reflect.ValueOf(&made.Shape).Elem()); err != nil {
			return err
		}
		element, count := dataType(d.dtype(row), made.DType), d.count(row)
		if err := d.allocate(count, element.Size()); err != nil {
			return err
		}
		data := reflect.MakeSlice(reflect.SliceOf(element), int(count), int(count))
		made.Data = data.Interface()
		if packed, ok := d.packedRow(row, element); ok {
			copy(memoryOf(data), packed)
			return nil
		}
		for i := range int(count) {
			if err := d.into(d.element(row, row.size+uint64(i)), data.Index(i)); err != nil {
				return underIndex(i, err)
			}
		}
		return nil
	})
}
