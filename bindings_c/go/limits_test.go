package brine_test

import (
	"bytes"
	"compress/gzip"
	"runtime"
	"strings"
	"testing"

	"brine"
)

func TestSingleLimitsGoOnTopOfAPreset(t *testing.T) {
	digits := []byte("L" + strings.Repeat("7", 5000) + "\n.")
	with := func(limits brine.Limits) error {
		return brine.UnmarshalWith(digits, new(any), &brine.LoadOptions{Limits: limits})
	}
	fails(t, with(brine.Limits{Preset: brine.PresetStrict}), brine.ErrOverLimit)
	check(with(brine.Limits{Preset: brine.PresetNone}))
	check(with(brine.Limits{Preset: brine.PresetStrict, IntegerDigits: brine.Fixed(5000)}))
	fails(t, with(brine.Limits{Preset: 7}), brine.ErrInvalidArgument)
}

// Small pickles that stand for gigabytes.
func TestStrictLimitsBoundWhatIsAllocated(t *testing.T) {
	bytearrays := "cbuiltins\nbytearray\nq\x000B\x40\x0d\x03\x00" + strings.Repeat("x", 200_000) + "\x85q\x010(" +
		strings.Repeat("h\x00h\x01R", 20_000) + "l."
	sharedList := "(" + strings.Repeat("N", 100_000) + "lq\x000(" + strings.Repeat("h\x00", 50_000) + "l."
	sharedState := "cm\nC\nq\x000(Va\nNVb\nNdq\x010(" + strings.Repeat("h\x00)\x81h\x01b", 140_000) + "l."
	strict := &brine.LoadOptions{Limits: brine.Limits{Preset: brine.PresetStrict}}
	for pickle, target := range map[string]any{
		bytearrays: new([][]byte), sharedList: new([][100_000]*int), sharedState: new([]map[string][]*int),
	} {
		for _, run := range []func() error{
			func() error { return brine.UnmarshalWith([]byte(pickle), target, strict) },
			func() error { return must(brine.Load([]byte(pickle), strict)).Root().Decode(target) },
		} {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			err := run()
			runtime.ReadMemStats(&after)
			if err != nil {
				fails(t, err, brine.ErrOverLimit)
			}
			if after.TotalAlloc-before.TotalAlloc > 256<<20 {
				t.Errorf("%T took %d bytes, and ended with %v", target, after.TotalAlloc-before.TotalAlloc, err)
			}
		}
	}
}

func TestStrictLimitsDoNotGrowWithWhatWasUnpacked(t *testing.T) {
	var file bytes.Buffer
	packer := gzip.NewWriter(&file)
	check(brine.Dump(packer, make([]byte, 2<<20), nil))
	check(packer.Close())
	under := func(preset brine.Preset) error {
		options := &brine.LoadOptions{Limits: brine.Limits{Preset: preset, Memory: brine.Scaled(3<<20, 4)}}
		checkpoint := must(brine.OpenReaderAt(bytes.NewReader(file.Bytes()), int64(file.Len()), options))
		defer checkpoint.Close()
		return checkpoint.Root().Decode(new([]int16))
	}
	check(under(brine.PresetDefault))
	fails(t, under(brine.PresetStrict), brine.ErrOverLimit)
}
