package brine

// #include <brine.h>
import "C"

import (
	"io"
	"unsafe"
)

// CheckOptions says how [Check] judges files.
type CheckOptions struct {
	Load    LoadOptions // With Strict, a file fails if it names an unknown global. The limits hold for each file.
	Allow   []string    // Globals that count as known. A * stands for any text: "omegaconf.*".
	Each    bool        // Also examines what follows a file's first pickle, as "FILE#2" and so on.
	Threads int         // Zero means one. For every core, give AllCores.
	// Progress is told now and then how many bytes are done. An error cancels the work.
	Progress func(done, total uint64) error
}

// FileCheck is what was found in one file. Globals are written module.name.
type FileCheck struct {
	File                                     string
	Format                                   Format
	Globals                                  []string
	Unknown                                  []string // The globals that are neither known data nor allowed.
	Refused                                  []string // In strict mode the same; otherwise none.
	Tensors, UnreadableTensors, VerifiedCRCs uint64
	Notes                                    []string // For each part that was not examined.
	Err                                      error    // Why the file fails.
	JSON                                     string   // The line that "brine check --json" prints.
}

// CheckReport is what was found in all files.
type CheckReport struct {
	IsOK    bool
	Files   []FileCheck
	Skipped map[string]string // The files that are no pickle, array or checkpoint, and what they are.
}

// Check decodes a file, or every pickle and checkpoint under a folder, and verifies each CRC. A file that is missing or
// faulty is no error: the report tells of it.
func Check(path string, options *CheckOptions) (*CheckReport, error) {
	name, err := cPath(path)
	if err != nil {
		return nil, err
	}
	return orDefault(options).run(func(_ *loading, how *C.brine_check_options, found **C.brine_check_report) error {
		return check(func(e errorSlot) status { return C.brine_check(name, how, found, e) })
	})
}

// CheckReaderAt is [Check] for a file's content.
func CheckReaderAt(r io.ReaderAt, size int64, options *CheckOptions) (*CheckReport, error) {
	return orDefault(options).run(func(l *loading, how *C.brine_check_options, found **C.brine_check_report) error {
		return readerAtInput(r, size).with(&l.causes, func(source *C.brine_source, e errorSlot) status {
			return C.brine_check_source(source, how, found, e)
		})
	})
}

func (o *CheckOptions) run(examine func(*loading, *C.brine_check_options, **C.brine_check_report) error) (*CheckReport, error) {
	var found *C.brine_check_report
	g, err := withLoading(&o.Load, func(l *loading) error {
		if err := l.register(); err != nil {
			return err
		}
		l.pins.Pin(l.c)
		how := C.brine_check_options{
			struct_size: C.sizeof_brine_check_options,
			load:        l.c,
			allow:       pinnedStrings(&l.pins, o.Allow),
			each:        C.bool(o.Each),
			access:      C.brine_file_access(o.Load.Access),
		}
		if o.Load.Classes == nil { // natives are gathered with no lock
			how.threads = C.int32_t(o.Threads)
		}
		how.progress, how.user = progress{tell: o.Progress}.toC(&l.call)
		return examine(l, &how, &found)
	})
	if err != nil {
		return nil, err
	}
	g.life.close()
	defer C.brine_check_report_free(found)
	report := &CheckReport{IsOK: bool(found.is_ok), Skipped: goMap(unsafe.Slice(found.skipped, found.skipped_count))}
	for _, f := range unsafe.Slice(found.files, found.count) {
		report.Files = append(report.Files, FileCheck{
			goString(f.file), Format(f.format), listed(f.globals), listed(f.unknown), listed(f.refused),
			uint64(f.tensors), uint64(f.unreadable_tensors), uint64(f.verified_crcs),
			listed(f.notes), optionalError(f.error), goString(f.json),
		})
	}
	return report, nil
}
