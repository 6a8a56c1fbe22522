//go:build !cgo

package brine

// Its one error comes before the many that the rest of this package would give.
import _ "brine/internal/needscgo"
