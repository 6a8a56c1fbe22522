package brine_test

import (
	"bytes"
	"io"
	"math"
	"net/netip"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"brine"
)

func written(value any) string {
	return must(brine.Load(must(brine.Marshal(value)), nil)).Root().String()
}

type celsius float64

func (c celsius) MarshalPickle() (any, error) { return brine.Tuple{float64(c), "C"}, nil }

func TestMarshal(t *testing.T) {
	type cell struct{ Row, Column int }
	for want, value := range map[string]any{
		"[None, [], {}, b'']":               []any{(*int)(nil), []int(nil), map[int]int(nil), []byte(nil)},
		"(18446744073709551615, 0.5)":       [2]any{uint64(math.MaxUint64), float32(0.5)},
		"{(1, 2): {'row': 3, 'column': 4}}": map[cell]cell{{1, 2}: {3, 4}},
		"{-1: 'a', 2: 'b', 10: 'c'}":        map[int]string{10: "c", 2: "b", -1: "a"},
		"{1, 2}":                            map[int]struct{}{2: {}, 1: {}},
		"[(21.5, 'C'), '::1']":              []any{celsius(21.5), netip.IPv6Loopback()},
		"{'b': 1}": struct {
			A []int `pickle:",omitempty"`
			B int
		}{B: 1},
		"datetime.timedelta(days=-1, seconds=86399)": -time.Second,
		"range(1, 9, 2)": brine.Range{Start: 1, Stop: 9, Step: 2},
	} {
		equal(t, written(value), want)
	}
}

func TestMarshalRefuses(t *testing.T) {
	var itself any
	itself = &itself
	endless := make(brine.Tuple, 2)
	endless[0], endless[1] = endless, endless
	for code, values := range map[brine.Code][]any{
		brine.ErrUnsupported:     {func() {}, itself, brine.Array{Data: []int{1}}, struct{ hidden int }{}},
		brine.ErrOverLimit:       {endless},
		brine.ErrOutOfRange:      {time.Nanosecond, time.Unix(0, 1), brine.Date{Year: 1<<32 + 2000, Month: 1, Day: 1}, map[any]int{1: 1, 1.0: 2}},
		brine.ErrInvalidArgument: {brine.Decimal("1,5"), brine.Object{}, brine.Tensor{}},
		brine.ErrMismatch:        {brine.Array{DType: "int8", Data: []float64{1}}},
	} {
		for _, value := range values {
			fails(t, second(brine.Marshal(value)), code)
		}
	}
	equal(t, fails(t, second(brine.Marshal(map[string][]any{"a": {1, make(chan int)}})), brine.ErrUnsupported).Path, "a[1]")
}

func TestMarshalKeepsSharingAndCycles(t *testing.T) {
	tree := &treeNode{Name: "root"}
	tree.Children = []*treeNode{{Name: "leaf", Parent: tree}}
	got := must(brine.Load(must(brine.Marshal(tree)), nil)).Root()
	equal(t, got.AtPath("children[0].parent").Is(got), true)
	equal(t, must(got.Describe()).Class.String(), "geo.Node")

	original := root(t, "pickles/objects-p4.pkl", &brine.LoadOptions{KeepOrder: true})
	again := must(brine.Load(must(brine.Marshal(must(brine.As[any](original)))), nil)).Root()
	equal(t, again.AtPath("path[0]").Is(again.Get("point")) && again.AtPath("loop[0][0]").Is(again.Get("loop")), true)
	for _, key := range []string{"path", "table", "keyworded", "inner", "pair", "ordered", "type"} {
		equal(t, again.Get(key).String(), original.Get(key).String())
	}
	equal(t, must(brine.As[*treeNode](again.Get("tree"))), must(brine.As[*treeNode](original.Get("tree"))))
	equal(t, written([]any{original}), "["+original.String()+"]")
}

// Marshal notes steps until it meets something that needs a graph, which may be at any point.
func TestMarshalKeepsWhatCameBeforeAGraph(t *testing.T) {
	list, table, pair, day := []any{1, []byte("b")}, map[string]any{"k": "v"}, brine.Tuple{"x", 2.5}, &brine.Date{Year: 2024, Month: 2, Day: 29}
	long := strings.Repeat("long", 1000)
	for i, shared := range []any{list, table, pair, day, long} {
		outer := []any{list, table, pair, day, long, nil}
		outer[5] = brine.Tuple{"open", map[string]any{"again": shared, "outer": outer}}
		got := must(brine.Load(must(brine.Marshal(outer)), nil)).Root()
		equal(t, got.AtPath("[5][1].again").Is(got.Get(i)) && got.AtPath("[5][1].outer").Is(got), true)
		equal(t, strings.HasPrefix(got.String(), "[[1, b'b'], {'k': 'v'}, ('x', 2.5), datetime.date(2024, 2, 29), 'longlong"), true)
	}
	equal(t, written([]any{list, list[:1], brine.Set{1}}), "[[1, b'b'], [1], {1}]")

	around := brine.Tuple{[]any{nil}}
	around[0].([]any)[0] = around
	got := must(brine.Load(must(brine.Marshal(around)), nil)).Root()
	equal(t, got.AtPath("[0][0]").Is(got), true)
}

type counted struct{ calls *int }

func (c counted) MarshalPickle() (any, error) {
	*c.calls++
	return *c.calls, nil
}

type caseless string

func (c caseless) MarshalText() ([]byte, error) { return []byte(strings.ToLower(string(c))), nil }

func TestMarshalLocatesWhatTheLibraryRefuses(t *testing.T) {
	calls := 0
	equal(t, fails(t, second(brine.Marshal(map[string]any{"a": counted{&calls}, "b": []string{"", "\xff"}})), brine.ErrInvalidArgument).Path, "b[1]")
	equal(t, calls, 1)
	equal(t, fails(t, second(brine.Marshal([]any{1, map[caseless]int{"a": 1, "A": 2}})), brine.ErrOutOfRange).Path, "[1]")
	fails(t, second(brine.Marshal([]any{[]any{func() {}}})), brine.ErrUnsupported)
	equal(t, written([]string{"\xed\xa0\x80"}), `['\ud800']`)
	equal(t, written([]int{1}), "[1]") // nothing is left of the failures
}

func TestMarshalOfLargeValues(t *testing.T) {
	type row struct {
		ID   int
		Day  brine.Date
		Tags map[int]string
	}
	rows := make([]row, 5000)
	for i := range rows {
		rows[i] = row{i, brine.Date{Year: 1 + i, Month: 1, Day: 1}, map[int]string{i: "x", -1: ""}}
	}
	equal(t, must(decode[[]row](string(must(brine.Marshal(rows))))), rows)
	array := &brine.Array{DType: "float64", Shape: []int64{100_000}, Data: make([]float64, 100_000)}
	equal(t, must(decode[*brine.Array](string(must(brine.Marshal(array))))), array)
}

type failingWriter struct{}

func (failingWriter) Write([]byte) (int, error) { return 0, errOwn }

func TestDumpOptions(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out.pkl")
	for given, want := range map[brine.PickleProtocol]int{{}: 4, brine.Protocol(0): 0, brine.Protocol(2): 2, brine.Protocol(5): 5} {
		check(brine.DumpFile(path, "text", &brine.DumpOptions{Protocol: given}))
		equal(t, must(brine.LoadFile(path, nil)).Protocol, want)
	}
	fails(t, brine.Dump(io.Discard, nil, &brine.DumpOptions{Protocol: brine.Protocol(6)}), brine.ErrInvalidArgument)
	equal(t, fails(t, brine.Dump(failingWriter{}, 1, nil), brine.ErrIO).Err, errOwn)

	var pickle bytes.Buffer
	var load brine.LoadOptions
	check(brine.Dump(&pickle, []byte("payload"), &brine.DumpOptions{Protocol: brine.Protocol(5), InBand: func(data []byte) (bool, error) {
		load.Buffers = append(load.Buffers, bytes.Clone(data))
		return false, nil
	}}))
	equal(t, bytes.Contains(pickle.Bytes(), []byte("payload")), false)
	equal(t, must(brine.As[[]byte](must(brine.Load(pickle.Bytes(), &load)).Root())), []byte("payload"))
}

func TestStructsAsTuples(t *testing.T) {
	type sample struct {
		_     struct{} `pickle:",tuple"`
		Time  int64    `pickle:"when"`
		Value float64  `pickle:",omitempty"`
	}
	equal(t, written([]sample{{Time: 7}}), "[(7, 0.0)]")
	equal(t, must(decode[sample]("(I7\nF1.5\nt.")), sample{Time: 7, Value: 1.5})
}

// tests/interop has Python load each of these forms.
func TestClassFormsComeBack(t *testing.T) {
	type slots struct {
		_    struct{} `class:"m.C,slots"`
		A, B int
	}
	type state struct {
		_ struct{} `class:"m.C,state"`
		A int      `pickle:"first,omitempty"`
		B int
	}
	type args struct {
		_ struct{} `class:"m.C,args"`
		A int      `pickle:"first"`
		B int
	}
	type all struct {
		Slots slots
		State state
		Args  args
	}
	value := all{slots{A: 1, B: 2}, state{B: 3}, args{A: 4, B: 5}}
	equal(t, must(decode[all](string(must(brine.Marshal(value))))), value)
	equal(t, written(value.Args), "m.C(4, 5)")
	fails(t, second(brine.Marshal(struct {
		_ struct{} `class:"m.C,frozen"`
	}{})), brine.ErrInvalidArgument)
}
