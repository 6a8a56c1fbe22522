package main

import (
	"bytes"
	"fmt"

	"github.com/nlpodyssey/gopickle/pickle"
	"github.com/nlpodyssey/gopickle/pytorch"
	"github.com/nlpodyssey/gopickle/types"
)

// instance serves as any class and as its objects, since gopickle's own stand-in cannot take attributes.
type instance struct{ state any }

func (*instance) PyNew(...any) (any, error) { return &instance{}, nil }

func (i *instance) PySetState(state any) error {
	i.state = state
	return nil
}

func gopickleLoad(input []byte) (any, error) {
	unpickler := pickle.NewUnpickler(bytes.NewReader(input))
	unpickler.FindClass = func(_, _ string) (any, error) { return &instance{}, nil }
	return unpickler.Load()
}

func gopickleContents(value any) (length int, parts []any) {
	if object, ok := value.(*instance); ok {
		value = object.state
	}
	switch value := value.(type) {
	case *types.List:
		return value.Len(), *value
	case *types.Tuple:
		return value.Len(), *value
	case *types.Dict:
		for _, entry := range *value {
			parts = append(parts, entry.Key, entry.Value)
		}
		return value.Len(), parts
	}
	return 0, nil
}

// gopickleList also reads the data: gopickle has no other way to open a checkpoint.
func gopickleList(j job) error {
	listed, err := j.time(func() (any, error) {
		root, err := pytorch.Load(j.file)
		if err != nil {
			return nil, err
		}
		var sum uint64
		for _, entry := range *root.(*types.Dict) {
			sum += crc(entry.Key.(string))
			for _, size := range entry.Value.(*pytorch.Tensor).Size {
				sum += uint64(size)
			}
		}
		return sum, nil
	})
	if err == nil {
		fmt.Println("digest", listed)
	}
	return err
}
