package brine_test

import (
	"encoding/json"
	"math"
	"testing"
	"time"

	"brine"
)

func TestDatesAndUUIDsAreTextInJSON(t *testing.T) {
	type entry struct {
		ID    brine.UUID
		Day   brine.Date
		At    brine.DateTime
		Clock brine.Time
	}
	day := brine.Date{Year: 2024, Month: time.February, Day: 29}
	zone := &brine.TimeZone{Offset: -(3*time.Hour + 30*time.Minute), HasOffset: true, Key: "America/St_Johns"}
	want := entry{brine.UUID{15: 5}, day, brine.DateTime{Date: day, Time: brine.Time{Hour: 1, Microsecond: 6, Zone: zone}}, brine.Time{Minute: 2}}
	text := must(json.Marshal(want))
	equal(t, string(text), `{"ID":"00000000-0000-0000-0000-000000000005","Day":"2024-02-29",`+
		`"At":"2024-02-29T01:00:00.000006-03:30[America/St_Johns]","Clock":"00:02:00"}`)
	var got entry
	check(json.Unmarshal(text, &got))
	equal(t, got, want)
	for _, bad := range []string{`{"ID":"5"}`, `{"Day":"2023-02-29"}`, `{"At":"2024-02-29"}`, `{"Clock":"01:00:00[x"}`} {
		fails(t, json.Unmarshal([]byte(bad), &got), brine.ErrMalformed)
	}
	equal(t, must(brine.As[string](must(brine.Load(must(brine.Marshal(day)), nil)).Root())), "2024-02-29")
}

func TestAStrFillsOwnTypesThatReadText(t *testing.T) {
	equal(t, must(decode[brine.UUID]("V00000000-0000-0000-0000-000000000005\n.")), brine.UUID{15: 5})
	equal(t, must(decode[brine.Date]("V2024-02-29\n.")), brine.Date{Year: 2024, Month: time.February, Day: 29})
	fails(t, second(decode[brine.UUID]("Vfive\n.")), brine.ErrMalformed)
}

func TestValuesWithoutNamesNeverFillNamedFields(t *testing.T) {
	type plain struct{ Lat, Lon int }
	type named struct {
		Lon int `pickle:"lon"`
		Lat int `pickle:"lat"`
	}
	const namedtuple, frozenSlotted = "\x80\x02cm\nP\nK\x01K\x02\x86\x81.", "\x80\x02cm\nP\n)\x81](K\x01K\x02eb."
	for _, pickle := range []string{namedtuple, frozenSlotted} {
		equal(t, must(decode[plain](pickle)), plain{1, 2})
		fails(t, second(decode[named](pickle)), brine.ErrWrongType)
	}
}

func TestAnExceptionIsNoEnumMember(t *testing.T) {
	type status string
	equal(t, must(decode[status]("cm\nStatus\n(Vx\ntR.")), "x")
	fails(t, second(decode[status]("cbuiltins\nKeyError\n(Vx\ntR.")), brine.ErrWrongType)
}

func TestTimesThatPythonLacksHaveTextOrAnError(t *testing.T) {
	equal(t, brine.DateTime{}.String(), "0000-00-00T00:00:00")
	equal(t, brine.Time{Hour: 1, Fold: true, Zone: new(brine.TimeZone)}.String(), "01:00:00[fold=1]")
	fails(t, second(json.Marshal(brine.Time{Minute: 61})), brine.ErrOutOfRange)
	equal(t, brine.Time{Minute: 61}.String(), "<brine: 61 is no minute>")
}

func TestNumpyTimeUnits(t *testing.T) {
	span := func(dtype string, count int64) (time.Duration, error) {
		array := brine.Array{DType: dtype, Shape: []int64{1}, Data: []int64{count}}
		spans, err := decode[[1]time.Duration](string(must(brine.Marshal(array))))
		return spans[0], err
	}
	equal(t, must(span("timedelta64[W]", -2)), -14*24*time.Hour)
	equal(t, must(span("timedelta64[1500ms]", -3)), -4500*time.Millisecond)
	equal(t, must(span("timedelta64[ns]", math.MaxInt64)), math.MaxInt64)
	fails(t, second(span("timedelta64[W]", math.MaxInt64)), brine.ErrOutOfRange)
	for _, dtype := range []string{"timedelta64[M]", "timedelta64[ps]", "datetime64[s]"} {
		fails(t, second(span(dtype, 1)), brine.ErrWrongType)
	}
}
