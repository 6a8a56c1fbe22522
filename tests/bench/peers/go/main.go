// Command peers times gopickle, og-rek and brine's Go package. contenders.py describes the arguments and the output,
// and digests.py the checks.
package main

import (
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"regexp"
	"strconv"
	"time"

	"brine"
)

const digestDepth = 3

type job struct {
	file    string
	runs    int
	seconds float64
	check   bool
	options []string
}

// time times work, and returns what its last run made.
func (j job) time(work func() (any, error)) (any, error) {
	spent := 0.0
	for run := 1; ; run++ {
		start := time.Now()
		made, err := work()
		if err != nil {
			return nil, err
		}
		took := time.Since(start).Seconds()
		fmt.Println("seconds", took)
		if spent += took; run >= j.runs || spent >= j.seconds {
			status, err := os.ReadFile("/proc/self/status")
			fmt.Printf("%s\n", regexp.MustCompile("VmHWM.*").Find(status))
			return made, err
		}
	}
}

// load times an unpickler, whose containers are opened by contents.
func (j job) load(unpickle func([]byte) (any, error), contents func(any) (int, []any)) error {
	input, err := os.ReadFile(j.file)
	if err != nil {
		return err
	}
	count, err := strconv.Atoi(j.options[0])
	if err != nil {
		return err
	}
	root, err := j.time(func() (root any, err error) {
		for i := 0; i < count && err == nil; i++ {
			root, err = unpickle(input)
		}
		return root, err
	})
	if err == nil && j.check {
		fmt.Println("digest", digest(root, 0, contents))
	}
	return err
}

// marshal times a pickler. It is given the file's values, as ownTypes makes them of brine's.
func (j job) marshal(pickle func(any) ([]byte, error), ownTypes func(any) any) error {
	input, err := os.ReadFile(j.file)
	if err != nil {
		return err
	}
	root, badInput := brineLoad(input)
	count, badCount := strconv.Atoi(j.options[0])
	if err := errors.Join(badInput, badCount); err != nil {
		return err
	}
	root = ownTypes(root)
	output, err := j.time(func() (_ any, err error) {
		var output []byte
		for i := 0; i < count && err == nil; i++ {
			output, err = pickle(root)
		}
		return output, err
	})
	if err != nil {
		return err
	}
	return os.WriteFile(j.options[1], output.([]byte), 0o666)
}

func crc(text string) uint64 { return uint64(crc32.ChecksumIEEE([]byte(text))) }

func digest(value any, depth int, contents func(any) (int, []any)) uint64 {
	switch value := value.(type) {
	case nil:
		return 2
	case bool:
		if value {
			return 1
		}
		return 0
	case int:
		return uint64(value)
	case int64:
		return uint64(value)
	case float64:
		return math.Float64bits(value)
	case string:
		return crc(value)
	}
	if depth == digestDepth {
		return 3
	}
	length, parts := contents(value)
	sum := uint64(length)
	for _, part := range parts {
		sum += digest(part, depth+1, contents)
	}
	return sum
}

func run(arguments []string) error {
	if len(arguments) < 6 {
		return errors.New("./dev bench runs this program")
	}
	reader, task := arguments[0], arguments[1]
	runs, badRuns := strconv.Atoi(arguments[3])
	seconds, badSeconds := strconv.ParseFloat(arguments[4], 64)
	if err := errors.Join(badRuns, badSeconds); err != nil {
		return err
	}
	j := job{arguments[2], runs, seconds, arguments[5] == "check", arguments[6:]}
	switch reader + " " + task {
	case "gopickle load":
		return j.load(gopickleLoad, gopickleContents)
	case "brine from Go load":
		return j.load(brineLoad, brineContents)
	case "og-rek marshal":
		return j.marshal(ogrekMarshal, ogrekTypes)
	case "brine from Go marshal":
		return j.marshal(brine.Marshal, func(root any) any { return root })
	case "gopickle list":
		return gopickleList(j)
	}
	return fmt.Errorf("%s has no task %s", reader, task)
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
