package brine

// #include <brine.h>
import "C"

import (
	"runtime"
	"unsafe"
)

// Selection is steps that pick and rename tensors, in the order in which they apply, as the methods of [StateDict] do.
type Selection struct {
	Listing       Listing
	Under         string
	StripPrefixes []string
	Includes      []string // A name stays if it has a match for any of them.
	Excludes      []string
	Renames       [][2]string // A pattern and its replacement.
}

func (s *Selection) toC(pins *runtime.Pinner) C.brine_selection {
	renames := make([]C.brine_string_pair, len(s.Renames))
	for i, rename := range s.Renames {
		renames[i] = C.brine_string_pair{first: pinnedString(pins, rename[0]), second: pinnedString(pins, rename[1])}
	}
	return C.brine_selection{
		listing:        C.brine_listing(s.Listing),
		under:          pinnedString(pins, s.Under),
		strip_prefixes: pinnedStrings(pins, s.StripPrefixes),
		includes:       pinnedStrings(pins, s.Includes),
		excludes:       pinnedStrings(pins, s.Excludes),
		renames:        pinned(pins, renames),
		rename_count:   C.size_t(len(renames)),
	}
}

// StatsOptions says which tensors [Checkpoint.Stats] reads, and how.
type StatsOptions struct {
	Selection Selection
	Bins      uint // For histograms, which take a second pass.
	Threads   int  // Zero means one. For every core, give AllCores.
	// Progress is told now and then how many bytes are done. An error cancels the work.
	Progress func(done, total uint64) error
}

// TensorStats is what the elements of one tensor are like.
type TensorStats struct {
	Name                   string
	Count, NaN, Inf, Zeros uint64
	HasFinite              bool     // Whether any element is finite.
	Min, Max, Mean, Std    float64  // Of those. Only the JSON has integers beyond 2^53 exactly.
	Histogram              []uint64 // Counts in equal steps from Min to Max.
	Unreadable             error    // Why there are no figures.
}

// StatsReport has the figures of each tensor, in order.
type StatsReport struct {
	Tensors []TensorStats
	Notes   []string // For each step of the selection that matched nothing.
	JSON    string   // As "brine stats --json" prints it.
}

// Stats reads the tensors in pieces. One that cannot be read does not stop the others.
func (c *Checkpoint) Stats(options *StatsOptions) (*StatsReport, error) {
	options = orDefault(options)
	var job call
	defer job.end()
	how := C.brine_stats_options{
		struct_size: C.sizeof_brine_stats_options,
		selection:   options.Selection.toC(&job.pins),
		bins:        C.size_t(options.Bins),
		threads:     C.int32_t(options.Threads),
	}
	how.progress, how.user = progress{tell: options.Progress}.toC(&job)
	var found *C.brine_stats_report
	if err := c.life.use(func(e errorSlot) status { return C.brine_stats(c.c, &how, &found, e) }); err != nil {
		return nil, job.explain(err)
	}
	defer C.brine_stats_report_free(found)
	report := &StatsReport{Notes: listed(found.notes), JSON: goString(found.json)}
	for _, t := range unsafe.Slice(found.tensors, found.count) {
		report.Tensors = append(report.Tensors, TensorStats{
			goString(t.name), uint64(t.count), uint64(t.nan), uint64(t.inf), uint64(t.zeros),
			bool(t.has_finite), float64(t.min), float64(t.max), float64(t.mean), float64(t.std),
			append([]uint64(nil), unsafe.Slice((*uint64)(t.histogram), t.bins)...), optionalError(t.unreadable),
		})
	}
	return report, nil
}
