package main

import (
	"fmt"
	"os"
)

// The elements are those that PyTorch prints for this file.
func Example() {
	fmt.Println(list(os.Stdout, "../../../../tests/fixtures/data/containers/zip.pt", nil))
	// Output:
	// grid float32 [3 4]
	// column float32 [3]
	// steps int64 []
	// half bfloat16 [2]
	// nothing float32 [0 2]
	// grid begins [0 1 2 3]
	// <nil>
}
