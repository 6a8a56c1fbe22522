package brine

// #include <brine.h>
import "C"

import (
	"cmp"
	"encoding/binary"
	"iter"
	"runtime"
	"unsafe"
)

// Kind is one of the kinds of Python value.
type Kind int32

// The set of kinds is closed. Every instance of another class is a KindObject.
const (
	KindInvalid    Kind = -1 // Of a Value that holds an error.
	KindNone       Kind = C.BRINE_KIND_NONE
	KindBoolean    Kind = C.BRINE_KIND_BOOLEAN
	KindInteger    Kind = C.BRINE_KIND_INTEGER
	KindBigInteger Kind = C.BRINE_KIND_BIG_INTEGER // Outside the range of int64.
	KindFloating   Kind = C.BRINE_KIND_FLOATING
	KindComplex    Kind = C.BRINE_KIND_COMPLEX
	KindStr        Kind = C.BRINE_KIND_STR
	KindBytes      Kind = C.BRINE_KIND_BYTES
	KindByteArray  Kind = C.BRINE_KIND_BYTEARRAY
	KindTuple      Kind = C.BRINE_KIND_TUPLE
	KindList       Kind = C.BRINE_KIND_LIST
	KindDict       Kind = C.BRINE_KIND_DICT
	KindSet        Kind = C.BRINE_KIND_SET
	KindFrozenSet  Kind = C.BRINE_KIND_FROZENSET
	KindGlobal     Kind = C.BRINE_KIND_GLOBAL
	KindObject     Kind = C.BRINE_KIND_OBJECT
	KindPersistent Kind = C.BRINE_KIND_PERSISTENT
)

// String returns the kind as Python users know it: "None", "bool", "int"...
func (k Kind) String() string { return C.GoString(C.brine_kind_name(C.brine_kind(k))) }

// Value is one Python value inside a document or checkpoint. The zero Value is None.
//
// A lookup that fails gives a Value that holds the error, and every method of that returns it. So a chain of lookups
// needs one check, at its end.
type Value struct {
	c     C.brine_value
	graph *graph
	life  *lifetime // the graph's, or that of the hook that was lent the value
	err   error
}

func (g *graph) value(c C.brine_value) Value { return Value{c: c, graph: g, life: g.life} }

func cValue(kind Kind, bits uint64) C.brine_value {
	value := C.brine_value{kind: C.brine_kind(kind)}
	binary.NativeEndian.PutUint64(value.as[:], bits)
	return value
}

// part is another value of the same graph.
func (v Value) part(c C.brine_value) Value { return Value{c: c, graph: v.graph, life: v.life} }

// hold runs a function while the value cannot be freed.
func (v Value) hold(run func() error) error {
	if v.err != nil {
		return v.err
	}
	if v.life != nil {
		if err := v.life.enter(); err != nil {
			return err
		}
		defer v.life.leave()
	}
	return run()
}

func (v Value) use(run func(errorSlot) status) error {
	return v.hold(func() error { return check(run) })
}

// Err returns the failure of the lookup that gave this value, or [ErrClosed], or nil.
func (v Value) Err() error { return v.hold(func() error { return nil }) }

// Kind returns the kind of the value.
func (v Value) Kind() Kind {
	if v.err != nil {
		return KindInvalid
	}
	return Kind(v.c.kind)
}

// Is reports whether the two are one value, as Python's "is" does.
func (v Value) Is(other Value) bool {
	return v.err == nil && other.err == nil && v.c.kind == other.c.kind && v.c.as == other.c.as &&
		(v.graph == other.graph || v.Kind() <= KindInteger || v.Kind() == KindFloating)
}

func (v Value) lookUp(find func(found *C.brine_value) error) Value {
	var found C.brine_value
	if err := v.hold(func() error { return find(&found) }); err != nil {
		return Value{err: err}
	}
	return v.part(found)
}

// Get is Python's value[key]. The key is a Value or anything that [Marshal] takes, and an index may be negative.
func (v Value) Get(key any) Value {
	return v.lookUp(func(found *C.brine_value) error {
		if text, ok := key.(string); ok {
			return check(func(e errorSlot) status { return C.brine_get_str(v.c, cString(text), found, e) })
		}
		return withKey(key, func(key C.brine_value, e errorSlot) status { return C.brine_get(v.c, key, found, e) })
	})
}

// Attr returns an attribute of an object or OrderedDict, whether it was saved from __dict__ or from __slots__.
func (v Value) Attr(name string) Value {
	return v.lookUp(func(found *C.brine_value) error {
		return check(func(e errorSlot) status { return C.brine_attr(v.c, cString(name), found, e) })
	})
}

// AtPath follows a path of keys, indices and attributes, such as "config.layers[2].width", within the limits of the load.
func (v Value) AtPath(path string) Value {
	return v.lookUp(func(found *C.brine_value) error {
		var pins runtime.Pinner
		defer pins.Unpin()
		limits := orDefault(v.graph).options.Limits.toC(&pins)
		return check(func(e errorSlot) status { return C.brine_at_path_with(v.c, cString(path), &limits, found, e) })
	})
}

// Contains is Python's "key in value", for a set, frozenset or dict.
func (v Value) Contains(key any) (bool, error) {
	var isThere C.bool
	err := v.hold(func() error {
		return withKey(key, func(key C.brine_value, e errorSlot) status { return C.brine_contains(v.c, key, &isThere, e) })
	})
	return bool(isThere), err
}

func withKey(key any, run func(C.brine_value, errorSlot) status) error {
	use := func(key C.brine_value) error { return check(func(e errorSlot) status { return run(key, e) }) }
	if index, ok := key.(int); ok {
		return use(cValue(KindInteger, uint64(index)))
	}
	return withGraph(key, asKey, new(Limits), use)
}

// Len returns the number of items or entries.
func (v Value) Len() (int, error) {
	var size C.size_t
	err := v.use(func(e errorSlot) status { return C.brine_size(v.c, &size, e) })
	return int(size), err
}

// Items returns the items of a tuple, list or set, or of an object that stands for one.
func (v Value) Items() ([]Value, error) {
	return v.values(func(items *C.brine_value, capacity C.size_t, total *C.size_t, e errorSlot) status {
		return C.brine_items(v.c, 0, items, capacity, total, e)
	})
}

// Entries yields the keys and values of a dict, or of an object that stands for one, in file order.
func (v Value) Entries() (iter.Seq2[Value, Value], error) {
	return v.pairs(func(entries *C.brine_entry, capacity C.size_t, total *C.size_t, e errorSlot) status {
		return C.brine_entries(v.c, 0, entries, capacity, total, e)
	})
}

// Attrs yields the names and values of the attributes of an object or OrderedDict.
func (v Value) Attrs() (iter.Seq2[Value, Value], error) {
	return v.pairs(func(entries *C.brine_entry, capacity C.size_t, total *C.size_t, e errorSlot) status {
		return C.brine_attrs(v.c, 0, entries, capacity, total, e)
	})
}

// Kwargs yields the keyword arguments with which an object was created.
func (v Value) Kwargs() (iter.Seq2[Value, Value], error) {
	return v.pairs(func(entries *C.brine_entry, capacity C.size_t, total *C.size_t, e errorSlot) status {
		return C.brine_object_kwargs(v.c, 0, entries, capacity, total, e)
	})
}

func (v Value) values(page func(*C.brine_value, C.size_t, *C.size_t, errorSlot) status) (values []Value, err error) {
	err = v.hold(func() error {
		items, err := paged(page)
		values = make([]Value, len(items))
		for i, item := range items {
			values[i] = v.part(item)
		}
		return err
	})
	return values, err
}

func (v Value) pairs(page func(*C.brine_entry, C.size_t, *C.size_t, errorSlot) status) (iter.Seq2[Value, Value], error) {
	var entries []C.brine_entry
	err := v.hold(func() (err error) {
		entries, err = paged(page)
		return err
	})
	return func(yield func(Value, Value) bool) {
		for _, entry := range entries {
			if !yield(v.part(entry.key), v.part(entry.value)) {
				return
			}
		}
	}, err
}

// ValueInfo is what a pickle says about a value besides its content. What does not apply is zero, so None.
type ValueInfo struct {
	Resolved  Value  // The Value that a reconstructor returned for it, or else the value itself.
	Class     Global // An object's class or function. It is empty if the pickle computes that.
	Callee    Value  // What the pickle calls to make an object.
	Args      Value  // An object's arguments, as a tuple.
	ID        Value  // Of a persistent id.
	State     Value
	HasState  bool
	IsCreated bool // Whether the object was created by __new__, and not by a call.
	IsOrdered bool // Whether it is an OrderedDict.
	IsPython2 bool // Whether it was a Python 2 str.
	IsTensor  bool
	IsArray   bool // Whether it claims to be a NumPy array or scalar.
}

// Describe returns what the pickle says about the value besides its content.
func (v Value) Describe() (described ValueInfo, err error) {
	err = v.hold(func() error {
		var info C.brine_value_info
		err := check(func(e errorSlot) status { return C.brine_describe(v.c, &info, C.sizeof_brine_value_info, e) })
		described = ValueInfo{
			Resolved: v.part(info.resolved), Class: Global{goString(info.module), goString(info.name)},
			Callee: v.part(info.callee), Args: v.part(info.args), ID: v.part(info.id), State: v.part(info.state),
			HasState: bool(info.has_state), IsCreated: bool(info.is_created), IsOrdered: bool(info.is_ordered),
			IsPython2: bool(info.is_python2), IsTensor: bool(info.is_tensor), IsArray: bool(info.is_array),
		}
		return err
	})
	return described, err
}

// Native returns the Go value that a hook made for an object or persistent id. If none did, that is [ErrWrongType].
func (v Value) Native() (any, error) {
	var number uintptr
	err := v.use(func(e errorSlot) status {
		return C.brine_as_native(v.c, nativeType, (*unsafe.Pointer)(unsafe.Pointer(&number)), e)
	})
	if err != nil {
		return nil, err
	}
	if native, ok := v.graph.native(number); ok {
		return native, nil
	}
	return nil, fail(ErrWrongType, "the native of this value stayed with its own document")
}

// Spend counts work that the input can make a hook repeat, such as bytes copied, against the Work limit. It is for the
// value that a hook is given.
func (v Value) Spend(work uint64) error {
	if v.life == nil || v.life.builder.c == nil {
		return cmp.Or(v.err, fail(ErrInvalidArgument, "only a MakeFunc, AtBuild or Replace hook can spend"))
	}
	return v.use(func(e errorSlot) status { return C.brine_builder_spend(v.life.builder.c, C.uint64_t(work), e) })
}

// ViewBytes lends the content of bytes, a bytearray or a Python 2 str to a function, with no copy. The memory outlasts a
// Close until the function returns. The function must neither change the slice nor keep it.
func (v Value) ViewBytes(use func(data []byte) error) error {
	return v.hold(func() error {
		var bytes C.brine_bytes
		if err := check(func(e errorSlot) status { return C.brine_as_bytes(v.c, &bytes, e) }); err != nil {
			return err
		}
		return use(borrowBytes(bytes.data, bytes.size))
	})
}
