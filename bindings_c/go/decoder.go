package brine

import (
	"fmt"
	"reflect"
	"time"
	"unsafe"
)

// A decoder makes Go values from a block. It recurses, within the Depth limit.
type decoder struct {
	block
	budget
	root      Value
	options   *LoadOptions
	isOrphan  bool // Whether the document is gone once the decoding is over.
	memo      map[memoKey]any
	memoOrder []memoKey // so that a failed attempt can be forgotten
	locations map[string]*time.Location
	chunk     []byte // short strings are cut from it
	chunkSize int
}

// A memoKey is a shared value as one Go type, which is nil for an interface.
type memoKey struct {
	data uint64
	as   reflect.Type
}

func (d *decoder) recall(c cell, as reflect.Type) (any, bool) {
	if c.flags&flagShared == 0 {
		return nil, false
	}
	known, ok := d.memo[memoKey{c.data, as}]
	return known, ok
}

// remember is called before a container is filled, so that cycles find it.
func (d *decoder) remember(c cell, as reflect.Type, made any) {
	if c.flags&flagShared == 0 {
		return
	}
	if d.memo == nil {
		d.memo = map[memoKey]any{}
	}
	d.memo[memoKey{c.data, as}] = made
	d.memoOrder = append(d.memoOrder, memoKey{c.data, as})
}

func (d *decoder) forgetSince(count int) {
	for _, key := range d.memoOrder[count:] {
		delete(d.memo, key)
	}
	d.memoOrder = d.memoOrder[:count]
}

// A short string that is kept holds on to its chunk, so chunks are small.
const (
	shortString  = 64
	largestChunk = 512
)

func (d *decoder) text(c cell) (string, error) {
	if c.size > shortString {
		return d.longText(c)
	}
	if c.size == 0 {
		return "", nil
	}
	if int(c.size) > len(d.chunk) {
		if err := d.allocate(uint64(d.chunkSize), 1); err != nil {
			return "", err
		}
		d.chunk = make([]byte, d.chunkSize)
	}
	text := unsafe.String(&d.chunk[0], copy(d.chunk, d.bytes(c)))
	d.chunk = d.chunk[c.size:]
	return text, nil
}

func (d *decoder) longText(c cell) (string, error) {
	if known, ok := d.recall(c, stringType); ok {
		return known.(string), nil
	}
	if err := d.allocate(c.size, 1); err != nil {
		return "", err
	}
	text := string(d.bytes(c))
	if c.flags&flagShared != 0 {
		d.remember(c, stringType, text)
	}
	return text, nil
}

func (d *decoder) copyBytes(c cell) ([]byte, error) {
	if err := d.allocate(c.size, 1); err != nil {
		return nil, err
	}
	return append([]byte{}, d.bytes(c)...), nil
}

func (d *decoder) native(c cell) (any, bool) {
	if c.kind != KindObject && c.kind != KindPersistent || d.number(c, slotNativeType) != nativeType {
		return nil, false
	}
	return d.root.graph.native(uintptr(d.number(c, slotNative)))
}

func (d *decoder) expected(wanted any, found cell) error {
	return fail(ErrWrongType, "expected %v, found %s", wanted, d.describe(found))
}

func (d *decoder) doesNotFit(c cell, target any) error {
	return fail(ErrOutOfRange, "%s does not fit %v", d.describe(c), target)
}

// underKey locates a failure in the value of a dict's key.
func (d *decoder) underKey(key cell, err error) error {
	switch key.kind {
	case KindStr:
		return underName(string(d.bytes(key)), err)
	case KindInteger:
		return under(fmt.Sprintf("[%d]", int64(key.data)), err)
	}
	return under("["+d.describe(key)+"]", err)
}

// inKey locates a failure in a key itself.
func inKey(index int, err error) error { return under(fmt.Sprintf("keys()[%d]", index), err) }
