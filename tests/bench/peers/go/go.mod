module peers

go 1.24

require (
	brine v0.0.0
	github.com/nlpodyssey/gopickle v0.2.0
)

replace brine => ../../../../bindings_c/go
