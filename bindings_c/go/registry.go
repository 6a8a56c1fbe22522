package brine

// Reconstructor says what to make of the objects of one class. It is a [MakeFunc] or an [AtBuild], or comes
// from [TwoSteps] or [Into].
//
// What it makes is the object's native: decoding gives that wherever it fits the target, and the object's own record
// elsewhere. A [Value] that it is given is valid until it returns. An error or a panic ends the load.
type Reconstructor interface{ isReconstructor() }

// MakeFunc runs once the whole pickle is read, children first. It returns any Go value; or a [Value] of the same
// graph or a [StandIn], for which the object then stands; or nil, to leave the object as it is.
type MakeFunc func(value Value) (any, error)

// StandIn has a MakeFunc's result made a Python value, as by [Marshal], so that paths and JSON see it too. It may hold
// the [Value] that the hook was given, and its parts.
type StandIn struct{ Value any }

// AtBuild runs right after each BUILD, for formats that put data of their own there. What it returns takes the object's
// place, as a [StandIn] does; nil keeps the object.
type AtBuild func(object Value, input RawInput) (any, error)

type twoSteps struct {
	create MakeFunc
	fill   func(object Value, native any) error
}

func (MakeFunc) isReconstructor() {}
func (AtBuild) isReconstructor()  {}
func (twoSteps) isReconstructor() {}

// TwoSteps is for classes whose objects form cycles. Every object gets a new T first; then fill completes each one,
// children first.
func TwoSteps[T any](fill func(object Value, native *T) error) Reconstructor {
	return twoSteps{
		create: func(Value) (any, error) { return new(T), nil },
		fill:   func(object Value, native any) error { return fill(object, native.(*T)) },
	}
}

// Into makes a *T of each object, as [Value.Decode] does. It lets a field of an interface type take several classes.
func Into[T any]() Reconstructor {
	return TwoSteps(func(object Value, native *T) error { return object.Decode(native) })
}

// Registry holds the classes that an application knows. The zero value is empty. Once it is filled, any number of
// loads may share it.
type Registry struct {
	classes    map[Global]Reconstructor
	extensions []extension
	hasPyTorch bool
	types      map[Global]MakeFunc
}

type extension struct {
	Global
	code int32
}

// Add registers a class or function under its Python 3 name. With nil, it is merely known to strict mode.
func (r *Registry) Add(module, name string, how Reconstructor) {
	if r.classes == nil {
		r.classes = map[Global]Reconstructor{}
	}
	r.classes[Global{module, name}] = how
}

// AddFunc is Add for a plain function.
func (r *Registry) AddFunc(module, name string, how MakeFunc) { r.Add(module, name, how) }

// AddType adds a class to the known types: its objects read everywhere as what content returns, made as by [Marshal],
// and keep their own record. It runs when an object is first read, on any goroutine. If it fails, the object is opaque.
func (r *Registry) AddType(module, name string, content MakeFunc) {
	if r.types == nil {
		r.types = map[Global]MakeFunc{}
	}
	r.types[Global{module, name}] = content
}

// AddExtension is copyreg.add_extension.
func (r *Registry) AddExtension(module, name string, code int32) {
	r.extensions = append(r.extensions, extension{Global{module, name}, code})
}

// AddPyTorch adds PyTorch's classes, for tensors in plain pickles. [Open] does this by itself.
func (r *Registry) AddPyTorch() { r.hasPyTorch = true }
