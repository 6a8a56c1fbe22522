// Decodes a file into Go values, for run.py to measure. It exits as the brine command does.
//
//	read-hostile any|data|typed FILE --limits strict|default
package main

import (
	"bytes"
	"fmt"
	"os"

	"brine"
)

type lists []lists

type record struct {
	A, B *record
	X    []any `pickle:",optional"`
}

func read(mode, path string, options *brine.LoadOptions) error {
	var anything any
	if data, _ := os.ReadFile(path); mode == "any" && bytes.HasPrefix(data, []byte{0x80}) {
		return brine.UnmarshalWith(data, &anything, options)
	}
	options.Data = mode == "data"
	checkpoint, err := brine.Open(path, options)
	if err != nil {
		return err
	}
	defer checkpoint.Close()
	if mode != "typed" {
		return checkpoint.Root().Decode(&anything)
	}
	// The promise is for one call, so the type is chosen by a look at the root.
	root := checkpoint.Root()
	if root.Kind() == brine.KindDict {
		return root.Decode(new(record))
	}
	switch root.Get(0).Kind() {
	case brine.KindList, brine.KindTuple:
		return root.Decode(new(lists))
	case brine.KindFloating:
		return root.Decode(new([]float64))
	case brine.KindByteArray, brine.KindBytes:
		return root.Decode(new([][]byte))
	}
	return root.Decode(new([]map[string]any))
}

func main() {
	var options brine.LoadOptions
	if os.Args[4] == "strict" {
		options.Limits.Preset = brine.PresetStrict
	}
	if err := read(os.Args[1], os.Args[2], &options); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
