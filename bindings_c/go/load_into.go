package brine

// #include <brine.h>
// extern brine_status brineGoReport(void*, int32_t, brine_string, brine_string, brine_error**);
import "C"

import "unsafe"

// Destination is where the tensor with a name goes. Data must be exactly as long as the shape needs.
type Destination struct {
	Name  string
	Data  []byte
	DType DType
	Shape []int64
}

// NewDestination returns the Destination that fills a slice.
func NewDestination[T Element](name string, elements []T, shape ...int64) Destination {
	return Destination{name, bytesOf(elements), DTypeOf[T](), shape}
}

// LoadIntoOptions says how [StateDict.LoadInto] treats differences.
type LoadIntoOptions struct {
	Partial          bool // Loads what fits. Otherwise any difference is ErrMismatch, before a byte is written.
	Convert          bool // Converts a tensor to its destination's dtype.
	Threads          int
	IgnoreUnexpected bool // A tensor that has no destination is no difference.
}

// LoadReport is what became of each name.
type LoadReport struct {
	Loaded     []string
	Missing    []string // Destinations that have no tensor.
	Unexpected []string // Tensors that have no destination.
	Mismatched []Mismatch
}

// Mismatch is a tensor that has a destination but cannot go there.
type Mismatch struct {
	Name   string
	Kind   MismatchKind
	Reason string // Such as "expected shape [10, 32], found [5, 32]".
}

// MismatchKind says what differs.
type MismatchKind int32

// The kinds of mismatch.
const (
	MismatchShape      MismatchKind = C.BRINE_REPORT_WRONG_SHAPE
	MismatchDType      MismatchKind = C.BRINE_REPORT_WRONG_DTYPE
	MismatchUnreadable MismatchKind = C.BRINE_REPORT_UNREADABLE
)

// LoadInto reads tensors into the application's own memory, as PyTorch's load_state_dict does into a module.
func (s *StateDict) LoadInto(destinations []Destination, options *LoadIntoOptions) (*LoadReport, error) {
	return s.match(destinations, orDefault(options), false)
}

// Compare returns the report that a partial [StateDict.LoadInto] would give. It reads and writes nothing.
func (s *StateDict) Compare(destinations []Destination, options *LoadIntoOptions) (*LoadReport, error) {
	return s.match(destinations, orDefault(options), true)
}

func (s *StateDict) match(destinations []Destination, options *LoadIntoOptions, compareOnly bool) (*LoadReport, error) {
	var c call
	defer c.end()
	places := make([]C.brine_destination, len(destinations))
	for i, each := range destinations {
		places[i] = C.brine_destination{
			name:  pinnedString(&c.pins, each.Name),
			data:  unsafe.Pointer(pinned(&c.pins, each.Data)),
			size:  C.size_t(len(each.Data)),
			dtype: C.brine_dtype(each.DType),
			rank:  C.size_t(len(each.Shape)),
			shape: (*C.int64_t)(pinned(&c.pins, each.Shape)),
		}
	}
	report := new(LoadReport)
	how := C.brine_load_into_options{
		struct_size:       C.sizeof_brine_load_into_options,
		partial:           C.bool(options.Partial),
		convert:           C.bool(options.Convert),
		compare_only:      C.bool(compareOnly),
		threads:           C.int32_t(options.Threads),
		report:            C.brine_report_fn(C.brineGoReport),
		user:              c.user(report),
		ignore_unexpected: C.bool(options.IgnoreUnexpected),
	}
	err := s.share.use(func(e errorSlot) status {
		return C.brine_load_into(s.c, pinned(&c.pins, places), C.size_t(len(places)), &how, e)
	})
	if err != nil {
		return nil, err
	}
	return report, nil
}

//export brineGoReport
func brineGoReport(user unsafe.Pointer, outcome C.int32_t, name, reason C.brine_string, _ **C.brine_error) C.brine_status {
	report := userOf(user).(*LoadReport)
	switch outcome {
	case C.BRINE_REPORT_LOADED:
		report.Loaded = append(report.Loaded, goString(name))
	case C.BRINE_REPORT_MISSING:
		report.Missing = append(report.Missing, goString(name))
	case C.BRINE_REPORT_UNEXPECTED:
		report.Unexpected = append(report.Unexpected, goString(name))
	default:
		report.Mismatched = append(report.Mismatched, Mismatch{goString(name), MismatchKind(outcome), goString(reason)})
	}
	return C.BRINE_OK
}
