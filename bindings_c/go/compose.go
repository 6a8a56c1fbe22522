package brine

// #cgo noescape write_steps
// #cgo nocallback write_steps
// #include <brine.h>
//
// typedef struct { char* data; size_t capacity, size; } pickle_room;
//
// // Counts all bytes, also those that no longer fit.
// static brine_status fill_room(void* user, const void* data, size_t size, brine_error** e) {
//   pickle_room* room = user;
//   if (room->size + size <= room->capacity) memcpy(room->data + room->size, data, size);
//   room->size += size;
//   return BRINE_OK;
// }
//
// static brine_status write_steps(brine_value* steps, size_t count, char* text, size_t text_size, char* data,
//                                 size_t capacity, size_t* size, brine_error** e) {
//   pickle_room room = {data, capacity, 0};
//   brine_pickle_writer* writer;
//   brine_status status = brine_pickle_writer_new(fill_room, &room, &writer, e);
//   if (status == BRINE_OK) status = brine_pickle_writer_take(writer, steps, count, (brine_bytes){text, text_size}, e);
//   brine_pickle_writer_free(writer);
//   *size = room.size;
//   return status;
// }
import "C"

import (
	"bytes"
	"encoding/binary"
	"slices"
	"unicode/utf8"
	"unsafe"
)

// A composer is given a value part by part. While that is a tree of plain containers, it only notes steps, which the
// library turns into a pickle in one call. Anything else needs a graph, which is built with a call for each part.
type composer struct {
	builder
	shared  sharedValues
	isGraph bool

	steps []step
	text  []byte // of the steps
	room  []byte // for their pickle

	parts   []node // of all open containers of a graph
	opened  []container
	strings map[string]node
	globals map[Global]node
}

// A step has the layout of a node. Go keeps it in registers, which it cannot do with a C union.
type step struct {
	kind Kind
	bits uint64
}

var _ [unsafe.Sizeof(node{})]byte = [unsafe.Sizeof(step{})]byte{}

// A container is one of a graph that is being filled.
type container struct {
	kind  Kind
	made  node // unless it is immutable, and so can only be made at the end
	first int  // of its parts
}

const (
	stepStr    Kind = C.BRINE_STEP_STR
	stepBytes  Kind = C.BRINE_STEP_BYTES
	stepTuple  Kind = C.BRINE_STEP_TUPLE
	stepList   Kind = C.BRINE_STEP_LIST
	stepDict   Kind = C.BRINE_STEP_DICT
	stepClose  Kind = C.BRINE_STEP_CLOSE
	stepFinish Kind = C.BRINE_STEP_FINISH

	kindOrderedDict Kind = -1
)

func isImmutable(kind Kind) bool { return kind == KindTuple || kind == KindFrozenSet }

// add takes the results of a function that makes a node.
func (c *composer) add(made node, err error) error {
	c.addBits(Kind(made.kind), binary.NativeEndian.Uint64(made.as[:]))
	return err
}

func (c *composer) addBits(kind Kind, bits uint64) {
	if c.isGraph {
		c.parts = append(c.parts, cValue(kind, bits))
	} else {
		c.steps = append(c.steps, step{kind, bits})
	}
}

func (c *composer) addBool(truth bool) {
	if truth {
		c.addBits(KindBoolean, 1)
	} else {
		c.addBits(KindBoolean, 0)
	}
}

func (c *composer) addStr(text string) error {
	if !c.isGraph && utf8.ValidString(text) {
		c.text = append(c.text, text...)
		c.addBits(stepStr, uint64(len(text)))
		return nil
	}
	return c.buildStr(text)
}

func (c *composer) buildStr(text string) error {
	if err := c.startGraph(); err != nil { // only a graph's error can tell where the string is
		return err
	}
	return c.add(once(&c.strings, text, c.str))
}

func (c *composer) addBytes(data []byte) error {
	if c.isGraph {
		return c.add(c.bytes(KindBytes, data))
	}
	c.text = append(c.text, data...)
	c.addBits(stepBytes, uint64(len(data)))
	return nil
}

func (c *composer) class(class Global) (node, error) { return once(&c.globals, class, c.global) }

// once makes equal things a single time, which the pickle then shares.
func once[K comparable](known *map[K]node, key K, build func(K) (node, error)) (made node, err error) {
	if *known == nil {
		*known = map[K]node{}
	}
	made, ok := (*known)[key]
	if !ok {
		if made, err = build(key); err == nil {
			(*known)[key] = made
		}
	}
	return made, err
}

// open starts a container.
func (c *composer) open(kind Kind) error {
	if c.isGraph || kind < KindTuple || kind > KindDict {
		return c.openInGraph(kind)
	}
	c.addBits(kind-KindTuple+stepTuple, 0)
	return nil
}

func (c *composer) openInGraph(kind Kind) (err error) {
	if err := c.startGraph(); err != nil {
		return err
	}
	var made node
	if kind == KindDict || kind == kindOrderedDict {
		made, err = c.dict(kind == kindOrderedDict)
	} else if !isImmutable(kind) {
		made, err = c.items(kind)
	}
	c.opened = append(c.opened, container{kind, made, len(c.parts)})
	return err
}

func (c *composer) close() error {
	if c.isGraph {
		return c.closeInGraph()
	}
	c.addBits(stepClose, 0)
	return nil
}

func (c *composer) closeInGraph() error {
	last := c.opened[len(c.opened)-1]
	c.opened = c.opened[:len(c.opened)-1]
	parts := c.parts[last.first:]
	c.parts = c.parts[:last.first]
	switch {
	case isImmutable(last.kind):
		return c.add(c.items(last.kind, parts...))
	case Kind(last.made.kind) == KindDict:
		return c.add(last.made, c.setItems(last.made, parts))
	}
	return c.add(last.made, c.insert(last.made, parts))
}

// last is the part of a graph that was added last.
func (c *composer) last() *node { return &c.parts[len(c.parts)-1] }

// gather gives the nodes of the values that a function adds, which then are parts of nothing.
func (c *composer) gather(add func() error) ([]node, error) {
	if err := c.startGraph(); err != nil {
		return nil, err
	}
	first := len(c.parts)
	if err := add(); err != nil {
		return nil, err
	}
	nodes := slices.Clone(c.parts[first:])
	c.parts = c.parts[:first]
	return nodes, nil
}

// startGraph builds what the steps so far describe, and tells the shared values their nodes.
func (c *composer) startGraph() (err error) {
	if c.isGraph {
		return nil
	}
	c.isGraph = true
	var starts []int // of the open containers
	made, text := make([]node, len(c.steps)), c.text
	for i, step := range c.steps {
		switch step.kind {
		case stepTuple, stepList, stepDict:
			err = c.open(step.kind - stepTuple + KindTuple)
			made[i], starts = c.opened[len(starts)].made, append(starts, i)
		case stepClose:
			err = c.close()
			made[starts[len(starts)-1]], starts = *c.last(), starts[:len(starts)-1]
		case stepStr:
			err = c.addStr(string(text[:step.bits]))
			made[i], text = *c.last(), text[step.bits:]
		case stepBytes:
			err = c.addBytes(text[:step.bits])
			made[i], text = *c.last(), text[step.bits:]
		default:
			c.addBits(step.kind, step.bits)
			made[i] = *c.last()
		}
		if err != nil {
			return err
		}
	}
	for i := range c.shared.all {
		if value := &c.shared.all[i]; value.isMade {
			value.made = made[value.step]
		}
	}
	return nil
}

// pickle writes the steps. It takes a second call only if values from the builder make it larger than expected.
func (c *composer) pickle() ([]byte, error) {
	const longestOpcodes, header = 12, 64
	c.addBits(stepFinish, 0)
	steps := (*node)(unsafe.Pointer(&c.steps[0]))
	size := C.size_t(header + longestOpcodes*len(c.steps) + len(c.text))
	for {
		c.room = slices.Grow(c.room, int(size))
		var failure *C.brine_error
		if C.write_steps(steps, C.size_t(len(c.steps)), cChars(c.text), C.size_t(len(c.text)),
			cChars(c.room), C.size_t(cap(c.room)), &size, &failure) != C.BRINE_OK {
			return nil, takeError(failure)
		}
		if int(size) <= cap(c.room) {
			return bytes.Clone(c.room[:size]), nil
		}
	}
}
