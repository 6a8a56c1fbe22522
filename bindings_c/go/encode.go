package brine

import (
	"cmp"
	"encoding"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"unsafe"
)

// An encoder makes the graph of a Go value. It recurses, within the Depth limit.
type encoder struct {
	builder
	budget
	shared  map[identity]node
	strings map[string]node
	globals map[Global]node
}

func newEncoder(b builder, limits *Limits) *encoder {
	return &encoder{b, budget{levels: limits.depth(0)}, map[identity]node{}, map[string]node{}, map[Global]node{}}
}

// A role is whether a value must be hashable in Python.
type role bool

const (
	asValue role = false
	asKey   role = true
)

// An identity tells pointers, slices and maps apart. It is zero for a value that has none.
type identity struct {
	address unsafe.Pointer
	length  int
	of      reflect.Type
	role    role
}

func identityOf(v reflect.Value, role role) identity {
	switch {
	case v.Kind() == reflect.Slice && v.Len() > 0 && v.Type().Elem().Size() > 0:
		return identity{v.UnsafePointer(), v.Len(), v.Type(), role}
	case v.Kind() == reflect.Map && !v.IsNil(), v.Kind() == reflect.Pointer && !v.IsNil() && v.Type().Elem().Size() > 0:
		return identity{v.UnsafePointer(), 0, v.Type(), role}
	}
	return identity{}
}

// A place is where a value stands: its role, and the identities that lead straight to it.
type place struct {
	role  role
	names []identity
}

// publish is called before a container is filled, so that cycles find it.
func (e *encoder) publish(at place, made node) {
	for _, name := range at.names {
		e.shared[name] = made
	}
}

// published finds a value that was made meanwhile, by a cycle through the parts that had to come before it.
func (e *encoder) published(at place) (node, bool) {
	for _, name := range at.names {
		if made, ok := e.shared[name]; ok {
			return made, true
		}
	}
	return node{}, false
}

func (e *encoder) encodeAny(value any, role role) (node, error) {
	return e.encode(reflect.ValueOf(value), place{role: role})
}

func (e *encoder) encode(v reflect.Value, at place) (node, error) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return node{}, nil
	}
	if name := identityOf(v, at.role); name.of != nil {
		if made, ok := e.shared[name]; ok {
			return made, nil
		}
		if slices.Contains(at.names, name) {
			return node{}, fail(ErrUnsupported, "a %v stands for itself", v.Type())
		}
		at.names = append(at.names, name)
	}
	made, err := e.encodeNew(v, at)
	if err != nil {
		return node{}, err
	}
	if earlier, ok := e.published(at); ok {
		made = earlier
	}
	e.publish(at, made)
	return made, nil
}

func (e *encoder) encodeNew(v reflect.Value, at place) (node, error) {
	if v.Kind() == reflect.Pointer {
		return e.encode(v.Elem(), at)
	}
	isContainer := slices.Contains([]reflect.Kind{reflect.Slice, reflect.Array, reflect.Map, reflect.Struct}, v.Kind())
	if !isContainer && !isNamed(v.Type()) {
		return e.encodeScalar(v)
	}
	if err := e.descend(); err != nil {
		return node{}, err
	}
	defer e.ascend()
	if !v.CanAddr() { // methods may need a pointer
		copied := reflect.New(v.Type()).Elem()
		copied.Set(v)
		v = copied
	}
	if made, isDone, err := e.encodeNamed(v, at); isDone {
		return made, err
	}
	switch {
	case !isContainer:
		return e.encodeScalar(v)
	case v.Kind() == reflect.Struct:
		return e.encodeStruct(v, at)
	case v.Kind() == reflect.Map:
		return e.encodeMap(v, at)
	case v.Type().Elem() == elementTypes[Uint8]:
		return e.bytes(KindBytes, v.Bytes())
	case v.Kind() == reflect.Array || at.role == asKey:
		return e.encodeItems(KindTuple, v, at)
	}
	return e.encodeItems(KindList, v, at)
}

func (e *encoder) encodeNamed(v reflect.Value, at place) (made node, isDone bool, err error) {
	pointer := v.Addr().Interface()
	if custom, ok := pointer.(Marshaler); ok {
		other, err := custom.MarshalPickle()
		if err != nil {
			return node{}, true, blame(err, ErrHookFailed)
		}
		made, err = e.encode(reflect.ValueOf(other), at)
		return made, true, err
	}
	if made, isDone, err = e.encodeOwn(pointer, at); isDone {
		return made, true, err
	}
	custom, ok := pointer.(encoding.TextMarshaler)
	if !ok {
		return node{}, false, nil
	}
	text, err := custom.MarshalText()
	if err != nil {
		return node{}, true, blame(err, ErrHookFailed)
	}
	made, err = e.text(string(text))
	return made, true, err
}

func (e *encoder) encodeScalar(v reflect.Value) (node, error) {
	switch {
	case v.Kind() == reflect.Bool:
		return boolNode(v.Bool()), nil
	case v.Kind() == reflect.String:
		return e.text(v.String())
	case v.CanInt():
		return intNode(v.Int()), nil
	case v.CanUint() && v.Uint() <= math.MaxInt64:
		return intNode(int64(v.Uint())), nil
	case v.CanUint():
		return e.integer(new(big.Int).SetUint64(v.Uint()))
	case v.CanFloat():
		return floatNode(v.Float()), nil
	case v.CanComplex():
		return e.complex(v.Complex())
	}
	return node{}, fail(ErrUnsupported, "%v has no counterpart in Python", v.Type())
}

// once makes equal things a single time, which the pickle then shares.
func once[K comparable](known map[K]node, key K, build func(K) (node, error)) (made node, err error) {
	made, ok := known[key]
	if !ok {
		if made, err = build(key); err == nil {
			known[key] = made
		}
	}
	return made, err
}

func (e *encoder) text(text string) (node, error)   { return once(e.strings, text, e.str) }
func (e *encoder) class(class Global) (node, error) { return once(e.globals, class, e.global) }

func (e *encoder) each(items reflect.Value, role role) (nodes []node, err error) {
	nodes = make([]node, items.Len())
	for i := range nodes {
		if nodes[i], err = e.encode(items.Index(i), place{role: role}); err != nil {
			return nil, underIndex(i, err)
		}
	}
	return nodes, nil
}

func (e *encoder) encodeItems(kind Kind, items reflect.Value, at place) (node, error) {
	role := at.role || kind == KindSet || kind == KindFrozenSet
	if kind == KindTuple || kind == KindFrozenSet {
		nodes, err := e.each(items, role)
		if err != nil {
			return node{}, err
		}
		return e.items(kind, nodes...)
	}
	made, err := e.items(kind)
	if err != nil {
		return made, err
	}
	e.publish(at, made)
	return made, e.fillItems(made, items, role)
}

func (e *encoder) fillItems(target node, items reflect.Value, role role) error {
	nodes, err := e.each(items, role)
	if err != nil || len(nodes) == 0 {
		return err
	}
	return e.insert(target, nodes)
}

// A pair is a key and its value, before they are encoded.
type pair struct{ key, value reflect.Value }

func (e *encoder) encodePairs(isOrdered bool, pairs []pair, at place) (node, error) {
	made, err := e.dict(isOrdered)
	if err != nil {
		return made, err
	}
	e.publish(at, made)
	return made, e.fillPairs(made, pairs)
}

func (e *encoder) fillPairs(target node, pairs []pair) error {
	nodes, err := e.eachPair(pairs)
	if err != nil || len(nodes) == 0 {
		return err
	}
	return e.setItems(target, nodes)
}

// eachPair gives keys and values in turn.
func (e *encoder) eachPair(pairs []pair) (nodes []node, err error) {
	nodes = make([]node, 2*len(pairs))
	for i, each := range pairs {
		if nodes[2*i], err = e.encode(each.key, place{role: asKey}); err != nil {
			return nil, inKey(i, err)
		}
		if nodes[2*i+1], err = e.encode(each.value, place{}); err != nil {
			if key := concrete(each.key); key.Kind() == reflect.String {
				return nil, underName(key.String(), err)
			}
			return nil, under(fmt.Sprintf("values()[%d]", i), err)
		}
	}
	return nodes, nil
}

func concrete(v reflect.Value) reflect.Value {
	if v.Kind() == reflect.Interface {
		return v.Elem()
	}
	return v
}

func sortedPairs(v reflect.Value) []pair {
	pairs := make([]pair, 0, v.Len())
	for each := v.MapRange(); each.Next(); {
		pairs = append(pairs, pair{each.Key(), each.Value()})
	}
	slices.SortFunc(pairs, func(a, b pair) int { return compareKeys(a.key, b.key) })
	return pairs
}

// compareKeys puts a map's keys in an order that is the same on every run, except among pointers.
func compareKeys(a, b reflect.Value) int {
	a, b = concrete(a), concrete(b)
	count, partOfA, partOfB := 0, a.Index, b.Index
	switch {
	case a.Kind() != b.Kind() || !a.IsValid():
		return cmp.Compare(a.Kind(), b.Kind())
	case a.Type() != b.Type():
		return cmp.Compare(a.Type().String(), b.Type().String())
	case a.Kind() == reflect.String:
		return cmp.Compare(a.String(), b.String())
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	case a.CanComplex(), a.Kind() == reflect.Bool:
		return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b))
	case a.Kind() == reflect.Array:
		count = a.Len()
	case a.Kind() == reflect.Struct:
		count, partOfA, partOfB = a.NumField(), a.Field, b.Field
	}
	for i := range count {
		if order := compareKeys(partOfA(i), partOfB(i)); order != 0 {
			return order
		}
	}
	return 0
}

func (e *encoder) encodeMap(v reflect.Value, at place) (node, error) {
	pairs := sortedPairs(v)
	if !isSet(v.Type()) {
		return e.encodePairs(false, pairs, at)
	}
	members := make([]any, len(pairs))
	for i, each := range pairs {
		members[i] = each.key.Interface()
	}
	return e.encodeItems(KindSet, reflect.ValueOf(members), at)
}

func (e *encoder) encodeStruct(v reflect.Value, at place) (node, error) {
	layout := layoutOf(v.Type())
	if layout.err != nil {
		return node{}, layout.err
	}
	if layout.isTuple || layout.form == formArgs || at.role == asKey && !layout.hasClass() {
		items := make(Tuple, len(layout.fields))
		for i, field := range layout.fields {
			items[i] = v.FieldByIndex(field.index).Interface()
		}
		if layout.hasClass() {
			return e.encodeObject(&Object{Class: layout.class, Args: items}, at)
		}
		return e.encodeItems(KindTuple, reflect.ValueOf(items), at)
	}
	pairs := make([]pair, 0, len(layout.fields))
	for _, field := range layout.fields {
		if value := v.FieldByIndex(field.index); !field.omitEmpty || layout.isPositional() || !isEmptyValue(value) {
			pairs = append(pairs, pair{reflect.ValueOf(field.name), value})
		}
	}
	if !layout.hasClass() {
		return e.encodePairs(false, pairs, at)
	}
	made, err := e.encodeObject(&Object{Class: layout.class, IsCreated: true}, at)
	if err != nil {
		return made, err
	}
	fields, err := e.eachPair(pairs)
	if err != nil {
		return made, err
	}
	return made, e.setFields(made, layout.form, fields)
}

func isEmptyValue(v reflect.Value) bool {
	return v.IsZero() || (v.Kind() == reflect.Slice || v.Kind() == reflect.Map) && v.Len() == 0
}

func (e *encoder) fillAttrs(target node, attrs []pair) error {
	if len(attrs) == 0 {
		return nil
	}
	state, err := e.encodePairs(false, attrs, place{})
	if err != nil {
		return err
	}
	return e.setState(target, state)
}
