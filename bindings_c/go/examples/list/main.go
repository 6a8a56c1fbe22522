// List prints the tensors of a checkpoint, and the first elements of one: the one named, or else the first.
//
//	list FILE [NAME]
package main

import (
	"fmt"
	"io"
	"os"

	"brine"
)

func main() {
	if len(os.Args) < 2 || len(os.Args) > 3 {
		fmt.Fprintln(os.Stderr, "usage: list FILE [NAME]")
		os.Exit(2)
	}
	if err := list(os.Stdout, os.Args[1], os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func list(out io.Writer, path string, wanted []string) error {
	checkpoint, err := brine.Open(path, nil)
	if err != nil {
		return err
	}
	defer checkpoint.Close()

	tensors, err := checkpoint.StateDict()
	if err != nil {
		return err
	}
	for name, tensor := range tensors.All() {
		fmt.Fprintln(out, brine.Printable(name), brine.Printable(tensor.DTypeName), tensor.Shape)
		if len(wanted) == 0 && tensor.IsReadable {
			wanted = []string{name}
		}
	}
	if len(wanted) == 0 {
		return nil
	}

	tensor, err := tensors.At(wanted[0])
	if err != nil {
		return err
	}
	elements := make([]float64, min(tensor.ElementCount, 4))
	if err := brine.ReadRange(tensor, 0, elements); err != nil {
		return err
	}
	fmt.Fprintf(out, "%s begins %.4g\n", brine.Printable(wanted[0]), elements)
	return nil
}
