package brine

import (
	"fmt"
	"strings"
	"time"
)

// String is Python's isoformat.
func (d Date) String() string { return fmt.Sprintf("%04d-%02d-%02d", d.Year, d.Month, d.Day) }

// String is Python's isoformat, which leaves out Fold, with a zone's key in brackets as in RFC 9557.
func (t Time) String() string {
	text := fmt.Sprintf("%02d:%02d:%02d", t.Hour, t.Minute, t.Second) + fraction(t.Microsecond)
	if t.Zone != nil && t.Zone.HasOffset {
		text += offsetText(t.Zone.Offset)
	}
	if t.Zone != nil && t.Zone.Key != "" {
		text += "[" + t.Zone.Key + "]"
	}
	return text
}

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
	rest, key, hasKey := strings.Cut(string(text), "[")
	key, isClosed := strings.CutSuffix(key, "]")
	if before, isUTC := strings.CutSuffix(rest, "Z"); isUTC {
		rest = before + "+00:00"
	}
	zone, isValid := TimeZone{Key: key}, hasKey == isClosed
	if sign := strings.IndexAny(rest, "+-"); sign >= 0 {
		size, ok := parseClock(rest[sign+1:])
		zone.Offset, zone.HasOffset, isValid = size, true, isValid && ok
		if rest[sign] == '-' {
			zone.Offset = -size
		}
		rest = rest[:sign]
	}
	sinceMidnight, ok := parseClock(rest)
	if !ok || !isValid {
		return notA("time", text)
	}
	*t = timeAt(sinceMidnight.Microseconds())
	if zone != (TimeZone{}) {
		t.Zone = &zone
	}
	return nil
}

// UnmarshalText reads what String gives.
func (t *DateTime) UnmarshalText(text []byte) error {
	var read DateTime
	date, clock, _ := strings.Cut(string(text), "T")
	if read.Date.UnmarshalText([]byte(date)) != nil || read.Time.UnmarshalText([]byte(clock)) != nil {
		return notA("datetime", text)
	}
	*t = read
	return nil
}

// parseClock reads "15:04", "15:04:05" or "15:04:05.000006".
func parseClock(text string) (time.Duration, bool) {
	if strings.Count(text, ":") == 1 {
		text += ":00"
	}
	clock, err := time.Parse(time.TimeOnly, text)
	size := clock.Sub(time.Date(0, time.January, 1, 0, 0, 0, 0, time.UTC))
	return size, err == nil && size%time.Microsecond == 0
}

func notA(what string, text []byte) error {
	return fail(ErrMalformed, "%q is not a %s", abridge(string(text), 64), what)
}
