package brine

import (
	"reflect"
)

func (d *decoder) intoStruct(c cell, target reflect.Value) error {
	layout := layoutOf(target.Type())
	if layout.err != nil {
		return layout.err
	}
	if c.kind == KindObject && layout.hasClass() && !d.isClass(c, layout.class) {
		return d.expected(layout.class.String()+" object", c)
	}
	var few [64]int8
	foundIn := append(few[:0], make([]int8, len(layout.fields))...)
	isNamed, isAnyFound, err := d.fillByName(c, layout, target, foundIn)
	if err != nil {
		return err
	}
	items, isOrdered := d.inOrder(c, uint64(len(layout.fields)))
	switch {
	case isOrdered && !isAnyFound && (items.size > 0 || !isNamed):
		return d.fillInOrder(c, items, layout, target)
	case !isNamed:
		return d.expected(target.Type(), c)
	}
	for i := range layout.fields {
		if field := &layout.fields[i]; foundIn[i] == 0 && !field.isOptional {
			return underName(field.name, fail(ErrNotFound, "it is missing, and is not optional in %v", target.Type()))
		}
	}
	return nil
}

// named gives the dicts in which fields are sought. The first that has a name counts, so what an object stands for goes
// before how it is spelled.
func (d *decoder) named(c cell) (sources [4]cell) {
	if c.kind != KindObject {
		sources[0], _ = d.mapping(c)
		return sources
	}
	for i, slot := range [...]int{slotRecord, slotMapping, slotAttrs, slotKwargs} {
		if source := d.child(c, slot); source != sources[0] {
			sources[i] = source
		}
	}
	return sources
}

// fillByName notes for each field the source that it came from, counted from 1.
func (d *decoder) fillByName(c cell, layout *structLayout, target reflect.Value, foundIn []int8) (isNamed, isAnyFound bool, err error) {
	for rank, source := range d.named(c) {
		isNamed = isNamed || source.kind == KindDict
		if err := d.spend(source.size * workPerNode); err != nil {
			return false, false, err
		}
		for i := 0; i < int(source.size); i += 2 {
			key := d.child(source, i)
			if key.kind != KindStr && key.kind != KindBytes || key.size > uint64(layout.longestName) {
				continue
			}
			if number, ok := layout.byName[d.peek(key)]; ok && (foundIn[number] == 0 || foundIn[number] == int8(rank+1)) {
				field := &layout.fields[number]
				if err := d.into(d.child(source, i+1), target.FieldByIndex(field.index)); err != nil {
					return false, false, underName(field.name, err)
				}
				foundIn[number], isAnyFound = int8(rank+1), true
			}
		}
	}
	return isNamed, isAnyFound, nil
}

// inOrder gives the items of a tuple or list, or of what stands for one, or the arguments of a call that has no more.
// Where an object has both, the number of fields decides.
func (d *decoder) inOrder(c cell, count uint64) (cell, bool) {
	if c.kind != KindObject {
		return c, c.kind == KindTuple || c.kind == KindList
	}
	if d.child(c, slotAttrs).size+d.child(c, slotKwargs).size+d.child(c, slotEntries).size > 0 {
		return c, false
	}
	items, isSequence := d.content(c, slotSequence)
	args, hasArgs := d.content(c, slotArgs)
	areArgsBetter := !isSequence || items.size != count || c.flags&flagCreated == 0
	if hasArgs && args.size == count && areArgsBetter && d.child(c, slotState).kind == KindNone {
		return args, true
	}
	return items, isSequence
}

func (d *decoder) fillInOrder(c, items cell, layout *structLayout, target reflect.Value) error {
	if c.kind == KindObject && layout.hasNameTags && !layout.isPositional() {
		return fail(ErrWrongType, "the pickle has no names for the fields of %s; if they are those of %v in order, "+
			"take the names out of its tags", d.describe(c), target.Type())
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
