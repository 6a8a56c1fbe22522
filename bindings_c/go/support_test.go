package brine_test

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"testing"

	"brine"
)

const (
	fixtures = "../../tests/fixtures/data/"
	sample   = "../../docs/sample.pth"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func second[T any](_ T, err error) error { return err }

func fixture(name string) []byte { return must(os.ReadFile(fixtures + name)) }

func root(t *testing.T, name string, options *brine.LoadOptions) brine.Value {
	document := must(brine.LoadFile(fixtures+name, options))
	t.Cleanup(func() { document.Close() })
	return document.Root()
}

func decode[T any](pickle string) (value T, err error) {
	return value, brine.Unmarshal([]byte(pickle), &value)
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

// fails returns the error, which must have this code.
func fails(t *testing.T, err error, code brine.Code) *brine.Error {
	t.Helper()
	var e *brine.Error
	if !errors.Is(err, code) || !errors.As(err, &e) {
		t.Errorf("got the error %v, want one that is %v", err, code)
		return new(brine.Error)
	}
	return e
}

// eachProtocol runs a test on the files that a pattern names, such as "objects-p%d.pkl".
func eachProtocol(t *testing.T, pattern string, highest int, test func(t *testing.T, name string)) {
	for protocol := range highest + 1 {
		name := fmt.Sprintf(pattern, protocol)
		t.Run(name, func(t *testing.T) { test(t, name) })
	}
}
