package brine

// #cgo pkg-config: brine
// #include <brine.h>
import "C"

import (
	"runtime"
	"strings"
	"unsafe"
)

// Version returns the version of libbrine, as "major.minor.patch".
func Version() string { return C.GoString(C.brine_version()) }

type (
	status    = C.brine_status
	errorSlot = **C.brine_error
)

// check runs a function of the library, and returns its failure.
func check(run func(errorSlot) status) error {
	var failure *C.brine_error
	if run(&failure) == C.BRINE_OK {
		return nil
	}
	return takeError(failure)
}

func takeError(failure *C.brine_error) *Error {
	defer C.brine_error_free(failure)
	return goError(failure)
}

func optionalError(failure *C.brine_error) error {
	if failure == nil {
		return nil
	}
	return goError(failure)
}

func goError(failure *C.brine_error) *Error {
	return &Error{
		Code:      Code(failure.status),
		Message:   goString(failure.message),
		Offset:    int64(failure.offset),
		HasOffset: bool(failure.has_offset),
		File:      goString(failure.file),
		Member:    goString(failure.member),
		Opcode:    goString(failure.opcode),
		Tensor:    goString(failure.tensor),
		Path:      goString(failure.path),
		what:      C.GoString(failure.what),
	}
}

// Error returns the name of the code, such as "over_limit".
func (c Code) Error() string {
	if c == ErrClosed {
		return "closed"
	}
	return C.GoString(C.brine_status_name(status(c)))
}

// paged gets all of something that the library gives a page at a time.
func paged[T any](page func(items *T, capacity C.size_t, total *C.size_t, e errorSlot) status) ([]T, error) {
	var total C.size_t
	if err := check(func(e errorSlot) status { return page(nil, 0, &total, e) }); err != nil || total == 0 {
		return nil, err
	}
	items := make([]T, total)
	if err := check(func(e errorSlot) status { return page(&items[0], total, nil, e) }); err != nil {
		return nil, err
	}
	return items, nil
}

func cString(text string) C.brine_string {
	return C.brine_string{data: (*C.char)(unsafe.Pointer(unsafe.StringData(text))), size: C.size_t(len(text))}
}

func pinnedString(pins *runtime.Pinner, text string) C.brine_string {
	if text == "" {
		return C.brine_string{}
	}
	pins.Pin(unsafe.StringData(text))
	return cString(text)
}

func pinnedStrings(pins *runtime.Pinner, texts []string) C.brine_strings {
	items := make([]C.brine_string, len(texts))
	for i, text := range texts {
		items[i] = pinnedString(pins, text)
	}
	return C.brine_strings{items: pinned(pins, items), count: C.size_t(len(items))}
}

func goStrings(texts []C.brine_string) (made []string) {
	for _, text := range texts {
		made = append(made, goString(text))
	}
	return made
}

func listed(texts C.brine_strings) []string { return goStrings(unsafe.Slice(texts.items, texts.count)) }

func goMap(pairs []C.brine_string_pair) map[string]string {
	made := make(map[string]string, len(pairs))
	for _, pair := range pairs {
		made[goString(pair.first)] = goString(pair.second)
	}
	return made
}

// pinned lets C structs point to the items.
func pinned[T any](pins *runtime.Pinner, items []T) *T {
	if len(items) == 0 {
		return nil
	}
	pins.Pin(&items[0])
	return &items[0]
}

func cPath(path string) (*C.char, error) {
	if strings.IndexByte(path, 0) >= 0 {
		return nil, fail(ErrInvalidArgument, "the path %q holds a NUL", path)
	}
	return (*C.char)(unsafe.Pointer(&append([]byte(path), 0)[0])), nil
}

func cBytes(data []byte) C.brine_bytes {
	return C.brine_bytes{data: unsafe.Pointer(unsafe.SliceData(data)), size: C.size_t(len(data))}
}

// cChars is for a caller's bytes. They may lie in a struct that also holds Go pointers, and behind a void pointer cgo
// would refuse them for that. So the functions that take such bytes have wrappers that take a char pointer.
func cChars(data []byte) *C.char { return (*C.char)(unsafe.Pointer(unsafe.SliceData(data))) }

func cCounts(counts []int64) *C.int64_t { return (*C.int64_t)(unsafe.SliceData(counts)) }

func borrowBytes(data unsafe.Pointer, size C.size_t) []byte { return unsafe.Slice((*byte)(data), size) }

func goString(text C.brine_string) string {
	return string(borrowBytes(unsafe.Pointer(text.data), text.size))
}

func goCounts(counts *C.int64_t, rank C.size_t) []int64 {
	if counts == nil {
		return []int64{}
	}
	return append([]int64{}, unsafe.Slice((*int64)(counts), rank)...)
}

func takeString(buffer *C.brine_buffer) string {
	defer C.brine_buffer_free(buffer)
	return string(borrowBytes(buffer.data, buffer.size))
}

// bytesOf gives the memory of items that hold no pointers.
func bytesOf[T any](items []T) []byte {
	var item T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), len(items)*int(unsafe.Sizeof(item)))
}

func orDefault[T any](options *T) *T {
	if options == nil {
		return new(T)
	}
	return options
}
