package brine

// #include <brine.h>
// extern brine_status brineGoInBand(void*, brine_value, bool*, brine_error**);
// extern brine_status brineGoReplace(void*, brine_value, brine_builder*, bool*, brine_value*, brine_error**);
// extern brine_status brineGoNote(void*, brine_string, brine_error**);
import "C"

import (
	"bytes"
	"io"
	"math"
	"unsafe"
)

// PickleProtocol is a choice of pickle's protocol. The zero value means the default, which is 4.
type PickleProtocol struct {
	number int
	isSet  bool
}

// Protocol chooses one of pickle's protocols, from 0 to 5.
func Protocol(number int) PickleProtocol { return PickleProtocol{number, true} }

func (p PickleProtocol) toC() (isSet C.bool, number C.int32_t) {
	return C.bool(p.isSet), C.int32_t(max(-1, min(p.number, math.MaxInt32)))
}

// DumpOptions says how a pickle is written.
type DumpOptions struct {
	Limits   Limits
	Protocol PickleProtocol
	// InBand is protocol 5's buffer_callback. It is asked about each bytes or bytearray, which it may not keep, and
	// returns false to carry that out of band.
	InBand func(data []byte) (bool, error)
	// Replace is asked once about each object and persistent id. What it returns is written in its place, such as a
	// [Persistent] for Python's persistent_id; nil keeps the value. The Value is valid until it returns.
	Replace func(value Value) (any, error)
	// Respell spells what an old protocol has no opcode for as CPython does, such as a nested class below protocol 4.
	Respell bool
	// KeepCalls also writes the [Document.Calls] of the document that the value, a [Value], belongs to.
	KeepCalls bool
	// Note is told of each class that the protocol has to write as another.
	Note func(sentence string)
}

// Marshal returns the pickle of a Go value. It is the reverse of [Unmarshal]: every type that decodes there is written
// as what it came from, and besides:
//
//	slice, array                   list, tuple; of bytes, bytes
//	map, map to struct{}           dict, set; with sorted keys
//	struct                         dict; with a class tag, an instance; with a tuple tag or as a key, a tuple
//	nil pointer or interface       None; but a nil slice or map is empty
//	time.Time                      datetime with a fixed offset; it must be whole microseconds
//	Value                          itself, exactly as it was read
//	Marshaler                      what it returns
//	encoding.TextMarshaler         str
//
// A class tag also says how the class is built, which Python does not check:
//
//	class:"m.C"            an ordinary class or dataclass
//	class:"m.C,slots"      a class with __slots__, or a dataclass with slots that is not frozen
//	class:"m.C,state"      a dataclass that is frozen and has slots: the fields in order
//	class:"m.C,args"       a namedtuple, an exception, an enum, or any call m.C(fields...)
//	class:"m.C,pydantic"   a model of pydantic 2; for pydantic 1, pydantic1
//
// Pointers, slices and maps that are met twice are shared in Python, so cycles work. A value that shares nothing and
// holds no instance or set takes one call into the library, and one more for each time, big number or array.
func Marshal(value any) ([]byte, error) {
	if _, isBuilt := value.(Value); !isBuilt {
		e := takeEncoder()
		defer e.release()
		if err := e.encodeAny(value, place{}); err != nil {
			return nil, err
		}
		if !e.isGraph {
			return e.pickle()
		}
		value = Value{c: *e.last()}
	}
	var pickle bytes.Buffer
	if err := Dump(&pickle, value, nil); err != nil {
		return nil, err
	}
	return pickle.Bytes(), nil
}

// Marshaler is a type that gives another Go value, such as an [*Object], to be written in its place.
type Marshaler interface {
	MarshalPickle() (any, error)
}

// Dump is [Marshal] to a writer, with options. The writer may have been given a part when it fails.
func Dump(w io.Writer, value any, options *DumpOptions) error {
	return dump(toWriter(w), value, orDefault(options))
}

// DumpFile is [Dump] to a file, which is replaced once the whole pickle is written.
func DumpFile(path string, value any, options *DumpOptions) error {
	return dump(toFile(path), value, orDefault(options))
}

// A dumping is what the user pointer of a dump's callbacks stands for.
type dumping struct {
	*causes
	*DumpOptions
	graph graph
}

func (d *dumping) note(sentence string) { d.Note(sentence) }

func dump(to output, value any, options *DumpOptions) error {
	return to.write(func(c *call, out C.brine_output) error {
		how := C.brine_dump_options{struct_size: C.sizeof_brine_dump_options, limits: options.Limits.toC(&c.pins)}
		how.has_protocol, how.protocol = options.Protocol.toC()
		if options.InBand != nil {
			how.in_band = C.brine_in_band_fn(C.brineGoInBand)
		}
		if options.Replace != nil {
			how.replace = C.brine_replace_fn(C.brineGoReplace)
		}
		if options.Note != nil {
			how.note = C.brine_note_fn(C.brineGoNote)
		}
		root, _ := value.(Value)
		if how.respell = C.bool(options.Respell); options.KeepCalls && root.graph != nil {
			how.document = root.graph.document
		}
		if how.in_band != nil || how.replace != nil || how.note != nil {
			job := &dumping{&c.causes, options, graph{options: LoadOptions{Limits: options.Limits}}}
			if root.graph != nil {
				job.graph.natives = root.graph.natives
			}
			how.user = c.user(job)
		}
		return withGraph(value, asValue, &options.Limits, func(root C.brine_value) error {
			return check(func(e errorSlot) status { return C.brine_dump(root, &how, out, e) })
		})
	})
}

//export brineGoInBand
func brineGoInBand(user unsafe.Pointer, value C.brine_value, isInBand *C.bool, e **C.brine_error) C.brine_status {
	hook := userOf(user).(*dumping)
	return hook.run(e, ErrHookFailed, func() error {
		return Value{c: value}.ViewBytes(func(data []byte) error {
			answer, err := hook.InBand(data)
			*isInBand = C.bool(answer)
			return err
		})
	})
}

//export brineGoReplace
func brineGoReplace(user unsafe.Pointer, value C.brine_value, with *C.brine_builder, isReplaced *C.bool, replacement *C.brine_value, e **C.brine_error) C.brine_status {
	hook := userOf(user).(*dumping)
	return hook.run(e, ErrHookFailed, func() error {
		return hook.graph.lend(value, with, func(value Value) error {
			other, err := hook.Replace(value)
			if err == nil && other != nil {
				*isReplaced = true
				*replacement, err = value.build(other)
			}
			return err
		})
	})
}
