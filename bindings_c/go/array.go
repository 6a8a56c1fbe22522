package brine

// #include <brine.h>
import "C"

import (
	"reflect"
	"runtime"
	"unsafe"
)

// Array returns a copy of a NumPy array or scalar. Unlike [Value.Decode], which leaves them as objects, it also reads
// record arrays and masked arrays.
func (v Value) Array() (made *Array, err error) {
	err = v.hold(func() error {
		limits := &orDefault(v.graph).options.Limits
		var pins runtime.Pinner
		defer pins.Unpin()
		cLimits := limits.toC(&pins)
		var view *C.brine_array
		if err := check(func(e errorSlot) status { return C.brine_as_array(v.c, &cLimits, &view, e) }); err != nil {
			return err
		}
		made, err = (&arrayCopier{owner: v, limits: limits}).take(view)
		return err
	})
	return made, err
}

type arrayCopier struct {
	*budget // for the size of the outermost array
	owner   Value
	limits  *Limits
}

// take copies a view, and frees it.
func (a *arrayCopier) take(view *C.brine_array) (*Array, error) {
	defer C.brine_array_free(view)
	var info C.brine_array_info
	err := check(func(e errorSlot) status { return C.brine_array_describe(view, &info, C.sizeof_brine_array_info, e) })
	if err != nil {
		return nil, err
	}
	if a.budget == nil {
		allowed := a.limits.budget(int(info.stored_bytes.size))
		a.budget = &allowed
	}
	if err := a.descend(); err != nil {
		return nil, err
	}
	defer a.ascend()
	if info.has_mask {
		return a.masked(view)
	}
	if err := a.allocate(1, unsafe.Sizeof(Array{})+uintptr(info.dtype_name.size)); err != nil {
		return nil, err
	}
	made := &Array{DType: goString(info.dtype_name), Shape: goCounts(info.shape, info.rank)}
	if info.kind == C.BRINE_NUMPY_RECORD {
		made.Fields, err = a.fields(view, int(info.field_count))
	} else {
		made.Data, err = a.elements(view, &info)
	}
	if err != nil {
		return nil, err
	}
	return made, nil
}

func (a *arrayCopier) masked(view *C.brine_array) (*Array, error) {
	var data, mask *C.brine_array
	if err := check(func(e errorSlot) status { return C.brine_array_unmask(view, &data, &mask, e) }); err != nil {
		return nil, err
	}
	made, err := a.take(data)
	if err != nil {
		C.brine_array_free(mask)
		return nil, err
	}
	made.Mask, err = a.take(mask)
	return made, err
}

func (a *arrayCopier) fields(view *C.brine_array, count int) ([]Field, error) {
	fields := make([]Field, count)
	for i := range fields {
		var name C.brine_string
		var column *C.brine_array
		err := check(func(e errorSlot) status { return C.brine_array_field(view, C.size_t(i), &name, &column, e) })
		if fields[i].Name = goString(name); err == nil {
			fields[i].Array, err = a.take(column)
		}
		if err != nil {
			return nil, underName(fields[i].Name, err)
		}
	}
	return fields, nil
}

// widened has Go's types for the small ones of ml_dtypes.
var widened = map[C.int32_t]DType{
	C.BRINE_NUMPY_FLOATING: Float32, C.BRINE_NUMPY_COMPLEX: Complex64,
	C.BRINE_NUMPY_SIGNED_INTEGER: Int8, C.BRINE_NUMPY_UNSIGNED_INTEGER: Int8,
}

func (a *arrayCopier) elements(view *C.brine_array, info *C.brine_array_info) (any, error) {
	if err := a.allocate(uint64(info.element_count), 2*uintptr(info.item_size)+interfaceSize); err != nil {
		return nil, err
	}
	count, dtype := int(info.element_count), DType(info.dtype)
	switch info.kind {
	case C.BRINE_NUMPY_SUBARRAY: // any other subarray has become more dimensions
		return nil, fail(ErrUnsupported, "a subarray in records that also hold objects can only be read by Value.Decode")
	case C.BRINE_NUMPY_OBJECT:
		return a.objects(view)
	case C.BRINE_NUMPY_UNICODE, C.BRINE_NUMPY_STRING:
		return texts[string](a, view, count)
	case C.BRINE_NUMPY_BYTES, C.BRINE_NUMPY_OPAQUE:
		return texts[[]byte](a, view, count)
	case C.BRINE_NUMPY_DATETIME, C.BRINE_NUMPY_TIMEDELTA:
		dtype = Int64
	}
	if wide, ok := widened[info.kind]; ok && dtype == UnknownDType && info.item_size <= 4 {
		dtype = wide
	}
	if dtype == UnknownDType {
		return nil, fail(ErrUnsupported, "Go has no type for %s", goString(info.dtype_name))
	}
	element := dataType(dtype, "")
	data := reflect.MakeSlice(reflect.SliceOf(element), count, count)
	room := cBytes(memoryOf(data))
	return data.Interface(), check(func(e errorSlot) status {
		return C.brine_array_read_range(view, 0, C.brine_dtype(dtypeOf(element)), room.data, room.size, 0, e)
	})
}

func (a *arrayCopier) objects(view *C.brine_array) ([]any, error) {
	values, err := a.owner.values(func(items *C.brine_value, capacity C.size_t, total *C.size_t, e errorSlot) status {
		return C.brine_array_objects(view, 0, items, capacity, total, e)
	})
	objects := make([]any, len(values))
	for i, value := range values {
		if err := value.decode(&objects[i], func(work uint64, _ int) error { return a.spend(work) }); err != nil {
			return nil, underIndex(i, err)
		}
	}
	return objects, err
}

func texts[T string | []byte](a *arrayCopier, view *C.brine_array, count int) ([]T, error) {
	made := make([]T, count)
	for i := range made {
		var buffer C.brine_buffer
		err := check(func(e errorSlot) status {
			return C.brine_array_text(view, C.uint64_t(i), C.brine_output{buffer: &buffer}, e)
		})
		if made[i] = T(takeString(&buffer)); err == nil {
			err = a.allocate(uint64(len(made[i])), 1)
		}
		if err != nil {
			return nil, err
		}
	}
	return made, nil
}
