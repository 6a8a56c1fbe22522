package brine

import (
	"cmp"
	"encoding"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"sync"
	"unsafe"
)

// An encoder takes a Go value apart for its composer. It recurses, within the Depth limit.
// Each of its methods that is named encode adds one value.
type encoder struct {
	composer
	budget
	names []int    // of the shared values that are being encoded
	keys  []string // of the maps that are being encoded
}

// buildIn makes the graph of a Go value.
func buildIn(b builder, value any, role role, limits *Limits) (node, error) {
	e := &encoder{composer: composer{builder: b}, budget: budget{levels: limits.depth(0)}}
	return e.build(value, role)
}

// Encoders are reused, so that a small message allocates only its pickle.
var encoders = sync.Pool{New: func() any { return new(encoder) }}

func takeEncoder() *encoder {
	e := encoders.Get().(*encoder)
	e.levels = plainGraph.options.Limits.depth(0)
	return e
}

func (e *encoder) release() {
	const largestKept = 256 << 10
	e.builder.free()
	if e.isGraph || max(cap(e.room), cap(e.text), cap(e.steps)) > largestKept {
		return
	}
	e.shared.forget()
	clear(e.keys)
	e.steps, e.text, e.names, e.keys, e.globals = e.steps[:0], e.text[:0], e.names[:0], e.keys[:0], nil
	encoders.Put(e)
}

// A role is whether a value must be hashable in Python.
type role bool

const (
	asValue role = false
	asKey   role = true
)

// A place is where a value stands: its role, and the part of the encoder's names that lead straight to it.
type place struct {
	role     role
	from, to int
}

// publish is called before a container is filled, so that cycles find it.
func (e *encoder) publish(at place, made node) {
	for _, index := range e.names[at.from:at.to] {
		e.shared.all[index].made, e.shared.all[index].isMade = made, true
	}
}

// published finds a value that was made meanwhile, by a cycle through the parts that had to come before it.
func (e *encoder) published(at place) (node, bool) {
	for _, index := range e.names[at.from:at.to] {
		if value := &e.shared.all[index]; value.isMade {
			return value.made, true
		}
	}
	return node{}, false
}

// build gives the node of a value, and adds nothing.
func (e *encoder) build(value any, role role) (node, error) {
	nodes, err := e.gather(func() error { return e.encodeAny(value, place{role: role}) })
	if err != nil {
		return node{}, err
	}
	return nodes[0], nil
}

var (
	tupleType     = reflect.TypeFor[Tuple]()
	listType      = reflect.TypeFor[[]any]()
	stringMapType = reflect.TypeFor[map[string]any]()
)

// encodeAny spares the commonest types the cost of reflection.
func (e *encoder) encodeAny(value any, at place) error {
	switch v := value.(type) {
	case string:
		if len(v) <= shortString {
			return e.addStr(v)
		}
	case int:
		e.addBits(KindInteger, uint64(v))
		return nil
	case int64:
		e.addBits(KindInteger, uint64(v))
		return nil
	case float64:
		e.addBits(KindFloating, math.Float64bits(v))
		return nil
	case Tuple:
		if len(v) > 0 {
			return e.encodeAnys(KindTuple, tupleType, v, at)
		}
	case []any:
		if len(v) > 0 && at.role == asValue {
			return e.encodeAnys(KindList, listType, v, at)
		}
	}
	return e.encode(reflect.ValueOf(value), at)
}

func (e *encoder) encodeAnys(kind Kind, t reflect.Type, items []any, at place) error {
	at, isDone, err := e.enter(newIdentity(unsafe.Pointer(&items[0]), len(items), t, at.role), at)
	if isDone {
		return err
	}
	if err := e.descend(); err != nil {
		return err
	}
	if err := e.openAt(kind, at); err != nil {
		return err
	}
	for i, item := range items {
		if err := e.encodeAny(item, place{role: at.role}); err != nil {
			return underIndex(i, err)
		}
	}
	e.ascend()
	return e.leave(at, e.close())
}

func (e *encoder) encode(v reflect.Value, at place) error {
	switch {
	case v.Kind() == reflect.Interface:
		return e.encodeAny(v.Interface(), at)
	case !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil():
		e.addBits(KindNone, 0)
		return nil
	}
	name := identityOf(v, at.role)
	if name.of == nil {
		return e.encodeNew(v, at)
	}
	at, isDone, err := e.enter(name, at)
	if isDone {
		return err
	}
	return e.leave(at, e.encodeNew(v, at))
}

// enter adds a value that was made before. Otherwise it gives the place with one more name, for leave to take off.
func (e *encoder) enter(name identity, at place) (_ place, isDone bool, err error) {
	index, isKnown := e.shared.find(name, len(e.steps))
	if isKnown {
		if err := e.startGraph(); err != nil || e.shared.all[index].isMade {
			return at, true, e.add(e.shared.all[index].made, err)
		}
		if slices.Contains(e.names[at.from:at.to], index) {
			return at, true, fail(ErrUnsupported, "a %v stands for itself", name.of)
		}
	}
	if at.to == 0 {
		at.from = len(e.names)
	}
	e.names = append(e.names, index)
	at.to = len(e.names)
	return at, false, nil
}

// leave takes the error of encoding the value.
func (e *encoder) leave(at place, err error) error {
	if err != nil {
		return err
	}
	if e.isGraph {
		if earlier, ok := e.published(at); ok {
			*e.last() = earlier
		}
		e.publish(at, *e.last())
	}
	e.shared.all[e.names[at.to-1]].isMade = true
	e.names = e.names[:at.to-1]
	return nil
}

func (e *encoder) encodeNew(v reflect.Value, at place) error {
	kind, t := v.Kind(), v.Type()
	isContainer := kind == reflect.Slice || kind == reflect.Array || kind == reflect.Map || kind == reflect.Struct
	switch {
	case kind == reflect.Pointer:
		return e.encode(v.Elem(), at)
	case t == stringType || !isContainer && !isNamed(t):
		return e.encodeScalar(v)
	}
	if err := e.descend(); err != nil {
		return err
	}
	defer e.ascend()
	if t == tupleType {
		return e.encodeItems(KindTuple, v, at)
	}
	if kind == reflect.Struct || kind == reflect.Array || isNamed(t) {
		if !v.CanAddr() { // methods may need a pointer
			copied := reflect.New(t).Elem()
			copied.Set(v)
			v = copied
		}
		if isDone, err := e.encodeNamed(v, at); isDone {
			return err
		}
	}
	switch {
	case !isContainer:
		return e.encodeScalar(v)
	case kind == reflect.Struct:
		return e.encodeStruct(v, at)
	case kind == reflect.Map:
		return e.encodeMap(v, at)
	case t.Elem() == elementTypes[Uint8]:
		return e.addBytes(v.Bytes())
	case kind == reflect.Array || at.role == asKey:
		return e.encodeItems(KindTuple, v, at)
	}
	return e.encodeItems(KindList, v, at)
}

func (e *encoder) encodeNamed(v reflect.Value, at place) (isDone bool, err error) {
	pointer := v.Addr().Interface()
	if custom, ok := pointer.(Marshaler); ok {
		other, err := custom.MarshalPickle()
		if err != nil {
			return true, blame(err, ErrHookFailed)
		}
		return true, e.encodeAny(other, at)
	}
	if isDone, err = e.encodeOwn(pointer, at); isDone {
		return true, err
	}
	custom, ok := pointer.(encoding.TextMarshaler)
	if !ok {
		return false, nil
	}
	text, err := custom.MarshalText()
	if err != nil {
		return true, blame(err, ErrHookFailed)
	}
	return true, e.addStr(string(text))
}

func (e *encoder) encodeScalar(v reflect.Value) error {
	switch {
	case v.Kind() == reflect.Bool:
		e.addBool(v.Bool())
	case v.Kind() == reflect.String:
		return e.addStr(v.String())
	case v.CanInt():
		e.addBits(KindInteger, uint64(v.Int()))
	case v.CanUint() && v.Uint() <= math.MaxInt64:
		e.addBits(KindInteger, v.Uint())
	case v.CanUint():
		return e.add(e.integer(new(big.Int).SetUint64(v.Uint())))
	case v.CanFloat():
		e.addBits(KindFloating, math.Float64bits(v.Float()))
	case v.CanComplex():
		return e.add(e.complex(v.Complex()))
	default:
		return fail(ErrUnsupported, "%v has no counterpart in Python", v.Type())
	}
	return nil
}

// openAt opens a container, which cycles find from now on if it is mutable.
func (e *encoder) openAt(kind Kind, at place) error {
	if err := e.open(kind); err != nil || isImmutable(kind) {
		return err
	}
	var made node
	if e.isGraph {
		made = e.opened[len(e.opened)-1].made
	}
	e.publish(at, made)
	return nil
}

// encodeContainer has a function add the parts.
func (e *encoder) encodeContainer(kind Kind, at place, addParts func() error) error {
	if err := e.openAt(kind, at); err != nil {
		return err
	}
	if err := addParts(); err != nil {
		return err
	}
	return e.close()
}

func (e *encoder) encodeItems(kind Kind, items reflect.Value, at place) error {
	role := at.role || kind == KindSet || kind == KindFrozenSet
	return e.encodeContainer(kind, at, func() error { return e.addItems(items, role) })
}

func (e *encoder) addItems(items reflect.Value, role role) error {
	for i := range items.Len() {
		if err := e.encode(items.Index(i), place{role: role}); err != nil {
			return underIndex(i, err)
		}
	}
	return nil
}

func (e *encoder) buildItems(items []any) ([]node, error) {
	return e.gather(func() error { return e.addItems(reflect.ValueOf(items), asValue) })
}

// A pair is a key and its value, before they are encoded.
type pair struct{ key, value reflect.Value }

// encodePairs takes any keys. Only a graph tells where one is that Python refuses, or finds equal to another.
func (e *encoder) encodePairs(kind Kind, pairs []pair, at place) error {
	if err := e.startGraph(); err != nil {
		return err
	}
	return e.encodeContainer(kind, at, func() error { return e.addPairs(pairs) })
}

func (e *encoder) addPairs(pairs []pair) error {
	for i, each := range pairs {
		if err := e.encode(each.key, place{role: asKey}); err != nil {
			return inKey(i, err)
		}
		if err := e.encode(each.value, place{}); err != nil {
			if key := concrete(each.key); key.Kind() == reflect.String {
				return underName(key.String(), err)
			}
			return under(fmt.Sprintf("values()[%d]", i), err)
		}
	}
	return nil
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

func (e *encoder) encodeMap(v reflect.Value, at place) error {
	if v.Type() == stringMapType {
		return e.encodeStringMap(v.Interface().(map[string]any), at)
	}
	pairs := sortedPairs(v)
	switch {
	case isSet(v.Type()):
		members := make([]any, len(pairs))
		for i, each := range pairs {
			members[i] = each.key.Interface()
		}
		return e.encodeItems(KindSet, reflect.ValueOf(members), at)
	case isPlainKey(v.Type().Key()):
		return e.encodeContainer(KindDict, at, func() error { return e.addPairs(pairs) })
	}
	return e.encodePairs(KindDict, pairs, at)
}

// isPlainKey reports whether keys of this type are written as they are, and so differ in Python as they do in Go.
func isPlainKey(t reflect.Type) bool {
	zero := reflect.Zero(t)
	return (t.Kind() == reflect.String || zero.CanInt() || zero.CanUint()) && reflect.PointerTo(t).NumMethod() == 0
}

func (e *encoder) encodeStringMap(entries map[string]any, at place) error {
	first := len(e.keys)
	for key := range entries {
		e.keys = append(e.keys, key)
	}
	keys := e.keys[first:]
	slices.Sort(keys)
	return e.encodeContainer(KindDict, at, func() error {
		for i, key := range keys {
			if err := e.addStr(key); err != nil {
				return inKey(i, err)
			}
			if err := e.encodeAny(entries[key], place{}); err != nil {
				return underName(key, err)
			}
		}
		clear(e.keys[first:])
		e.keys = e.keys[:first]
		return nil
	})
}

func (e *encoder) encodeStruct(v reflect.Value, at place) error {
	layout := layoutOf(v.Type())
	if layout.err != nil {
		return layout.err
	}
	if layout.isTuple || layout.form == formArgs || at.role == asKey && !layout.hasClass() {
		items := make(Tuple, len(layout.fields))
		for i, field := range layout.fields {
			items[i] = v.FieldByIndex(field.index).Interface()
		}
		if layout.hasClass() {
			return e.add(e.buildObject(&Object{Class: layout.class, Args: items}, at))
		}
		return e.encodeItems(KindTuple, reflect.ValueOf(items), at)
	}
	addFields := func() error { return e.addFields(v, layout) }
	if !layout.hasClass() {
		return e.encodeContainer(KindDict, at, addFields)
	}
	made, err := e.buildObject(&Object{Class: layout.class, IsCreated: true}, at)
	if err != nil {
		return err
	}
	fields, err := e.gather(addFields)
	if err != nil {
		return err
	}
	return e.add(made, e.setFields(made, layout.form, fields))
}

func (e *encoder) addFields(v reflect.Value, layout *structLayout) error {
	for i := range layout.fields {
		field := &layout.fields[i]
		value := v.FieldByIndex(field.index)
		if field.omitEmpty && !layout.isPositional() && isEmptyValue(value) {
			continue
		}
		if err := e.addStr(field.name); err != nil {
			return inKey(i, err)
		}
		if err := e.encode(value, place{}); err != nil {
			return underName(field.name, err)
		}
	}
	return nil
}

func isEmptyValue(v reflect.Value) bool {
	return v.IsZero() || (v.Kind() == reflect.Slice || v.Kind() == reflect.Map) && v.Len() == 0
}
