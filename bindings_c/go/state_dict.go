package brine

// #include <brine.h>
import "C"

import (
	"iter"
	"slices"
)

// StateDict is tensors under distinct names, in order. It is immutable. Its names and descriptions outlast a Close.
type StateDict struct {
	c       *C.brine_state_dict
	share   *share
	names   []string
	tensors []Tensor
	byName  map[string]int
}

// makeStateDict runs a function that gives a state dict, and leaves that to the lifetime.
func makeStateDict(life *lifetime, run func(**C.brine_state_dict, errorSlot) status) (*StateDict, error) {
	if err := life.enter(); err != nil {
		return nil, err
	}
	defer life.leave()
	var made *C.brine_state_dict
	if err := life.use(func(e errorSlot) status { return run(&made, e) }); err != nil {
		return nil, err
	}
	owner := life.share(func() { C.brine_state_dict_free(made) })
	infos, err := paged(func(infos *C.brine_tensor_info, capacity C.size_t, total *C.size_t, e errorSlot) status {
		return C.brine_state_dict_list(made, 0, infos, C.sizeof_brine_tensor_info, capacity, total, e)
	})
	if err != nil {
		return nil, err
	}
	s := &StateDict{made, owner, make([]string, len(infos)), make([]Tensor, len(infos)), make(map[string]int, len(infos))}
	for i := range infos {
		s.names[i], s.tensors[i] = goString(infos[i].name), describedTensor(&infos[i], owner)
		s.byName[s.names[i]] = i
	}
	return s, nil
}

func deriveStateDict(from *share, run func(**C.brine_state_dict, errorSlot) status) (derived *StateDict, err error) {
	err = from.hold(func() error {
		derived, err = makeStateDict(from.life, run)
		return err
	})
	return derived, err
}

// NewStateDict collects named tensors in the order in which they are yielded. It keeps their elements alive for as
// long as it is reachable, even after their checkpoints are closed.
func NewStateDict(tensors iter.Seq2[string, *Tensor]) (*StateDict, error) {
	var (
		c      call
		names  []C.brine_string
		copies []*C.brine_tensor
	)
	defer c.end()
	for name, tensor := range tensors {
		var copied *C.brine_tensor
		tensor = orDefault(tensor)
		if err := tensor.share.use(func(e errorSlot) status { return C.brine_tensor_share(tensor.c, &copied, e) }); err != nil {
			return nil, underName(name, err)
		}
		c.atEnd(func() { C.brine_tensor_free(copied) })
		names, copies = append(names, pinnedString(&c.pins, name)), append(copies, copied)
	}
	return makeStateDict(newLifetime(), func(made **C.brine_state_dict, e errorSlot) status {
		return C.brine_state_dict_new(pinned(&c.pins, names), pinned(&c.pins, copies), C.size_t(len(names)), made, e)
	})
}

// Len returns the number of names.
func (s *StateDict) Len() int { return len(s.names) }

// Names returns the names, in order.
func (s *StateDict) Names() []string { return slices.Clone(s.names) }

// All yields the names and their tensors, in order.
func (s *StateDict) All() iter.Seq2[string, *Tensor] {
	return func(yield func(string, *Tensor) bool) {
		for i, name := range s.names {
			if !yield(name, s.tensors[i].clone()) {
				return
			}
		}
	}
}

// At returns the tensor with this name, or [ErrNotFound].
func (s *StateDict) At(name string) (*Tensor, error) {
	if i, ok := s.byName[name]; ok {
		return s.tensors[i].clone(), nil
	}
	// The library's error suggests names that are near.
	var found *C.brine_tensor
	return nil, s.share.use(func(e errorSlot) status { return C.brine_state_dict_at(s.c, cString(name), &found, e) })
}

// Notes returns a sentence for each way in which the names are not simply all paths: some were left out, or shortened.
func (s *StateDict) Notes() (notes []string, err error) {
	err = s.share.hold(func() error {
		found, err := paged(func(items *C.brine_string, capacity C.size_t, total *C.size_t, e errorSlot) status {
			return C.brine_state_dict_notes(s.c, 0, items, capacity, total, e)
		})
		notes = goStrings(found)
		return err
	})
	return notes, err
}

// Under returns the subtree at a key, such as "state_dict", with names relative to it.
func (s *StateDict) Under(key string) (*StateDict, error) {
	return deriveStateDict(s.share, func(made **C.brine_state_dict, e errorSlot) status {
		return C.brine_state_dict_under(s.c, cString(key), made, e)
	})
}

// StripPrefix takes a prefix off the names that have it, and keeps the others.
func (s *StateDict) StripPrefix(prefix string) (*StateDict, error) {
	return deriveStateDict(s.share, func(made **C.brine_state_dict, e errorSlot) status {
		return C.brine_state_dict_strip_prefix(s.c, cString(prefix), made, e)
	})
}

// Include returns the tensors with a match for a Perl-style regular expression anywhere in their name.
func (s *StateDict) Include(pattern string) (*StateDict, error) {
	return deriveStateDict(s.share, func(made **C.brine_state_dict, e errorSlot) status {
		return C.brine_state_dict_include(s.c, cString(pattern), made, e)
	})
}

// Exclude returns the tensors that Include leaves out.
func (s *StateDict) Exclude(pattern string) (*StateDict, error) {
	return deriveStateDict(s.share, func(made **C.brine_state_dict, e errorSlot) status {
		return C.brine_state_dict_exclude(s.c, cString(pattern), made, e)
	})
}

// Rename replaces each match in each name; $1 is the first group. Two tensors that get one name are [ErrMismatch].
func (s *StateDict) Rename(pattern, replacement string) (*StateDict, error) {
	return deriveStateDict(s.share, func(made **C.brine_state_dict, e errorSlot) status {
		return C.brine_state_dict_rename(s.c, cString(pattern), cString(replacement), made, e)
	})
}

// Summary is the totals of a state dict. Tied weights count once.
type Summary struct {
	Tensors, Parameters, Bytes uint64

	Tied   uint64 // The further names of tensors that are counted already.
	Hidden uint64 // Tensors that are not listed because a module's state_dict() leaves them out.
}

// Summarize returns the totals.
func (s *StateDict) Summarize() (Summary, error) {
	var sum C.brine_summary
	err := s.share.use(func(e errorSlot) status { return C.brine_state_dict_summarize(s.c, &sum, C.sizeof_brine_summary, e) })
	return Summary{uint64(sum.tensors), uint64(sum.parameters), uint64(sum.bytes), uint64(sum.tied), uint64(sum.hidden)}, err
}
