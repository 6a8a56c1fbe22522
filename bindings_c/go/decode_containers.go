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
		if items, ok := d.content(c, slotSequence); ok {
			return sequence{items, items.size}, true
		}
	}
	return sequence{}, false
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
		for _, slot := range [...]int{slotMapping, slotRecord, slotAttrs} {
			if entries, ok := d.content(c, slot); ok {
				return entries, true
			}
		}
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
	if isMissing(c) {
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
		switch inner := d.scalar(c); {
		case inner.kind == kindUUID:
			c = d.child(inner, 0)
		case inner.kind == KindBytes, inner.kind == KindByteArray, inner.kind == KindStr && d.options.Python2Strings != Python2Latin1:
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
	if err := d.allocateMap(items.length, t.Key().Size()+t.Elem().Size()+interfaceSize); err != nil {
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
	if isMissing(c) {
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
