package brine_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"time"

	"brine"
)

func Example_djangoCache() {
	entry := fixture("recipes/django-cache.pkl")
	type Product struct {
		ID   int
		Name string
	}
	var products []Product
	check(brine.Unmarshal(entry, &products))
	fmt.Println(products)
	// Output: [{7 jar}]
}

func Example_celeryTask() {
	body, taskID := fixture("recipes/celery-task.pkl"), "done"
	var message struct {
		_    struct{} `pickle:",tuple"`
		Args struct {
			_     struct{} `pickle:",tuple"`
			Item  string
			Count int
		}
		Kwargs struct{ Price brine.Decimal }
		Embed  map[string]any // the callbacks, and the rest of a chain
	}
	check(brine.Unmarshal(body, &message))

	entry, err := brine.Marshal(map[string]any{
		"task_id": taskID, "status": "SUCCESS", "result": message.Args.Count,
		"traceback": nil, "children": []any{}, "date_done": time.Now().UTC().Format(time.RFC3339),
	})
	check(err)
	fmt.Println(message.Args.Item, message.Kwargs.Price, must(decode[map[string]any](string(entry)))["result"])
	// Output: dill 4.50 3
}

func Example_celeryResult() {
	for _, entry := range [][]byte{fixture("recipes/celery-done.pkl"), fixture("recipes/celery-failed.pkl")} {
		var meta struct {
			Status   string
			Result   any // what the task returned, or its exception
			DateDone time.Time
		}
		check(brine.UnmarshalWith(entry, &meta, &brine.LoadOptions{Data: true}))
		if failure, ok := meta.Result.(*brine.Object); ok {
			meta.Result = fmt.Sprint(failure.Class, failure.Args)
		}
		fmt.Println(meta.Status, meta.Result, meta.DateDone.Location())
	}
	// Output:
	// SUCCESS map[packed:3] UTC
	// FAILURE builtins.ValueError [sold out] UTC
}

func Example_graphiteBatches() {
	connection := bytes.NewReader(fixture("recipes/graphite.bin"))
	type Sample struct {
		_     struct{} `pickle:",tuple"`
		Time  int64
		Value float64
	}
	type Metric struct {
		_      struct{} `pickle:",tuple"`
		Path   string
		Sample Sample
	}
	untrusted := &brine.LoadOptions{Strict: true, Limits: brine.Limits{Preset: brine.PresetStrict}}
	for size := uint32(0); binary.Read(connection, binary.BigEndian, &size) == nil; {
		payload, err := io.ReadAll(io.LimitReader(connection, int64(min(size, 1<<20))))
		check(err)
		var batch []Metric
		check(brine.UnmarshalWith(payload, &batch, untrusted))
		for _, metric := range batch {
			fmt.Println(metric.Path, metric.Sample.Time, metric.Sample.Value)
		}
	}
	// Output:
	// shop.orders 1719835200 3
	// shop.refunds 1719835200 0.5
	// shop.orders 1719835260 4
}
