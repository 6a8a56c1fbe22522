package brine

import (
	"fmt"
	"strings"
	"time"
)

// String is Python's isoformat.
func (d Date) String() string { return fmt.Sprintf("%04d-%02d-%02d", d.Year, d.Month, d.Day) }

// String is Python's isoformat, with a zone's key in brackets as in RFC 9557. Where no offset tells the later of two
// equal times from the earlier, it ends in "[fold=1]".
func (t Time) String() string {
	text := fmt.Sprintf("%02d:%02d:%02d", t.Hour, t.Minute, t.Second) + fraction(t.Microsecond)
	if t.Zone != nil && t.Zone.HasOffset {
		text += offsetText(t.Zone.Offset)
	}
	if t.Zone != nil && t.Zone.Key != "" {
		text += "[" + t.Zone.Key + "]"
	}
	if t.Fold && (t.Zone == nil || !t.Zone.HasOffset) {
		text += foldMark
	}
	return text
}

const foldMark = "[fold=1]"

// String joins those of the date and the time with a "T".
func (t DateTime) String() string { return t.Date.String() + "T" + t.Time.String() }

func fraction(microseconds int) string {
	if microseconds == 0 {
		return ""
	}
	return fmt.Sprintf(".%06d", microseconds)
}

func offsetText(offset time.Duration) string {
	sign, size := "+", offset.Abs()
	if offset < 0 {
		sign = "-"
	}
	text := fmt.Sprintf("%s%02d:%02d", sign, size/time.Hour, size/time.Minute%60)
	if size%time.Minute != 0 {
		text += fmt.Sprintf(":%02d", size/time.Second%60) + fraction(int(size%time.Second/time.Microsecond))
	}
	return text
}

// MarshalText gives the String, so that JSON has text.
func (d Date) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// MarshalText gives the String, so that JSON has text.
func (t Time) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// MarshalText gives the String, so that JSON has text.
func (t DateTime) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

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
