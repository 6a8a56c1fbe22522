package main

import "brine"

func brineLoad(input []byte) (root any, err error) {
	err = brine.Unmarshal(input, &root)
	return root, err
}

func brineContents(value any) (length int, parts []any) {
	switch value := value.(type) {
	case []any:
		return len(value), value
	case map[string]any:
		for key, item := range value {
			parts = append(parts, key, item)
		}
		return len(value), parts
	}
	return 0, nil
}
