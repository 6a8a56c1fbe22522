// Hands a frame to arrow-go. This is a module of its own, so that the brine package does not depend on Arrow.
package main

import (
	"fmt"
	"log"
	"os"
	"strings"
	"unsafe"

	"brine"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/cdata"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	document, err := brine.LoadFile(os.Args[1], nil)
	check(err)
	table, err := document.Root().Get("shop").Table(nil)
	check(err)
	var stream cdata.CArrowArrayStream
	check(table.ExportStream(unsafe.Pointer(&stream)))
	check(table.Close())
	check(document.Close())

	reader, err := cdata.ImportCRecordReader(&stream, nil)
	check(err)
	batch, err := reader.Read()
	check(err)
	var names []string
	for _, field := range batch.Schema().Fields() {
		names = append(names, field.Name)
	}
	prices := batch.Column(1).(*array.Float64)
	fmt.Printf("%d rows of %s\n", batch.NumRows(), strings.Join(names, " "))
	fmt.Printf("%s %v, %d null\n", batch.Column(0).ValueStr(0), prices.Value(0), prices.NullN())
}
