package brine

// #include <brine.h>
// extern brine_status brineGoFindClass(void*, brine_string, brine_string, bool*, brine_reconstructor*, brine_error**);
// extern brine_status brineGoMake(void*, brine_value, brine_builder*, brine_result*, brine_error**);
// extern brine_status brineGoCreate(void*, brine_value, brine_native*, brine_error**);
// extern brine_status brineGoFill(void*, brine_value, uintptr_t, brine_error**);
// extern brine_status brineGoAtBuild(void*, brine_value, brine_builder*, brine_raw_input*, brine_value*, brine_error**);
// extern brine_status brineGoContent(void*, brine_value, brine_builder*, brine_value*, brine_error**);
// extern void brineGoRelease(void*);
import "C"

import (
	"sync"
	"unsafe"
)

// A graph is what the values of one load have in common.
type graph struct {
	life     *lifetime
	document *C.brine_document // nil until the load is over
	options  LoadOptions
	natives  []any // The pointer of a native is its number in here, from 1.

	// What hooks decode is held against one Work limit, since a file can make each of them visit the whole graph.
	hookMutex   sync.Mutex
	hookWork    uint64
	largestPart int
}

// nativeType marks the natives of this package.
const nativeType = 0x676f

func (g *graph) attach(native any, to *C.brine_native) {
	g.natives = append(g.natives, native)
	*(*uintptr)(unsafe.Pointer(&to.pointer)) = uintptr(len(g.natives))
	to._type = nativeType
}

func (g *graph) native(number uintptr) (any, bool) {
	if number == 0 || number > uintptr(len(g.natives)) {
		return nil, false
	}
	return g.natives[number-1], true
}

func (g *graph) spendInHook(work uint64, inputSize int) error {
	g.hookMutex.Lock()
	defer g.hookMutex.Unlock()
	g.hookWork += work
	g.largestPart = max(g.largestPart, inputSize)
	if g.hookWork > g.options.Limits.work(g.largestPart) {
		return overLimit("Work")
	}
	return nil
}

// lend gives a value to a function for as long as that runs.
func (g *graph) lend(value C.brine_value, with *C.brine_builder, run func(Value) error) error {
	life := &lifetime{builder: builder{with, g}}
	defer life.closeAndWait()
	return run(Value{c: value, graph: g, life: life})
}

// build makes a Go value in the graph of the hook that was lent this one.
func (v Value) build(value any) (node, error) {
	return buildIn(v.life.builder, value, asValue, &v.graph.options.Limits)
}

// A loading is a call that takes load options.
type loading struct {
	call
	c     *C.brine_load_options
	graph *graph
	notes []string
}

func (l *loading) note(sentence string) { l.notes = append(l.notes, sentence) }

// withLoading runs a load. If that succeeds, the caller adds what was loaded to the graph's lifetime.
func withLoading(options *LoadOptions, load func(*loading) error) (*graph, error) {
	l := &loading{graph: &graph{life: newLifetime(), options: *orDefault(options)}}
	defer l.end()
	err := l.prepare()
	if err == nil {
		err = l.explain(load(l))
	}
	if err != nil {
		l.graph.life.close()
		return nil, err
	}
	return l.graph, nil
}

func (l *loading) prepare() error {
	options := &l.graph.options
	buffers := make([]C.brine_bytes, len(options.Buffers))
	for i, buffer := range options.Buffers {
		buffers[i] = C.brine_bytes{data: unsafe.Pointer(pinned(&l.pins, buffer)), size: C.size_t(len(buffer))}
	}
	l.c = &C.brine_load_options{
		struct_size:     C.sizeof_brine_load_options,
		limits:          options.Limits.toC(&l.pins),
		strict:          C.bool(options.Strict),
		python2_strings: C.int32_t(options.Python2Strings),
		buffers:         pinned(&l.pins, buffers),
		buffer_count:    C.size_t(len(buffers)),
	}
	if options.Classes != nil || options.FindClass != nil {
		l.c.find_class = C.brine_find_class_fn(C.brineGoFindClass)
	}
	if options.PersistentLoad != nil {
		l.c.persistent_load = C.brine_make_fn(C.brineGoMake)
	}
	if l.c.find_class != nil || l.c.persistent_load != nil {
		l.c.user = l.user(&hook{loading: l, make: options.PersistentLoad})
	}
	if classes := options.Classes; classes != nil && (classes.hasPyTorch || len(classes.extensions)+len(classes.types) > 0) {
		return l.register()
	}
	return nil
}

// register copies the registry into one of the library's. Mostly there is no need, and the load asks about the few
// classes that it meets; but that way they cannot take the place of PyTorch's.
func (l *loading) register() error {
	classes := l.graph.options.Classes
	if classes == nil || l.c.classes != nil {
		return nil
	}
	var registry *C.brine_registry
	err := check(func(e errorSlot) status { return C.brine_registry_new(&registry, e) })
	l.atEnd(func() { C.brine_registry_free(registry) })
	l.c.classes = registry
	then := func(run func(errorSlot) status) {
		if err == nil {
			err = check(run)
		}
	}
	if classes.hasPyTorch {
		then(func(e errorSlot) status { return C.brine_registry_add_pytorch(registry, e) })
	}
	for _, each := range classes.extensions {
		then(func(e errorSlot) status {
			return C.brine_registry_add_extension(registry, cString(each.Module), cString(each.Name), C.int32_t(each.code), e)
		})
	}
	for class, content := range classes.types {
		then(func(e errorSlot) status {
			row := &knownType{content: content, limits: l.graph.options.Limits}
			return C.brine_registry_add_type(registry, cString(class.Module), cString(class.Name),
				C.brine_content_fn(C.brineGoContent), newUser(row), (*[0]byte)(C.brineGoRelease), e)
		})
	}
	for class, how := range classes.classes {
		reconstructor := l.reconstructor(how)
		then(func(e errorSlot) status {
			return C.brine_registry_add(registry, cString(class.Module), cString(class.Name), &reconstructor, e)
		})
	}
	return err
}

// A hook is what the user pointer of a load's callback stands for.
type hook struct {
	*loading
	make MakeFunc
	fill func(Value, any) error
	read AtBuild
}

func (l *loading) reconstructor(how Reconstructor) C.brine_reconstructor {
	made := C.brine_reconstructor{struct_size: C.sizeof_brine_reconstructor}
	switch how := how.(type) {
	case MakeFunc:
		if how != nil {
			made.user, made.make = l.user(&hook{loading: l, make: how}), C.brine_make_fn(C.brineGoMake)
		}
	case AtBuild:
		if how != nil {
			made.user, made.at_build = l.user(&hook{loading: l, read: how}), C.brine_at_build_fn(C.brineGoAtBuild)
		}
	case twoSteps:
		made.user = l.user(&hook{loading: l, make: how.create, fill: how.fill})
		made.create, made.fill = C.brine_create_fn(C.brineGoCreate), C.brine_fill_fn(C.brineGoFill)
	}
	return made
}

//export brineGoFindClass
func brineGoFindClass(user unsafe.Pointer, module, name C.brine_string, isKnown *C.bool, found *C.brine_reconstructor, e **C.brine_error) C.brine_status {
	h := userOf(user).(*hook)
	return h.run(e, ErrHookFailed, func() (err error) {
		options, class := &h.graph.options, Global{goString(module), goString(name)}
		how, known := orDefault(options.Classes).classes[class]
		if !known && options.FindClass != nil {
			how, known, err = options.FindClass(class)
		}
		*isKnown, *found = C.bool(known), h.reconstructor(how)
		return err
	})
}

//export brineGoMake
func brineGoMake(user unsafe.Pointer, value C.brine_value, with *C.brine_builder, result *C.brine_result, e **C.brine_error) C.brine_status {
	h := userOf(user).(*hook)
	return h.run(e, ErrHookFailed, func() error {
		return h.graph.lend(value, with, func(value Value) error {
			made, err := h.make(value)
			if err != nil || made == nil {
				return err
			}
			if standIn, ok := made.(StandIn); ok {
				result.has_value = true
				result.value, err = value.build(standIn.Value)
				return err
			}
			part, isPart := made.(Value)
			switch {
			case !isPart:
				h.graph.attach(made, &result.native)
			case part.err != nil:
				return part.err
			case part.graph != nil && part.graph != h.graph:
				return fail(ErrInvalidArgument, "a hook returned a Value of another document")
			default:
				result.has_value, result.value = true, part.c
			}
			return nil
		})
	})
}

//export brineGoCreate
func brineGoCreate(user unsafe.Pointer, _ C.brine_value, native *C.brine_native, e **C.brine_error) C.brine_status {
	h := userOf(user).(*hook)
	return h.run(e, ErrHookFailed, func() error {
		made, err := h.make(Value{})
		h.graph.attach(made, native)
		return err
	})
}

//export brineGoFill
func brineGoFill(user unsafe.Pointer, object C.brine_value, number C.uintptr_t, e **C.brine_error) C.brine_status {
	h := userOf(user).(*hook)
	return h.run(e, ErrHookFailed, func() error {
		return h.graph.lend(object, nil, func(object Value) error { return h.fill(object, h.graph.natives[number-1]) })
	})
}

//export brineGoAtBuild
func brineGoAtBuild(user unsafe.Pointer, object C.brine_value, with *C.brine_builder, input *C.brine_raw_input, replacement *C.brine_value, e **C.brine_error) C.brine_status {
	h := userOf(user).(*hook)
	return h.run(e, ErrHookFailed, func() error {
		return h.graph.lend(object, with, func(object Value) error {
			made, err := h.read(object, RawInput{input, object})
			if err == nil && made != nil {
				*replacement, err = object.build(made)
			}
			return err
		})
	})
}

// A knownType lives as long as the documents that use it, so it must not keep their graphs alive.
type knownType struct {
	causes
	content MakeFunc
	limits  Limits
}

//export brineGoContent
func brineGoContent(user unsafe.Pointer, object C.brine_value, with *C.brine_builder, content *C.brine_value, e **C.brine_error) C.brine_status {
	row := userOf(user).(*knownType)
	return row.run(e, ErrHookFailed, func() error {
		return (&graph{options: LoadOptions{Limits: row.limits}}).lend(object, with, func(object Value) error {
			made, err := row.content(object)
			if err == nil {
				*content, err = object.build(made)
			}
			return err
		})
	})
}

// RawInput is the input right after a BUILD. It is for one goroutine, until the hook that is given it returns.
type RawInput struct {
	c      *C.brine_raw_input
	object Value
}

// Next consumes exactly size bytes, and returns a copy of them.
func (r RawInput) Next(size uint64) (data []byte, err error) {
	err = r.object.use(func(e errorSlot) status {
		var bytes C.brine_bytes
		result := C.brine_raw_read(r.c, C.uint64_t(size), &bytes, e)
		data = append([]byte{}, borrowBytes(bytes.data, bytes.size)...)
		return result
	})
	return data, err
}

// Load consumes one whole pickle, with a memo of its own, into the same document.
func (r RawInput) Load() Value {
	return r.object.lookUp(func(root *C.brine_value) error {
		return check(func(e errorSlot) status { return C.brine_raw_load(r.c, root, e) })
	})
}
