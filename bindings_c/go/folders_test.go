package brine_test

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"brine"
)

func TestAFolderOfAFileSystemIsListed(t *testing.T) {
	var file bytes.Buffer
	tensors := tensorsOf(t, sample)
	check(brine.Save(&file, tensors, &brine.SaveOptions{Format: brine.FormatSafetensors, Metadata: map[string]string{"step": "7"}}))
	files := fstest.MapFS{
		"run/model.safetensors": {Data: file.Bytes()}, "run/pytorch_model.bin": {Data: must(os.ReadFile(sample))},
	}
	checkpoint := must(brine.OpenFS(files, "run", nil))
	defer checkpoint.Close()
	equal(t, must(checkpoint.StateDict()).Len(), tensors.Len())
	equal(t, checkpoint.Metadata["step"], "7")
	equal(t, strings.Contains(strings.Join(checkpoint.Notes, " "), "model.safetensors"), true)
}

func TestShardsAndDroppedParts(t *testing.T) {
	folder := t.TempDir()
	checkpoint := must(brine.Open(sample, nil))
	defer checkpoint.Close()
	weights := must(checkpoint.StateDictUnder("state_dict", brine.ListingStateDict))
	equal(t, must(weights.Notes()), nil)
	check(brine.SaveShards(filepath.Join(folder, "model.safetensors"), weights, 1000, nil))
	shards := must(brine.OpenFS(os.DirFS(folder), ".", nil))
	defer shards.Close()
	equal(t, []any{shards.Format, must(shards.StateDict()).Len()}, []any{brine.FormatShards, 4})

	smaller := filepath.Join(folder, "smaller.pt")
	check(second(brine.ConvertFile(sample, smaller, &brine.ConvertOptions{Drop: []string{"config.lr"}})))
	config := must(brine.Open(smaller, nil)).Root().Get("config")
	equal(t, []bool{must(config.Contains("lr")), must(config.Contains("name"))}, []bool{false, true})
}

func TestLossesAreNoted(t *testing.T) {
	two := []byte("I1\n.I2\n.")
	equal(t, len(must(brine.LoadReaderAt(bytes.NewReader(two), int64(len(two)), nil)).Notes()), 1)

	var notes []string
	huge := map[string]any{"huge": must(brine.NewTensor([]float32{math.MaxFloat32}, 1))}
	check(brine.Save(new(bytes.Buffer), huge, &brine.SaveOptions{DType: brine.Float16, Note: func(note string) { notes = append(notes, note) }}))
	equal(t, strings.Contains(strings.Join(notes, " "), "infinite"), true)
}
