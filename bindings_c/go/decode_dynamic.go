package brine

import (
	"errors"
	"math"
	"math/big"
	"reflect"
	"unsafe"
)

const (
	interfaceSize = unsafe.Sizeof(any(nil))
	mapEntrySize  = 48 // with the room that a map leaves free
	mapGroup      = 8  // the entries that the smallest map has room for
)

// allocateMap charges for a map with so many entries, and for hashing them into it.
func (d *decoder) allocateMap(count uint64, entrySize uintptr) error {
	if err := d.allocate(max(count, min(count*mapGroup, mapGroup), 1), entrySize); err != nil {
		return err
	}
	return d.spend(count * workPerMapEntry)
}

// dynamic gives the Go value that stands for a cell in an interface.
func (d *decoder) dynamic(c cell) (any, error) {
	switch c.kind {
	case KindNone:
		return nil, nil
	case KindBoolean:
		return c.data != 0, nil
	case KindInteger:
		return int64(c.data), nil
	case KindFloating:
		return math.Float64frombits(c.data), nil
	case KindStr:
		return d.text(c)
	}
	if d.options.Data && isMissing(d.plain(c)) {
		return nil, nil
	}
	if known, ok := d.recall(c, nil); ok {
		return known, nil
	}
	if err := d.descend(); err != nil {
		return nil, err
	}
	made, err := d.container(c)
	d.ascend()
	if err != nil {
		return nil, err
	}
	return made, nil
}

func (d *decoder) container(c cell) (any, error) {
	switch c.kind {
	case KindList:
		return dynamicItems[[]any](d, c, c)
	case KindTuple:
		return dynamicItems[Tuple](d, c, c)
	case KindSet:
		return dynamicItems[Set](d, c, c)
	case KindFrozenSet:
		return dynamicItems[FrozenSet](d, c, c)
	case kindDeque, kindPackedArray:
		return dynamicItems[[]any](d, c, d.child(c, 0))
	case KindDict:
		if c.flags&flagOrdered != 0 {
			return d.orderedDict(c)
		}
		return d.dynamicDict(c, c)
	case kindDefaultDict, kindCounter, kindFrozenDict:
		return d.dynamicDict(c, d.child(c, 0))
	case KindObject, KindPersistent:
		return d.dynamicObject(c)
	case kindSlice:
		return d.slice(c)
	case kindNumpyArray, kindRow, kindNumpyTime:
		return d.array(c)
	case kindNumpyScalar:
		return d.dynamic(d.plain(c))
	}
	made, err := d.leaf(c)
	if err == nil {
		d.remember(c, nil, made)
	}
	return made, err
}

// leaf makes the values that cannot hold others.
func (d *decoder) leaf(c cell) (any, error) {
	switch c.kind {
	case KindBigInteger, kindUnsigned:
		return d.integer(c)
	case KindComplex, kindPair:
		return d.complex(c), nil
	case KindBytes:
		return d.copyBytes(c)
	case KindByteArray:
		data, err := d.copyBytes(c)
		return ByteArray(data), err
	case KindGlobal:
		return d.global(c)
	case kindDate:
		return d.date(c), nil
	case kindTime:
		return d.clock(c, 0)
	case kindDateTime:
		if instant, err := d.time(c); !errors.Is(err, ErrWrongType) {
			return instant, err
		}
		return d.dateTime(c)
	case kindTimeDelta:
		if duration, fits := d.timeDelta(c).duration(); fits {
			return duration, nil
		}
		return d.timeDelta(c), nil
	case kindTimeZone:
		return d.zone(c)
	case kindDecimal:
		text, err := d.text(d.child(c, 0))
		return Decimal(text), err
	case kindFraction:
		return d.fraction(c)
	case kindUUID:
		return UUID(d.bytes(d.child(c, 0))), nil
	case kindPath:
		text, err := d.text(d.child(c, 0))
		return Path{text, d.number(c, 1) != 0, d.number(c, 2) != 0}, err
	case kindRange:
		return Range{d.number(c, 0), d.number(c, 1), d.number(c, 2)}, nil
	}
	return nil, fail(ErrUnsupported, "libbrine gave a value of kind %d, which is newer than this package", int(c.kind))
}

func (d *decoder) integer(c cell) (*big.Int, error) {
	if err := d.allocate(c.size, 2); err != nil {
		return nil, err
	}
	if number := d.bigInteger(c); number != nil {
		return number, nil
	}
	return nil, d.expected("int", c)
}

func (d *decoder) fraction(c cell) (*big.Rat, error) {
	if c.kind != kindFraction {
		if c.kind == kindDecimal || c.kind == KindFloating {
			return nil, d.expected("a Fraction or an int", c)
		}
		whole, err := d.integer(c)
		if err != nil {
			return nil, err
		}
		return new(big.Rat).SetInt(whole), nil
	}
	above, below := d.child(c, 0), d.child(c, 1)
	size := above.size + below.size
	if err := d.spend(saturatingProduct(size, size/16+1)); err != nil { // reducing takes quadratic time
		return nil, err
	}
	numerator, denominator := d.bigInteger(above), d.bigInteger(below)
	if numerator == nil || denominator == nil || denominator.Sign() == 0 {
		return nil, fail(ErrMalformed, "a Fraction needs two integers, of which the second is not zero")
	}
	return new(big.Rat).SetFrac(numerator, denominator), nil
}

func (d *decoder) global(c cell) (global Global, err error) {
	if global.Module, err = d.text(d.child(c, 0)); err == nil {
		global.Name, err = d.text(d.child(c, 1))
	}
	return global, err
}

// dynamicItems makes a slice of the items in content, as the value of owner.
func dynamicItems[S ~[]any](d *decoder, owner, content cell) (any, error) {
	if err := d.allocate(content.size, interfaceSize); err != nil {
		return nil, err
	}
	items := make(S, content.size)
	made := any(items)
	d.remember(owner, nil, made)
	return made, d.fillItems(items, content)
}

func (d *decoder) fillItems(items []any, content cell) (err error) {
	for i := range items {
		if items[i], err = d.dynamic(d.child(content, i)); err != nil {
			return underIndex(i, err)
		}
	}
	return nil
}

func (d *decoder) hasTextKeys(dict cell) bool {
	for i := 0; i < int(dict.size); i += 2 {
		if d.child(dict, i).kind != KindStr {
			return false
		}
	}
	return true
}

func (d *decoder) dynamicDict(owner, content cell) (any, error) {
	if d.options.KeepOrder || !d.hasTextKeys(content) {
		return d.entries(content, func(made Dict) { d.remember(owner, nil, made) })
	}
	return d.textMap(owner, content)
}

// textMap remembers the map as the value of owner.
func (d *decoder) textMap(owner, content cell) (map[string]any, error) {
	if err := d.allocateMap(content.size/2, mapEntrySize); err != nil {
		return nil, err
	}
	made := make(map[string]any, content.size/2)
	d.remember(owner, nil, made)
	for i := 0; i < int(content.size); i += 2 {
		key := d.child(content, i)
		if key.kind != KindStr {
			return nil, inKey(i/2, d.expected("str", key))
		}
		name, err := d.text(key)
		if err == nil {
			err = d.spend(key.size) // for its hash
		}
		if err == nil {
			made[name], err = d.dynamic(d.child(content, i+1))
		}
		if err != nil {
			return nil, d.underKey(key, err)
		}
	}
	return made, nil
}

// entries shows the Dict to a function before it is filled.
func (d *decoder) entries(content cell, show func(Dict)) (made Dict, err error) {
	if err := d.allocate(content.size, interfaceSize); err != nil {
		return nil, err
	}
	made = make(Dict, content.size/2)
	show(made)
	for i := range made {
		key := d.child(content, 2*i)
		if made[i].Key, err = d.dynamic(key); err != nil {
			return nil, inKey(i, err)
		}
		if made[i].Value, err = d.dynamic(d.child(content, 2*i+1)); err != nil {
			return nil, d.underKey(key, err)
		}
	}
	return made, nil
}

// record makes a struct that a pointer stands for, unless the cell has one already.
func record[T any](d *decoder, c cell, fill func(*T) error) (*T, error) {
	if known, ok := d.recall(c, reflect.TypeFor[T]()); ok {
		return known.(*T), nil
	}
	made := new(T)
	if err := d.allocate(1, unsafe.Sizeof(*made)); err != nil {
		return nil, err
	}
	d.remember(c, reflect.TypeFor[T](), made)
	return made, fill(made)
}

func (d *decoder) orderedDict(c cell) (*OrderedDict, error) {
	return record(d, c, func(made *OrderedDict) (err error) {
		if _, err = d.entries(c, func(entries Dict) { made.Entries = entries }); err != nil || c.flags&flagOrdered == 0 {
			return err
		}
		if attrs := d.child(c, int(c.size)); attrs.kind != KindNone {
			made.Attrs, err = d.textMap(cell{}, attrs)
		}
		return err
	})
}

func (d *decoder) slice(c cell) (*Slice, error) {
	return record(d, c, func(made *Slice) error {
		var parts [3]any
		err := d.fillItems(parts[:], c)
		*made = Slice{parts[0], parts[1], parts[2]}
		return err
	})
}

func (d *decoder) dynamicObject(c cell) (any, error) {
	if native, ok := d.native(c); ok {
		return native, nil
	}
	switch {
	case c.flags&flagTensor != 0:
		return d.tensor(c)
	case c.kind == KindPersistent:
		return d.persistent(c)
	case c.flags&flagWhole != 0 && d.options.Data:
		return d.data(c)
	}
	return d.object(c)
}

// data gives what an object stands for.
func (d *decoder) data(c cell) (made any, err error) {
	switch Role(d.number(c, slotRole)) {
	case RoleNumber, RoleText, RoleBytes:
		return d.dynamic(d.child(c, slotScalar))
	case RoleSequence:
		return dynamicItems[[]any](d, c, d.child(c, slotSequence))
	case RoleMapping:
		return d.dynamicDict(c, d.child(c, slotMapping))
	case RoleRecord:
		return d.dynamicDict(c, d.child(c, slotRecord))
	case RoleTime:
		if instant, err := d.time(c); !errors.Is(err, ErrWrongType) {
			return instant, err
		}
		if duration, err := d.duration(c); err == nil {
			return duration, nil
		}
		if content, nanoseconds, zone := d.timeParts(c); nanoseconds == 0 && zone.kind == KindNone && content.kind != KindObject {
			return d.dynamic(content)
		}
	case RoleArray, RoleTable:
		err = d.withElements(c, "its elements", func(inner *decoder, c cell) error {
			made, err = inner.dynamic(c)
			return err
		})
		if !errors.Is(err, ErrWrongType) {
			d.remember(c, nil, made)
			return made, err
		}
	}
	return d.object(c)
}

func (d *decoder) persistent(c cell) (*Persistent, error) {
	return record(d, c, func(made *Persistent) (err error) {
		made.ID, err = d.dynamic(d.child(c, slotType))
		return err
	})
}

func (d *decoder) object(c cell) (*Object, error) {
	return record(d, c, func(made *Object) error {
		made.IsCreated = c.flags&flagCreated != 0
		for slot := slotType; slot <= slotState; slot++ {
			if part := d.child(c, slot); part.kind != KindNone {
				if err := d.objectPart(made, slot, part); err != nil {
					return err
				}
			}
		}
		if calls, ok := d.content(c, slotCalls); ok {
			if err := d.convert(calls, reflect.ValueOf(&made.Calls).Elem()); err != nil {
				return under("calls", err)
			}
		}
		return nil
	})
}

func (d *decoder) objectPart(object *Object, slot int, part cell) (err error) {
	switch {
	case slot == slotType && part.kind == KindGlobal:
		object.Class, err = d.global(part)
	case slot == slotType:
		object.Callee, err = d.dynamic(part)
	case slot == slotArgs:
		args, err := d.dynamic(part)
		if err != nil {
			return under("args", err)
		}
		object.Args = args.(Tuple)
	case slot == slotKwargs:
		object.Kwargs, err = d.textMap(cell{}, part)
	case slot == slotItems:
		if err = d.allocate(part.size, interfaceSize); err == nil {
			object.Items = make([]any, part.size)
			err = d.fillItems(object.Items, part)
		}
	case slot == slotEntries:
		_, err = d.entries(part, func(entries Dict) { object.Entries = entries })
	case slot == slotAttrs && d.hasTextKeys(part):
		object.Attrs, err = d.textMap(cell{}, part)
	default:
		if object.State, err = d.dynamic(part); err != nil {
			return under("state", err)
		}
	}
	return err
}
