package main

import (
	"log"
	"os"
)

func Example() {
	if err := os.Chdir("../../../../docs"); err != nil {
		log.Fatal(err)
	}
	main()
	// Output: {ID:1042 Customer:Corner Deli Prices:[4.5 8]}
}
