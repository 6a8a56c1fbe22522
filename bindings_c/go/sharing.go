package brine

import (
	"math/bits"
	"reflect"
	"unsafe"
)

// An identity tells pointers, slices, maps and long strings apart. It is zero for a value that has none.
type identity struct {
	address unsafe.Pointer
	length  int // negative as a key, since that is another value in Python
	of      reflect.Type
}

func newIdentity(address unsafe.Pointer, length int, of reflect.Type, role role) identity {
	if role == asKey {
		length = ^length
	}
	return identity{address, length, of}
}

func identityOf(v reflect.Value, role role) identity {
	switch v.Kind() {
	case reflect.String:
		if v.Len() > shortString {
			return newIdentity(v.UnsafePointer(), v.Len(), v.Type(), role)
		}
	case reflect.Slice:
		if v.Len() > 0 && v.Type().Elem().Size() > 0 {
			return newIdentity(v.UnsafePointer(), v.Len(), v.Type(), role)
		}
	case reflect.Map, reflect.Pointer:
		if !v.IsNil() && (v.Kind() == reflect.Map || v.Type().Elem().Size() > 0) {
			return newIdentity(v.UnsafePointer(), 0, v.Type(), role)
		}
	}
	return identity{}
}

// A sharedValue is a Go value that may be met again.
type sharedValue struct {
	identity
	step   int  // at which it starts, as long as there is no graph
	made   node // once there is one
	isMade bool
}

// sharedValues is a hash table. Every container passes through it, and a map would take as long as all the rest.
type sharedValues struct {
	all   []sharedValue
	slots []int // positions in all, counted from 1
}

func (s *sharedValues) slot(name identity) *int {
	hash := (uint64(uintptr(name.address)) + uint64(name.length)<<32) * 0x9E3779B97F4A7C15
	for at, _ := bits.Mul64(hash, uint64(len(s.slots))); ; at++ {
		slot := &s.slots[at&uint64(len(s.slots)-1)]
		if *slot == 0 || s.all[*slot-1].address == name.address && s.all[*slot-1].identity == name {
			return slot
		}
	}
}

// emptySlots leaves at least two for each value, and as many for those to come.
func (s *sharedValues) emptySlots() {
	size := 1 << bits.Len(uint(4*len(s.all)|31))
	s.slots = append(s.slots[:0], make([]int, size)...)
}

// find gives the position of a value in all, and adds it if it is new.
func (s *sharedValues) find(name identity, step int) (index int, isKnown bool) {
	if 2*len(s.all) >= len(s.slots) {
		s.emptySlots()
		for i := range s.all {
			*s.slot(s.all[i].identity) = i + 1
		}
	}
	slot := s.slot(name)
	if *slot != 0 {
		return *slot - 1, true
	}
	s.all = append(s.all, sharedValue{})
	index, *slot = len(s.all)-1, len(s.all)
	s.all[index].identity, s.all[index].step = name, step
	return index, false
}

// forget keeps room for as many again, and nothing of the caller's.
func (s *sharedValues) forget() {
	s.emptySlots()
	clear(s.all)
	s.all = s.all[:0]
}
