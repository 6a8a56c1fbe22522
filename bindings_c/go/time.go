package brine

import (
	"math"
	"time"
)

// Date is a datetime.date.
type Date struct {
	Year  int
	Month time.Month
	Day   int
}

// Time is a datetime.time.
type Time struct {
	Hour, Minute, Second, Microsecond int

	Fold bool      // Whether it is the later of two moments that a clock shows alike.
	Zone *TimeZone // Nil if it is naive.
}

func timeAt(microsecondsSinceMidnight int64) Time {
	seconds := int(microsecondsSinceMidnight / 1e6)
	return Time{Hour: seconds / 3600, Minute: seconds / 60 % 60, Second: seconds % 60, Microsecond: int(microsecondsSinceMidnight % 1e6)}
}

// DateTime is a datetime.datetime as it was pickled, which need not name an instant.
type DateTime struct {
	Date
	Time
}

// TimeZone is a tzinfo. That of an unknown class is zero.
type TimeZone struct {
	Offset    time.Duration // Local time minus UTC.
	HasOffset bool          // False where only a time zone database could tell.
	Key       string        // Such as "Europe/Paris". Empty for a fixed offset.
	Name      string        // Such as "CEST", if the pickle holds it.
}

// TimeDelta is a datetime.timedelta, which reaches further than a time.Duration. Days carries the sign.
type TimeDelta struct{ Days, Seconds, Microseconds int32 }

const secondsPerDay = 24 * 60 * 60

func (t TimeDelta) duration() (time.Duration, bool) {
	const most = math.MaxInt64 / int64(time.Microsecond)
	seconds := int64(t.Days)*secondsPerDay + int64(t.Seconds)
	if seconds > most/1e6+1 || seconds < -most/1e6-1 {
		return 0, false
	}
	micros := seconds*1e6 + int64(t.Microseconds)
	return time.Duration(micros) * time.Microsecond, -most <= micros && micros <= most
}

// wall is the reading of the clock, as if it were in UTC.
func (t DateTime) wall() time.Time {
	return time.Date(t.Year, t.Month, t.Day, t.Hour, t.Minute, t.Second, t.Microsecond*1000, time.UTC)
}

// localize finds when a clock showed wall. Around a change of offset, fold picks the later one, as in Python.
func localize(wall time.Time, fold bool, location *time.Location) time.Time {
	offsetAt := func(instant time.Time) time.Duration {
		_, seconds := instant.In(location).Zone()
		return time.Duration(seconds) * time.Second
	}
	before, after := offsetAt(wall.Add(-24*time.Hour)), offsetAt(wall.Add(24*time.Hour))
	fitsBefore, fitsAfter := offsetAt(wall.Add(-before)) == before, offsetAt(wall.Add(-after)) == after
	if fitsBefore == fitsAfter && fold || fitsAfter && !fitsBefore {
		return wall.Add(-after).In(location)
	}
	return wall.Add(-before).In(location)
}
