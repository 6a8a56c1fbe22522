package brine_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"brine"
)

func tensorsOf(t *testing.T, path string) *brine.StateDict {
	checkpoint := must(brine.Open(path, nil))
	t.Cleanup(func() { checkpoint.Close() })
	return must(checkpoint.StateDict())
}

func shapeText(tensor *brine.Tensor) string {
	return strings.ReplaceAll(fmt.Sprint(tensor.Shape), " ", ", ")
}

// listing is in the form of containers/weights.txt.
func listing(tensors *brine.StateDict) (text string) {
	for name, tensor := range tensors.All() {
		text += fmt.Sprintf("%s %v %s %08x\n", name, tensor.DType, shapeText(tensor), must(tensor.CRC32()))
	}
	return text
}

func TestTensorsAgreeWithPyTorch(t *testing.T) {
	for _, file := range []string{"views.pt", "dtypes.pt", "sparse.pt", "quantized.pt", "module.pt", "special.pt"} {
		tensors := tensorsOf(t, fixtures+"tensors/"+file)
		var names []string
		for line := range strings.Lines(string(fixture("tensors/" + file + ".tsv"))) {
			want := strings.Split(strings.TrimSpace(line), "\t")
			names = append(names, want[0])
			tensor := must(tensors.At(want[0])).WithThreads(brine.AllCores)
			equal(t, []string{tensor.DTypeName, shapeText(tensor)}, want[1:3])
			if want[3] != "-" {
				streamed := crc32.NewIEEE()
				check(tensor.Stream(streamed, tensor.DType))
				equal(t, fmt.Sprintf("%08x", streamed.Sum32()), want[3])
				equal(t, crc32.ChecksumIEEE(must(tensor.Bytes(tensor.DType))), streamed.Sum32())
			}
			if want[4] != "-" {
				floats := must(binary.Append(nil, binary.LittleEndian, must(brine.Read[float32](tensor))))
				equal(t, fmt.Sprintf("%08x", crc32.ChecksumIEEE(floats)), want[4])
			}
		}
		equal(t, tensors.Names(), names)
	}
}

func TestPartsAndViews(t *testing.T) {
	views := tensorsOf(t, fixtures+"tensors/views.pt")
	whole := must(views.At("whole"))
	elements, some := must(brine.Read[float32](whole)), make([]float32, 3)
	check(brine.ReadRange(whole, 5, some))
	equal(t, some, elements[5:8])
	equal(t, must(brine.Read[float32](must(whole.AsStrided(brine.Float32, []int64{2}, []int64{7}, 1)))), []float32{elements[1], elements[8]})
	check(whole.ViewBytes(func(data []byte) error {
		equal(t, data, fixture("tensors/views.pt")[must(whole.Position()).Offset:][:whole.SizeBytes])
		return nil
	}))
	equal(t, brine.View(must(views.At("permuted")), func([]float32) error { return nil }) != nil, true)
	fails(t, second(whole.Part(brine.PartScales)), brine.ErrNotFound)
	fails(t, second(views.At("hole")), brine.ErrNotFound)
	fails(t, second(brine.Read[float32](must(tensorsOf(t, fixtures+"tensors/special.pt").At("meta")))), brine.ErrNoData)
	equal(t, must(must(tensorsOf(t, fixtures+"tensors/sparse.pt").At("csr")).Part(brine.PartCompressedIndices)).Shape, []int64{5})

	var classes brine.Registry
	classes.AddPyTorch()
	options := &brine.LoadOptions{Classes: &classes}
	equal(t, strings.Contains(fmt.Sprintf("%#v", must(brine.As[any](root(t, "tensors/plain.pkl", options)))), "*brine.Tensor"), true)
	fails(t, brine.UnmarshalWith(fixture("tensors/plain.pkl"), new(any), options), brine.ErrUnsupported)
}

type flakyReader struct {
	io.ReaderAt
	isBroken atomic.Bool
}

func (f *flakyReader) ReadAt(data []byte, offset int64) (int, error) {
	if f.isBroken.Load() {
		return 0, errOwn
	}
	return f.ReaderAt.ReadAt(data, offset)
}

func TestSources(t *testing.T) {
	want, folder := string(fixture("containers/weights.txt")), os.DirFS(fixtures+"containers")
	for name, format := range map[string]brine.Format{
		"zip.pt.gz": brine.FormatPyTorchZip, "legacy2.pt": brine.FormatPyTorchLegacy,
		"shards/pytorch_model.bin.index.json": brine.FormatShards,
	} {
		checkpoint := must(brine.OpenFS(folder, name, nil))
		equal(t, checkpoint.Format, format)
		equal(t, listing(must(checkpoint.StateDict())), listing(tensorsOf(t, fixtures+"containers/"+name)))
		check(checkpoint.Close())
	}
	equal(t, listing(tensorsOf(t, fixtures+"containers/zip.pt")), want)
	equal(t, errors.Is(second(brine.OpenFS(folder, "absent", nil)), fs.ErrNotExist), true)

	var file bytes.Buffer
	check(brine.Save(&file, must(brine.NewTensor(make([]float32, 1<<18), 1<<18)), nil))
	reader := &flakyReader{ReaderAt: bytes.NewReader(file.Bytes())}
	checkpoint := must(brine.OpenReaderAt(reader, int64(file.Len()), nil))
	defer checkpoint.Close()
	equal(t, must(checkpoint.Verify()) > 0, true)
	reader.isBroken.Store(true)
	equal(t, fails(t, second(brine.Read[float32](must(checkpoint.Root().Tensor()))), brine.ErrIO).Err, errOwn)
}

func TestCloseIsHeldOff(t *testing.T) {
	checkpoint := must(brine.Open(sample, nil))
	tensors := must(checkpoint.StateDict())
	tensor := must(tensors.At("state_dict.fc.weight"))
	kept, want := must(brine.NewStateDict(tensors.All())), must(brine.Read[float32](tensor))

	var readers sync.WaitGroup
	for range 4 {
		readers.Add(1)
		go func() {
			defer readers.Done()
			var err error
			for err == nil {
				err = errors.Join(second(brine.Read[float32](tensor)), second(tensors.Under("state_dict")),
					checkpoint.Root().Decode(new(any)))
			}
			fails(t, err, brine.ErrClosed)
		}()
	}
	check(brine.View(tensor, func(elements []float32) error {
		runtime.GC()
		check(checkpoint.Close())
		readers.Wait()
		runtime.GC()
		equal(t, elements, want)
		return nil
	}))
	for _, err := range []error{
		second(tensor.CRC32()), second(tensor.Part(brine.PartStorage)), second(tensors.Summarize()),
		second(checkpoint.StateDict()), second(checkpoint.Verify()), brine.Save(io.Discard, tensors, nil),
	} {
		fails(t, err, brine.ErrClosed)
	}
	equal(t, must(brine.Read[float32](must(kept.At("state_dict.fc.weight")))), want)
}

func TestSelectAndLoadInto(t *testing.T) {
	model := must(tensorsOf(t, sample).Under("state_dict"))
	equal(t, must(model.Summarize()).Parameters, 8*9+8+32*10+10)
	equal(t, must(must(model.Exclude("bias")).StripPrefix("fc.")).Names(), []string{"conv.weight", "weight"})
	equal(t, must(must(model.Include("^fc")).Rename(`fc\.(.)`, "head.$1")).Names(), []string{"head.weight", "head.bias"})

	bias := make([]float64, 10)
	places := []brine.Destination{brine.NewDestination("fc.bias", bias, 10), brine.NewDestination("conv.bias", make([]float32, 3), 3), brine.NewDestination("extra", bias, 10)}
	fails(t, second(model.LoadInto(places, nil)), brine.ErrMismatch)
	report := must(model.LoadInto(places, &brine.LoadIntoOptions{Partial: true, Convert: true}))
	equal(t, [][]string{report.Loaded, report.Missing, report.Unexpected, {report.Mismatched[0].Name}},
		[][]string{{"fc.bias"}, {"extra"}, {"conv.weight", "fc.weight"}, {"conv.bias"}})
	equal(t, report.Mismatched[0].Kind, brine.MismatchShape)
	equal(t, must(model.Compare(places, &brine.LoadIntoOptions{Convert: true})), report)
	equal(t, bias, must(brine.Read[float64](must(model.At("fc.bias")))))
}

func TestSaveAndConvert(t *testing.T) {
	want, path := string(fixture("containers/weights.txt")), filepath.Join(t.TempDir(), "out.pt")
	weights := tensorsOf(t, fixtures+"containers/zip.pt")
	check(brine.SaveFile(path, weights, nil))
	equal(t, listing(tensorsOf(t, path)), want)

	elements := []float32{1, 2.5}
	own := must(brine.NewStateDict(maps.All(map[string]*brine.Tensor{"w": must(brine.NewTensor(elements, 2))})))
	clear(elements)
	runtime.GC()
	check(brine.SaveFile(path, own, &brine.SaveOptions{Format: brine.FormatSafetensors, DType: brine.BFloat16}))
	equal(t, must(must(tensorsOf(t, path).At("w")).Bytes(brine.BFloat16)), []byte{0x80, 0x3f, 0x20, 0x40})
	cancel := &brine.SaveOptions{Progress: func(_, _ uint64) error { return errOwn }}
	equal(t, fails(t, brine.Save(io.Discard, own, cancel), brine.ErrHookFailed).Err, errOwn)
	equal(t, second(brine.NewTensor(elements, 3)) != nil, true)

	report := must(brine.ConvertFile(sample, path, &brine.ConvertOptions{
		Select: func(all *brine.StateDict) (*brine.StateDict, error) { return all.Under("state_dict.fc") },
	}))
	equal(t, report.Tensors, 2)
	equal(t, tensorsOf(t, path).Names(), []string{"weight", "bias"})
	fails(t, second(brine.ConvertFile(sample, path, &brine.ConvertOptions{
		Select: func(*brine.StateDict) (*brine.StateDict, error) { return nil, nil },
	})), brine.ErrInvalidArgument)
}
