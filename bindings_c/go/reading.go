package brine

// #include <brine.h>
import "C"

// Role is what a value is to someone who wants its data.
type Role int32

// The roles, with what the Content of a [Reading] then is.
const (
	RoleOpaque   Role = C.BRINE_ROLE_OPAQUE   // Nothing is known. The value itself or, for a mere wrapper, what it wraps.
	RoleMissing  Role = C.BRINE_ROLE_MISSING  // None.
	RoleNumber   Role = C.BRINE_ROLE_NUMBER   // A bool, int, float or complex.
	RoleText     Role = C.BRINE_ROLE_TEXT     // A str.
	RoleBytes    Role = C.BRINE_ROLE_BYTES    // Bytes or a bytearray.
	RoleTime     Role = C.BRINE_ROLE_TIME     // A date, time, datetime or timedelta.
	RoleSequence Role = C.BRINE_ROLE_SEQUENCE // A list, tuple, set or frozenset.
	RoleMapping  Role = C.BRINE_ROLE_MAPPING  // A dict.
	RoleRecord   Role = C.BRINE_ROLE_RECORD   // A dict from the names of fields to their values.
	RoleArray    Role = C.BRINE_ROLE_ARRAY    // The array or tensor itself.
	RoleTable    Role = C.BRINE_ROLE_TABLE    // The table itself.
)

// Reading is what a value stands for. [Value.Decode] goes by it.
type Reading struct {
	Role        Role
	Content     Value
	IsGuess     bool   // The class is unknown, and the role was told from how the object was made.
	IsPartial   bool   // The content leaves out more than the name of the class.
	Nanoseconds int    // Of a time: 0 to 999, to add to the content's microseconds.
	Zone        string // Of an instant whose content is in UTC: the key of its own time zone.
}

// Reading returns what the value stands for.
func (v Value) Reading() (reading Reading, err error) {
	err = v.use(func(e errorSlot) status {
		var c C.brine_reading
		result := C.brine_reading_of(v.c, &c, C.sizeof_brine_reading, e)
		reading = Reading{Role(c.role), v.part(c.content), bool(c.is_guess), bool(c.is_partial), int(c.nanoseconds), goString(c.zone)}
		return result
	})
	return reading, err
}

// elementsOf gives what is in an array or table, in a form that is one step nearer to having cells.
func elementsOf(value C.brine_value) (elements C.brine_value, err error) {
	err = check(func(e errorSlot) status {
		if result := C.brine_elements_of(value, &elements, e); result != C.BRINE_OK || elements.as != value.as {
			return result
		}
		var items C.brine_reading
		result := C.brine_reading_as(value, C.BRINE_ROLE_SEQUENCE, &items, C.sizeof_brine_reading, e)
		elements = items.content
		return result
	})
	return elements, err
}
