package brine_test

import (
	"bytes"
	"testing"
	"time"

	"brine"
)

func TestAtBuildConsumesInput(t *testing.T) {
	var classes brine.Registry
	var kept brine.RawInput
	classes.Add("m", "Blob", brine.AtBuild(func(object brine.Value, input brine.RawInput) (any, error) {
		kept = input
		data, err := input.Next(must(brine.As[uint64](object.Attr("size"))))
		return brine.Tuple{data, input.Load(), object.Attr("size")}, err
	}))
	options := &brine.LoadOptions{Classes: &classes}
	const start = "cm\nBlob\n)\x81(Vsize\nI3\ndb"
	equal(t, must(brine.Load([]byte(start+"abcVinner\n.."), options)).Root().String(), "(b'abc', 'inner', 3)")
	fails(t, second(kept.Next(1)), brine.ErrClosed)
	fails(t, second(brine.Load([]byte(start+"a"), options)), brine.ErrTruncated)
}

func TestStandInIsAPythonValue(t *testing.T) {
	var classes brine.Registry
	cost := uint64(1)
	classes.AddFunc("m", "Box", func(box brine.Value) (any, error) {
		return brine.StandIn{Value: map[string]any{"inside": box.Attr("x")}}, box.Spend(cost)
	})
	pickle, options := []byte("cm\nBox\n)\x81(Vx\n(I3\nldb."), &brine.LoadOptions{Classes: &classes}
	box := must(brine.Load(pickle, options)).Root()
	equal(t, must(brine.As[int](box.AtPath("inside[0]"))), 3)
	fails(t, box.Spend(1), brine.ErrInvalidArgument)
	cost = 1 << 60
	fails(t, second(brine.Load(pickle, options)), brine.ErrOverLimit)
}

func TestReplaceWritesPersistentIDs(t *testing.T) {
	var pickle bytes.Buffer
	check(brine.Dump(&pickle, []any{point{X: 2}, brine.Decimal("1")}, &brine.DumpOptions{
		Replace: func(value brine.Value) (any, error) {
			if must(value.Describe()).Class.Name != "Point" {
				return nil, nil
			}
			return brine.Persistent{ID: brine.Tuple{"point", value.Attr("x")}}, nil
		},
	}))
	equal(t, must(decode[[]any](pickle.String())), []any{&brine.Persistent{ID: brine.Tuple{"point", 2.0}}, brine.Decimal("1")})
}

func TestISOStringsAreInstants(t *testing.T) {
	for text, want := range map[string]string{
		"2024-02-29T12:00:00Z":                      "2024-02-29T12:00:00Z",
		"2024-02-29 12:00:00.000001+05:30":          "2024-02-29T12:00:00.000001+05:30",
		"2024-02-29T12:00:00.123456789-0800":        "2024-02-29T12:00:00.123456789-08:00",
		"2020-10-25T02:30:00[Europe/Paris]":         "2020-10-25T02:30:00+02:00",
		"2020-10-25T02:30:00[Europe/Paris][fold=1]": "2020-10-25T02:30:00+01:00",
	} {
		equal(t, must(decode[time.Time]("V"+text+"\n.")).Format(time.RFC3339Nano), want)
	}
	for _, text := range []string{"2024-02-29T12:00:00", "2024-02-29", "2023-02-29T12:00:00Z", "soon"} {
		fails(t, second(decode[time.Time]("V"+text+"\n.")), brine.ErrWrongType)
	}
	var day time.Time
	check(brine.UnmarshalWith([]byte("V2024-02-29\n."), &day, &brine.LoadOptions{Location: time.UTC}))
	equal(t, day, time.Date(2024, 2, 29, 0, 0, 0, 0, time.UTC))
}
