package brine

import (
	"cmp"
	"math/big"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// encodeOwn takes the types that stand for one of Python's. It is given a pointer to the value.
func (e *encoder) encodeOwn(pointer any, at place) (isDone bool, err error) {
	switch v := pointer.(type) {
	case *Set:
		err = e.encodeItems(KindSet, reflect.ValueOf(*v), at)
	case *FrozenSet:
		err = e.encodeItems(KindFrozenSet, reflect.ValueOf(*v), at)
	case *ByteArray:
		err = e.add(e.bytes(KindByteArray, *v))
	case *Dict:
		err = e.encodePairs(KindDict, pairsOf(*v), at)
	case *OrderedDict:
		if err = e.encodePairs(kindOrderedDict, pairsOf(v.Entries), at); err == nil {
			err = e.fillAttrs(*e.last(), v.Attrs)
		}
	case *Global:
		err = e.add(e.class(*v))
	case *Object:
		err = e.add(e.buildObject(v, at))
	case *Persistent:
		var id node
		if id, err = e.build(v.ID, asValue); err == nil {
			err = e.add(e.persistent(id))
		}
	case *Value: // This and the next two may share parts with each other, which takes a graph.
		err = cmp.Or(e.startGraph(), e.add(e.importValue(*v)))
	case *Tensor:
		err = cmp.Or(e.startGraph(), e.add(e.tensor(v)))
	case *StateDict:
		err = cmp.Or(e.startGraph(), e.add(e.stateDict(v)))
	case *Array:
		err = e.add(e.buildArray(v))
	default:
		return e.encodeStandard(pointer)
	}
	return true, err
}

func (e *encoder) encodeStandard(pointer any) (isDone bool, err error) {
	var made node
	switch v := pointer.(type) {
	case *big.Int:
		made, err = e.integer(v)
	case *big.Rat:
		made, err = e.fraction(v)
	case *time.Time:
		made, err = e.buildInstant(*v)
	case *time.Duration:
		made, err = e.buildDuration(*v)
	case *DateTime:
		made, err = e.dateTime(kindDateTime, *v)
	case *Date:
		made, err = e.dateTime(kindDate, DateTime{Date: *v})
	case *Time:
		made, err = e.dateTime(kindTime, DateTime{Time: *v})
	case *TimeZone:
		made, err = e.dateTime(kindTimeZone, DateTime{Time: Time{Zone: v}})
	case *TimeDelta:
		made, err = standard(&e.builder, kindTimeDelta, *v)
	case *UUID:
		made, err = standard(&e.builder, kindUUID, *v)
	case *Range:
		made, err = standard(&e.builder, kindRange, *v)
	case *Path:
		made, err = e.path(*v)
	case *Decimal:
		made, err = e.buildDecimal(*v)
	case *Slice:
		made, err = e.buildObject(&Object{Class: Global{"builtins", "slice"}, Args: Tuple{v.Start, v.Stop, v.Step}}, place{})
	default:
		return false, nil
	}
	return true, e.add(made, err)
}

func pairsOf(entries Dict) []pair {
	pairs := make([]pair, len(entries))
	for i, entry := range entries {
		pairs[i] = pair{reflect.ValueOf(entry.Key), reflect.ValueOf(entry.Value)}
	}
	return pairs
}

func (e *encoder) buildObject(object *Object, at place) (node, error) {
	made, err := e.construct(object)
	if earlier, ok := e.published(at); ok || err != nil {
		return earlier, err
	}
	e.publish(at, made)
	if items, err := e.buildItems(object.Items); err != nil {
		return made, err
	} else if err := e.insert(made, items); err != nil {
		return made, err
	}
	if entries, err := e.gather(func() error { return e.addPairs(pairsOf(object.Entries)) }); err != nil {
		return made, err
	} else if err := e.setItems(made, entries); err != nil {
		return made, err
	}
	if err := e.fillState(made, object); err != nil {
		return made, err
	}
	for i, call := range object.Calls {
		if err := e.fillCall(made, orDefault(call)); err != nil {
			return made, under("calls", underIndex(i, err))
		}
	}
	return made, nil
}

func (e *encoder) fillState(target node, object *Object) error {
	if object.State == nil {
		return e.fillAttrs(target, object.Attrs)
	}
	state, err := e.build(object.State, asValue)
	if err != nil {
		return under("state", err)
	}
	return e.setState(target, state)
}

func (e *encoder) fillAttrs(target node, attrs map[string]any) error {
	if len(attrs) == 0 {
		return nil
	}
	state, err := e.gather(func() error { return e.encodeStringMap(attrs, place{}) })
	if err != nil {
		return err
	}
	return e.setState(target, state[0])
}

func (e *encoder) fillCall(target node, call *Object) error {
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
		callee, err = e.build(object.Callee, asValue)
	}
	if err != nil {
		return callee, nil, err
	}
	if args, err = e.buildItems(object.Args); err != nil {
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
		if kwargs, err = e.build(object.Kwargs, asValue); err != nil {
			return class, err
		}
	}
	return e.create(class, args, kwargs)
}

func (e *encoder) buildInstant(t time.Time) (node, error) {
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

func (e *encoder) buildDuration(duration time.Duration) (node, error) {
	const day = 24 * time.Hour
	if err := wholeMicroseconds(int64(duration)); err != nil {
		return node{}, err
	}
	days, rest := duration/day, duration%day
	if rest < 0 {
		days, rest = days-1, rest+day
	}
	return standard(&e.builder, kindTimeDelta,
		TimeDelta{int32(days), int32(rest / time.Second), int32(rest % time.Second / time.Microsecond)})
}

var decimalPattern = regexp.MustCompile(`(?i)^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf(inity)?|s?nan\d*)$`)

func (e *encoder) buildDecimal(text Decimal) (node, error) {
	if !decimalPattern.MatchString(string(text)) {
		return node{}, fail(ErrInvalidArgument, "%q is no decimal number", text)
	}
	class, noClass := e.class(Global{"decimal", "Decimal"})
	digits, noDigits := e.str(string(text))
	if err := cmp.Or(noClass, noDigits); err != nil {
		return node{}, err
	}
	return e.call(class, digits)
}

// numpyCodes spell the dtypes that Go has.
var numpyCodes = map[DType]string{
	Bool: "?", Int8: "i1", Int16: "<i2", Int32: "<i4", Int64: "<i8", Uint8: "u1", Uint16: "<u2", Uint32: "<u4",
	Uint64: "<u8", Float32: "<f4", Float64: "<f8", Complex64: "<c8", Complex128: "<c16",
}

// buildArray takes the dtype from the type of the Data. The array's own name adds the unit of a time.
func (e *encoder) buildArray(array *Array) (node, error) {
	if array.Fields != nil || array.Mask != nil {
		return node{}, fail(ErrUnsupported, "a record or masked array can only be written as the Value that it came from")
	}
	switch data := array.Data.(type) {
	case []any:
		elements, err := e.buildItems(data)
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
