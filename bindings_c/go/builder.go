package brine

// #include <brine.h>
//
// static brine_status make_bytes(brine_builder* builder, brine_kind kind, char* data, size_t size, brine_value* made,
//                                brine_error** e) {
//   return brine_make_bytes(builder, kind, brine_copy(data, size), made, e);
// }
// static brine_status make_array(brine_builder* builder, brine_string dtype, int64_t* shape, size_t rank, char* data,
//                                size_t size, brine_value* made, brine_error** e) {
//   return brine_make_array(builder, dtype, shape, rank, false, brine_copy(data, size), made, e);
// }
import "C"

import (
	"math"
	"math/big"
	"runtime"
	"slices"
	"time"
	"unsafe"
)

// A node is a value of a builder's.
type node = C.brine_value

// A builder makes a graph in the library.
type builder struct {
	c    *C.brine_builder
	lent *graph // In a hook, the graph whose values it takes as they are.
}

// get starts a builder of its own at the first use. If there is no memory for one, that use fails.
func (b *builder) get() *C.brine_builder {
	if b.c == nil {
		var made *C.brine_builder
		C.brine_builder_new(&made, nil)
		b.c = made
	}
	return b.c
}

func (b *builder) free() {
	if b.c != nil {
		C.brine_builder_free(b.c)
		b.c = nil
	}
}

// A fieldsForm is how a class takes the fields of a struct.
type fieldsForm int32

const (
	formArgs  fieldsForm = -1 // The class is called with them.
	formState fieldsForm = C.BRINE_FIELDS_STATE
)

var fieldsForms = map[string]fieldsForm{
	"": C.BRINE_FIELDS_DICT, "dict": C.BRINE_FIELDS_DICT, "slots": C.BRINE_FIELDS_SLOTS, "state": formState,
	"args": formArgs, "pydantic": C.BRINE_FIELDS_PYDANTIC, "pydantic1": C.BRINE_FIELDS_PYDANTIC1,
}

// withGraph gives a function the graph of a Go value.
func withGraph(value any, role role, limits *Limits, use func(root node) error) error {
	if own, ok := value.(Value); ok {
		return own.hold(func() error { return use(own.c) })
	}
	var b builder
	defer b.free()
	root, err := buildIn(builder{c: b.get()}, value, role, limits)
	if err != nil {
		return err
	}
	return use(root)
}

func makeNode(run func(*node, errorSlot) status) (made node, err error) {
	err = check(func(e errorSlot) status { return run(&made, e) })
	return made, err
}

func (b *builder) integer(number *big.Int) (node, error) {
	size := number.BitLen()/8 + 1
	if number.Sign() < 0 {
		number = new(big.Int).Add(number, new(big.Int).Lsh(big.NewInt(1), 8*uint(size)))
	}
	digits := number.FillBytes(make([]byte, size))
	slices.Reverse(digits)
	return makeNode(func(made *node, e errorSlot) status { return C.brine_make_integer(b.get(), cBytes(digits), made, e) })
}

func (b *builder) complex(number complex128) (node, error) {
	return makeNode(func(made *node, e errorSlot) status {
		return C.brine_make_complex(b.get(), C.double(real(number)), C.double(imag(number)), made, e)
	})
}

func (b *builder) str(text string) (node, error) {
	return makeNode(func(made *node, e errorSlot) status { return C.brine_make_str(b.get(), cString(text), made, e) })
}

func (b *builder) bytes(kind Kind, data []byte) (node, error) {
	return makeNode(func(made *node, e errorSlot) status {
		return C.make_bytes(b.get(), C.brine_kind(kind), cChars(data), C.size_t(len(data)), made, e)
	})
}

func (b *builder) items(kind Kind, items ...node) (node, error) {
	return makeNode(func(made *node, e errorSlot) status {
		return C.brine_make_items(b.get(), C.brine_kind(kind), unsafe.SliceData(items), C.size_t(len(items)), made, e)
	})
}

func (b *builder) dict(isOrdered bool) (node, error) {
	return makeNode(func(made *node, e errorSlot) status {
		return C.brine_make_dict(b.get(), C.bool(isOrdered), nil, 0, made, e)
	})
}

func (b *builder) global(class Global) (node, error) {
	return makeNode(func(made *node, e errorSlot) status {
		return C.brine_make_global(b.get(), cString(class.Module), cString(class.Name), made, e)
	})
}

func (b *builder) call(callee node, args ...node) (node, error) {
	return makeNode(func(made *node, e errorSlot) status {
		return C.brine_make_call(b.get(), callee, unsafe.SliceData(args), C.size_t(len(args)), made, e)
	})
}

func (b *builder) create(class node, args []node, kwargs node) (node, error) {
	return makeNode(func(made *node, e errorSlot) status {
		return C.brine_make_object(b.get(), class, unsafe.SliceData(args), C.size_t(len(args)), kwargs, made, e)
	})
}

func (b *builder) persistent(id node) (node, error) {
	return makeNode(func(made *node, e errorSlot) status { return C.brine_make_persistent(b.get(), id, made, e) })
}

// insert appends items, or adds them to a set.
func (b *builder) insert(target node, items []node) error {
	if len(items) == 0 {
		return nil
	}
	return check(func(e errorSlot) status {
		if Kind(target.kind) == KindSet {
			return C.brine_add(b.get(), target, unsafe.SliceData(items), C.size_t(len(items)), e)
		}
		return C.brine_append(b.get(), target, unsafe.SliceData(items), C.size_t(len(items)), e)
	})
}

// setItems takes keys and values in turn.
func (b *builder) setItems(target node, pairs []node) error {
	if len(pairs) == 0 {
		return nil
	}
	entries := (*C.brine_entry)(unsafe.Pointer(unsafe.SliceData(pairs)))
	err := check(func(e errorSlot) status {
		return C.brine_set_items(b.get(), target, entries, C.size_t(len(pairs)/2), e)
	})
	if err != nil || Kind(target.kind) != KindDict {
		return err
	}
	if size, err := (Value{c: target}).Len(); err != nil || size == len(pairs)/2 {
		return err
	}
	return fail(ErrOutOfRange, "two of the keys are equal in Python")
}

func (b *builder) setState(target, state node) error {
	return check(func(e errorSlot) status { return C.brine_set_state(b.get(), target, state, e) })
}

func (b *builder) addCall(target, callee node, args []node) error {
	return check(func(e errorSlot) status {
		return C.brine_add_call(b.get(), target, callee, unsafe.SliceData(args), C.size_t(len(args)), e)
	})
}

// setFields takes names and values in turn.
func (b *builder) setFields(target node, form fieldsForm, pairs []node) error {
	fields := (*C.brine_entry)(unsafe.Pointer(unsafe.SliceData(pairs)))
	return check(func(e errorSlot) status {
		return C.brine_set_fields(b.get(), target, C.brine_fields_form(form), fields, C.size_t(len(pairs)/2), e)
	})
}

func (b *builder) importValue(value Value) (made node, err error) {
	err = value.use(func(e errorSlot) status {
		if value.graph == nil || value.graph == b.lent {
			made = value.c
			return C.BRINE_OK
		} else if value.life != value.graph.life {
			return C.brine_fail(e, C.BRINE_UNSUPPORTED, cString("a Value that a hook is given can only be written alone, or returned"))
		}
		return C.brine_import(b.get(), value.graph.document, value.c, &made, e)
	})
	return made, err
}

func (b *builder) tensor(tensor *Tensor) (made node, err error) {
	err = tensor.share.use(func(e errorSlot) status { return C.brine_make_tensor(b.get(), tensor.c, &made, e) })
	return made, err
}

func (b *builder) stateDict(tensors *StateDict) (made node, err error) {
	err = tensors.share.use(func(e errorSlot) status { return C.brine_make_state_dict(b.get(), tensors.c, &made, e) })
	return made, err
}

func (b *builder) array(code string, shape []int64, data []byte) (node, error) {
	return makeNode(func(made *node, e errorSlot) status {
		return C.make_array(b.get(), cString(code), cCounts(shape), C.size_t(len(shape)), cChars(data), C.size_t(len(data)), made, e)
	})
}

func (b *builder) objectArray(shape []int64, elements []node) (node, error) {
	return makeNode(func(made *node, e errorSlot) status {
		return C.brine_make_object_array(b.get(), cCounts(shape), C.size_t(len(shape)), unsafe.SliceData(elements),
			C.size_t(len(elements)), made, e)
	})
}

// standard makes one of the standard types from its member of the union in brine_python.
func standard[T any](b *builder, kind Kind, content T) (node, error) {
	view := &C.brine_python{_type: C.brine_python_type(kind - C.BRINE_CELL_PYTHON)}
	copy(view.as[:], bytesOf([]T{content}))
	return makeNode(func(made *node, e errorSlot) status { return C.brine_make_python(b.get(), view, made, e) })
}

func wholeMicroseconds(nanoseconds int64) error {
	if nanoseconds%1000 != 0 {
		return fail(ErrOutOfRange, "Python counts whole microseconds: use Truncate(time.Microsecond) first")
	}
	return nil
}

func cZone(pins *runtime.Pinner, zone *TimeZone) C.brine_timezone {
	return C.brine_timezone{
		has_offset: C.bool(zone.HasOffset),
		offset:     C.int64_t(zone.Offset / time.Microsecond),
		key:        pinnedString(pins, zone.Key),
		name:       pinnedString(pins, zone.Name),
	}
}

// toC cuts a zone's offset to whole microseconds.
func (t DateTime) toC(pins *runtime.Pinner) C.brine_datetime {
	// The library refuses the extremes, where it could take a number that has wrapped around.
	field := func(number int) C.int32_t { return C.int32_t(max(math.MinInt32, min(number, math.MaxInt32))) }
	return C.brine_datetime{
		year: field(t.Year), month: field(int(t.Month)), day: field(t.Day),
		hour: field(t.Hour), minute: field(t.Minute), second: field(t.Second), microsecond: field(t.Microsecond),
		fold: C.bool(t.Fold), has_zone: t.Zone != nil, zone: cZone(pins, orDefault(t.Zone)),
	}
}

// dateTime also makes a date, a time or a zone, from that part of t.
func (b *builder) dateTime(kind Kind, t DateTime) (node, error) {
	var pins runtime.Pinner
	defer pins.Unpin()
	if err := wholeMicroseconds(int64(orDefault(t.Zone).Offset)); err != nil {
		return node{}, err
	}
	if kind == kindTimeZone {
		return standard(b, kind, t.toC(&pins).zone)
	}
	return standard(b, kind, t.toC(&pins))
}

func (b *builder) fraction(ratio *big.Rat) (node, error) {
	numerator, err := b.integer(ratio.Num())
	if err != nil {
		return node{}, err
	}
	denominator, err := b.integer(ratio.Denom())
	if err != nil {
		return node{}, err
	}
	return standard(b, kindFraction, C.brine_fraction{numerator: numerator, denominator: denominator})
}

func (b *builder) path(path Path) (node, error) {
	var pins runtime.Pinner
	defer pins.Unpin()
	return standard(b, kindPath, C.brine_path{
		text: pinnedString(&pins, path.Text), is_windows: C.bool(path.IsWindows), is_pure: C.bool(path.IsPure),
	})
}
