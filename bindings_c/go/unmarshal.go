package brine

// #include <brine.h>
//
// static brine_status load_flat(char* data, size_t size, brine_load_options* load, brine_flatten_options* flatten,
//                               void* room, size_t capacity, brine_flat* flat, brine_document** kept, brine_error** e) {
//   return brine_load_flat_deferring(data, size, load, flatten, room, capacity, flat, kept, e);
// }
import "C"

import (
	"cmp"
	"reflect"
	"runtime"
	"sync"
	"unsafe"
)

// Unmarshal decodes the pickle at the start of data into what target points to, mostly in one call into the library.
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
// take any sequence, arrays and tensors with as many dimensions, and a table's rows. Maps take dicts, with arrays or
// structs for tuple keys; a map to struct{} takes a set. An object fits whatever it stands for: see [Reading]. None, NA,
// NaT and a masked element leave a pointer, slice or map nil. A type may also be an [Unmarshaler] or an
// encoding.TextUnmarshaler.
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
	return unmarshal(data, target, &plainGraph, nil)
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
	return l.explain(unmarshal(data, target, l.graph, l.c))
}

func unmarshal(data []byte, target any, g *graph, load *C.brine_load_options) error {
	room := takeRoom()
	defer room.release()
	pinned(&room.pins, data) // a document that is kept points into it
	if C.load_flat(cChars(data), C.size_t(len(data)), load, room.ask(&g.options, target), room.start(), roomSize,
		&room.out.flat, &room.out.document, &room.out.failure) != C.BRINE_OK {
		return takeError(room.out.failure)
	}
	d := room.begin(Value{graph: g}, len(data))
	d.isOrphan = true
	return d.decodeRoot(target)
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
		if err := room.flatten(v.c, &v.graph.options, target); err != nil {
			return err
		}
		inputSize := int(room.out.flat.size / cellSize) // each cell took at least a byte of input
		if room.out.flat.size > roomSize {              // but a file may have multiplied them
			var measured C.uint64_t
			if C.brine_measure(v.c, &measured, &room.out.failure) != C.BRINE_OK {
				return takeError(room.out.failure)
			}
			inputSize = int(measured)
		}
		d := room.begin(v, inputSize)
		work := d.work
		err := d.decodeRoot(target)
		return cmp.Or(spend(uint64(room.out.flat.size)+work-d.work, inputSize), err)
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

// A room is all the scratch memory of one decoding. Rooms are reused, so a small message allocates only its result.
type room struct {
	words   *[roomSize / 8]uint64
	how     *C.brine_flatten_options
	out     *flattened
	pins    runtime.Pinner
	decoder decoder
}

// flattened is what the library hands over.
type flattened struct {
	flat     C.brine_flat
	document *C.brine_document
	failure  *C.brine_error
}

const roomSize = 32 << 10

var rooms = sync.Pool{New: func() any {
	return &room{words: new([roomSize / 8]uint64), how: new(C.brine_flatten_options), out: new(flattened)}
}}

func takeRoom() *room { return rooms.Get().(*room) }

func (r *room) start() unsafe.Pointer { return unsafe.Pointer(r.words) }

// ask gives the options for a block that fills this target. An interface takes objects as they are spelled.
func (r *room) ask(options *LoadOptions, target any) *C.brine_flatten_options {
	*r.how = C.brine_flatten_options{
		struct_size: C.sizeof_brine_flatten_options,
		limits:      options.Limits.toC(&r.pins),
		no_views:    C.bool(options.NoViews),
		views:       C.BRINE_VIEWS_ALL_PARTS,
	}
	if _, isInterface := target.(*any); !isInterface || options.Data {
		r.how.views = C.BRINE_VIEWS_READINGS
	}
	return r.how
}

func (r *room) flatten(value C.brine_value, options *LoadOptions, target any) error {
	if C.brine_flatten(value, r.ask(options, target), r.start(), roomSize, &r.out.flat, &r.out.failure) != C.BRINE_OK {
		return takeError(r.out.failure)
	}
	return nil
}

func (r *room) begin(root Value, inputSize int) *decoder {
	start := r.start()
	if r.out.flat.overflow.data != nil {
		start = r.out.flat.overflow.data
	}
	r.decoder = decoder{
		block:     borrowBytes(start, r.out.flat.size),
		budget:    root.graph.options.Limits.budget(inputSize),
		root:      root,
		options:   &root.graph.options,
		chunkSize: min(max(inputSize, shortString), largestChunk),
	}
	return &r.decoder
}

func (r *room) release() {
	if r.out.flat.overflow.data != nil {
		C.brine_buffer_free(&r.out.flat.overflow)
	}
	if r.out.document != nil {
		C.brine_document_free(r.out.document)
	}
	r.pins.Unpin()
	*r.how, *r.out, r.decoder = C.brine_flatten_options{}, flattened{}, decoder{}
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

func (d *decoder) handle(c cell) C.brine_value { return cValue(c.kind, d.child(c, slotHandle).data) }

// withElements decodes what is in an array or table. That has a block of its own, which is made only if a type asks.
func (d *decoder) withElements(c cell, wanted any, decode func(inner *decoder, elements cell) error) error {
	elements, err := elementsOf(d.handle(c))
	if err == nil && elements.as == d.handle(c).as {
		err = d.expected(wanted, c)
	}
	if err != nil {
		return err
	}
	room := takeRoom()
	defer room.release()
	if err := room.flatten(elements, d.options, nil); err != nil {
		return err
	}
	if err := cmp.Or(d.allocate(uint64(room.out.flat.size), 1), d.spend(workPerBlock)); err != nil {
		return err
	}
	if err := d.descend(); err != nil {
		return err
	}
	defer d.ascend()
	inner := room.begin(d.root, int(room.out.flat.size/cellSize))
	inner.budget, inner.isOrphan = d.budget, d.isOrphan
	defer func() { d.budget = inner.budget }()
	return decode(inner, inner.at(0))
}

func (d *decoder) tensor(c cell) (*Tensor, error) {
	if d.isOrphan {
		return nil, fail(ErrUnsupported, "a tensor needs its document: use Load or Open, and then Value.Decode")
	}
	if known, ok := d.recall(c, tensorType); ok {
		return known.(*Tensor), nil
	}
	tensor, err := d.root.part(d.handle(c)).Tensor()
	if err == nil {
		d.remember(c, tensorType, tensor)
	}
	return tensor, err
}
