package brine

// #include <brine.h>
import "C"

import (
	"runtime"
	"strings"
	"time"
)

// text has the library write a date, a time, a datetime or a zone, from that part of t.
func (t DateTime) text(kind Kind) (string, error) {
	var pins runtime.Pinner
	defer pins.Unpin()
	parts, text := t.toC(&pins), new(C.brine_buffer)
	pins.Pin(text)
	err := check(func(e errorSlot) status {
		return C.brine_time_text(C.brine_python_type(kind-C.BRINE_CELL_PYTHON), &parts, 0, C.brine_output{buffer: text}, e)
	})
	return takeString(text), err
}

// shown is for the methods that have to do without a zone that has no words.
func (t DateTime) shown(kind Kind) ([]byte, error) {
	if t.Zone != nil && !t.Zone.HasOffset && t.Zone.Key == "" {
		t.Zone = nil
	}
	text, err := t.text(kind)
	return []byte(text), err
}

func orComplaint(text []byte, err error) string {
	if err != nil {
		return "<" + err.Error() + ">"
	}
	return string(text)
}

// String is Python's isoformat.
func (d Date) String() string { return orComplaint(d.MarshalText()) }

// String is Python's isoformat, with a zone's key in brackets as in RFC 9557. Where no offset tells the later of two
// equal times from the earlier, it ends in "[fold=1]".
func (t Time) String() string { return orComplaint(t.MarshalText()) }

const foldMark = "[fold=1]"

// String joins those of the date and the time with a "T".
func (t DateTime) String() string { return orComplaint(t.MarshalText()) }

// MarshalText gives the String, so that JSON has text.
func (d Date) MarshalText() ([]byte, error) { return DateTime{Date: d}.shown(kindDate) }

// MarshalText gives the String, so that JSON has text. It fails for a time that no clock shows.
func (t Time) MarshalText() ([]byte, error) { return DateTime{Time: t}.shown(kindTime) }

// MarshalText gives the String, so that JSON has text. It fails for a time that no clock shows.
func (t DateTime) MarshalText() ([]byte, error) { return t.shown(kindDateTime) }

// UnmarshalText reads what String gives.
func (d *Date) UnmarshalText(text []byte) error {
	day, err := time.Parse(time.DateOnly, string(text))
	if err != nil {
		return notA("date", text)
	}
	*d = Date{day.Year(), day.Month(), day.Day()}
	return nil
}

// UnmarshalText reads what String gives, and "Z" for UTC.
func (t *Time) UnmarshalText(text []byte) error {
	read, nanoseconds, ok := parseTime(string(text))
	if !ok || nanoseconds != 0 {
		return notA("time", text)
	}
	*t = read
	return nil
}

// UnmarshalText reads what String gives.
func (t *DateTime) UnmarshalText(text []byte) error {
	read, nanoseconds, ok := parseDateTime(string(text))
	if !ok || nanoseconds != 0 {
		return notA("datetime", text)
	}
	*t = read
	return nil
}

// parseDateTime also takes a space for the "T", as Python's str gives.
func parseDateTime(text string) (t DateTime, nanoseconds time.Duration, ok bool) {
	at := strings.IndexAny(text, "T ")
	if at < 0 || t.Date.UnmarshalText([]byte(text[:at])) != nil {
		return t, 0, false
	}
	t.Time, nanoseconds, ok = parseTime(text[at+1:])
	return t, nanoseconds, ok
}

// parseTime gives apart the nanoseconds that a Time has no room for.
func parseTime(text string) (t Time, nanoseconds time.Duration, ok bool) {
	text, fold := strings.CutSuffix(text, foldMark)
	rest, key, hasKey := strings.Cut(text, "[")
	key, isClosed := strings.CutSuffix(key, "]")
	if before, isUTC := strings.CutSuffix(rest, "Z"); isUTC {
		rest = before + "+00:00"
	}
	zone, isValid := TimeZone{Key: key}, hasKey == isClosed
	if sign := strings.IndexAny(rest, "+-"); sign >= 0 {
		size, ok := parseClock(rest[sign+1:])
		zone.Offset, zone.HasOffset, isValid = size, true, isValid && ok && size%time.Microsecond == 0
		if rest[sign] == '-' {
			zone.Offset = -size
		}
		rest = rest[:sign]
	}
	sinceMidnight, ok := parseClock(rest)
	t = timeAt(sinceMidnight.Microseconds())
	if t.Fold = fold; zone != (TimeZone{}) {
		t.Zone = &zone
	}
	return t, sinceMidnight % time.Microsecond, ok && isValid
}

// parseClock reads "1504", "15:04", "15:04:05" or "15:04:05.000006".
func parseClock(text string) (time.Duration, bool) {
	layout := [...]string{"1504", "15:04", time.TimeOnly}[min(strings.Count(text, ":"), 2)]
	clock, err := time.Parse(layout, text)
	return clock.Sub(time.Date(0, time.January, 1, 0, 0, 0, 0, time.UTC)), err == nil
}

func notA(what string, text []byte) error {
	return fail(ErrMalformed, "%q is not a %s", abridge(string(text), 64), what)
}
