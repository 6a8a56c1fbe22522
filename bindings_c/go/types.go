package brine

import (
	"encoding/hex"
	"reflect"
	"strings"
)

// Tuple is a Python tuple.
type Tuple []any

// Set is a Python set, in file order.
type Set []any

// FrozenSet is a Python frozenset, in file order.
type FrozenSet []any

// ByteArray is a Python bytearray.
type ByteArray []byte

// Entry is a key with its value.
type Entry struct{ Key, Value any }

// Dict is a Python dict with keys of any type, in file order.
type Dict []Entry

// Get returns the value of the first key that is deeply equal to this one. Decoded integers are int64. It searches
// from the start, so for many lookups decode into a map instead.
func (d Dict) Get(key any) (value any, ok bool) {
	for _, entry := range d {
		if reflect.DeepEqual(entry.Key, key) {
			return entry.Value, true
		}
	}
	return nil, false
}

// OrderedDict is a collections.OrderedDict.
type OrderedDict struct {
	Entries Dict
	Attrs   map[string]any
}

// Global is a class or function, by name.
type Global struct{ Module, Name string }

func (g Global) String() string { return g.Module + "." + g.Name }

// Object is an instance of a class that nothing here knows: the record of how Python would make it.
type Object struct {
	Class     Global // Its class, or the function that makes it.
	Callee    any    // In place of Class, where the pickle computes what it calls.
	IsCreated bool   // By Class.__new__, as an ordinary instance is, and not by a call.
	Args      Tuple
	Kwargs    map[string]any
	Items     []any          // What is appended or added to it.
	Entries   Dict           // What is assigned in it by key.
	Attrs     map[string]any // From __dict__ and __slots__ alike.
	State     any            // Its state, if that is not attributes.
	Calls     []*Object      // What the pickle then calls for the effect alone, such as setter(object, state).
}

// Persistent is a persistent id: a reference to something outside the pickle.
type Persistent struct{ ID any }

// Decimal is a decimal.Decimal, as its str: "19.99", "1E+6" or "NaN".
type Decimal string

// UUID is a uuid.UUID.
type UUID [16]byte

func (u UUID) String() string {
	digits := hex.EncodeToString(u[:])
	return digits[:8] + "-" + digits[8:12] + "-" + digits[12:16] + "-" + digits[16:20] + "-" + digits[20:]
}

// MarshalText gives the String, so that JSON has text.
func (u UUID) MarshalText() ([]byte, error) { return []byte(u.String()), nil }

// UnmarshalText reads 32 hexadecimal digits, with or without hyphens.
func (u *UUID) UnmarshalText(text []byte) error {
	read, err := hex.DecodeString(strings.ReplaceAll(string(text), "-", ""))
	if err != nil || len(read) != len(u) {
		return notA("UUID", text)
	}
	*u = UUID(read)
	return nil
}

// Path is a path of pathlib's.
type Path struct {
	Text      string
	IsWindows bool
	IsPure    bool
}

// Range is a Python range.
type Range struct{ Start, Stop, Step int64 }

// Slice is a Python slice.
type Slice struct{ Start, Stop, Step any }

// Array is a NumPy array.
type Array struct {
	// DType is NumPy's name, such as "float32", "<U8" or "datetime64[ns]". To write an array it may be left empty.
	DType string
	Shape []int64
	// Data holds the elements in row-major order: a slice of an Element type, []string, [][]byte or []any. A float16
	// or a smaller float is widened to a float32, and a time is its int64 count of units.
	Data any
	// Only [Value.Array] fills these two.
	Fields []Field // Of a record array, which has no Data.
	Mask   *Array  // Of a masked array: true where Data means nothing.
	// State is what a subclass of ndarray saved besides, such as a unit. Only decoding fills it, and it is not written.
	State []any
}

// Field is one field of every record of an array.
type Field struct {
	Name string
	*Array
}
