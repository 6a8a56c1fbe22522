package brine

// #include <brine.h>
// extern void brineGoRelease(void*);
// extern brine_status brineGoRead(void*, void*, size_t, size_t*, brine_error**);
// extern brine_status brineGoReadAt(void*, uint64_t, void*, size_t, brine_error**);
// extern brine_status brineGoWrite(void*, void*, size_t, brine_error**);
import "C"

import (
	"io"
	"unsafe"
)

// Format is a kind of file, or of wrapper around one.
type Format int32

// [LoadFile] reads the formats up to FormatArchive, and [Open] those up to FormatFolder. The rest are wrappers.
const (
	FormatOther             Format = C.BRINE_FORMAT_OTHER
	FormatPickle            Format = C.BRINE_FORMAT_PICKLE
	FormatJoblib            Format = C.BRINE_FORMAT_JOBLIB
	FormatNpy               Format = C.BRINE_FORMAT_NPY
	FormatNpz               Format = C.BRINE_FORMAT_NPZ
	FormatArchive           Format = C.BRINE_FORMAT_ARCHIVE
	FormatPyTorchZip        Format = C.BRINE_FORMAT_PYTORCH_ZIP
	FormatPyTorchLegacy     Format = C.BRINE_FORMAT_PYTORCH_LEGACY
	FormatPyTorchTar        Format = C.BRINE_FORMAT_PYTORCH_TAR
	FormatTorchScript       Format = C.BRINE_FORMAT_TORCHSCRIPT
	FormatTorchScriptMobile Format = C.BRINE_FORMAT_TORCHSCRIPT_MOBILE
	FormatSafetensors       Format = C.BRINE_FORMAT_SAFETENSORS
	FormatShards            Format = C.BRINE_FORMAT_SHARDS
	FormatDistributed       Format = C.BRINE_FORMAT_DISTRIBUTED
	FormatExportedProgram   Format = C.BRINE_FORMAT_EXPORTED_PROGRAM
	FormatTorchPackage      Format = C.BRINE_FORMAT_TORCH_PACKAGE
	FormatRanks             Format = C.BRINE_FORMAT_RANKS
	FormatFolder            Format = C.BRINE_FORMAT_FOLDER
	FormatGzip              Format = C.BRINE_FORMAT_GZIP
	FormatZlib              Format = C.BRINE_FORMAT_ZLIB
	FormatBzip2             Format = C.BRINE_FORMAT_BZIP2
	FormatXz                Format = C.BRINE_FORMAT_XZ
	FormatLzma              Format = C.BRINE_FORMAT_LZMA
	FormatZstd              Format = C.BRINE_FORMAT_ZSTD
	FormatLz4               Format = C.BRINE_FORMAT_LZ4
	FormatZip               Format = C.BRINE_FORMAT_ZIP
	FormatTar               Format = C.BRINE_FORMAT_TAR
)

func (f Format) String() string { return C.GoString(C.brine_format_name(C.brine_format(f))) }

// DetectFormat recognizes the outermost layer of a file by its content. The description, such as "a Git LFS pointer",
// also covers files that brine cannot read.
func DetectFormat(r io.ReaderAt, size int64) (format Format, description string, err error) {
	var found C.brine_format
	var text C.brine_string
	err = readerAtInput(r, size).with(new(causes), func(source *C.brine_source, e errorSlot) status {
		return C.brine_detect_format(source, &found, &text, e)
	})
	return Format(found), goString(text), err
}

// An input makes a source, whose readers report to the causes.
type input func(*causes) (*C.brine_source, error)

func (open input) with(failures *causes, run func(*C.brine_source, errorSlot) status) error {
	source, err := open(failures)
	if err != nil {
		return err
	}
	defer C.brine_source_free(source)
	return failures.explain(check(func(e errorSlot) status { return run(source, e) }))
}

func fileInput(path string, access FileAccess) input {
	return func(*causes) (source *C.brine_source, err error) {
		name, err := cPath(path)
		if err != nil {
			return nil, err
		}
		err = check(func(e errorSlot) status {
			return C.brine_source_from_file(name, C.brine_file_access(access), &source, e)
		})
		return source, err
	}
}

type readerAt struct {
	*causes
	io.ReaderAt
	file io.Closer // if this package opened it
}

func (r *readerAt) release() {
	if r.file != nil {
		r.file.Close() // it was only read, and there is nobody to tell
	}
}

func (r *readerAt) source(size int64) (source *C.brine_source, err error) {
	if r.ReaderAt == nil || size < 0 {
		r.release()
		return nil, fail(ErrInvalidArgument, "the reader is nil or its size is negative")
	}
	err = check(func(e errorSlot) status {
		return C.brine_source_from_callback(C.uint64_t(size), C.brine_read_at_fn(C.brineGoReadAt), newUser(r),
			(*[0]byte)(C.brineGoRelease), &source, e)
	})
	return source, err
}

func readerAtInput(r io.ReaderAt, size int64) input {
	return func(failures *causes) (*C.brine_source, error) {
		return (&readerAt{causes: failures, ReaderAt: r}).source(size)
	}
}

//export brineGoReadAt
func brineGoReadAt(user unsafe.Pointer, offset C.uint64_t, data unsafe.Pointer, size C.size_t, e **C.brine_error) C.brine_status {
	r := userOf(user).(*readerAt)
	return r.run(e, ErrIO, func() error {
		n, err := r.ReadAt(borrowBytes(data, size), int64(offset))
		if n == int(size) {
			return nil
		} else if err == nil || err == io.EOF {
			return io.ErrUnexpectedEOF
		}
		return err
	})
}

type reader struct {
	*causes
	io.Reader
	pending error // came with bytes, which go first
}

const mostEmptyReads = 100

//export brineGoRead
func brineGoRead(user, data unsafe.Pointer, capacity C.size_t, size *C.size_t, e **C.brine_error) C.brine_status {
	r := userOf(user).(*reader)
	return r.run(e, ErrIO, func() error {
		n := 0
		for tries := 0; n == 0 && r.pending == nil && capacity > 0; tries++ {
			if tries == mostEmptyReads {
				return io.ErrNoProgress
			}
			n, r.pending = r.Read(borrowBytes(data, capacity))
		}
		if *size = C.size_t(n); n == 0 && r.pending != io.EOF {
			return r.pending
		}
		return nil
	})
}

// An output says where a call writes.
type output func(*call) (C.brine_output, error)

type writer struct {
	*causes
	io.Writer
}

func toWriter(w io.Writer) output {
	return func(c *call) (C.brine_output, error) {
		if w == nil {
			return C.brine_output{}, fail(ErrInvalidArgument, "the writer is nil")
		}
		return C.brine_output{write: C.brine_write_fn(C.brineGoWrite), user: c.user(writer{&c.causes, w})}, nil
	}
}

func toFile(path string) output {
	return func(*call) (C.brine_output, error) {
		name, err := cPath(path)
		return C.brine_output{path: name}, err
	}
}

// write runs a function that fills the output, within a call of its own.
func (to output) write(run func(*call, C.brine_output) error) error {
	var c call
	defer c.end()
	out, err := to(&c)
	if err != nil {
		return err
	}
	return c.explain(run(&c, out))
}

//export brineGoWrite
func brineGoWrite(user, data unsafe.Pointer, size C.size_t, e **C.brine_error) C.brine_status {
	w := userOf(user).(writer)
	return w.run(e, ErrIO, func() error {
		n, err := w.Write(borrowBytes(data, size))
		if err == nil && n < int(size) {
			return io.ErrShortWrite
		}
		return err
	})
}
