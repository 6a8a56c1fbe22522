package brine

// #include <brine.h>
// extern brine_status brineGoRead(void*, void*, size_t, size_t*, brine_error**);
// extern brine_status brineGoNote(void*, brine_string, brine_error**);
//
// static brine_status load(char* data, size_t size, brine_load_options* options, brine_document** made,
//                          brine_error** e) {
//   return brine_load(brine_copy(data, size), options, made, e);
// }
// static brine_status load_all(char* data, size_t size, bool shared_memo, brine_load_options* options,
//                              brine_document** made, brine_error** e) {
//   return brine_load_all(brine_copy(data, size), shared_memo, options, made, e);
// }
import "C"

import (
	"io"
	"iter"
	"slices"
	"time"
)

// Python2Strings says what a Python 2 str becomes.
type Python2Strings int32

// The last two refuse a str that is not in their encoding.
const (
	Python2UTF8OrBytes Python2Strings = C.BRINE_PYTHON2_UTF8_OR_BYTES
	Python2Bytes       Python2Strings = C.BRINE_PYTHON2_BYTES
	Python2Latin1      Python2Strings = C.BRINE_PYTHON2_LATIN1
	Python2UTF8        Python2Strings = C.BRINE_PYTHON2_UTF8
	Python2ASCII       Python2Strings = C.BRINE_PYTHON2_ASCII
)

// FileAccess says how a file that is given by its path is read.
type FileAccess int32

// The ways to read a file.
const (
	FileMap  FileAccess = C.BRINE_FILE_MAP  // Nothing is copied. If the file is truncated, the process may be killed.
	FileRead FileAccess = C.BRINE_FILE_READ // Plain reads: a truncation is an error.
)

// Memo says whether the pickles of a stream refer to each other's values.
type Memo bool

// The ways in which a stream is written.
const (
	MemoSeparate Memo = false // By pickle.dump each time.
	MemoShared   Memo = true  // By one Pickler object.
)

// LoadOptions says how an input is read, and how its values are then decoded into Go's.
type LoadOptions struct {
	Limits         Limits
	Strict         bool // Refuses unknown globals, other than the standard data types. Otherwise they are data.
	Python2Strings Python2Strings
	Access         FileAccess
	Buffers        [][]byte // Protocol 5's out-of-band buffers, in order.

	Classes *Registry
	// FindClass is asked once about each global that Classes lacks. A class may be known with a nil Reconstructor.
	FindClass func(class Global) (how Reconstructor, isKnown bool, err error)
	// PersistentLoad is given the id of each persistent id, and returns what that stands for.
	PersistentLoad MakeFunc

	// Location is the zone of naive datetimes and of dates. Without it they do not decode into a time.Time.
	Location *time.Location
	// KeepOrder decodes every dict into an interface as a Dict, even one whose keys are all strings.
	KeepOrder bool
	// Data decodes the objects that the library reads whole into an interface as their data, and not as an *Object: an
	// instance or a model as a map, a Timestamp as a time.Time, NA as nil, a table as its rows.
	Data bool
	// NoViews leaves the standard types and NumPy's as objects, as the pickle spells them.
	NoViews bool
}

// Document is a loaded pickle. It is immutable.
type Document struct {
	Protocol  int   // The highest that the pickle declares; protocol 1 reads as 0.
	BytesRead int64 // The next pickle, if there is one, starts here.

	root  Value
	life  *lifetime
	notes []string
}

// Notes returns a sentence for each part of a file that [LoadFile] or [LoadReaderAt] left unread, such as a second pickle.
func (d *Document) Notes() []string { return slices.Clone(d.notes) }

// Load reads the pickle at the start of data, which it copies.
func Load(data []byte, options *LoadOptions) (*Document, error) {
	return loadDocument(options, func(l *loading, document **C.brine_document) error {
		return check(func(e errorSlot) status { return C.load(cChars(data), C.size_t(len(data)), l.c, document, e) })
	})
}

// LoadAll reads pickles up to the end of data, into a list.
func LoadAll(data []byte, memo Memo, options *LoadOptions) (*Document, error) {
	return loadDocument(options, func(l *loading, document **C.brine_document) error {
		return check(func(e errorSlot) status {
			return C.load_all(cChars(data), C.size_t(len(data)), C.bool(memo), l.c, document, e)
		})
	})
}

// LoadStream reads one pickle and never reads ahead, so the next call finds the next one. The end is [ErrEmpty].
// Reads can be as small as a byte: wrap a file or a connection in a bufio.Reader.
func LoadStream(r io.Reader, options *LoadOptions) (*Document, error) {
	if r == nil {
		return nil, fail(ErrInvalidArgument, "the reader is nil")
	}
	return loadDocument(options, func(l *loading, document **C.brine_document) error {
		user := l.user(&reader{causes: &l.causes, Reader: r})
		return check(func(e errorSlot) status {
			return C.brine_load_stream(C.brine_read_fn(C.brineGoRead), user, l.c, document, e)
		})
	})
}

// Documents yields the pickles of a stream, up to its end or the first error. Each is closed when its turn is over.
func Documents(r io.Reader, options *LoadOptions) iter.Seq2[*Document, error] {
	return func(yield func(*Document, error) bool) {
		next := func() bool {
			document, err := LoadStream(r, options)
			if e, ok := err.(*Error); ok {
				if e.Code != ErrEmpty {
					yield(nil, err)
				}
				return false
			}
			defer document.Close()
			return yield(document, nil)
		}
		for next() {
		}
	}
}

// LoadFile reads a pickle, a joblib file, a .npy or a .npz, compressed or not.
func LoadFile(path string, options *LoadOptions) (*Document, error) {
	return loadInput(fileInput(path, orDefault(options).Access), options)
}

// LoadReaderAt is [LoadFile] for a file's content. The reader must work until the document is closed.
func LoadReaderAt(r io.ReaderAt, size int64, options *LoadOptions) (*Document, error) {
	return loadInput(readerAtInput(r, size), options)
}

func loadInput(from input, options *LoadOptions) (*Document, error) {
	return loadDocument(options, func(l *loading, document **C.brine_document) error {
		return from.with(l.graph.life.causes, func(source *C.brine_source, e errorSlot) status {
			return C.brine_load_source_noting(source, l.c, C.brine_note_fn(C.brineGoNote), l.user(l), document, e)
		})
	})
}

func loadDocument(options *LoadOptions, load func(*loading, **C.brine_document) error) (*Document, error) {
	var (
		document *C.brine_document
		info     C.brine_document_info
		root     C.brine_value
		notes    []string
	)
	g, err := withLoading(options, func(l *loading) error {
		err := load(l, &document)
		notes = l.notes
		return err
	})
	if err != nil {
		return nil, err
	}
	g.document = document
	g.life.owned.add(func() { C.brine_document_free(document) })
	// Neither can fail for a document that exists.
	C.brine_document_root(document, &root, nil)
	C.brine_document_describe(document, &info, C.sizeof_brine_document_info, nil)
	return &Document{int(info.protocol), int64(info.bytes_read), g.value(root), g.life, notes}, nil
}

// Root returns the value that was pickled.
func (d *Document) Root() Value { return d.root }

// Globals returns every global that the pickle names, once each.
func (d *Document) Globals() ([]Global, error) {
	return globals(d.life, func(items *C.brine_value, capacity C.size_t, total *C.size_t, e errorSlot) status {
		return C.brine_document_globals(d.root.graph.document, 0, items, capacity, total, e)
	})
}

// Calls returns the calls whose results the pickle drops, and that belong to no object: mostly code that was added to
// a file afterwards.
func (d *Document) Calls() ([]Value, error) {
	return d.root.values(func(items *C.brine_value, capacity C.size_t, total *C.size_t, e errorSlot) status {
		return C.brine_document_calls(d.root.graph.document, 0, items, capacity, total, e)
	})
}

// Close frees the document as soon as the calls that are using it have returned. It does not wait for them, may be
// repeated, and always returns nil.
func (d *Document) Close() error {
	if d != nil {
		d.life.close()
	}
	return nil
}

func globals(life *lifetime, page func(*C.brine_value, C.size_t, *C.size_t, errorSlot) status) ([]Global, error) {
	if err := life.enter(); err != nil {
		return nil, err
	}
	defer life.leave()
	values, err := paged(page)
	found := make([]Global, len(values))
	for i, value := range values {
		var module, name C.brine_string
		if err := check(func(e errorSlot) status { return C.brine_as_global(value, &module, &name, e) }); err != nil {
			return nil, err
		}
		found[i] = Global{goString(module), goString(name)}
	}
	return found, err
}
