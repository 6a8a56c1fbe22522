package main

import (
	"bytes"

	"brine"
	ogrek "github.com/kisielk/og-rek"
)

var ogrekConfig = &ogrek.EncoderConfig{Protocol: 4}

func ogrekMarshal(value any) ([]byte, error) {
	var pickle bytes.Buffer
	err := ogrek.NewEncoderWithConfig(&pickle, ogrekConfig).Encode(value)
	return pickle.Bytes(), err
}

// ogrekTypes puts og-rek's tuples in the place of brine's.
func ogrekTypes(value any) any {
	switch items := value.(type) {
	case brine.Tuple:
		return ogrek.Tuple(ogrekTypes([]any(items)).([]any))
	case []any:
		for i := range items {
			items[i] = ogrekTypes(items[i])
		}
	}
	return value
}
