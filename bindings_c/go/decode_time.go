package brine

import (
	"cmp"
	"math"
	"math/bits"
	"reflect"
	"strings"
	"time"
)

func (d *decoder) date(c cell) Date {
	return Date{int(d.number(c, 0)), time.Month(d.number(c, 1)), int(d.number(c, 2))}
}

// clock reads the cells of a time, which begin at first.
func (d *decoder) clock(c cell, first int) (Time, error) {
	clock := timeAt(d.number(c, first))
	clock.Fold = d.number(c, first+1) != 0
	if part := d.child(c, first+2); part.kind != KindNone {
		zone, err := d.zone(part)
		clock.Zone = &zone
		return clock, err
	}
	return clock, nil
}

func (d *decoder) zone(c cell) (zone TimeZone, err error) {
	if offset := d.child(c, 0); offset.kind != KindNone {
		zone.Offset, zone.HasOffset = time.Duration(offset.data)*time.Microsecond, true
	}
	if zone.Key, err = d.text(d.child(c, 1)); err == nil {
		zone.Name, err = d.text(d.child(c, 2))
	}
	return zone, err
}

func (d *decoder) dateTime(c cell) (DateTime, error) {
	clock, err := d.clock(c, 3)
	return DateTime{d.date(c), clock}, err
}

func (d *decoder) timeDelta(c cell) TimeDelta {
	return TimeDelta{int32(d.number(c, 0)), int32(d.number(c, 1)), int32(d.number(c, 2))}
}

// instant fails with ErrWrongType where the pickle does not tell which one it is.
func (d *decoder) instant(t DateTime) (time.Time, error) {
	zone := t.Zone
	switch {
	case zone == nil:
		return d.naive(t.wall(), t.Fold)
	case !zone.HasOffset:
		location, err := d.location(zone.Key)
		if err != nil {
			return time.Time{}, err
		}
		return localize(t.wall(), t.Fold, location), nil
	case zone.Offset == 0 || zone.Offset%time.Second != 0:
		return t.wall().Add(-zone.Offset), nil
	}
	return t.wall().Add(-zone.Offset).In(time.FixedZone(zone.Name, int(zone.Offset/time.Second))), nil
}

func (d *decoder) naive(wall time.Time, fold bool) (time.Time, error) {
	if d.options.Location == nil {
		return time.Time{}, fail(ErrWrongType, "this has no time zone: set LoadOptions.Location to the one it is in")
	}
	return localize(wall, fold, d.options.Location), nil
}

// zoneLookupWork is what a search of the time zone database is charged.
const zoneLookupWork = 256 << 10

func (d *decoder) location(key string) (*time.Location, error) {
	if err := d.spend(uint64(len(key))); err != nil {
		return nil, err
	}
	location, isKnown := d.locations[key]
	if !isKnown && key != "" && key != "Local" { // to Go, these two are UTC and this machine's zone
		if err := d.spend(zoneLookupWork); err != nil {
			return nil, err
		}
		if d.locations == nil {
			d.locations = map[string]*time.Location{}
		}
		location, _ = time.LoadLocation(key)
		d.locations[key] = location
	}
	if key == "" {
		return nil, fail(ErrWrongType, "the pickle gives neither the offset nor the name of the time zone: decode into a brine.DateTime")
	}
	if location == nil {
		return nil, fail(ErrWrongType, "the time zone %q is not in the database: decode into a brine.DateTime", abridge(key, 64))
	}
	return location, nil
}

// timeParts takes apart an object that stands for a time, such as a Timestamp. Any other cell is its own content.
func (d *decoder) timeParts(c cell) (content cell, nanoseconds time.Duration, zone cell) {
	parts, ok := d.content(c, slotTime)
	if !ok {
		return d.scalar(c), 0, cell{}
	}
	return d.child(parts, 0), time.Duration(d.number(parts, 1)), d.child(parts, 2)
}

// exactTime gives a cell of this kind that holds all of a time.
func (d *decoder) exactTime(kind Kind, c cell, target reflect.Value) (cell, error) {
	content, nanoseconds, zone := d.timeParts(c)
	switch {
	case content.kind != kind:
		return c, d.expected(target.Type(), c)
	case nanoseconds != 0 || zone.kind != KindNone:
		return c, d.doesNotFit(c, target.Type())
	}
	return content, nil
}

func (d *decoder) timeText(c cell) (text string, err error) {
	var t DateTime
	switch c.kind {
	case kindDate:
		t.Date = d.date(c)
	case kindDateTime:
		t, err = d.dateTime(c)
	case kindTime:
		t.Time, err = d.clock(c, 0)
	default:
		t.Zone = new(TimeZone)
		*t.Zone, err = d.zone(c)
	}
	if err = cmp.Or(err, d.spend(workPerCall)); err != nil {
		return "", err
	}
	text, err = t.text(c.kind)
	return text, cmp.Or(err, d.allocate(uint64(len(text)), 1))
}

func (d *decoder) time(c cell) (time.Time, error) {
	content, nanoseconds, zone := d.timeParts(c)
	instant, err := d.plainTime(content)
	if err == nil && zone.kind == KindStr {
		var location *time.Location
		if location, err = d.location(strings.Clone(d.peek(zone))); err == nil {
			instant = instant.In(location)
		}
	}
	return instant.Add(nanoseconds), err
}

func (d *decoder) plainTime(c cell) (time.Time, error) {
	switch c.kind {
	case kindDate:
		return d.naive(DateTime{Date: d.date(c)}.wall(), false)
	case kindDateTime:
		t, err := d.dateTime(c)
		if err != nil {
			return time.Time{}, err
		}
		return d.instant(t)
	case KindStr:
		return d.parseInstant(c)
	}
	seconds, nanoseconds, err := d.numpyTime(c, "datetime64", "time.Time")
	if err != nil {
		return time.Time{}, err
	}
	return d.naive(time.Unix(seconds, nanoseconds).UTC(), false)
}

// parseInstant reads a date or a datetime in ISO 8601.
func (d *decoder) parseInstant(c cell) (time.Time, error) {
	text, err := d.text(c)
	if err = cmp.Or(err, d.spend(c.size)); err != nil {
		return time.Time{}, err
	}
	if len(text) == len(time.DateOnly) {
		text += "T00:00"
	}
	t, nanoseconds, ok := parseDateTime(text)
	if !ok {
		return time.Time{}, d.expected("a time in ISO 8601", c)
	}
	instant, err := d.instant(t)
	return instant.Add(nanoseconds), err
}

func (d *decoder) duration(c cell) (time.Duration, error) {
	if content, nanoseconds, _ := d.timeParts(c); content.kind == kindTimeDelta {
		if duration, fits := d.timeDelta(content).duration(); fits && duration+nanoseconds >= duration {
			return duration + nanoseconds, nil
		}
		return 0, d.doesNotFit(c, "time.Duration")
	}
	seconds, nanoseconds, err := d.numpyTime(c, "timedelta64", "time.Duration")
	duration := time.Duration(seconds*1e9 + nanoseconds)
	if err == nil && int64(duration/time.Second) != seconds {
		return 0, d.doesNotFit(c, "time.Duration")
	}
	return duration, err
}

// numpyTime gives two parts of the same sign.
func (d *decoder) numpyTime(c cell, family, wanted string) (seconds, nanoseconds int64, err error) {
	if c.kind != kindNumpyTime {
		return 0, 0, d.expected(wanted, c)
	}
	count, nanosecondsEach := int64(c.size), d.child(c, numpyDType).size
	if nanosecondsEach == 0 || timeFamily(d.peek(d.child(c, numpyName))) != family {
		return 0, 0, d.expected(wanted, c)
	}
	if count == math.MinInt64 {
		return 0, 0, fail(ErrOutOfRange, "NaT does not fit %s", wanted)
	}
	high, low := bits.Mul64(uint64(max(count, -count)), nanosecondsEach)
	whole, rest := bits.Div64(high%1e9, low, 1e9)
	if high >= 1e9 || whole > math.MaxInt64/1000 {
		return 0, 0, d.doesNotFit(c, wanted)
	}
	sign := int64(cmp.Compare(count, 0))
	return sign * int64(whole), sign * int64(rest), nil
}

// timeFamily is "datetime64" or "timedelta64" for those dtypes, in either byte order, and otherwise empty.
func timeFamily(dtype string) string {
	switch {
	case strings.HasPrefix(dtype, "datetime64"), strings.HasPrefix(dtype, ">M8"):
		return "datetime64"
	case strings.HasPrefix(dtype, "timedelta64"), strings.HasPrefix(dtype, ">m8"):
		return "timedelta64"
	}
	return ""
}
