package brine

// #include <brine.h>
// extern brine_status brineGoProgress(void*, uint64_t, uint64_t, brine_error**);
// extern brine_status brineGoSelect(void*, brine_state_dict*, brine_state_dict**, brine_error**);
// extern brine_status brineGoNote(void*, brine_string, brine_error**);
import "C"

import (
	"io"
	"unsafe"
)

// SaveOptions says how a checkpoint is written.
type SaveOptions struct {
	Limits Limits
	// Format is FormatPyTorchZip, which is the default, FormatSafetensors, FormatNpz or FormatNpy. ConvertFile also takes
	// FormatPickle, and by default goes by the output's extension.
	Format  Format
	DType   DType // A floating dtype for all floating and quantized tensors. Zero keeps their own.
	Threads int
	// Progress is told the bytes of data written so far, every few megabytes. An error cancels the writing.
	Progress func(done, total uint64) error
	// Note is told of each loss, such as numbers that DType made infinite.
	Note         func(sentence string)
	DTypePattern string            // Limits DType to the names with a match, and the tensors that are tied to those.
	Metadata     map[string]string // For safetensors.
	TiedOnce     bool              // For the formats that cannot tie weights: writes each under its first name only.
	Trim         bool              // For a PyTorch zip: writes no element that none of the tensors shows.
}

// Save writes a checkpoint: a *StateDict in any format, or, as torch.save would, anything that [Marshal] takes,
// with *Tensor and *StateDict anywhere in it.
func Save(w io.Writer, value any, options *SaveOptions) error {
	return save(toWriter(w), value, orDefault(options))
}

// SaveFile is [Save] to a file, which is replaced once the whole checkpoint is written.
func SaveFile(path string, value any, options *SaveOptions) error {
	return save(toFile(path), value, orDefault(options))
}

// SaveShards writes Hugging Face's shards and their index, all or nothing, for a path such as "out/model.safetensors".
func SaveShards(path string, tensors *StateDict, maxShardSize uint64, options *SaveOptions) error {
	return toFile(path).write(func(c *call, out C.brine_output) error {
		how := orDefault(options).toC(c)
		return orDefault(tensors).share.use(func(e errorSlot) status {
			return C.brine_save_shards(tensors.c, out.path, C.uint64_t(maxShardSize), how, e)
		})
	})
}

func save(to output, value any, options *SaveOptions) error {
	format := options.Format
	if format == FormatOther {
		format = FormatPyTorchZip
	}
	return to.write(func(c *call, out C.brine_output) error {
		how := options.toC(c)
		if s, ok := value.(*StateDict); ok && s != nil {
			return s.share.use(func(e errorSlot) status { return C.brine_save(s.c, C.brine_format(format), how, out, e) })
		}
		if format != FormatPyTorchZip {
			return fail(ErrInvalidArgument, "only a *StateDict can be saved as %v, and this is %T", format, value)
		}
		return withGraph(value, asValue, &options.Limits, func(root C.brine_value) error {
			return check(func(e errorSlot) status { return C.brine_save_value(root, how, out, e) })
		})
	})
}

type progress struct {
	*causes
	tell  func(done, total uint64) error
	noted func(sentence string)
}

func (p progress) note(sentence string) { p.noted(sentence) }

// toC gives the callback and its user pointer.
func (p progress) toC(c *call) (C.brine_progress_fn, unsafe.Pointer) {
	if p.causes = &c.causes; p.tell == nil {
		return nil, c.user(p)
	}
	return C.brine_progress_fn(C.brineGoProgress), c.user(p)
}

func (o *SaveOptions) toC(c *call) *C.brine_save_options {
	how := &C.brine_save_options{
		struct_size:   C.sizeof_brine_save_options,
		limits:        o.Limits.toC(&c.pins),
		has_dtype:     o.DType != 0,
		dtype:         C.brine_dtype(o.DType),
		threads:       C.int32_t(o.Threads),
		dtype_pattern: pinnedString(&c.pins, o.DTypePattern),
		tied_once:     C.bool(o.TiedOnce),
		trim:          C.bool(o.Trim),
	}
	var metadata []C.brine_string_pair
	for key, value := range o.Metadata {
		metadata = append(metadata, C.brine_string_pair{first: pinnedString(&c.pins, key), second: pinnedString(&c.pins, value)})
	}
	how.metadata, how.metadata_count = pinned(&c.pins, metadata), C.size_t(len(metadata))
	if how.progress, how.user = (progress{tell: o.Progress, noted: o.Note}).toC(c); o.Note != nil {
		how.note = C.brine_note_fn(C.brineGoNote)
	}
	c.pins.Pin(how)
	return how
}

//export brineGoProgress
func brineGoProgress(user unsafe.Pointer, done, total C.uint64_t, e **C.brine_error) C.brine_status {
	p := userOf(user).(progress)
	return p.run(e, ErrHookFailed, func() error { return p.tell(uint64(done), uint64(total)) })
}

// ConvertOptions says how [ConvertFile] reads, picks and writes.
type ConvertOptions struct {
	Load     LoadOptions // Its limits hold for the whole conversion.
	Save     SaveOptions
	Protocol PickleProtocol // For a pickle.
	Listing  Listing
	// Select picks and renames tensors. With it, or with ListingAll, the output is a flat state dict. The one that it
	// is given is closed when the conversion ends.
	Select       func(all *StateDict) (*StateDict, error)
	Under        string   // A selection before Select, as by Checkpoint.StateDictUnder.
	Drop         []string // Paths to remove. In a PyTorch zip or a pickle all else stays, classes included.
	KeepClasses  bool     // Leaves every class in a PyTorch zip, also when nothing is dropped.
	MaxShardSize uint64   // If it is not zero, writes a flat state dict as SaveShards does.
	Respell      bool     // For a pickle: as in DumpOptions.
}

// ConvertReport is what a conversion did.
type ConvertReport struct {
	Tensors int      // The names written.
	Hidden  int      // The tensors that modules hide.
	Notes   []string // A sentence for each way in which the output differs from the input.
}

type conversion struct {
	*loading
	choose func(*StateDict) (*StateDict, error)
}

// ConvertFile converts a file as the command "brine convert" does. The output is written whole or not at all, and may
// be the input.
func ConvertFile(input, output string, options *ConvertOptions) (*ConvertReport, error) {
	options = orDefault(options)
	from, err := cPath(input)
	if err != nil {
		return nil, err
	}
	to, err := cPath(output)
	if err != nil {
		return nil, err
	}
	var report C.brine_convert_report
	job := &conversion{choose: options.Select}
	g, err := withLoading(&options.Load, func(l *loading) error {
		if err := l.register(); err != nil {
			return err
		}
		job.loading = l
		how := options.toC(job)
		return check(func(e errorSlot) status {
			return C.brine_convert_file(from, to, &how, &report, C.sizeof_brine_convert_report, e)
		})
	})
	if err != nil {
		return nil, err
	}
	g.life.close()
	return &ConvertReport{int(report.tensors), int(report.hidden), job.notes}, nil
}

func (o *ConvertOptions) toC(job *conversion) C.brine_convert_options {
	job.pins.Pin(job.c)
	how := C.brine_convert_options{
		struct_size:    C.sizeof_brine_convert_options,
		load:           job.c,
		save:           o.Save.toC(&job.call),
		format:         C.brine_format(o.Save.Format),
		listing:        C.brine_listing(o.Listing),
		access:         C.brine_file_access(o.Load.Access),
		note:           C.brine_note_fn(C.brineGoNote),
		user:           job.user(job),
		drop:           pinnedStrings(&job.pins, o.Drop),
		under:          pinnedString(&job.pins, o.Under),
		max_shard_size: C.uint64_t(o.MaxShardSize),
		keep_classes:   C.bool(o.KeepClasses),
		respell:        C.bool(o.Respell),
	}
	how.has_protocol, how.protocol = o.Protocol.toC()
	if o.Select != nil {
		how._select = C.brine_select_fn(C.brineGoSelect)
	}
	return how
}

// copyStateDict gives a further owner of the same names and tensors.
func copyStateDict(from *C.brine_state_dict, to **C.brine_state_dict, e errorSlot) status {
	return C.brine_state_dict_strip_prefix(from, C.brine_string{}, to, e)
}

//export brineGoSelect
func brineGoSelect(user unsafe.Pointer, lent *C.brine_state_dict, selected **C.brine_state_dict, e **C.brine_error) C.brine_status {
	job := userOf(user).(*conversion)
	return job.run(e, ErrHookFailed, func() error {
		all, err := makeStateDict(job.graph.life, func(made **C.brine_state_dict, e errorSlot) status {
			return copyStateDict(lent, made, e)
		})
		if err != nil {
			return err
		}
		chosen, err := job.choose(all)
		if err != nil {
			return err
		}
		chosen = orDefault(chosen)
		return chosen.share.use(func(e errorSlot) status { return copyStateDict(chosen.c, selected, e) })
	})
}

// A noter is what the user pointer of a callback for notes stands for.
type noter interface {
	note(sentence string)
	run(slot errorSlot, code Code, body func() error) status
}

//export brineGoNote
func brineGoNote(user unsafe.Pointer, note C.brine_string, e **C.brine_error) C.brine_status {
	to := userOf(user).(noter)
	return to.run(e, ErrHookFailed, func() error {
		to.note(goString(note))
		return nil
	})
}
