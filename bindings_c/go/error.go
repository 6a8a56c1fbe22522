package brine

import (
	"errors"
	"fmt"
	"io"
	"strings"
)

// Code is the class of a failure. It is an error, so that errors.Is(err, brine.ErrTruncated) works.
type Code int32

// The numbers are those of the C and C++ interfaces, which have no ErrClosed.
const (
	ErrClosed          Code = -2 // The document or checkpoint is closed, or the hook that was given the value is over.
	ErrOutOfMemory     Code = -1 // The library could not allocate.
	ErrIO              Code = 1  // The operating system or a caller's reader or writer failed.
	ErrEmpty           Code = 2  // The input has no bytes; in a stream, no further pickle. It is also io.EOF.
	ErrTruncated       Code = 3  // The input ends too early. It is also io.ErrUnexpectedEOF.
	ErrMalformed       Code = 4  // The input breaks its format.
	ErrChecksum        Code = 5  // The input does not match its own checksum.
	ErrUnsupported     Code = 6  // The input or request is valid, but brine or the target format cannot serve it.
	ErrOverLimit       Code = 7  // One of the Limits was passed.
	ErrRefused         Code = 8  // Strict mode does not allow a global.
	ErrHookFailed      Code = 9  // A caller's function failed or panicked.
	ErrWrongType       Code = 10 // A value is of another kind than the one asked for.
	ErrNotFound        Code = 11 // No such key, index, attribute, part or tensor.
	ErrOutOfRange      Code = 12 // A value does not fit the type asked for.
	ErrNoData          Code = 13 // A tensor is described, but the file holds no elements for it.
	ErrMismatch        Code = 14 // Names, shapes or dtypes do not agree with what the caller gave.
	ErrInvalidArgument Code = 15 // The caller broke a documented rule.
)

// Error is the type of every failure of this package. What is not known is empty.
type Error struct {
	Code      Code
	Message   string // The sentence without its location. It may quote the input as it is.
	Offset    int64  // The byte offset in the member, or else in the input.
	HasOffset bool
	File      string // The file, where one input spans several.
	Member    string // The archive member.
	Opcode    string // The opcode at the offset, such as "BINGET".
	Tensor    string // The tensor's name.
	Path      string // The way to a value, such as "config.layers[2].width".
	Err       error  // What a caller's reader, writer or hook failed with.

	what string // The library's own wording of all the above.
}

// Error returns the sentence with its location, on one line, with control characters escaped.
func (e *Error) Error() string {
	switch {
	case e.what != "":
		return "brine: " + e.what
	case e.Path != "":
		return "brine: " + Printable(e.Path+": "+e.Message)
	}
	return "brine: " + Printable(e.Message)
}

// Is reports whether target is the error's [Code], or the error of package io that means the same.
func (e *Error) Is(target error) bool {
	return target == e.Code || target == io.EOF && e.Code == ErrEmpty ||
		target == io.ErrUnexpectedEOF && e.Code == ErrTruncated
}

// Unwrap returns the caller's own error, if one caused this.
func (e *Error) Unwrap() error { return e.Err }

// PanicError is the cause of a failure when a caller's function panicked. A panic cannot unwind through the library.
type PanicError struct {
	Value any    // What was passed to panic.
	Stack []byte // As from debug.Stack.
}

func (p *PanicError) Error() string { return fmt.Sprint("panic: ", p.Value) }

func fail(code Code, format string, arguments ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, arguments...)}
}

// blame makes an error of this package from one that a caller's function returned.
func blame(err error, code Code) *Error {
	if own, ok := err.(*Error); ok {
		copied := *own
		return &copied
	}
	var inner *Error
	if errors.As(err, &inner) {
		code = inner.Code
	} else if code != ErrIO {
		errors.As(err, &code)
	}
	return &Error{Code: code, Message: err.Error(), Err: err}
}

const longestPath = 400

// under puts a step, such as "layers" or "[2]", before the path of an error.
func under(step string, err error) error {
	e := blame(err, ErrHookFailed)
	if e.Path != "" && !strings.HasPrefix(e.Path, "[") {
		step += "."
	}
	e.Path, e.what = abridge(step+e.Path, longestPath), ""
	return e
}

func underIndex(index int, err error) error { return under(fmt.Sprintf("[%d]", index), err) }

func underName(name string, err error) error {
	if name == "" || strings.ContainsAny(name, `.[]"' `) {
		name = fmt.Sprintf("[%q]", abridge(name, longestPath))
	}
	return under(name, err)
}

func abridge(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size], "") + "..."
}
