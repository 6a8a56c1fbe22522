package brine_test

import (
	"bytes"
	"errors"
	"math"
	"strings"
	"testing"

	"brine"
)

func saved(t *testing.T, epoch int, name string, elements ...float32) *brine.Checkpoint {
	var file bytes.Buffer
	check(brine.Save(&file, map[string]any{"epoch": epoch, name: 0, "w": must(brine.NewTensor(elements, int64(len(elements))))}, nil))
	checkpoint := must(brine.OpenReaderAt(bytes.NewReader(file.Bytes()), int64(file.Len()), nil))
	t.Cleanup(func() { checkpoint.Close() })
	return checkpoint
}

func TestStats(t *testing.T) {
	checkpoint := saved(t, 1, "a", 0, 4, float32(math.NaN()))
	report := must(checkpoint.Stats(&brine.StatsOptions{Bins: 2, Selection: brine.Selection{Renames: [][2]string{{"w", "v"}}}}))
	equal(t, report.Tensors, []brine.TensorStats{{
		Name: "v", Count: 3, NaN: 1, Zeros: 1, HasFinite: true, Max: 4, Mean: 2, Std: 2, Histogram: []uint64{1, 1},
	}})
	equal(t, strings.Contains(report.JSON, `"v"`), true)
	equal(t, len(must(checkpoint.Stats(&brine.StatsOptions{Selection: brine.Selection{Excludes: []string{"x"}}})).Notes), 1)
	checkpoint.Close()
	fails(t, second(checkpoint.Stats(nil)), brine.ErrClosed)
}

func TestDiff(t *testing.T) {
	a, b := saved(t, 1, "old", 1, 2), saved(t, 2, "new", 1, 2.5)
	report := must(brine.Diff(a, b, nil))
	equal(t, [][]string{report.OnlyInA, report.OnlyInB}, [][]string{{"old"}, {"new"}})
	tensor, value := report.Changed[0], report.Changed[1]
	equal(t, []any{tensor.Name, tensor.Kind, tensor.Differing, tensor.MaxAbsDiff}, []any{"w", brine.ChangeElements, uint64(1), 0.5})
	equal(t, []any{report.IsSame, value.Name, value.Kind, value.B}, []any{false, "epoch", brine.ChangeValue, "2"})
	equal(t, must(brine.Diff(a, b, &brine.DiffOptions{TensorsOnly: true, Tolerance: &brine.Tolerance{Absolute: 0.5}})).IsSame, true)
}

func TestCheck(t *testing.T) {
	equal(t, must(brine.Check(sample, nil)).IsOK, true)
	equal(t, errors.Is(must(brine.Check(fixtures+"missing", nil)).Files[0].Err, brine.ErrIO), true)

	pickle := strings.NewReader("(cshop\nJar\ncos\nsystem\nl.")
	options := &brine.CheckOptions{Load: brine.LoadOptions{Strict: true}, Allow: []string{"shop.*"}}
	report := must(brine.CheckReaderAt(pickle, pickle.Size(), options))
	equal(t, []any{report.IsOK, report.Files[0].Globals, report.Files[0].Refused}, []any{false, []string{"shop.Jar", "os.system"}, []string{"os.system"}})
	fails(t, report.Files[0].Err, brine.ErrRefused)
}
