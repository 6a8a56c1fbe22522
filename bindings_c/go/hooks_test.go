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

func TestKnownTypesOfOnesOwn(t *testing.T) {
	var classes brine.Registry
	classes.AddType("m", "Box", func(box brine.Value) (any, error) { return []any{box.Attr("x"), 4}, nil })
	options := &brine.LoadOptions{Classes: &classes, Strict: true}
	pickle := []byte("cm\nBox\n)\x81(Vx\nI3\ndb.")
	var items []int
	check(brine.UnmarshalWith(pickle, &items, options))
	equal(t, items, []int{3, 4})
	equal(t, must(must(brine.Load(pickle, options)).Root().Reading()).Role, brine.RoleSequence)
	fails(t, brine.UnmarshalWith([]byte("cm\nBox\n)\x81."), &items, options), brine.ErrWrongType)
}

func TestDroppedCallsAreKept(t *testing.T) {
	const pickle = "cos\ngetpid\n)R0cm\nC\n)\x81q\x00cm\nset\n(h\x00I5\ntR0."
	object := must(decode[any](pickle)).(*brine.Object)
	again := must(decode[*brine.Object](string(must(brine.Marshal(object)))))
	for _, object := range []*brine.Object{object, again} {
		equal(t, object.Calls[0].Class.String(), "m.set")
		equal(t, object.Calls[0].Args[0] == any(object) && object.Calls[0].Args[1] == any(int64(5)), true)
	}
	var rewritten bytes.Buffer
	check(brine.Dump(&rewritten, must(brine.Load([]byte(pickle), nil)).Root(), &brine.DumpOptions{KeepCalls: true}))
	equal(t, must(must(brine.Load(rewritten.Bytes(), nil)).Calls())[0].String(), "os.getpid()")
}

func TestOldProtocolsTellWhatTheyChange(t *testing.T) {
	var notes []string
	options := &brine.DumpOptions{Protocol: brine.Protocol(2), Note: func(note string) { notes = append(notes, note) }}
	check(brine.Dump(new(bytes.Buffer), brine.Global{Module: "builtins", Name: "FileNotFoundError"}, options))
	equal(t, len(notes), 1)
}

func TestDataJSONAndTensorsAsData(t *testing.T) {
	var text bytes.Buffer
	check(must(brine.Load(must(brine.Marshal(point{X: 1.5, Y: 2.5})), nil)).Root().JSON(&text, &brine.TextOptions{Data: true}))
	equal(t, text.String(), `{"x":1.5,"y":2.5}`)
	checkpoint := must(brine.Open(fixtures+"containers/zip.pt", nil))
	defer checkpoint.Close()
	equal(t, must(brine.As[[][]float32](checkpoint.Root().Get("grid")))[2], []float32{8, 9, 10, 11})
}
