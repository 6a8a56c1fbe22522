package brine

// #include <brine.h>
// extern brine_status brineGoInstruction(void*, brine_instruction*, brine_error**);
import "C"

import (
	"io"
	"strconv"
	"strings"
	"unsafe"
)

// TextOptions says how a value is printed.
type TextOptions struct {
	Limits Limits
	Width  uint // For Pretty: the columns to fill; by default 100.
	Indent uint // For JSON: spaces for each level; by default all is on one line.
	Full   bool // For Pretty: leaves nothing out.
	Data   bool // For JSON: the data alone, as "brine json --data" prints it.
}

type printer func(C.brine_value, *C.brine_text_options, C.brine_output, errorSlot) status

func (v Value) print(w io.Writer, options *TextOptions, run printer) error {
	options = orDefault(options)
	return toWriter(w).write(func(c *call, out C.brine_output) error {
		how := C.brine_text_options{
			struct_size: C.sizeof_brine_text_options,
			limits:      options.Limits.toC(&c.pins),
			width:       C.size_t(options.Width),
			indent:      C.size_t(options.Indent),
			full:        C.bool(options.Full),
		}
		return v.use(func(e errorSlot) status { return run(v.c, &how, out, e) })
	})
}

// Repr writes Python's repr of the value.
func (v Value) Repr(w io.Writer, options *TextOptions) error {
	return v.print(w, options, func(c C.brine_value, how *C.brine_text_options, out C.brine_output, e errorSlot) status {
		return C.brine_repr(c, how, out, e)
	})
}

// Pretty writes the value laid out for people, and safe for a terminal.
func (v Value) Pretty(w io.Writer, options *TextOptions) error {
	return v.print(w, options, func(c C.brine_value, how *C.brine_text_options, out C.brine_output, e errorSlot) status {
		return C.brine_pretty(c, how, out, e)
	})
}

// JSON writes the value as plain JSON.
func (v Value) JSON(w io.Writer, options *TextOptions) error {
	return v.print(w, options, func(c C.brine_value, how *C.brine_text_options, out C.brine_output, e errorSlot) status {
		if orDefault(options).Data {
			return C.brine_data_json(c, how, out, e)
		}
		return C.brine_json(c, how, out, e)
	})
}

// GraphJSON writes the lossless graph, with sharing and cycles.
func (v Value) GraphJSON(w io.Writer, options *TextOptions) error {
	return v.print(w, options, func(c C.brine_value, how *C.brine_text_options, out C.brine_output, e errorSlot) status {
		return C.brine_graph_json(c, how, out, e)
	})
}

// String returns Python's repr of the value, or else the error in angle brackets.
func (v Value) String() string {
	var text strings.Builder
	if err := v.Repr(&text, nil); err != nil {
		return "<" + err.Error() + ">"
	}
	return text.String()
}

// Printable makes text from a file, such as a tensor's name, safe for a terminal.
func Printable(text string) string {
	var buffer C.brine_buffer
	if C.brine_printable(cString(text), C.brine_output{buffer: &buffer}, nil) != C.BRINE_OK {
		return strconv.Quote(text)
	}
	return takeString(&buffer)
}

// Instruction is one opcode of a pickle.
type Instruction struct {
	Offset      int64
	Opcode      string
	OpenMarks   int
	HasArgument bool
	Argument    Value // Valid until the function that is given it returns.
}

type visitor struct {
	*causes
	graph *graph
	visit func(Instruction) error
}

// Disassemble visits each opcode of a pickle, or of a checkpoint's main pickle, up to STOP or the first that cannot
// be read.
func Disassemble(r io.ReaderAt, size int64, limits *Limits, visit func(Instruction) error) error {
	var c call
	defer c.end()
	user := c.user(visitor{&c.causes, new(graph), visit})
	cLimits := orDefault(limits).toC(&c.pins)
	return readerAtInput(r, size).with(&c.causes, func(source *C.brine_source, e errorSlot) status {
		return C.brine_disassemble(source, &cLimits, C.brine_instruction_fn(C.brineGoInstruction), user, e)
	})
}

//export brineGoInstruction
func brineGoInstruction(user unsafe.Pointer, at *C.brine_instruction, e **C.brine_error) C.brine_status {
	v := userOf(user).(visitor)
	return v.run(e, ErrHookFailed, func() error {
		return v.graph.lend(at.argument, nil, func(argument Value) error {
			return v.visit(Instruction{int64(at.offset), goString(at.opcode), int(at.open_marks), bool(at.has_argument), argument})
		})
	})
}
