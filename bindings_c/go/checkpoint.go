package brine

// #include <brine.h>
// extern brine_status brineGoSibling(void*, brine_string, brine_source**, brine_error**);
// extern brine_status brineGoList(void*, brine_names*, brine_error**);
import "C"

import (
	"bytes"
	"cmp"
	"io"
	"io/fs"
	"path"
	"strings"
	"unsafe"
)

// Checkpoint is an opened file. It is immutable.
type Checkpoint struct {
	Format        Format
	Wrappers      []Format // What was unpacked to reach the format, outermost first.
	TrailingBytes int64
	Notes         []string          // A sentence for each choice that was made, and each part that was not read.
	Metadata      map[string]string // Safetensors' __metadata__.

	c    *C.brine_checkpoint
	root Value
	life *lifetime
}

// Open opens a file of any format, recognized by its content, and reads no tensor data. The path may be a folder.
func Open(path string, options *LoadOptions) (*Checkpoint, error) {
	name, err := cPath(path)
	if err != nil {
		return nil, err
	}
	return open(options, func(l *loading, made **C.brine_checkpoint) error {
		access := C.brine_file_access(l.graph.options.Access)
		return check(func(e errorSlot) status { return C.brine_open(name, access, l.c, made, e) })
	})
}

// OpenReaderAt is [Open] for a file's content. The reader must work until the checkpoint is closed, and is called by
// whichever goroutines read tensors.
func OpenReaderAt(r io.ReaderAt, size int64, options *LoadOptions) (*Checkpoint, error) {
	return open(options, func(l *loading, made **C.brine_checkpoint) error {
		return readerAtInput(r, size).with(l.graph.life.causes, func(source *C.brine_source, e errorSlot) status {
			return C.brine_open_source(source, l.c, nil, nil, made, e)
		})
	})
}

// OpenFS is [Open] for a file or folder of a file system. The files that an index names are sought beside it.
// A file that is no io.ReaderAt is read whole.
func OpenFS(files fs.FS, name string, options *LoadOptions) (*Checkpoint, error) {
	return open(options, func(l *loading, made **C.brine_checkpoint) error {
		failures := l.graph.life.causes
		within, file := path.Dir(name), path.Base(name)
		if info, err := fs.Stat(files, name); err != nil {
			return blame(err, ErrIO)
		} else if info.IsDir() {
			within, file = name, ""
		}
		var list C.brine_list_fn
		if info, err := fs.Stat(files, within); err == nil && info.IsDir() { // not every file system has folders
			list = C.brine_list_fn(C.brineGoList)
		}
		user := l.user(folder{failures, files, within})
		return failures.explain(check(func(e errorSlot) status {
			return C.brine_open_folder(C.brine_sibling_fn(C.brineGoSibling), list, user, cString(file), l.c, made, e)
		}))
	})
}

func fsInput(files fs.FS, name string) input {
	return func(failures *causes) (*C.brine_source, error) {
		file, err := files.Open(name)
		if err != nil {
			return nil, blame(err, ErrIO)
		}
		info, err := file.Stat()
		if r, ok := file.(io.ReaderAt); ok && err == nil {
			return (&readerAt{failures, r, file}).source(info.Size())
		}
		defer file.Close()
		data, err := io.ReadAll(file)
		if err != nil {
			return nil, blame(err, ErrIO)
		}
		return readerAtInput(bytes.NewReader(data), int64(len(data)))(failures)
	}
}

type folder struct {
	*causes
	files fs.FS
	name  string
}

//export brineGoSibling
func brineGoSibling(user unsafe.Pointer, name C.brine_string, source **C.brine_source, e **C.brine_error) C.brine_status {
	f := userOf(user).(folder)
	return f.run(e, ErrIO, func() (err error) {
		sibling := goString(name)
		if !fs.ValidPath(sibling) {
			return fail(ErrMalformed, "the index names %q, which is not inside its folder", sibling)
		}
		*source, err = fsInput(f.files, path.Join(f.name, sibling))(f.causes)
		return err
	})
}

//export brineGoList
func brineGoList(user unsafe.Pointer, names *C.brine_names, e **C.brine_error) C.brine_status {
	f := userOf(user).(folder)
	return f.run(e, ErrIO, func() error {
		return fs.WalkDir(f.files, f.name, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			return check(func(e errorSlot) status {
				return C.brine_names_add(names, cString(strings.TrimPrefix(name, f.name+"/")), e)
			})
		})
	})
}

func open(options *LoadOptions, run func(*loading, **C.brine_checkpoint) error) (*Checkpoint, error) {
	var made *C.brine_checkpoint
	g, err := withLoading(options, func(l *loading) error {
		if err := l.register(); err != nil {
			return err
		}
		return run(l, &made)
	})
	if err != nil {
		return nil, err
	}
	g.life.owned.add(func() { C.brine_checkpoint_free(made) })
	var info C.brine_checkpoint_info
	err = check(func(e errorSlot) status {
		return C.brine_checkpoint_describe(made, &info, C.sizeof_brine_checkpoint_info, e)
	})
	notes, notesErr := paged(func(items *C.brine_string, capacity C.size_t, total *C.size_t, e errorSlot) status {
		return C.brine_checkpoint_notes(made, 0, items, capacity, total, e)
	})
	pairs, pairsErr := paged(func(items *C.brine_string_pair, capacity C.size_t, total *C.size_t, e errorSlot) status {
		return C.brine_checkpoint_metadata(made, 0, items, capacity, total, e)
	})
	if err := cmp.Or(err, notesErr, pairsErr, g.options.Limits.fixFor(made)); err != nil {
		g.life.close()
		return nil, err
	}
	g.document = info.document
	return &Checkpoint{
		Format(info.format), goFormats(info.wrappers, info.wrapper_count), int64(info.trailing_bytes), goStrings(notes), goMap(pairs),
		made, g.value(info.root), g.life,
	}, nil
}

func goFormats(formats *C.brine_format, count C.size_t) []Format {
	return append([]Format(nil), unsafe.Slice((*Format)(unsafe.Pointer(formats)), count)...)
}

// Root returns the saved object. Formats with no single pickle give a dict from names to values.
func (c *Checkpoint) Root() Value { return c.root }

// Listing says which tensors of a module are listed.
type Listing int32

// The listings.
const (
	ListingStateDict Listing = C.BRINE_LISTING_STATE_DICT // Those that its state_dict() gives.
	ListingAll       Listing = C.BRINE_LISTING_ALL        // Also those that it leaves out.
)

// StateDict returns every tensor under its dotted name, in file order.
func (c *Checkpoint) StateDict() (*StateDict, error) { return c.StateDictWith(ListingStateDict) }

// StateDictWith is StateDict with a choice of listing.
func (c *Checkpoint) StateDictWith(listing Listing) (*StateDict, error) {
	return makeStateDict(c.life, func(made **C.brine_state_dict, e errorSlot) status {
		return C.brine_checkpoint_state_dict(c.c, C.brine_listing(listing), made, e)
	})
}

// StateDictUnder is [StateDict.Under] of that, but what lies outside the key gets no names.
func (c *Checkpoint) StateDictUnder(key string, listing Listing) (*StateDict, error) {
	return makeStateDict(c.life, func(made **C.brine_state_dict, e errorSlot) status {
		return C.brine_checkpoint_state_dict_under(c.c, cString(key), C.brine_listing(listing), made, e)
	})
}

// Globals returns every global in the pickles that opening reads, once each.
func (c *Checkpoint) Globals() ([]Global, error) {
	return globals(c.life, func(items *C.brine_value, capacity C.size_t, total *C.size_t, e errorSlot) status {
		return C.brine_checkpoint_globals(c.c, 0, items, capacity, total, e)
	})
}

// Verify reads every archive member that has a CRC, and returns how many do.
func (c *Checkpoint) Verify() (int, error) {
	var checked C.size_t
	err := c.life.use(func(e errorSlot) status { return C.brine_checkpoint_verify(c.c, &checked, e) })
	return int(checked), err
}

// Close frees the checkpoint, with its values, state dicts and tensors, as soon as the calls that are using them have
// returned. It does not wait for those, may be repeated, and always returns nil.
func (c *Checkpoint) Close() error {
	if c != nil {
		c.life.close()
	}
	return nil
}
