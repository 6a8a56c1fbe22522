package brine_test

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"brine"
)

type item struct {
	ID   int
	Name string
}

// shown decodes into a T, and gives Python's repr of the result, or of what plain makes of that.
func shown[T any](plain func(T) any) func([]byte) (string, error) {
	return func(pickle []byte) (string, error) {
		value, err := decode[T](string(pickle))
		if err != nil {
			return "", err
		} else if plain != nil {
			return written(plain(value)), nil
		}
		return written(value), nil
	}
}

func asJSON(pickle []byte) (string, error) {
	var value any
	err := brine.UnmarshalWith(pickle, &value, &brine.LoadOptions{Data: true})
	text, failure := json.Marshal(value)
	return string(text), errors.Join(err, failure)
}

var targets = map[string]func([]byte) (string, error){
	"int":               shown[int](nil),
	"int?":              shown[*int](nil),
	"str":               shown[string](nil),
	"str?":              shown[*string](nil),
	"list[int]":         shown[[]int](nil),
	"list[int?]":        shown[[]*int](nil),
	"list[list[float]]": shown[[][]float64](nil),
	"list[item]":        shown[[]item](nil),
	"dict[int]":         shown[map[string]int](nil),
	"dict[list[str]]":   shown[map[string][]string](nil),
	"item":              shown[item](nil),
	"span":              shown[struct{ Left, Right int }](nil),
	"task": shown[struct {
		Task string
		Args []int
	}](nil),
	"pair":     shown(func(pair item) any { return brine.Tuple{pair.ID, pair.Name} }),
	"duration": shown(func(length time.Duration) any { return length.Nanoseconds() }),
	"instant":  shown(func(instant time.Time) any { return instant.UnixNano() }),
	"instant?": shown(func(instant *time.Time) any {
		if instant == nil {
			return nil
		}
		return instant.UnixNano()
	}),
	"any": asJSON,
	"all": asJSON,
}

// C++ and Rust run the same file.
func TestSharedCases(t *testing.T) {
	for line := range strings.Lines(string(fixture("cases.tsv"))) {
		parts := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		for i := 2; i < len(parts); i += 2 {
			target, want := parts[i], parts[i+1]
			got, err := targets[target](must(hex.DecodeString(parts[1])))
			if failure := new(brine.Error); errors.As(err, &failure) {
				got = "error:" + failure.Code.Error()
			}
			isRight := got == want || want == "error" && err != nil
			if target == "all" {
				isRight = true
				for word := range strings.SplitSeq(want, ",") {
					isRight = isRight && strings.Contains(got, word)
				}
			}
			if !isRight {
				t.Errorf("%s as %s: got %s, want %s (%v)", parts[0], target, got, want, err)
			}
		}
	}
}
