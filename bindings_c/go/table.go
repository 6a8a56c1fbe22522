package brine

// #include <brine.h>
import "C"

import (
	"runtime"
	"unsafe"
)

// TableOptions says how a table is read.
type TableOptions struct {
	Limits  Limits
	Columns []string // Unless it is nil, only these are read, in this order. Each must be readable.
}

// Table is a pandas frame, series or index, a pyarrow table or array, or a NumPy record array, as columns of Arrow.
// It may outlive its document. For rows as Go structs, decode the value into a slice instead.
type Table struct {
	RowCount int64
	Names    []string // Of the columns, and then of the levels of the index.
	Notes    []string // All that was left out or changed, such as a column that cannot be read.

	c    *C.brine_table
	life *lifetime
}

// Table reads the value as a table, and checks all that the file claims about it.
func (v Value) Table(options *TableOptions) (*Table, error) {
	options = orDefault(options)
	var pins runtime.Pinner
	defer pins.Unpin()
	var columns []C.brine_string
	if options.Columns != nil {
		columns = make([]C.brine_string, len(options.Columns)+1) // so that an empty choice is not NULL, which means all
	}
	for i, name := range options.Columns {
		columns[i] = pinnedString(&pins, name)
	}
	how := C.brine_table_options{
		struct_size:  C.sizeof_brine_table_options,
		limits:       options.Limits.toC(&pins),
		columns:      pinned(&pins, columns),
		column_count: C.size_t(len(options.Columns)),
	}
	var table *C.brine_table
	if err := v.use(func(e errorSlot) status { return C.brine_table_read(v.c, &how, &table, e) }); err != nil {
		return nil, err
	}
	life := newLifetime()
	life.owned.add(func() { C.brine_table_free(table) })
	var info C.brine_table_info
	describe := func(e errorSlot) status { return C.brine_table_describe(table, &info, C.sizeof_brine_table_info, e) }
	if err := life.use(describe); err != nil {
		return nil, err
	}
	return &Table{
		RowCount: int64(info.row_count),
		Names:    tableTexts(info.names, info.column_count),
		Notes:    tableTexts(info.notes, info.note_count),
		c:        table,
		life:     life,
	}, nil
}

func tableTexts(texts *C.brine_string, count C.size_t) (all []string) {
	for _, text := range unsafe.Slice(texts, count) {
		all = append(all, goString(text))
	}
	return all
}

// ExportStream fills an ArrowArrayStream of Arrow's C stream interface, such as arrow-go's cdata.CArrowArrayStream.
// Whoever imports the stream releases it. It stays valid when the table and its document are closed.
func (t *Table) ExportStream(stream unsafe.Pointer) error {
	return t.life.use(func(e errorSlot) status {
		return C.brine_table_export_stream(t.c, (*C.struct_ArrowArrayStream)(stream), e)
	})
}

// Close frees the table, but not what it exported.
func (t *Table) Close() error {
	t.life.close()
	return nil
}
