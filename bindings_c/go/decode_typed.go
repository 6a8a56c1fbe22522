package brine

import (
	"cmp"
	"encoding"
	"math"
	"math/big"
	"reflect"
	"time"
)

var (
	stringType = reflect.TypeFor[string]()
	tensorType = reflect.TypeFor[*Tensor]()
)

// into decodes a cell into a Go value that can be set.
func (d *decoder) into(c cell, target reflect.Value) error {
	if err := d.spend(workPerNode); err != nil {
		return err
	}
	if native, ok := d.native(c); ok && assign(native, target) {
		return nil
	}
	return d.convert(c, target)
}

// assign stores a value, or what it points to, if the types allow it.
func assign(value any, target reflect.Value) bool {
	from := reflect.ValueOf(value)
	if !from.Type().AssignableTo(target.Type()) {
		if from.Kind() != reflect.Pointer || from.IsNil() || !from.Type().Elem().AssignableTo(target.Type()) {
			return false
		}
		from = from.Elem()
	}
	target.Set(from)
	return true
}

func (d *decoder) convert(c cell, target reflect.Value) error {
	c = d.plain(c)
	switch target.Kind() {
	case reflect.Interface:
		return d.intoInterface(c, target)
	case reflect.Pointer:
		return d.intoPointer(c, target)
	}
	if isNamed(target.Type()) || target.Kind() == reflect.Struct {
		if isDone, err := d.intoNamed(c, target); isDone {
			return err
		}
	}
	if c.flags&flagDeferred != 0 && target.Kind() != reflect.Map && target.Kind() != reflect.Struct {
		return d.withElements(c, target.Type(), func(inner *decoder, c cell) error { return inner.convert(c, target) })
	}
	switch target.Kind() {
	case reflect.Slice, reflect.Array, reflect.Map, reflect.Struct:
		if err := d.descend(); err != nil {
			return err
		}
		defer d.ascend()
		return d.intoContainer(c, target)
	}
	if c.kind == KindObject && isNamed(target.Type()) && Role(d.number(c, slotRole)) == RoleRecord {
		return d.expected(target.Type(), c) // an exception gives a string its message, but is no member of an enum
	}
	return d.intoScalar(d.narrow(d.scalar(c)), target)
}

// isMissing reports whether a cell is None, NA or NaT.
func isMissing(c cell) bool {
	return c.kind == KindNone || c.flags&flagMissing != 0 || c.kind == kindNumpyTime && int64(c.size) == math.MinInt64
}

func isNamed(t reflect.Type) bool { return t.PkgPath() != "" }

func (d *decoder) intoInterface(c cell, target reflect.Value) error {
	value, err := d.dynamic(c)
	switch {
	case err != nil:
		return err
	case value == nil:
		target.SetZero()
	case !assign(value, target):
		return d.expected(target.Type(), c)
	}
	return nil
}

func (d *decoder) intoPointer(c cell, target reflect.Value) error {
	if isMissing(c) && !spells(c, target.Type().Elem()) {
		target.SetZero()
		return nil
	}
	if known, ok := d.recall(c, target.Type()); ok {
		target.Set(reflect.ValueOf(known))
		return nil
	}
	if own, err := d.ownRecord(c, target.Type().Elem()); own != nil || err != nil {
		if err == nil {
			target.Set(reflect.ValueOf(own))
		}
		return err
	}
	if err := d.allocate(1, target.Type().Elem().Size()); err != nil {
		return err
	}
	target.Set(reflect.New(target.Type().Elem()))
	d.remember(c, target.Type(), target.Interface())
	return d.into(c, target.Elem())
}

// spells reports whether a type holds such a cell as the pickle has it, whatever that stands for.
func spells(c cell, t reflect.Type) bool {
	return c.kind == KindObject && t == reflect.TypeFor[Object]() || c.kind == KindGlobal && t == reflect.TypeFor[Global]() ||
		c.kind == kindNumpyTime && t == reflect.TypeFor[Array]()
}

// ownRecord gives a pointer to one of this package's structs that have an identity, or nil for any other type.
func (d *decoder) ownRecord(c cell, t reflect.Type) (own any, err error) {
	switch t {
	case tensorType.Elem():
		if c.kind == KindObject || c.kind == KindPersistent {
			return d.tensor(c)
		}
	case reflect.TypeFor[Object]():
		if c.kind == KindObject {
			return d.object(c)
		}
	case reflect.TypeFor[Persistent]():
		if c.kind == KindPersistent {
			return d.persistent(c)
		}
	case reflect.TypeFor[OrderedDict]():
		if c.kind == KindDict {
			return d.orderedDict(c)
		}
	case reflect.TypeFor[Slice]():
		if c.kind == kindSlice {
			return d.slice(c)
		}
	case reflect.TypeFor[Array]():
		if c.kind == kindNumpyArray || c.kind == kindRow || c.kind == kindNumpyTime {
			return d.array(c)
		}
		if c.flags&flagDeferred != 0 {
			err = d.withElements(c, t, func(inner *decoder, c cell) error {
				own, err = inner.ownRecord(c, t)
				return err
			})
			return own, err
		}
	default:
		return nil, nil
	}
	return nil, d.expected(t, c)
}

// intoNamed decodes the types that have a meaning of their own.
func (d *decoder) intoNamed(c cell, target reflect.Value) (isDone bool, err error) {
	switch to := target.Addr().Interface().(type) {
	case Unmarshaler:
		err = d.intoUnmarshaler(c, to)
	case *time.Time:
		*to, err = d.time(c)
	case *time.Duration:
		*to, err = d.duration(c)
	case *big.Int:
		number, failure := d.integer(d.scalar(c))
		err = setFrom(to, number, failure)
	case *big.Rat:
		ratio, failure := d.fraction(c)
		err = setFrom(to, ratio, failure)
	case *DateTime:
		if c, err = d.exactTime(kindDateTime, c, target); err == nil {
			*to, err = d.dateTime(c)
		}
	case *TimeDelta:
		if c, err = d.exactTime(kindTimeDelta, c, target); err == nil {
			*to = d.timeDelta(c)
		}
	case *Date, *Time, *TimeZone, *Decimal, *UUID, *Path, *Range, *Global:
		err = d.intoLeaf(c, target)
	case *Dict:
		err = d.intoDict(c, to)
	case *Value:
		err = fail(ErrUnsupported, "nothing decodes into %v; to keep a part as it is, take it from the Document of Load", target.Type())
	case *StateDict:
		err = fail(ErrUnsupported, "nothing decodes into %v", target.Type())
	case *Tensor, *Object, *Persistent, *OrderedDict, *Slice, *Array:
		var own any
		if own, err = d.ownRecord(c, target.Type()); err == nil {
			assign(own, target)
		}
	case encoding.TextUnmarshaler:
		return d.intoText(c, to)
	default:
		return false, nil
	}
	return true, err
}

func setFrom[T any](to, from *T, err error) error {
	if err == nil {
		*to = *from
	}
	return err
}

func (d *decoder) intoLeaf(c cell, target reflect.Value) error {
	if to, ok := target.Addr().Interface().(encoding.TextUnmarshaler); ok && c.kind == KindStr {
		_, err := d.intoText(c, to)
		return err
	}
	if c.kind == KindGlobal || c.kind >= kindDate && c.kind <= kindRange {
		if value, err := d.leaf(c); err != nil || assign(value, target) {
			return err
		}
	}
	return d.expected(target.Type(), c)
}

func (d *decoder) intoUnmarshaler(c cell, to Unmarshaler) error {
	if err := d.descend(); err != nil {
		return err
	}
	defer d.ascend()
	scope := new(lifetime)
	defer scope.closeAndWait()
	err := to.UnmarshalPickle(func(target any) error {
		if err := scope.enter(); err != nil {
			return err
		}
		defer scope.leave()
		known := len(d.memoOrder)
		err := d.decodeTo(c, target)
		if err != nil {
			d.forgetSince(known)
		}
		return err
	})
	if err != nil {
		return blame(err, ErrHookFailed)
	}
	return nil
}

func (d *decoder) intoText(c cell, to encoding.TextUnmarshaler) (isDone bool, err error) {
	var text []byte
	switch c = d.scalar(c); c.kind {
	case KindStr:
		text, err = d.copyBytes(c)
	case kindDecimal, kindPath:
		text, err = d.copyBytes(d.child(c, 0))
	case kindUUID:
		text = []byte(UUID(d.bytes(d.child(c, 0))).String())
	default:
		return false, nil
	}
	if err == nil {
		err = to.UnmarshalText(text)
	}
	if err != nil {
		return true, blame(err, ErrHookFailed)
	}
	return true, nil
}

// scalar gives the number, str or bytes that an object or an array with no dimensions stands for, or else the cell.
func (d *decoder) scalar(c cell) cell {
	if c.kind == kindNumpyArray && d.shape(asRow(c)).size == 0 {
		c = d.plain(d.element(c, 0))
	}
	c, _ = d.content(c, slotScalar)
	return c
}

func (d *decoder) intoScalar(c cell, target reflect.Value) error {
	isInteger := c.kind == KindBoolean || c.kind == KindInteger || c.kind == kindUnsigned || c.kind == KindBigInteger
	switch {
	case target.Kind() == reflect.Bool && c.kind == KindBoolean:
		target.SetBool(c.data != 0)
	case target.CanInt() && isInteger:
		if c.kind > KindInteger || target.OverflowInt(int64(c.data)) {
			return d.doesNotFit(c, target.Type())
		}
		target.SetInt(int64(c.data))
	case target.CanUint() && isInteger:
		if c.kind == KindBigInteger || c.kind == KindInteger && int64(c.data) < 0 || target.OverflowUint(c.data) {
			return d.doesNotFit(c, target.Type())
		}
		target.SetUint(c.data)
	case (target.CanFloat() || target.CanComplex()) && (isInteger || c.kind == KindFloating):
		return d.intoReal(c, target)
	case target.CanComplex() && (c.kind == KindComplex || c.kind == kindPair):
		if target.OverflowComplex(d.complex(c)) {
			return d.doesNotFit(c, target.Type())
		}
		target.SetComplex(d.complex(c))
	case target.Kind() == reflect.String:
		return d.intoString(c, target)
	default:
		return d.expected(target.Type(), c)
	}
	return nil
}

func (d *decoder) intoReal(c cell, target reflect.Value) error {
	const exactIntegers, largestFloatBytes = 1 << 53, 129
	number, isExact := math.Float64frombits(c.data), true
	switch whole := int64(c.data); {
	case c.kind == KindFloating:
	case c.kind <= KindInteger && -exactIntegers <= whole && whole <= exactIntegers:
		number = float64(whole)
	case c.size > largestFloatBytes:
		isExact = false
	default:
		var accuracy big.Accuracy
		number, accuracy = d.bigInteger(c).Float64()
		isExact = accuracy == big.Exact
	}
	switch {
	case isExact && target.CanFloat() && !target.OverflowFloat(number):
		target.SetFloat(number)
	case isExact && target.CanComplex() && !target.OverflowComplex(complex(number, 0)):
		target.SetComplex(complex(number, 0))
	default:
		return d.doesNotFit(c, target.Type())
	}
	return nil
}

func (d *decoder) intoString(c cell, target reflect.Value) error {
	switch c.kind {
	case KindStr:
	case kindDecimal, kindPath:
		c = d.child(c, 0)
	case kindUUID:
		target.SetString(UUID(d.bytes(d.child(c, 0))).String())
		return nil
	case kindDate, kindTime, kindDateTime, kindTimeZone:
		text, err := d.timeText(c)
		target.SetString(text)
		return err
	case KindGlobal:
		if isMissing(c) {
			return d.expected(target.Type(), c)
		}
		global, err := d.global(c)
		target.SetString(global.String())
		return cmp.Or(err, d.allocate(uint64(target.Len()), 1))
	default:
		return d.expected(target.Type(), c)
	}
	text, err := d.text(c)
	target.SetString(text)
	return err
}
