// Classes writes an instance of each kind of Python class to standard output. The classes are those of a module shapes.
package main

import (
	"log"
	"os"

	"brine"
)

type Fields struct {
	X     int
	Label string
}

type Plain struct {
	_ struct{} `class:"shapes.Plain"`
	Fields
}

type Slotted struct {
	_ struct{} `class:"shapes.Slotted,slots"`
	Fields
}

type Frozen struct {
	_ struct{} `class:"shapes.Frozen,state"`
	Fields
}

type Pair struct {
	_ struct{} `class:"shapes.Pair,args"`
	Fields
}

type Model struct {
	_ struct{} `class:"shapes.Model,pydantic"`
	Fields
}

type OldModel struct {
	_ struct{} `class:"shapes.OldModel,pydantic1"`
	Fields
}

type Color struct {
	_     struct{} `class:"shapes.Color,args"`
	Value string
}

type Tuple struct {
	_ struct{} `pickle:",tuple"`
	Fields
}

func main() {
	f := Fields{7, "seven"}
	shapes := brine.Tuple{
		Plain{Fields: f}, Slotted{Fields: f}, Frozen{Fields: f}, Pair{Fields: f}, Model{Fields: f}, OldModel{Fields: f},
		Color{Value: "red"}, Tuple{Fields: f},
	}
	if err := brine.Dump(os.Stdout, shapes, nil); err != nil {
		log.Fatal(err)
	}
}
