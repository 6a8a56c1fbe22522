//go:build !cgo

// Package needscgo stops a build that has no cgo, and says why.
package needscgo

const _ int = "brine needs cgo: set CGO_ENABLED=1, and install a C and C++ compiler"
