package brine_test

import (
	"bytes"
	"io"
	"math"
	"net/netip"
	"path/filepath"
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
