package brine

import (
	"reflect"
)

// A sequence is the items of anything that has some.
type sequence struct {
	of     cell
	length uint64
}

func (d *decoder) sequence(c cell) (sequence, bool) {
	switch c.kind {
	case KindTuple, KindList, KindSet, KindFrozenSet, KindBytes, KindByteArray:
		return sequence{c, c.size}, true
	case kindDeque, kindPackedArray:
		return d.sequence(d.child(c, 0))
	case kindRange:
		return sequence{c, rangeLength(d.number(c, 0), d.number(c, 1), d.number(c, 2))}, true
	case kindNumpyArray, kindRow:
		row := asRow(c)
		if shape := d.shape(row); shape.size > 0 {
			return sequence{row, d.child(shape, 0).data}, true
		}
	case KindObject:
		if items, ok := d.objectItems(c); ok {
			return sequence{items, items.size}, true
		}
	}
	return sequence{}, false
}

// objectItems gives the items of a subclass of list, set or tuple, and the fields of a namedtuple.
func (d *decoder) objectItems(object cell) (items cell, ok bool) {
	if items := d.child(object, slotItems); items.size > 0 {
		return items, true
	}
	args, isCreated := d.child(object, slotArgs), object.flags&flagCreated != 0
	if args.size == 0 || !d.isBare(object) {
		return cell{}, d.isEmpty(object)
	}
	if only := d.child(args, 0); args.size == 1 && (only.kind == KindTuple || only.kind == KindList && !isCreated) {
		return only, true
	}
	return args, isCreated
}

// isEmpty reports whether an instance has nothing at all, which is how an empty subclass of a container is saved.
func (d *decoder) isEmpty(object cell) bool {
	return d.isBare(object) && d.child(object, slotArgs).size+d.child(object, slotAttrs).size == 0 && !d.hasState(object)
}

// hasState reports whether an object has state that is not attributes. Python 2 saves even an empty __dict__.
func (d *decoder) hasState(object cell) bool {
	state := d.child(object, slotState)
	return state.kind != KindNone && (state.kind != KindDict || state.size > 0)
}

func rangeLength(start, stop, step int64) uint64 {
	switch {
	case step > 0 && start < stop:
		return (uint64(stop-start)-1)/uint64(step) + 1
	case step < 0 && start > stop:
		return (uint64(start-stop)-1)/uint64(-step) + 1
	}
	return 0
}

func (d *decoder) item(items sequence, index int) cell {
	switch c := items.of; c.kind {
	case KindBytes, KindByteArray:
		return cell{kind: KindInteger, data: uint64(d.bytes(c)[index])}
	case kindRange:
		return cell{kind: KindInteger, data: uint64(d.number(c, 0) + int64(index)*d.number(c, 2))}
	case kindRow:
		return d.rowItem(c, uint64(index))
	}
	return d.child(items.of, index)
}

// mapping gives the cell that holds the keys and values of a dict, or of what stands for one.
func (d *decoder) mapping(c cell) (cell, bool) {
	switch c.kind {
	case KindDict:
		return c, true
	case kindDefaultDict, kindCounter, kindFrozenDict:
		return d.child(c, 0), true
	case KindObject:
		if entries := d.child(c, slotEntries); entries.size > 0 {
			return entries, true
		}
		if attrs := d.child(c, slotAttrs); attrs.size > 0 {
			return attrs, d.isBare(c)
		}
		return cell{}, d.isEmpty(c)
	}
	return cell{}, false
}

func (d *decoder) intoContainer(c cell, target reflect.Value) error {
	switch target.Kind() {
	case reflect.Struct:
		return d.intoStruct(c, target)
	case reflect.Array:
		return d.intoArray(c, target)
	}
	if c.kind == KindNone {
		target.SetZero()
		return nil
	}
	if known, ok := d.recall(c, target.Type()); ok {
		target.Set(reflect.ValueOf(known))
		return nil
	}
	if target.Kind() == reflect.Map {
		return d.intoMap(c, target)
	}
	return d.intoSlice(c, target)
}

func (d *decoder) share(c cell, target reflect.Value) {
	if c.flags&flagShared != 0 {
		d.remember(c, target.Type(), target.Interface())
	}
}

// itemsFor is sequence, but bytes also take text and a UUID.
func (d *decoder) itemsFor(c cell, target reflect.Type) (sequence, error) {
	if target.Elem().Kind() == reflect.Uint8 {
		switch inner := d.scalar(c, false); {
		case inner.kind == kindUUID:
			c = d.child(inner, 0)
		case inner.kind == KindBytes, inner.kind == KindStr && d.options.Python2Strings != Python2Latin1:
			c = cell{KindBytes, 0, inner.size, inner.data}
		}
	}
	items, ok := d.sequence(c)
	if !ok {
		return items, d.expected(target, c)
	}
	return items, nil
}

func (d *decoder) intoSlice(c cell, target reflect.Value) error {
	items, err := d.itemsFor(c, target.Type())
	if err == nil {
		err = d.allocate(items.length, target.Type().Elem().Size())
	}
	if err != nil {
		return err
	}
	target.Set(reflect.MakeSlice(target.Type(), int(items.length), int(items.length)))
	d.share(c, target)
	return d.fill(items, target)
}

func (d *decoder) intoArray(c cell, target reflect.Value) error {
	items, err := d.itemsFor(c, target.Type())
	if err != nil {
		return err
	}
	if items.length != uint64(target.Len()) {
		return wrongLength(target.Len(), items.length)
	}
	return d.fill(items, target.Slice(0, target.Len()))
}

func wrongLength(wanted int, found uint64) error {
	return fail(ErrWrongType, "expected %d items, found %d", wanted, found)
}

func (d *decoder) fill(items sequence, slice reflect.Value) error {
	if packed, ok := d.packed(items, slice.Type().Elem()); ok {
		copy(memoryOf(slice), packed)
		return nil
	}
	for i := range slice.Len() {
		if err := d.into(d.item(items, i), slice.Index(i)); err != nil {
			return underIndex(i, err)
		}
	}
	return nil
}

func isSet(t reflect.Type) bool { return t.Elem().Kind() == reflect.Struct && t.Elem().NumField() == 0 }

func (d *decoder) intoMap(c cell, target reflect.Value) error {
	t := target.Type()
	items, isSequence := d.sequence(c)
	step := 1
	if !isSequence || !isSet(t) {
		entries, ok := d.mapping(c)
		if !ok {
			return d.expected(t, c)
		}
		items, step = sequence{entries, entries.size / 2}, 2
	}
	if err := d.allocate(mapRoom(items.length), t.Key().Size()+t.Elem().Size()+interfaceSize); err != nil {
		return err
	}
	target.Set(reflect.MakeMapWithSize(t, int(items.length)))
	d.share(c, target)
	key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
	for i := range int(items.length) {
		keyCell := d.item(items, step*i)
		if err := d.intoKey(keyCell, key); err != nil {
			return inKey(i, err)
		}
		if step == 2 {
			value.SetZero()
			if err := d.into(d.item(items, 2*i+1), value); err != nil {
				return d.underKey(keyCell, err)
			}
		}
		mayRepeat := step == 1 && c.kind != KindSet && c.kind != KindFrozenSet
		if target.SetMapIndex(key, value); target.Len() <= i && !mayRepeat {
			return inKey(i, fail(ErrOutOfRange, "%s equals an earlier key as %v", d.describe(keyCell), t.Key()))
		}
	}
	return nil
}

func (d *decoder) intoKey(c cell, key reflect.Value) error {
	key.SetZero()
	if err := d.into(c, key); err != nil {
		return err
	}
	size, ok := hashedSize(key)
	if !ok {
		return fail(ErrWrongType, "%s cannot be the key of a map as %v: use an array, a struct or a brine.Dict",
			d.describe(c), key.Type())
	}
	return d.spend(size)
}

// hashedSize gives the bytes of text that a map would hash, and whether it could then find the key by its value.
func hashedSize(key reflect.Value) (size uint64, ok bool) {
	count, part := 0, key.Field
	switch key.Kind() {
	case reflect.String:
		return uint64(key.Len()), true
	case reflect.Interface:
		return hashedSize(key.Elem())
	case reflect.Slice, reflect.Map, reflect.Func:
		return 0, false
	case reflect.Pointer:
		return 0, key.Type().Elem().PkgPath() != "math/big"
	case reflect.Array:
		count, part = key.Len(), key.Index
	case reflect.Struct:
		count = key.NumField()
	}
	for i := range count {
		more, ok := hashedSize(part(i))
		if !ok {
			return 0, false
		}
		size += more
	}
	return size, true
}

func (d *decoder) intoDict(c cell, to *Dict) error {
	entries, ok := d.mapping(c)
	if c.kind == KindNone {
		*to = nil
		return nil
	} else if !ok {
		return d.expected("dict", c)
	}
	if known, ok := d.recall(c, reflect.TypeFor[Dict]()); ok {
		*to = known.(Dict)
		return nil
	}
	_, err := d.entries(entries, func(made Dict) {
		*to = made
		d.remember(c, reflect.TypeFor[Dict](), made)
	})
	return err
}

func (d *decoder) intoStruct(c cell, target reflect.Value) error {
	layout := layoutOf(target.Type())
	if layout.err != nil {
		return layout.err
	}
	var sources [3]cell
	if c.kind == KindObject {
		if layout.hasClass() && !d.isClass(c, layout.class) {
			return d.expected(layout.class.String()+" object", c)
		}
		sources = [...]cell{d.child(c, slotKwargs), d.child(c, slotEntries), d.child(c, slotAttrs)}
	} else if entries, ok := d.mapping(c); ok {
		return d.fillByName(layout, target, entries)
	}
	if sources != [3]cell{} || c.kind == KindObject && d.isEmpty(c) {
		return d.fillByName(layout, target, sources[:]...)
	}
	items, ok := d.positional(c)
	if !ok {
		return d.expected(target.Type(), c)
	}
	if c.kind == KindObject && layout.hasNameTags && !layout.isPositional() {
		return fail(ErrWrongType, "the pickle has no names for the fields of %s: take the names out of the tags of %v, "+
			"and its fields are filled in order", d.describe(c), target.Type())
	}
	if items.size != uint64(len(layout.fields)) {
		return wrongLength(len(layout.fields), items.size)
	}
	for i, field := range layout.fields {
		if err := d.into(d.child(items, i), target.FieldByIndex(field.index)); err != nil {
			return underIndex(i, err)
		}
	}
	return nil
}

// positional gives the items of a tuple, list or namedtuple, the state of a frozen dataclass with slots, or the
// arguments of a call that has nothing else.
func (d *decoder) positional(c cell) (cell, bool) {
	if c.kind != KindObject {
		return c, c.kind == KindTuple || c.kind == KindList
	}
	if state := d.child(c, slotState); d.hasState(c) {
		return state, state.kind == KindList && d.isBare(c) && d.child(c, slotArgs).size == 0
	}
	if items, ok := d.objectItems(c); ok && c.flags&flagCreated != 0 {
		return items, true
	}
	return d.child(c, slotArgs), d.isBare(c)
}

func (d *decoder) fillByName(layout *structLayout, target reflect.Value, sources ...cell) error {
	var few [64]bool
	isFound := append(few[:0], make([]bool, len(layout.fields))...)
	for _, source := range sources {
		if err := d.spend(source.size * workPerNode); err != nil {
			return err
		}
		for i := 0; i < int(source.size); i += 2 {
			key := d.child(source, i)
			if key.kind != KindStr && key.kind != KindBytes || key.size > uint64(layout.longestName) {
				continue
			}
			if number, ok := layout.byName[d.peek(key)]; ok {
				field := &layout.fields[number]
				if err := d.into(d.child(source, i+1), target.FieldByIndex(field.index)); err != nil {
					return underName(field.name, err)
				}
				isFound[number] = true
			}
		}
	}
	for i := range layout.fields {
		if field := &layout.fields[i]; !isFound[i] && !field.isOptional {
			return underName(field.name, fail(ErrNotFound, "it is missing, and is not optional in %v", target.Type()))
		}
	}
	return nil
}
