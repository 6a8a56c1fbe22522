package brine_test

import (
	"bytes"
	"encoding/hex"
	"io"
	"math"
	"math/big"
	"net/netip"
	"runtime"
	"strings"
	"testing"

	"brine"
)

// Each pickle goes into Go values and back, and must still have the repr that CPython gave it.
func TestBuiltInValuesAgreeWithCPython(t *testing.T) {
	refused := 0
	for line := range strings.Lines(string(fixture("pickles/cases.tsv"))) {
		digits, want, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		pickle := must(hex.DecodeString(digits))
		if want == "error" || bytes.HasPrefix(pickle, []byte("(Fnan")) { // two NaNs differ only by identity
			continue
		}
		if _, err := brine.Load(pickle, nil); err != nil {
			refused++
			continue
		}
		var value any
		check(brine.UnmarshalWith(pickle, &value, &brine.LoadOptions{KeepOrder: true}))
		again, err := brine.Marshal(value)
		if err != nil {
			t.Errorf("%q: %v", pickle, err)
			continue
		}
		equal(t, must(brine.Load(again, nil)).Root().String(), want)
	}
	equal(t, refused < 10, true) // the library's own tests say where it is stricter than CPython
}

func TestDynamicTypes(t *testing.T) {
	equal(t, must(decode[any](string(fixture("go/session.pkl")))), any(map[string]any{
		"user_id": int64(48213), "name": "gherkin", "roles": []any{"admin", "editor"}, "score": 0.75, "active": true,
		"referrer": nil, "limits": map[string]any{"requests": int64(1000), "burst": int64(50)},
		"token": "9f8c1e7a44b2d0c3", "seen": []any{int64(1), int64(2), int64(3), int64(5), int64(8)},
	}))
	dict := must(decode[any]("((I1\nVa\ntC\x01xd.")).(brine.Dict)
	value, _ := dict.Get(brine.Tuple{int64(1), "a"})
	equal(t, value, any([]byte("x")))
	equal(t, must(decode[any]("L-18446744073709551617\n.")).(*big.Int).String(), "-18446744073709551617")
}

func TestScalarsAreExact(t *testing.T) {
	equal(t, must(decode[uint64]("L18446744073709551615\n.")), math.MaxUint64)
	equal(t, must(decode[int8]("I-128\n.")), -128)
	equal(t, must(decode[float64]("L18446744073709551616\n.")), 1<<64)
	equal(t, must(decode[complex64]("F1.5\n.")), 1.5)
	equal(t, must(decode[*big.Int]("I7\n.")), big.NewInt(7))
	equal(t, must(decode[*int]("N.")), nil)
	equal(t, must(decode[int]("cm\nLevel\n(I5\ntR.")), 5) // a member of an IntEnum
	equal(t, must(decode[netip.Addr]("V10.0.0.1\n.")), netip.AddrFrom4([4]byte{10, 0, 0, 1}))
	for _, err := range []error{
		second(decode[int8]("I128\n.")), second(decode[uint]("I-1\n.")), second(decode[float32]("F1e39\n.")),
		second(decode[int64]("L9223372036854775808\n.")), second(decode[uint64]("L18446744073709551616\n.")),
		second(decode[float64]("L9007199254740993\n.")), second(decode[map[float32]any]("(F0.1\nNF0.10000000001\nNd.")),
	} {
		fails(t, err, brine.ErrOutOfRange)
	}
	for _, err := range []error{
		second(decode[int]("F1\n.")), second(decode[int]("N.")), second(decode[bool]("I2\n.")),
		second(decode[string]("C\x01a.")), second(decode[[2]int]("(I1\nt.")), second(decode[[]string]("Vab\n.")),
		second(decode[map[any]int]("((I1\ntI2\nd.")), second(decode[io.Reader]("I1\n.")),
	} {
		fails(t, err, brine.ErrWrongType)
	}
	fails(t, brine.Unmarshal([]byte("N."), 5), brine.ErrInvalidArgument)
	fails(t, brine.Unmarshal([]byte("N."), nil), brine.ErrInvalidArgument)
}

func TestKeys(t *testing.T) {
	type place struct {
		Row  int
		Name string
	}
	equal(t, must(decode[map[place]int]("((I1\nVa\ntI2\nd.")), map[place]int{{1, "a"}: 2})
	equal(t, must(decode[map[any]int]("(NI1\nF2.5\nI2\nd.")), map[any]int{nil: 1, 2.5: 2})
	equal(t, must(decode[map[int]struct{}]("(K\x01K\x02\x91.")), map[int]struct{}{1: {}, 2: {}})
}

func TestStructTags(t *testing.T) {
	type base struct{ UserIDs []int }
	type account struct {
		base
		HTTPPort int
		Kind     string `pickle:"type,optional"`
		Skipped  int    `pickle:"-"`
	}
	got := account{Kind: "default"}
	check(brine.Unmarshal([]byte("(Vuser_ids\n(I4\nlVhttp_port\nI80\nVskipped\nI1\nd."), &got))
	equal(t, got, account{base{[]int{4}}, 80, "default", 0})
	equal(t, fails(t, second(decode[[]account]("((Vuser_ids\n]dl.")), brine.ErrNotFound).Path, "[0].http_port")
	fails(t, second(decode[struct{ hidden int }]("}.")), brine.ErrUnsupported)
}

type point struct {
	_    struct{} `class:"geo.Point"`
	X, Y float64
}

type treeNode struct {
	_        struct{} `class:"geo.Node"`
	Name     string
	Parent   *treeNode
	Children []*treeNode
}

func TestObjects(t *testing.T) {
	eachProtocol(t, "pickles/objects-p%d.pkl", 5, func(t *testing.T, name string) {
		var got struct {
			Point   *point
			Path    []*point
			Table   map[string]int
			Slotted struct{ InSlot, InDict int }
			Pair    struct{ Left, Right int }
			Tree    *treeNode
			Loop    any
			Ordered brine.OrderedDict
			Type    brine.Global
		}
		check(brine.Unmarshal(fixture(name), &got))
		equal(t, got.Path, []*point{{X: 1.5, Y: -2}, {Y: 4}})
		equal(t, got.Path[0] == got.Point && got.Tree.Children[1].Parent == got.Tree, true)
		equal(t, []int{got.Table["k"], got.Slotted.InSlot, got.Slotted.InDict, got.Pair.Right}, []int{1, 1, 2, 2})
		equal(t, got.Ordered, brine.OrderedDict{Entries: brine.Dict{{Key: "a", Value: int64(1)}}, Attrs: map[string]any{"note": "kept"}})
		equal(t, got.Type.String(), "builtins.range")
		loop := got.Loop.(brine.Tuple)
		equal(t, &loop[0].([]any)[0].(brine.Tuple)[0] == &loop[0], true)

		all := must(decode[map[string]any](string(fixture(name))))
		tree := all["tree"].(*brine.Object)
		equal(t, tree.Attrs["children"].([]any)[0].(*brine.Object).Attrs["parent"] == any(tree), true)
		equal(t, all["keyworded"].(*brine.Object).Class.String(), "geo.Keyworded")

		var top treeNode
		check(root(t, name, nil).Get("tree").Decode(&top))
		equal(t, top.Children[0].Parent == &top, true)
		fails(t, second(brine.As[point](root(t, name, nil).Get("tree"))), brine.ErrWrongType)
	})
}

// either is a number or a list of them.
type either []int

func (e *either) UnmarshalPickle(decode func(any) error) error {
	var one int
	if decode(&one) == nil {
		*e = either{one}
		return nil
	}
	return decode((*[]int)(e))
}

type forgiving struct{}

func (*forgiving) UnmarshalPickle(decode func(any) error) error {
	_ = decode(new([]int))
	return nil
}

func TestUnmarshaler(t *testing.T) {
	equal(t, must(decode[[]either]("(I1\n(I2\nI3\nll.")), []either{{1}, {2, 3}})
	equal(t, fails(t, second(decode[[]either]("(I1\n(I2\nNll.")), brine.ErrWrongType).Path, "[1][1]")
	// What a failed attempt half filled must not be taken for the shared value.
	fails(t, second(decode[struct {
		A forgiving
		B []int
	}]("((I1\nNlp0\ng0\nt.")), brine.ErrWrongType)
}

func TestErrorsHaveLocations(t *testing.T) {
	e := fails(t, second(decode[any]("Nh\x05.")), brine.ErrMalformed)
	equal(t, []any{e.HasOffset, e.Offset, e.Opcode}, []any{true, int64(1), "BINGET"})
	fails(t, second(decode[any]("")), brine.ErrEmpty)
	equal(t, fails(t, second(decode[any]("(I1\n")), brine.ErrTruncated).Is(io.ErrUnexpectedEOF), true)
	e = fails(t, second(decode[map[string]int]("(V\x1b[2J\nNd.")), brine.ErrWrongType)
	equal(t, strings.Contains(e.Error(), "\x1b"), false)
}

type nested []nested

type ladder struct{ Left, Right *ladder }

func TestHostileGraphs(t *testing.T) {
	deep := []byte("]" + strings.Repeat("\x85", 120_000) + ".")
	lifted := &brine.LoadOptions{Limits: brine.Limits{Depth: brine.Unlimited()}}
	for _, target := range []any{new(any), new(nested)} {
		fails(t, brine.Unmarshal(deep, target), brine.ErrOverLimit)
		equal(t, len(fails(t, brine.UnmarshalWith(deep, target, lifted), brine.ErrOverLimit).Path) < 500, true)
		check(brine.UnmarshalWith(append([]byte("]"), deep[119_000:]...), target, lifted))
	}

	doubling := strings.Repeat("2\x86", 100) + "." // 2^100 paths
	check(second(decode[any]("N" + doubling)))
	check(second(decode[nested]("N" + doubling)))
	top := must(decode[ladder]("N" + doubling))
	equal(t, top.Left == top.Right, true)

	cycle := must(decode[nested]("]q\x00h\x00a."))
	equal(t, &cycle[0][0] == &cycle[0], true)
	fails(t, second(decode[[]int]("c__builtin__\nxrange\n(I0\nI4611686018427387904\nI1\ntR.")), brine.ErrOverLimit)
	fails(t, second(decode[[][1 << 20]int]("("+strings.Repeat("N", 1000)+"l.")), brine.ErrOverLimit)

	// A struct is not shared, so each reference goes through all the keys again.
	wide := map[int]int{}
	for key := range 500 {
		wide[key] = key
	}
	references := make([]any, 500)
	for i := range references {
		references[i] = wide
	}
	little := &brine.LoadOptions{Limits: brine.Limits{Work: brine.Fixed(1 << 20)}}
	pickle := must(brine.Marshal(references))
	check(brine.UnmarshalWith(pickle, new([]map[int]int), little))
	fails(t, brine.UnmarshalWith(pickle, new([]struct{ A *int }), little), brine.ErrOverLimit)
}

func TestDamagedPicklesNeverPanic(t *testing.T) {
	for _, name := range []string{"go/order.pkl", "pickles/objects-p4.pkl"} {
		pickle := fixture(name)
		for i := range pickle {
			pickle[i]++
			if err := brine.Unmarshal(pickle, new(any)); err != nil {
				_ = err.(*brine.Error)
			}
			pickle[i]--
		}
	}
}

func TestCallsDoNotGrowWithTheMessage(t *testing.T) {
	record := must(decode[any](string(fixture("go/order.pkl"))))
	calls := func(count int) int64 {
		records := make([]any, count)
		for i := range records {
			records[i] = map[string]any{"number": i, "order": record, "name": strings.Repeat("x", i%100)}
		}
		pickle, fewest := must(brine.Marshal(records)), int64(math.MaxInt64)
		for range 5 { // the count is of the whole process, so it may include cleanups
			before := runtime.NumCgoCall()
			check(brine.Unmarshal(pickle, new(any)))
			fewest = min(fewest, runtime.NumCgoCall()-before)
		}
		return fewest
	}
	equal(t, []int64{calls(1), calls(2000)}, []int64{1, 2})
}

func TestBuffersMayLieBesideGoPointers(t *testing.T) {
	holder := &struct {
		Other  *int
		Bytes  [2]byte
		Floats [2]float32
		Shape  [1]int64
	}{new(int), [2]byte{'N', '.'}, [2]float32{}, [1]int64{2}}
	pickle, floats, shape := holder.Bytes[:], holder.Floats[:], holder.Shape[:]
	check(brine.Unmarshal(pickle, new(any)))
	check(second(brine.Load(pickle, &brine.LoadOptions{Buffers: [][]byte{pickle}})))
	check(second(brine.LoadAll(pickle, brine.MemoSeparate, nil)))
	check(second(brine.Marshal([]any{holder, brine.Array{Shape: shape, Data: floats}})))
	bias := must(tensorsOf(t, sample).Include("fc.bias"))
	check(brine.ReadRange(must(bias.At("state_dict.fc.bias")), 0, floats))
	check(second(bias.LoadInto([]brine.Destination{brine.NewDestination("x", floats, shape...)}, &brine.LoadIntoOptions{Partial: true})))
	equal(t, must(brine.Read[float32](must(brine.NewTensor(floats, shape...)))), floats)
}

func TestResultsAreCopies(t *testing.T) {
	pickle := []byte("(Vtext\nC\x04datal.")
	var got any
	check(brine.Unmarshal(pickle, &got))
	clear(pickle)
	check(second(decode[any]("(VXXXX\nC\x04XXXXl.")))
	equal(t, got, any([]any{"text", []byte("data")}))
}

func BenchmarkUnmarshalAny(b *testing.B) { benchmarkUnmarshal[any](b) }

func BenchmarkUnmarshalStruct(b *testing.B) {
	benchmarkUnmarshal[struct {
		UserID      int
		Name, Token string
		Roles       []string
		Score       float64
		Active      bool
		Referrer    *string
		Limits      struct{ Requests, Burst int }
		Seen        []int
	}](b)
}

func benchmarkUnmarshal[T any](b *testing.B) {
	pickle := fixture("go/session.pkl")
	b.ReportAllocs()
	for b.Loop() {
		check(brine.Unmarshal(pickle, new(T)))
	}
}
