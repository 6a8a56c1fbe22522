package brine_test

import (
	"testing"
	"time"
	"unsafe"

	"brine"
)

func TestAFrameDecodesIntoRows(t *testing.T) {
	type Sale struct {
		Item  *string    `pickle:"item"`
		Price *float64   `pickle:"price"`
		At    *time.Time `pickle:"at"`
	}
	var sales []Sale
	check(root(t, "tables/samples.pkl", nil).Get("shop").Decode(&sales))
	equal(t, len(sales), 3)
	equal(t, *sales[0].Item, "tea")
	equal(t, *sales[2].Price, 4)
	equal(t, sales[0].At.UnixMilli(), 1709208000500)
	equal(t, sales[1].Price == nil && sales[1].At == nil && sales[2].Item == nil, true)
}

func TestAFrameWithAttributesIsNotTakenForItsRowsAlone(t *testing.T) {
	frame := root(t, "tables/rare.pkl", &brine.LoadOptions{Data: true}).Get("attrs")
	equal(t, must(brine.As[[]map[string]int](frame)), []map[string]int{{"a": 1}})
	equal(t, must(frame.Reading()).IsPartial, true)
	_, isObject := must(brine.As[any](frame)).(*brine.Object)
	equal(t, isObject, true)
}

func TestAnEmptyChoiceOfColumnsGivesNone(t *testing.T) {
	shop := root(t, "tables/samples.pkl", nil).Get("shop")
	table := must(shop.Table(&brine.TableOptions{Columns: []string{}}))
	equal(t, table.RowCount, 3)
	equal(t, len(table.Names), 0)
}

func TestATableHasNamesAndNotes(t *testing.T) {
	samples := root(t, "tables/samples.pkl", nil)
	table := must(samples.Get("shop").Table(&brine.TableOptions{Columns: []string{"sold", "item"}}))
	equal(t, table.RowCount, 3)
	equal(t, table.Names, []string{"sold", "item"})
	fails(t, table.ExportStream(nil), brine.ErrInvalidArgument)
	check(table.Close())
	var stream [5]uintptr
	fails(t, table.ExportStream(unsafe.Pointer(&stream)), brine.ErrClosed)

	notes := must(samples.Get("unknown array").Table(nil)).Notes
	equal(t, notes, []string{"left out column 'odd': brine does not know the array class shop.Money"})
	fails(t, second(samples.Table(nil)), brine.ErrWrongType)
}
