package brine_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"brine"
)

func ExampleUnmarshal() {
	data := fixture("go/order.pkl")

	type Order struct {
		ID      brine.UUID
		Placed  time.Time
		Price   brine.Decimal
		Stock   map[[2]int]int // keyed by tuples
		Matrix  [][]float32    `pickle:"weights"` // a NumPy array
		Comment *string        // may be None, or missing
	}
	var order Order
	check(brine.Unmarshal(data, &order))
	fmt.Println(order.Placed, order.Price, order.Stock, order.Matrix)
	// Output: 2024-02-29 13:05:00 +0000 UTC 19.99 map[[1 2]:5 [3 4]:0] [[1 2] [3 4.5]]
}

func ExampleUnmarshalWith() {
	data := must(os.ReadFile("../../docs/order.pkl"))

	options := &brine.LoadOptions{Limits: brine.Limits{Preset: brine.PresetStrict}}
	var order map[string]any
	check(brine.UnmarshalWith(data, &order, options))
	fmt.Println(order)
	// Output: map[customer:Corner Deli id:1042 prices:[4.5 8]]
}

func ExampleUnmarshal_dataFrame() {
	data := must(os.ReadFile("../../docs/sales.pkl"))

	type Sale struct {
		Item  string
		Price *float64
	}
	var sales []Sale
	check(brine.Unmarshal(data, &sales))
	fmt.Println(sales[1].Item, *sales[1].Price, sales[2].Price)
	// Output: gherkin 8 <nil>
}

func ExampleValue() {
	path := fixtures + "examples/runs.pkl"

	document, err := brine.LoadFile(path, nil)
	check(err)
	defer document.Close()

	config := document.Root().Get("good").Get("config")
	timeout, err := brine.As[time.Duration](config.Attr("timeout"))
	check(err)
	entries, err := config.AtPath("layers[1]").Entries()
	check(err)
	for key, value := range entries {
		fmt.Println(timeout, key, value)
	}
	// Output:
	// 2h0m0s 'width' 32
	// 2h0m0s 'dropout' 0.1
}

func ExampleError() {
	data := fixture("examples/runs.pkl")

	type Optimizer string // a named type also takes a member of an enum
	type Config struct {
		Optimizer Optimizer
		Layers    []struct{ Width int }
	}
	var runs map[string]struct{ Config Config }
	err := brine.Unmarshal(data, &runs)

	var failure *brine.Error
	if errors.Is(err, brine.ErrWrongType) && errors.As(err, &failure) {
		fmt.Println(failure.Path, "-", failure.Message)
	}
	// Output: bad.config.layers[1].width - expected int, found str "wide"
}

func ExampleRegistry() {
	data := fixture("examples/team.pkl")

	type Team struct {
		Name    string
		Players []any
	}
	var classes brine.Registry
	classes.Add("league", "Team", brine.Into[Team]())
	classes.AddFunc("league", "Player", func(player brine.Value) (any, error) {
		name, err := brine.As[string](player.Attr("name"))
		return strings.ToUpper(name), err
	})
	var team any
	check(brine.UnmarshalWith(data, &team, &brine.LoadOptions{Classes: &classes, Strict: true}))
	fmt.Println(team)
	// Output: &{Gherkins [KEEPER STRIKER]}
}

func ExampleLoadOptions_persistentLoad() {
	data := fixture("examples/orders.pkl")
	customers := map[int]string{3: "corner shop", 7: "canteen"}

	options := &brine.LoadOptions{PersistentLoad: func(id brine.Value) (any, error) {
		number, err := brine.As[int](id.Get(1)) // the id is ("customer", 7)
		return customers[number], err
	}}
	var orders []struct {
		By    string
		Total float64
	}
	check(brine.UnmarshalWith(data, &orders, options))
	fmt.Println(orders)
	// Output: [{canteen 12.5} {corner shop 40}]
}

func ExampleOpen() {
	path := sample

	checkpoint, err := brine.Open(path, nil)
	check(err)
	defer checkpoint.Close()

	all, err := checkpoint.StateDict()
	check(err)
	head, err := all.Under("state_dict.fc")
	check(err)
	for name, tensor := range head.All() {
		elements, err := brine.Read[float32](tensor)
		check(err)
		fmt.Println(name, tensor.DType, tensor.Shape, len(elements))
	}
	// Output:
	// weight float32 [10 32] 320
	// bias float32 [10] 10
}

func ExampleView() {
	tensor := must(brine.NewTensor([]float32{1, 2, 4}, 3))

	var sum float32
	check(brine.View(tensor, func(elements []float32) error {
		for _, element := range elements {
			sum += element
		}
		return nil
	}))
	fmt.Println(sum)
	// Output: 7
}

func ExampleMarshal() {
	type Point struct {
		_    struct{} `class:"geo.Point"`
		X, Y float64
	}
	data, err := brine.Marshal(map[string]any{"at": Point{X: 1, Y: 2}, "size": brine.Tuple{640, 480}})
	check(err)

	at := must(brine.Load(data, nil)).Root().Get("at")
	fmt.Println(must(at.Describe()).Class, at.Attr("y"))
	// Output: geo.Point 2.0
}

func ExampleSave() {
	var file bytes.Buffer

	type Training struct {
		Epoch  int
		Weight *brine.Tensor
	}
	weight, err := brine.NewTensor([]float32{1, 2, 3, 4}, 2, 2)
	check(err)
	check(brine.Save(&file, Training{Epoch: 3, Weight: weight}, nil))

	checkpoint := must(brine.OpenReaderAt(bytes.NewReader(file.Bytes()), int64(file.Len()), nil))
	defer checkpoint.Close()
	loaded := must(brine.As[Training](checkpoint.Root()))
	fmt.Println(loaded.Epoch, must(brine.Read[float32](loaded.Weight)))
	// Output: 3 [1 2 3 4]
}

func ExampleConvertFile() {
	folder := must(os.MkdirTemp("", "brine"))
	defer os.RemoveAll(folder)
	input, output := sample, filepath.Join(folder, "model.safetensors")

	report, err := brine.ConvertFile(input, output, &brine.ConvertOptions{
		Save:   brine.SaveOptions{DType: brine.Float16},
		Select: func(all *brine.StateDict) (*brine.StateDict, error) { return all.Under("state_dict") },
	})
	check(err)
	fmt.Println(report.Tensors)
	// Output: 4
}
