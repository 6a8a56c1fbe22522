package brine_test

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"brine"
)

var errOwn = errors.New("the caller's own error")

func TestValues(t *testing.T) {
	all := root(t, "pickles/objects-p4.pkl", nil)
	equal(t, all.Get("point").Is(all.AtPath("path[0]")), true)
	equal(t, all.Get("point").Is(all.Get("path").Get(-1)), false)
	equal(t, must(all.Len()), 11)
	equal(t, []bool{must(all.Contains("tree")), must(all.Contains(1))}, []bool{true, false})
	info := must(all.Get("keyworded").Describe())
	equal(t, []any{info.Class.Name, info.Args.String(), info.IsCreated}, []any{"Keyworded", "(3,)", true})
	var parts []string
	for _, pairs := range []func(func(brine.Value, brine.Value) bool){must(all.Get("point").Attrs()), must(all.Get("keyworded").Kwargs())} {
		for name, value := range pairs {
			parts = append(parts, name.String(), value.String())
		}
	}
	equal(t, parts, []string{"'x'", "1.5", "'y'", "-2.0", "'unit'", "'m'"})
	equal(t, must(brine.As[int](root(t, "go/order.pkl", nil).Get("stock").Get([]int{1, 2}))), 5)

	missing := all.Get("nothing").Attr("x").Get(0)
	fails(t, second(brine.As[int](missing)), brine.ErrNotFound)
	equal(t, missing.Kind(), brine.KindInvalid)
	equal(t, brine.Value{}.String(), "None")
	equal(t, must(brine.As[any](brine.Value{})), nil)

	var text strings.Builder
	check(root(t, "go/session.pkl", nil).Get("limits").JSON(&text, nil))
	equal(t, strings.Join(strings.Fields(text.String()), ""), `{"requests":1000,"burst":50}`)
}

func TestUseAfterCloseIsAnError(t *testing.T) {
	document := must(brine.Load([]byte("(C\x04datal."), nil))
	list := document.Root()
	check(list.Get(0).ViewBytes(func(data []byte) error {
		check(document.Close())
		equal(t, string(data), "data")
		return nil
	}))
	check(document.Close())
	for _, err := range []error{
		list.Err(), list.Get(0).Err(), list.Decode(new(any)), list.Repr(io.Discard, nil), second(list.Len()),
		second(list.Items()), second(list.Describe()), second(list.Array()), second(list.Tensor()), second(list.Native()),
		second(document.Globals()), second(brine.Marshal(list)), second(brine.Marshal([]any{list})),
	} {
		fails(t, err, brine.ErrClosed)
	}
}

func TestStreams(t *testing.T) {
	var seen []string
	for document, err := range brine.Documents(iotest.DataErrReader(strings.NewReader("K\x01.K\x02.K")), nil) {
		if err != nil {
			seen = append(seen, fails(t, err, brine.ErrTruncated).Code.Error())
		} else {
			seen = append(seen, document.Root().String())
		}
	}
	equal(t, seen, []string{"1", "2", "truncated"})

	stream := strings.NewReader("N.rest")
	equal(t, must(brine.LoadStream(stream, nil)).BytesRead, 2)
	equal(t, stream.Len(), 4)
	equal(t, errors.Is(second(brine.LoadStream(strings.NewReader(""), nil)), io.EOF), true)
	equal(t, fails(t, second(brine.LoadStream(iotest.ErrReader(errOwn), nil)), brine.ErrIO).Err, errOwn)

	both := must(brine.LoadAll(fixture("pickles/one-pickler.pkl"), brine.MemoShared, nil)).Root()
	equal(t, both.Get(0).Is(both.AtPath("[1].again")), true)
}

func TestFiles(t *testing.T) {
	packed := bytes.NewReader(fixture("files/value.gzip"))
	format, _, err := brine.DetectFormat(packed, packed.Size())
	equal(t, must(format, err), brine.FormatGzip)
	want := root(t, "files/value.pkl", &brine.LoadOptions{Access: brine.FileRead}).String()
	equal(t, must(brine.LoadReaderAt(packed, packed.Size(), nil)).Root().String(), want)
	fails(t, second(brine.LoadReaderAt(packed, packed.Size()+1, nil)), brine.ErrIO)
	fails(t, second(brine.LoadFile(fixtures+"absent", nil)), brine.ErrIO)
	fails(t, second(brine.LoadFile(sample+"\x00", nil)), brine.ErrInvalidArgument)
	little := &brine.LoadOptions{Limits: brine.Limits{Decompressed: brine.Fixed(10)}}
	fails(t, second(brine.LoadFile(fixtures+"files/value.gzip", little)), brine.ErrOverLimit)

	var opcodes []string
	check(brine.Disassemble(strings.NewReader("K\x07."), 3, nil, func(at brine.Instruction) error {
		opcodes = append(opcodes, at.Opcode+" "+at.Argument.String())
		return nil
	}))
	equal(t, opcodes, []string{"BININT1 7", "STOP None"})
}

func TestOptions(t *testing.T) {
	var got any
	check(brine.UnmarshalWith([]byte("U\x01\xe9."), &got, &brine.LoadOptions{Python2Strings: brine.Python2Latin1}))
	equal(t, got, "é")
	buffers := &brine.LoadOptions{Buffers: [][]byte{[]byte("open"), []byte("shut")}}
	equal(t, must(brine.As[[][]byte](root(t, "pickles/out-of-band.pkl", buffers))), buffers.Buffers)
	price := root(t, "go/order.pkl", &brine.LoadOptions{NoViews: true}).Get("price")
	equal(t, must(brine.As[brine.Object](price)).Args, brine.Tuple{"19.99"})

	var classes brine.Registry
	classes.AddExtension("geo", "Point", 300)
	strict := &brine.LoadOptions{Classes: &classes, Strict: true}
	fails(t, second(brine.Load(fixture("pickles/extension.pkl"), strict)), brine.ErrRefused)
	classes.Add("geo", "Point", nil)
	document := must(brine.Load(fixture("pickles/extension.pkl"), strict))
	equal(t, must(document.Globals()), []brine.Global{{Module: "geo", Name: "Point"}})
}

func TestReconstructors(t *testing.T) {
	var classes brine.Registry
	var lent brine.Value
	classes.Add("geo", "Node", brine.Into[treeNode]())
	classes.AddFunc("geo", "Slotted", func(object brine.Value) (any, error) { return object.Attr("in_dict"), nil })
	classes.AddFunc("geo", "Point", func(object brine.Value) (any, error) {
		lent = object
		p, err := brine.As[point](object)
		return complex(p.X, p.Y), err
	})
	eachProtocol(t, "pickles/objects-p%d.pkl", 5, func(t *testing.T, name string) {
		options := &brine.LoadOptions{Classes: &classes}
		var all map[string]any
		check(brine.UnmarshalWith(fixture(name), &all, options))
		equal(t, []any{all["point"], all["slotted"]}, []any{1.5 - 2i, int64(2)})
		tree := all["tree"].(*treeNode)
		equal(t, []any{tree.Name, tree.Children[1].Name, tree.Children[1].Parent == tree}, []any{"root", "right", true})
		fails(t, lent.Attr("x").Err(), brine.ErrClosed)

		kept := root(t, name, options).Get("point")
		equal(t, must(kept.Native()), any(1.5-2i))
		equal(t, must(brine.As[point](kept)), point{X: 1.5, Y: -2})
	})
}

func TestHooksFail(t *testing.T) {
	load := func(hook brine.MakeFunc) error {
		return second(brine.Load(fixture("pickles/objects-p4.pkl"), &brine.LoadOptions{
			FindClass: func(class brine.Global) (brine.Reconstructor, bool, error) { return hook, class.Name == "Point", nil },
		}))
	}
	err := load(func(brine.Value) (any, error) { return nil, errOwn })
	equal(t, errors.Is(fails(t, err, brine.ErrHookFailed), errOwn), true)

	var panicked *brine.PanicError
	err = load(func(brine.Value) (any, error) { panic("on purpose") })
	equal(t, errors.As(fails(t, err, brine.ErrHookFailed), &panicked) && panicked.Value == "on purpose", true)

	err = load(func(object brine.Value) (any, error) { return brine.As[struct{ X string }](object) })
	equal(t, fails(t, err, brine.ErrWrongType).Path, "x")

	foreign := root(t, "go/order.pkl", nil)
	fails(t, load(func(brine.Value) (any, error) { return foreign, nil }), brine.ErrInvalidArgument)
}

func TestHooksShareOneWorkLimit(t *testing.T) {
	shared := slices.Repeat([]int{1}, 500)
	objects := make([]any, 200)
	for i := range objects {
		objects[i] = &brine.Object{Class: brine.Global{Module: "a", Name: "B"}, Args: brine.Tuple{shared}}
	}
	var classes brine.Registry
	classes.Add("a", "B", brine.Into[[]int]())
	options := &brine.LoadOptions{Classes: &classes}
	check(second(brine.Load(must(brine.Marshal(objects)), options)))
	options.Limits.Work = brine.Fixed(1 << 20)
	fails(t, second(brine.Load(must(brine.Marshal(objects)), options)), brine.ErrOverLimit)
}
