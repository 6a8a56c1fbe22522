// Command order reads a pickled Python object into a struct. Run it beside docs/order.pkl.
package main

import (
	"fmt"
	"log"
	"os"

	"brine"
)

type Order struct {
	ID       int
	Customer string
	Prices   []float64
}

func main() {
	data, err := os.ReadFile("order.pkl")
	if err != nil {
		log.Fatal(err)
	}
	var order Order
	err = brine.Unmarshal(data, &order)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+v\n", order)
}
