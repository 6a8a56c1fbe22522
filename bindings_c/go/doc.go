// Package brine reads and writes Python pickles and PyTorch checkpoints, with no Python and without running anything
// that a file names. It wraps libbrine, and so needs cgo.
//
//   - [Unmarshal] and [Marshal] convert between a pickle and Go values.
//   - [Load] and its relatives give a [Document], whose graph is read in place through [Value].
//   - [Open] gives a [Checkpoint], whose [StateDict] lists each [Tensor].
//   - [Save] and [ConvertFile] write checkpoints.
//
// A conversion is exact or it is an [*Error]. An unknown class is data: an [*Object], unless a [Registry] has a
// function for it.
//
// Documents and checkpoints have a Close method. Their values, state dicts and tensors need none, and give [ErrClosed]
// after it. Every other result is a copy that belongs to the caller. All of them may be used by many goroutines at
// once. Options may be nil, which means the defaults.
package brine
