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

// To returns the Destination that fills a slice.
func To[T Element](name string, elements []T, shape ...int64) Destination {
	return Destination{name, bytesOf(elements), DTypeOf[T](), shape}
}

// LoadIntoOptions says how [StateDict.LoadInto] treats differences.
type LoadIntoOptions struct {
	Lenient     bool // Loads what fits. Otherwise any difference is ErrMismatch, before a byte is written.
	Convert     bool // Converts a tensor to its destination's dtype.
	CompareOnly bool // Reports, lenient or not, and reads and writes nothing.
	Threads     int
}

// LoadReport is what became of each name.
type LoadReport struct {
	Loaded     []string
	Missing    []string // Destinations that have no tensor.
	Unexpected []string // Tensors that have no destination.
	WrongShape []Problem
	WrongDType []Problem
	Unreadable []Problem
}

// Problem is why a tensor was not loaded.
type Problem struct{ Name, Reason string }

// LoadInto reads tensors into the application's own memory, as PyTorch's load_state_dict does into a module.
func (s *StateDict) LoadInto(destinations []Destination, options *LoadIntoOptions) (*LoadReport, error) {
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
	options, report := orDefault(options), new(LoadReport)
	how := C.brine_load_into_options{
		struct_size:  C.sizeof_brine_load_into_options,
		lenient:      C.bool(options.Lenient),
		convert:      C.bool(options.Convert),
		compare_only: C.bool(options.CompareOnly),
		threads:      C.int32_t(options.Threads),
		report:       C.brine_report_fn(C.brineGoReport),
		user:         c.user(report),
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
	report, problem := userOf(user).(*LoadReport), Problem{goString(name), goString(reason)}
	switch outcome {
	case C.BRINE_REPORT_LOADED:
		report.Loaded = append(report.Loaded, problem.Name)
	case C.BRINE_REPORT_MISSING:
		report.Missing = append(report.Missing, problem.Name)
	case C.BRINE_REPORT_UNEXPECTED:
		report.Unexpected = append(report.Unexpected, problem.Name)
	case C.BRINE_REPORT_WRONG_SHAPE:
		report.WrongShape = append(report.WrongShape, problem)
	case C.BRINE_REPORT_WRONG_DTYPE:
		report.WrongDType = append(report.WrongDType, problem)
	default:
		report.Unreadable = append(report.Unreadable, problem)
	}
	return C.BRINE_OK
}
