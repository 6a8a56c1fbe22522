package brine

// #include <brine.h>
//
// static brine_status load_flat(char* data, size_t size, brine_load_options* load, brine_flatten_options* flatten,
//                               void* room, size_t capacity, brine_flat* flat, brine_error** e) {
//   return brine_load_flat(data, size, load, flatten, room, capacity, flat, e);
// }
import "C"

import (
	"cmp"
	"reflect"
	"runtime"
	"sync"
	"unsafe"
)

// Unmarshal decodes the pickle at the start of data into what target points to, in at most two calls into the library.
// Nothing refers to data afterwards. On an error the target may be partly filled.
//
// Into an interface, Python's values become:
//
//	None, bool, float, complex, str   nil, bool, float64, complex128, string
//	int                               int64, or *big.Int beyond that
//	bytes, bytearray                  []byte, ByteArray
//	list, deque, array.array          []any
//	tuple, set, frozenset             Tuple, Set, FrozenSet
//	dict, defaultdict, Counter        map[string]any, or Dict if any key is not a str
//	OrderedDict                       *OrderedDict
//	datetime                          time.Time if the instant is known, else DateTime
//	timedelta                         time.Duration, or TimeDelta beyond that
//	date, time, tzinfo                Date, Time, TimeZone
//	Decimal, Fraction, UUID           Decimal, *big.Rat, UUID
//	pathlib paths, range, slice       Path, Range, *Slice
//	NumPy array, NumPy scalar         *Array, the plain number or string
//	class or function                 Global
//	any other object                  its native, or *Tensor, or *Object
//	persistent id                     its native, or *Persistent
//
// Into any other type, a value is converted exactly or not at all; only float32 and complex64 round. Slices and arrays
// take any sequence, and NumPy arrays with as many dimensions. Maps take dicts, with arrays or structs for tuple keys;
// a map to struct{} takes a set. None fits a pointer, slice, map or interface. A type may also be an [Unmarshaler] or
// an encoding.TextUnmarshaler.
//
// A struct takes a dict or an object's attributes by name, or a tuple by position. A field's name is its own in
// snake_case, unless a tag gives another. Keys that the struct lacks are ignored. A missing key is an error, unless
// the field is a pointer or is tagged optional or omitempty, and is then left as it was:
//
//	type Layer struct {
//		_       struct{} `class:"net.Layer"` // an object must be of this class, and Marshal writes one
//		Width   int                          // "width"
//		Dropout *float64                     // may be None, or missing
//		Kind    string   `pickle:"type,optional"`
//		Cache   []byte   `pickle:"-"`
//	}
//
// What is shared in Python is shared in Go wherever it is decoded into the same pointer, slice or map type, so cycles
// come out as cycles.
func Unmarshal(data []byte, target any) error {
	return unmarshal(data, target, &plainGraph, nil, nil)
}

// plainGraph stands for every load that has no options. It is never changed.
var plainGraph graph

// UnmarshalWith is [Unmarshal] with options. Hooks add calls out of the library.
func UnmarshalWith(data []byte, target any, options *LoadOptions) error {
	if options == nil {
		return Unmarshal(data, target)
	}
	l := &loading{graph: &graph{options: *options}}
	defer l.end()
	if options.Classes != nil {
		l.graph.life = newLifetime() // of the tensors that hooks are given, which may point into data
		defer l.graph.life.closeAndWait()
	}
	if err := l.prepare(); err != nil {
		return err
	}
	return l.explain(unmarshal(data, target, l.graph, l.c, flattenOptions(options, &l.pins)))
}

func unmarshal(data []byte, target any, g *graph, load *C.brine_load_options, how *C.brine_flatten_options) error {
	room := takeRoom()
	defer room.release()
	if C.load_flat(cChars(data), C.size_t(len(data)), load, how, room.start(), roomSize,
		&room.flat, &room.failure) != C.BRINE_OK {
		return takeError(room.failure)
	}
	return room.begin(Value{graph: g}, len(data)).decodeRoot(target)
}

// Decode converts the value into what target points to, as [Unmarshal] does, with the options of its load. Its cost
// is that of all that the value reaches. A tensor decodes into a *Tensor.
func (v Value) Decode(target any) error {
	return v.decode(target, func(work uint64, inputSize int) error {
		if v.graph == nil || v.life == v.graph.life {
			return nil
		}
		return v.graph.spendInHook(work, inputSize)
	})
}

// decode reports its work, for callers that a file can make decode the same thing many times.
func (v Value) decode(target any, spend func(work uint64, inputSize int) error) error {
	if v.graph == nil {
		v.graph = &plainGraph
	}
	return v.hold(func() error {
		room := takeRoom()
		defer room.release()
		var pins runtime.Pinner
		defer pins.Unpin()
		if C.brine_flatten(v.c, flattenOptions(&v.graph.options, &pins), room.start(), roomSize, &room.flat,
			&room.failure) != C.BRINE_OK {
			return takeError(room.failure)
		}
		inputSize := int(room.flat.size / cellSize) // each cell took at least a byte of input
		if room.flat.size > roomSize {              // but a file may have multiplied them
			var measured C.uint64_t
			if C.brine_measure(v.c, &measured, &room.failure) != C.BRINE_OK {
				return takeError(room.failure)
			}
			inputSize = int(measured)
		}
		d := room.begin(v, inputSize)
		work := d.work
		err := d.decodeRoot(target)
		return cmp.Or(spend(uint64(room.flat.size)+work-d.work, inputSize), err)
	})
}

// As returns the value as a T. See [Value.Decode].
func As[T any](value Value) (T, error) {
	var result, zero T
	if err := value.Decode(&result); err != nil {
		return zero, err
	}
	return result, nil
}

// Unmarshaler is a type that decodes itself. The function that it is given converts the value into any other Go type,
// and may be tried with several until the method returns.
type Unmarshaler interface {
	UnmarshalPickle(decode func(target any) error) error
}

func flattenOptions(options *LoadOptions, pins *runtime.Pinner) *C.brine_flatten_options {
	return &C.brine_flatten_options{
		struct_size: C.sizeof_brine_flatten_options,
		limits:      options.Limits.toC(pins),
		no_views:    C.bool(options.NoViews),
	}
}

// A room is all the scratch memory of one decoding. Rooms are reused, so a small message allocates only its result.
type room struct {
	words   *[roomSize / 8]uint64
	flat    C.brine_flat
	failure *C.brine_error
	decoder decoder
}

const roomSize = 32 << 10

var rooms = sync.Pool{New: func() any { return &room{words: new([roomSize / 8]uint64)} }}

func takeRoom() *room { return rooms.Get().(*room) }

func (r *room) start() unsafe.Pointer { return unsafe.Pointer(r.words) }

func (r *room) begin(root Value, inputSize int) *decoder {
	start := r.start()
	if r.flat.overflow.data != nil {
		start = r.flat.overflow.data
	}
	r.decoder = decoder{
		block:     borrowBytes(start, r.flat.size),
		budget:    root.graph.options.Limits.budget(inputSize),
		root:      root,
		options:   &root.graph.options,
		chunkSize: min(max(inputSize, shortString), largestChunk),
	}
	return &r.decoder
}

func (r *room) release() {
	if r.flat.overflow.data != nil {
		C.brine_buffer_free(&r.flat.overflow)
	}
	*r = room{words: r.words}
	rooms.Put(r)
}

func (d *decoder) decodeRoot(target any) error { return d.decodeTo(d.at(0), target) }

func (d *decoder) decodeTo(c cell, target any) (err error) {
	if anything, ok := target.(*any); ok && anything != nil {
		*anything, err = d.dynamic(c)
		return err
	}
	pointer := reflect.ValueOf(target)
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		return fail(ErrInvalidArgument, "the target must be a pointer that is not nil, and it is %T", target)
	}
	if _, isKnown := d.recall(c, pointer.Type()); !isKnown {
		d.remember(c, pointer.Type(), target)
	}
	if native, ok := d.native(c); ok && reflect.TypeOf(native) == pointer.Type() && native == target {
		return d.convert(c, pointer.Elem()) // a reconstructor is filling it
	}
	return d.into(c, pointer.Elem())
}

func (d *decoder) tensor(c cell) (*Tensor, error) {
	handle := d.child(c, slotHandle)
	if handle.kind == KindNone {
		return nil, fail(ErrUnsupported, "a tensor needs its document: use Load or Open, and then Value.Decode")
	}
	if known, ok := d.recall(c, tensorType); ok {
		return known.(*Tensor), nil
	}
	tensor, err := d.root.part(cValue(c.kind, handle.data)).Tensor()
	if err == nil {
		d.remember(c, tensorType, tensor)
	}
	return tensor, err
}
