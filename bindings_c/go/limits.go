package brine

// #include <brine.h>
import "C"

import (
	"cmp"
	"math"
	"math/bits"
	"runtime"
)

// Allowance is the size of one limit. The zero value means that of the preset.
type Allowance struct {
	floor, perInputByte uint64
	isSet               bool
}

// Scaled returns a limit that grows with the input: floor + perInputByte * size.
func Scaled(floor, perInputByte uint64) Allowance { return Allowance{floor, perInputByte, true} }

// Fixed returns a limit that does not grow.
func Fixed(most uint64) Allowance { return Scaled(most, 0) }

// Unlimited returns an allowance that lifts its limit.
func Unlimited() Allowance { return Fixed(math.MaxUint64) }

// Preset is a whole set of limits.
type Preset int32

// The presets. Under the strict one a call takes at most 2 s and 512 MiB for each MiB of input.
const (
	PresetDefault Preset = C.BRINE_PRESET_DEFAULT
	PresetStrict  Preset = C.BRINE_PRESET_STRICT // For services that take uploads. Very compressible files are refused.
	PresetNone    Preset = C.BRINE_PRESET_NONE   // For files that you trust. Only Nesting and Depth stay.
)

// Limits is what one operation may spend on an input. Passing one is [ErrOverLimit].
type Limits struct {
	Memory        Allowance // Bytes held by a graph, and again by the Go values made from it.
	Decompressed  Allowance // Bytes that compressed data may expand to.
	Work          Allowance // Bytes copied, hashed or checksummed, plus 32 for each node visited.
	DenseSize     Allowance // Bytes of one expanded or sparse tensor in dense form.
	Output        Allowance // Bytes of text or of a converted file.
	Names         Allowance // Number of tensor names.
	NameLength    Allowance // Bytes in one tensor name.
	IntegerDigits Allowance // Digits of an integer in decimal.
	Rank          Allowance // Dimensions of a tensor or array.
	Nesting       Allowance // Pickles or checkpoints inside pickles.
	Depth         Allowance // Levels of Go values: by default 128, and never more than 100,000.
	Preset        Preset    // Gives each of the above that is zero.
}

func (l *Limits) toC(pins *runtime.Pinner) C.brine_limits {
	var items []C.brine_limit
	if l.Preset != PresetDefault {
		items = append(items, C.brine_limit{which: C.BRINE_LIMIT_PRESET, floor: C.uint64_t(l.Preset)})
	}
	for which, limit := range [...]Allowance{
		C.BRINE_LIMIT_MEMORY:         l.Memory,
		C.BRINE_LIMIT_DECOMPRESSED:   l.Decompressed,
		C.BRINE_LIMIT_WORK:           l.Work,
		C.BRINE_LIMIT_DENSE_SIZE:     l.DenseSize,
		C.BRINE_LIMIT_OUTPUT:         l.Output,
		C.BRINE_LIMIT_NAMES:          l.Names,
		C.BRINE_LIMIT_NAME_LENGTH:    l.NameLength,
		C.BRINE_LIMIT_INTEGER_DIGITS: l.IntegerDigits,
		C.BRINE_LIMIT_RANK:           l.Rank,
		C.BRINE_LIMIT_NESTING:        l.Nesting,
		C.BRINE_LIMIT_DEPTH:          l.Depth,
	} {
		if limit.isSet {
			items = append(items, C.brine_limit{
				which: C.int32_t(which), floor: C.uint64_t(limit.floor), per_input_byte: C.uint64_t(limit.perInputByte),
			})
		}
	}
	return C.brine_limits{items: pinned(pins, items), count: C.size_t(len(items))}
}

// fixFor holds strict work on a checkpoint's values to the size of its files, however far those were compressed.
func (l *Limits) fixFor(checkpoint *C.brine_checkpoint) error {
	if l.Preset != PresetStrict {
		return nil
	}
	fix := func(which C.int32_t, limit *Allowance) error {
		var most C.uint64_t
		err := check(func(e errorSlot) status { return C.brine_checkpoint_limit(checkpoint, which, &most, e) })
		*limit = Fixed(uint64(most))
		return err
	}
	return cmp.Or(fix(C.BRINE_LIMIT_MEMORY, &l.Memory), fix(C.BRINE_LIMIT_WORK, &l.Work))
}

// presets has the limits that this package holds its own work to.
var presets = func() (all [PresetNone + 1]Limits) {
	for preset := range all {
		get := func(which C.int32_t) Allowance {
			var limit C.brine_limit
			C.brine_preset_limit(C.brine_preset(preset), which, &limit, nil) // It cannot fail for the header's constants.
			return Scaled(uint64(limit.floor), uint64(limit.per_input_byte))
		}
		all[preset] = Limits{Memory: get(C.BRINE_LIMIT_MEMORY), Work: get(C.BRINE_LIMIT_WORK), Depth: get(C.BRINE_LIMIT_DEPTH)}
	}
	return all
}()

// preset takes the default for an unknown one, which the library refuses.
func (l *Limits) preset() *Limits {
	if l.Preset < 0 || l.Preset > PresetNone {
		return &presets[PresetDefault]
	}
	return &presets[l.Preset]
}

func (l *Limits) memory(size int) uint64 { return l.Memory.forInput(size, l.preset().Memory) }
func (l *Limits) work(size int) uint64   { return l.Work.forInput(size, l.preset().Work) }
func (l *Limits) depth(size int) int {
	return int(min(l.Depth.forInput(size, l.preset().Depth), deepest))
}

// deepest keeps a goroutine's stack far below the size at which the runtime ends the program.
const deepest = 100_000

const (
	workPerNode     = 32
	workPerMapEntry = 256
	workPerCall     = 256  // into the library
	workPerBlock    = 2048 // for the calls that make one
)

func (a Allowance) forInput(size int, byDefault Allowance) uint64 {
	if !a.isSet {
		a = byDefault
	}
	growth := saturatingProduct(a.perInputByte, uint64(size))
	return a.floor + min(growth, math.MaxUint64-a.floor)
}

func saturatingProduct(a, b uint64) uint64 {
	if high, low := bits.Mul64(a, b); high == 0 {
		return low
	}
	return math.MaxUint64
}

// A budget is what is left of the limits while Go values are made or read.
type budget struct {
	memory, work uint64
	levels       int
}

func (l *Limits) budget(size int) budget { return budget{l.memory(size), l.work(size), l.depth(size)} }

func (b *budget) spend(work uint64) error {
	if work > b.work {
		b.work = 0
		return overLimit("Work")
	}
	b.work -= work
	return nil
}

func (b *budget) allocate(count uint64, each uintptr) error {
	size := saturatingProduct(count, max(uint64(each), 1))
	if size > b.memory || !isAllocatable(size) {
		return overLimit("Memory")
	}
	b.memory -= size
	return b.spend(size)
}

// isAllocatable reports whether make would try for so many bytes, and not panic.
func isAllocatable(size uint64) bool { return size <= min(math.MaxInt, 1<<46) }

// descend is paired with ascend if it succeeds.
func (b *budget) descend() error {
	if b.levels == 0 {
		return overLimit("Depth")
	}
	b.levels--
	return nil
}

func (b *budget) ascend() { b.levels++ }

func overLimit(name string) error {
	return fail(ErrOverLimit, "the Go values need more than Limits.%s allows", name)
}
