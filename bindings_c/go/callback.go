package brine

// #include <stdlib.h>
// #include <brine.h>
// extern void brineGoRelease(void*);
import "C"

import (
	"runtime"
	"runtime/cgo"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"unsafe"
)

// newUser gives a pointer that C may keep, and that stands for a Go value until freeUser.
func newUser(value any) unsafe.Pointer {
	user := C.malloc(C.sizeof_uintptr_t)
	*(*cgo.Handle)(user) = cgo.NewHandle(value)
	return user
}

func userOf(user unsafe.Pointer) any { return (*cgo.Handle)(user).Value() }

func freeUser(user unsafe.Pointer) {
	(*cgo.Handle)(user).Delete()
	C.free(user)
}

//export brineGoRelease
func brineGoRelease(user unsafe.Pointer) {
	kept := userOf(user)
	freeUser(user)
	if holder, ok := kept.(interface{ release() }); ok {
		holder.release()
	}
}

type pinnedBytes struct{ pins runtime.Pinner }

func (p *pinnedBytes) release() { p.pins.Unpin() }

// cGiven is a buffer that the library takes over. The bytes stay on Go's heap, where the collector counts them.
func cGiven(data []byte) C.brine_buffer {
	holder := new(pinnedBytes)
	return C.brine_buffer{
		data:    unsafe.Pointer(pinned(&holder.pins, data)),
		size:    C.size_t(len(data)),
		owner:   newUser(holder),
		release: (*[0]byte)(C.brineGoRelease),
	}
}

// causes carries Go errors around the library, which passes on only their text.
type causes struct{ latest atomic.Pointer[Error] }

// run is the body of every callback. A failure or a panic becomes a status, by default the given one.
func (c *causes) run(slot errorSlot, code Code, body func() error) (result status) {
	report := func(err error) status {
		e := blame(err, code)
		if e.Code == ErrEmpty { // It would end a loop over the pickles of the outer stream.
			e.Code = ErrTruncated
		}
		c.latest.Store(e)
		if e.Path != "" {
			return C.brine_fail(slot, status(e.Code), cString(e.Path+": "+e.Message))
		}
		return C.brine_fail(slot, status(e.Code), cString(e.Message))
	}
	defer func() {
		if value := recover(); value != nil {
			result = report(&PanicError{value, debug.Stack()})
		}
	}()
	if err := body(); err != nil {
		return report(err)
	}
	return C.BRINE_OK
}

// explain gives an error from the library the Go error that caused it.
func (c *causes) explain(err error) error {
	e, ok := err.(*Error)
	if !ok || c == nil || e.what == "" {
		return err
	}
	if cause := c.latest.Load(); cause != nil && strings.Contains(e.Message, cause.Message) {
		e.Code, e.Err = cause.Code, cause.Err
		if cause.Path != "" {
			e.Message, e.Path = cause.Message, cause.Path
		}
	}
	return e
}

// A call holds what the options of one call into the library point to.
type call struct {
	causes
	pins     runtime.Pinner
	cleanups []func()
}

func (c *call) atEnd(cleanup func()) { c.cleanups = append(c.cleanups, cleanup) }

func (c *call) user(value any) unsafe.Pointer {
	user := newUser(value)
	c.atEnd(func() { freeUser(user) })
	return user
}

func (c *call) check(run func(errorSlot) status) error { return c.explain(check(run)) }

func (c *call) end() {
	for _, cleanup := range c.cleanups {
		cleanup()
	}
	c.cleanups = nil
	c.pins.Unpin()
}
