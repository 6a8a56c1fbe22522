package brine

import (
	"math/big"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// encodeOwn makes the types that stand for one of Python's. It is given a pointer to the value.
func (e *encoder) encodeOwn(pointer any, at place) (made node, isDone bool, err error) {
	switch v := pointer.(type) {
	case *Tuple:
		made, err = e.encodeItems(KindTuple, reflect.ValueOf(*v), at)
	case *Set:
		made, err = e.encodeItems(KindSet, reflect.ValueOf(*v), at)
	case *FrozenSet:
		made, err = e.encodeItems(KindFrozenSet, reflect.ValueOf(*v), at)
	case *ByteArray:
		made, err = e.bytes(KindByteArray, *v)
	case *Dict:
		made, err = e.encodePairs(false, pairsOf(*v), at)
	case *OrderedDict:
		if made, err = e.encodePairs(true, pairsOf(v.Entries), at); err == nil {
			err = e.fillAttrs(made, sortedPairs(reflect.ValueOf(v.Attrs)))
		}
	case *Global:
		made, err = e.class(*v)
	case *Object:
		made, err = e.encodeObject(v, at)
	case *Persistent:
		if made, err = e.encodeAny(v.ID, asValue); err == nil {
			made, err = e.persistent(made)
		}
	case *Value:
		made, err = e.importValue(*v)
	case *Tensor:
		made, err = e.tensor(v)
	case *StateDict:
		made, err = e.stateDict(v)
	case *Array:
		made, err = e.encodeArray(v)
	default:
		return e.encodeStandard(pointer)
	}
	return made, true, err
}

func (e *encoder) encodeStandard(pointer any) (made node, isDone bool, err error) {
	switch v := pointer.(type) {
	case *big.Int:
		made, err = e.integer(v)
	case *big.Rat:
		made, err = e.fraction(v)
	case *time.Time:
		made, err = e.encodeInstant(*v)
	case *time.Duration:
		made, err = e.encodeDuration(*v)
	case *DateTime:
		made, err = e.dateTime(kindDateTime, *v)
	case *Date:
		made, err = e.dateTime(kindDate, DateTime{Date: *v})
	case *Time:
		made, err = e.dateTime(kindTime, DateTime{Time: *v})
	case *TimeZone:
		made, err = e.dateTime(kindTimeZone, DateTime{Time: Time{Zone: v}})
	case *TimeDelta:
		made, err = standard(e.builder, kindTimeDelta, *v)
	case *UUID:
		made, err = standard(e.builder, kindUUID, *v)
	case *Range:
		made, err = standard(e.builder, kindRange, *v)
	case *Path:
		made, err = e.path(*v)
	case *Decimal:
		made, err = e.encodeDecimal(*v)
	case *Slice:
		made, err = e.encodeObject(&Object{Class: Global{"builtins", "slice"}, Args: Tuple{v.Start, v.Stop, v.Step}}, place{})
	default:
		return node{}, false, nil
	}
	return made, true, err
}

func pairsOf(entries Dict) []pair {
	pairs := make([]pair, len(entries))
	for i, entry := range entries {
		pairs[i] = pair{reflect.ValueOf(entry.Key), reflect.ValueOf(entry.Value)}
	}
	return pairs
}

func (e *encoder) encodeObject(object *Object, at place) (node, error) {
	made, err := e.construct(object)
	if earlier, ok := e.published(at); ok || err != nil {
		return earlier, err
	}
	e.publish(at, made)
	if err := e.fillItems(made, reflect.ValueOf(object.Items), asValue); err != nil {
		return made, err
	}
	if err := e.fillPairs(made, pairsOf(object.Entries)); err != nil {
		return made, err
	}
	if err := e.fillState(made, object); err != nil {
		return made, err
	}
	for i, call := range object.Calls {
		if err := e.encodeCall(made, orDefault(call)); err != nil {
			return made, under("calls", underIndex(i, err))
		}
	}
	return made, nil
}

func (e *encoder) fillState(target node, object *Object) error {
	if object.State == nil {
		return e.fillAttrs(target, sortedPairs(reflect.ValueOf(object.Attrs)))
	}
	state, err := e.encodeAny(object.State, asValue)
	if err != nil {
		return under("state", err)
	}
	return e.setState(target, state)
}

func (e *encoder) encodeCall(target node, call *Object) error {
	if call.IsCreated || call.State != nil || len(call.Kwargs)+len(call.Items)+len(call.Entries)+len(call.Attrs)+len(call.Calls) > 0 {
		return fail(ErrUnsupported, "each of an Object's Calls has only a Class or Callee, and Args")
	}
	callee, args, err := e.calleeAndArgs(call)
	if err != nil {
		return err
	}
	return e.addCall(target, callee, args)
}

func (e *encoder) calleeAndArgs(object *Object) (callee node, args []node, err error) {
	if (object.Callee == nil) == (object.Class == Global{}) {
		return callee, nil, fail(ErrInvalidArgument, "an Object needs either a Class or a Callee")
	}
	if object.Callee == nil {
		callee, err = e.class(object.Class)
	} else {
		callee, err = e.encodeAny(object.Callee, asValue)
	}
	if err != nil {
		return callee, nil, err
	}
	if args, err = e.each(reflect.ValueOf(object.Args), asValue); err != nil {
		err = under("args", err)
	}
	return callee, args, err
}

func (e *encoder) construct(object *Object) (node, error) {
	switch {
	case object.State != nil && len(object.Attrs) > 0:
		return node{}, fail(ErrInvalidArgument, "an Object has either Attrs or a State")
	case len(object.Kwargs) > 0 && !object.IsCreated:
		return node{}, fail(ErrUnsupported, "a pickle has keyword arguments only for an Object that IsCreated")
	}
	class, args, err := e.calleeAndArgs(object)
	if err != nil {
		return class, err
	}
	if !object.IsCreated {
		return e.call(class, args...)
	}
	var kwargs node
	if len(object.Kwargs) > 0 {
		if kwargs, err = e.encodeAny(object.Kwargs, asValue); err != nil {
			return class, err
		}
	}
	return e.create(class, args, kwargs)
}

func (e *encoder) encodeInstant(t time.Time) (node, error) {
	if err := wholeMicroseconds(int64(t.Nanosecond())); err != nil {
		return node{}, err
	}
	name, seconds := t.Zone()
	if t.Location() == time.UTC {
		name = ""
	}
	zone := &TimeZone{Offset: time.Duration(seconds) * time.Second, HasOffset: true, Name: name}
	return e.dateTime(kindDateTime, DateTime{
		Date{t.Year(), t.Month(), t.Day()},
		Time{t.Hour(), t.Minute(), t.Second(), t.Nanosecond() / 1000, false, zone},
	})
}

func (e *encoder) encodeDuration(duration time.Duration) (node, error) {
	const day = 24 * time.Hour
	if err := wholeMicroseconds(int64(duration)); err != nil {
		return node{}, err
	}
	days, rest := duration/day, duration%day
	if rest < 0 {
		days, rest = days-1, rest+day
	}
	return standard(e.builder, kindTimeDelta,
		TimeDelta{int32(days), int32(rest / time.Second), int32(rest % time.Second / time.Microsecond)})
}

var decimalPattern = regexp.MustCompile(`(?i)^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf(inity)?|s?nan\d*)$`)

func (e *encoder) encodeDecimal(text Decimal) (node, error) {
	if !decimalPattern.MatchString(string(text)) {
		return node{}, fail(ErrInvalidArgument, "%q is no decimal number", text)
	}
	return e.encodeObject(&Object{Class: Global{"decimal", "Decimal"}, Args: Tuple{string(text)}}, place{})
}

// numpyCodes spell the dtypes that Go has.
var numpyCodes = map[DType]string{
	Bool: "?", Int8: "i1", Int16: "<i2", Int32: "<i4", Int64: "<i8", Uint8: "u1", Uint16: "<u2", Uint32: "<u4",
	Uint64: "<u8", Float32: "<f4", Float64: "<f8", Complex64: "<c8", Complex128: "<c16",
}

// encodeArray takes the dtype from the type of the Data. The array's own name adds the unit of a time.
func (e *encoder) encodeArray(array *Array) (node, error) {
	if array.Fields != nil || array.Mask != nil {
		return node{}, fail(ErrUnsupported, "a record or masked array can only be written as the Value that it came from")
	}
	switch data := array.Data.(type) {
	case []any:
		elements, err := e.each(reflect.ValueOf(data), asValue)
		if err != nil {
			return node{}, err
		}
		return e.objectArray(array.Shape, elements)
	case [][]byte:
		width, packed := pad(data)
		return e.array("S"+width, array.Shape, packed)
	case []string:
		texts := make([][]rune, len(data))
		for i, text := range data {
			if texts[i] = []rune(text); !utf8.ValidString(text) {
				return node{}, underIndex(i, fail(ErrInvalidArgument, "the string is not UTF-8"))
			}
		}
		width, packed := pad(texts)
		return e.array("<U"+width, array.Shape, bytesOf(packed))
	}
	data := reflect.ValueOf(array.Data)
	if data.Kind() != reflect.Slice || dtypeOf(data.Type().Elem()) == UnknownDType {
		return node{}, fail(ErrUnsupported, "NumPy has no dtype for the Data of an Array that is %T", array.Data)
	}
	dtype := dtypeOf(data.Type().Elem())
	code := numpyCodes[dtype]
	if family := timeFamily(array.DType); family != "" && dtype == Int64 {
		code = map[string]string{"datetime64": "<M8", "timedelta64": "<m8"}[family]
		if brackets := strings.IndexByte(array.DType, '['); brackets >= 0 {
			code += array.DType[brackets:]
		}
	} else if named, ok := FindDType(array.DType); ok && named != dtype && (named != Float16 || dtype != Float32) {
		return node{}, fail(ErrMismatch, "an Array of %s has %T as its Data", array.DType, array.Data)
	}
	return e.array(code, array.Shape, memoryOf(data))
}

// pad lays strings out at one width, as NumPy stores them.
func pad[T byte | rune](texts [][]T) (width string, packed []T) {
	longest := 1
	for _, text := range texts {
		longest = max(longest, len(text))
	}
	packed = make([]T, longest*len(texts))
	for i, text := range texts {
		copy(packed[i*longest:], text)
	}
	return strconv.Itoa(longest), packed
}
