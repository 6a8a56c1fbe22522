package brine

// #include <brine.h>
import "C"

import "unsafe"

// Tolerance makes two numbers equal if |a - b| <= Absolute + Relative * |b|, whatever their dtypes.
type Tolerance struct{ Absolute, Relative float64 }

// DiffOptions says what [Diff] compares, and how.
type DiffOptions struct {
	Selection   Selection // For both sides.
	Tolerance   *Tolerance
	TensorsOnly bool
	Threads     int // Zero means one. For every core, give AllCores.
	// Progress is told now and then how many bytes are done. An error cancels the work.
	Progress func(done, total uint64) error
}

// ChangeKind says what differs.
type ChangeKind int32

// A change has the first kind that applies.
const (
	ChangeShape    ChangeKind = C.BRINE_CHANGE_SHAPE
	ChangeDType    ChangeKind = C.BRINE_CHANGE_DTYPE
	ChangeElements ChangeKind = C.BRINE_CHANGE_ELEMENTS
	ChangeValue    ChangeKind = C.BRINE_CHANGE_VALUE // Of anything but two tensors.
)

// Change is a name that both sides have, for different things.
type Change struct {
	Name                   string
	Kind                   ChangeKind
	A, B                   string // For people: "float32 [2, 3]", or the start of a value's repr.
	Compared, Differing    uint64
	NotFinite              uint64  // The numbers that differ because one is a NaN or an infinity.
	MaxAbsDiff, MaxRelDiff float64 // Of the others; NaN if there are none.
}

// DiffReport is how two files differ.
type DiffReport struct {
	IsSame           bool
	OnlyInA, OnlyInB []string
	Changed          []Change
	NotCompared      map[string]string // The names that one side could not read, and why.
	SameTensors      uint64
	Notes            []string
	JSON             string // As "brine diff --json" prints it.
}

// Diff compares tensors by name, and the other values by path. Order does not matter, and NaN equals NaN.
func Diff(a, b *Checkpoint, options *DiffOptions) (*DiffReport, error) {
	a, b, options = orDefault(a), orDefault(b), orDefault(options)
	var job call
	defer job.end()
	how := C.brine_diff_options{
		struct_size:   C.sizeof_brine_diff_options,
		selection:     options.Selection.toC(&job.pins),
		has_tolerance: options.Tolerance != nil,
		atol:          C.double(orDefault(options.Tolerance).Absolute),
		rtol:          C.double(orDefault(options.Tolerance).Relative),
		tensors_only:  C.bool(options.TensorsOnly),
		threads:       C.int32_t(options.Threads),
	}
	how.progress, how.user = progress{tell: options.Progress}.toC(&job)
	if err := b.life.enter(); err != nil {
		return nil, err
	}
	defer b.life.leave()
	var found *C.brine_diff_report
	if err := a.life.use(func(e errorSlot) status { return C.brine_diff(a.c, b.c, &how, &found, e) }); err != nil {
		return nil, job.explain(b.life.causes.explain(err))
	}
	defer C.brine_diff_report_free(found)
	report := &DiffReport{
		IsSame: bool(found.is_same), OnlyInA: listed(found.only_in_a), OnlyInB: listed(found.only_in_b),
		NotCompared: goMap(unsafe.Slice(found.not_compared, found.not_compared_count)),
		SameTensors: uint64(found.same_tensors), Notes: listed(found.notes), JSON: goString(found.json),
	}
	for _, c := range unsafe.Slice(found.changed, found.changed_count) {
		report.Changed = append(report.Changed, Change{
			goString(c.name), ChangeKind(c.kind), goString(c.a), goString(c.b),
			uint64(c.compared), uint64(c.differing), uint64(c.not_finite), float64(c.max_abs_diff), float64(c.max_rel_diff),
		})
	}
	return report, nil
}
