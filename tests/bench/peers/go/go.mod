module peers

go 1.21

require github.com/nlpodyssey/gopickle v0.2.0
