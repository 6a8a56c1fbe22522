package brine

// #include <brine.h>
//
// static brine_status read_range(brine_tensor* tensor, uint64_t first, brine_dtype dtype, char* data, size_t size,
//                                int32_t threads, brine_error** e) {
//   return brine_tensor_read_range(tensor, first, dtype, data, size, threads, e);
// }
import "C"

import (
	"io"
	"slices"
	"unsafe"
)

// Layout is how a tensor's elements are stored.
type Layout int32

// PyTorch's layouts.
const (
	LayoutStrided   Layout = C.BRINE_LAYOUT_STRIDED
	LayoutSparseCOO Layout = C.BRINE_LAYOUT_SPARSE_COO
	LayoutSparseCSR Layout = C.BRINE_LAYOUT_SPARSE_CSR
	LayoutSparseCSC Layout = C.BRINE_LAYOUT_SPARSE_CSC
	LayoutSparseBSR Layout = C.BRINE_LAYOUT_SPARSE_BSR
	LayoutSparseBSC Layout = C.BRINE_LAYOUT_SPARSE_BSC
	LayoutNested    Layout = C.BRINE_LAYOUT_NESTED
	LayoutOther     Layout = C.BRINE_LAYOUT_OTHER
)

func (l Layout) String() string { return C.GoString(C.brine_layout_name(C.brine_layout(l))) }

// AllCores may be given wherever a number of threads is. 0 and 1 both mean the calling thread alone.
const AllCores = C.BRINE_ALL_CORES

// Tensor is a description, and the way to the elements. The fields are a copy: they outlast a Close, and changing them
// changes nothing else.
//
// Elements are read in row-major order, with conj and neg applied: a sparse tensor as dense, and a quantized one as its
// integers or, in a floating dtype, dequantized.
type Tensor struct {
	DType         DType
	DTypeName     string // The one to show: a dtype that brine does not know has the file's own name.
	Layout        Layout
	Device        string // The one that it was saved from.
	Shape         []int64
	Strides       []int64 // In elements.
	StorageOffset int64   // In elements.
	ElementCount  uint64
	SizeBytes     uint64 // Of the dense form.

	Identity         uint64 // Equal exactly for the names of one tensor.
	StorageIdentity  uint64 // Equal exactly for views of one storage; 0 if it is no view of one.
	StorageSizeBytes uint64
	StorageKey       string
	QuantizationAxis int // -1 unless it is quantized for each index along an axis.

	IsReadable   bool // If not, a read says why.
	IsContiguous bool
	IsParameter  bool
	RequiresGrad bool
	IsConj       bool
	IsNeg        bool
	IsMeta       bool
	IsQuantized  bool

	c       *C.brine_tensor
	share   *share
	threads C.int32_t
}

func describedTensor(info *C.brine_tensor_info, owner *share) Tensor {
	return Tensor{
		DType: DType(info.dtype), DTypeName: goString(info.dtype_name), Layout: Layout(info.layout),
		Device: goString(info.device), Shape: goCounts(info.shape, info.rank), Strides: goCounts(info.strides, info.rank),
		StorageOffset: int64(info.storage_offset), ElementCount: uint64(info.element_count),
		SizeBytes: uint64(info.size_bytes), Identity: uint64(info.identity),
		StorageIdentity: uint64(info.storage_identity), StorageSizeBytes: uint64(info.storage_size_bytes),
		StorageKey: goString(info.storage_key), QuantizationAxis: int(info.quantization_axis),
		IsReadable: bool(info.is_readable), IsContiguous: bool(info.is_contiguous), IsParameter: bool(info.is_parameter),
		RequiresGrad: bool(info.requires_grad), IsConj: bool(info.is_conj), IsNeg: bool(info.is_neg),
		IsMeta: bool(info.is_meta), IsQuantized: bool(info.is_quantized),
		c: info.tensor, share: owner,
	}
}

func (t Tensor) clone() *Tensor {
	t.Shape, t.Strides = slices.Clone(t.Shape), slices.Clone(t.Strides)
	return &t
}

// makeTensor runs a function that gives a tensor, and leaves that to the lifetime.
func makeTensor(life *lifetime, run func(**C.brine_tensor, errorSlot) status) (*Tensor, error) {
	var tensor Tensor
	err := life.use(func(e errorSlot) status {
		var made *C.brine_tensor
		var info C.brine_tensor_info
		result := run(&made, e)
		if result == C.BRINE_OK {
			owner := life.share(func() { C.brine_tensor_free(made) })
			result = C.brine_tensor_describe(made, &info, C.sizeof_brine_tensor_info, e)
			tensor = describedTensor(&info, owner)
		}
		return result
	})
	if err != nil {
		return nil, err
	}
	return &tensor, nil
}

// Tensor returns the tensor that the value is, or a bare storage as one.
func (v Value) Tensor() (tensor *Tensor, err error) {
	err = v.hold(func() error {
		if v.graph == nil || v.graph.life == nil {
			return fail(ErrWrongType, "expected a tensor, found %v", v.Kind())
		}
		tensor, err = makeTensor(v.graph.life, func(made **C.brine_tensor, e errorSlot) status {
			return C.brine_as_tensor(v.c, made, e)
		})
		return err
	})
	return tensor, err
}

// NewTensor returns a contiguous tensor with a copy of the elements, which must be as many as the shape needs.
func NewTensor[T Element](elements []T, shape ...int64) (*Tensor, error) {
	return NewTensorFromBytes(bytesOf(elements), DTypeOf[T](), shape...)
}

// NewTensorFromBytes is [NewTensor] for any dtype, from little-endian bytes.
func NewTensorFromBytes(data []byte, dtype DType, shape ...int64) (*Tensor, error) {
	return makeTensor(newLifetime(), func(made **C.brine_tensor, e errorSlot) status {
		return C.brine_tensor_new(cGiven(slices.Clone(data)), C.brine_dtype(dtype), cCounts(shape), C.size_t(len(shape)), made, e)
	})
}

func (t *Tensor) derive(run func(**C.brine_tensor, errorSlot) status) (derived *Tensor, err error) {
	err = t.share.hold(func() error {
		derived, err = makeTensor(t.share.life, run)
		return err
	})
	return derived, err
}

// AsStrided returns another view of the same storage. The strides and the offset count elements.
func (t *Tensor) AsStrided(dtype DType, shape, strides []int64, offset int64) (*Tensor, error) {
	if len(shape) != len(strides) {
		return nil, fail(ErrInvalidArgument, "there are %d dimensions and %d strides", len(shape), len(strides))
	}
	return t.derive(func(made **C.brine_tensor, e errorSlot) status {
		return C.brine_tensor_new_view(t.c, C.brine_dtype(dtype), cCounts(shape), cCounts(strides), C.size_t(len(shape)),
			C.int64_t(offset), made, e)
	})
}

// Part is one of the tensors that another is made of.
type Part int32

// Sparse tensors have indices and values, as PyTorch lays them out. In a quantized one,
// value = (integer - zero point) * scale.
const (
	PartStorage           Part = C.BRINE_PART_STORAGE // The whole storage, in one dimension.
	PartIndices           Part = C.BRINE_PART_INDICES
	PartCompressedIndices Part = C.BRINE_PART_COMPRESSED_INDICES
	PartValues            Part = C.BRINE_PART_VALUES
	PartIntegers          Part = C.BRINE_PART_INTEGERS
	PartScales            Part = C.BRINE_PART_SCALES
	PartZeroPoints        Part = C.BRINE_PART_ZERO_POINTS
)

// Part returns a part of the tensor. One that it lacks is [ErrNotFound].
func (t *Tensor) Part(which Part) (*Tensor, error) {
	return t.derive(func(made **C.brine_tensor, e errorSlot) status {
		return C.brine_tensor_part(t.c, C.int32_t(which), made, e)
	})
}

// Components returns the tensors in a nested one, named "0", "1"...
func (t *Tensor) Components() (*StateDict, error) {
	return deriveStateDict(t.share, func(made **C.brine_state_dict, e errorSlot) status {
		return C.brine_tensor_components(t.c, made, e)
	})
}

// WithThreads returns the same tensor, whose large reads use so many threads.
func (t *Tensor) WithThreads(threads int) *Tensor {
	copied := *t
	copied.threads = C.int32_t(threads)
	return &copied
}

// Read returns a copy of all the elements as T, whatever the tensor's strides, dtype or layout.
func Read[T Element](t *Tensor) ([]T, error) { return readAll[T](t, DTypeOf[T]()) }

// Bytes returns a copy of all the elements as any dtype, little-endian.
func (t *Tensor) Bytes(dtype DType) ([]byte, error) { return readAll[byte](t, dtype) }

func readAll[T Element](t *Tensor, dtype DType) ([]T, error) {
	var size C.size_t
	err := t.share.use(func(e errorSlot) status { return C.brine_tensor_size_bytes(t.c, C.brine_dtype(dtype), &size, e) })
	if err != nil {
		return nil, err
	}
	if !isAllocatable(uint64(size)) {
		return nil, fail(ErrOutOfMemory, "a slice cannot hold %d bytes", size)
	}
	elements := make([]T, uintptr(size)/unsafe.Sizeof(*new(T)))
	room := cBytes(bytesOf(elements))
	err = t.share.use(func(e errorSlot) status {
		return C.brine_tensor_read(t.c, C.brine_dtype(dtype), room.data, room.size, t.threads, e)
	})
	if err != nil {
		return nil, err
	}
	return elements, nil
}

// ReadRange fills elements with those from number first on, and fetches only what they need.
func ReadRange[T Element](t *Tensor, first uint64, elements []T) error {
	room := bytesOf(elements)
	return t.share.use(func(e errorSlot) status {
		return C.read_range(t.c, C.uint64_t(first), C.brine_dtype(DTypeOf[T]()), cChars(room), C.size_t(len(room)), t.threads, e)
	})
}

// View lends the elements to a function where they lie, with no copy. It fails unless they are of type T, contiguous,
// aligned and in memory as they are. The memory outlasts a Close until the function returns. The function must neither
// change the slice nor keep it.
func View[T Element](t *Tensor, use func(elements []T) error) error {
	return t.share.hold(func() error {
		var view C.brine_bytes
		err := check(func(e errorSlot) status { return C.brine_tensor_view(t.c, C.brine_dtype(DTypeOf[T]()), &view, e) })
		if err != nil {
			return err
		}
		return use(unsafe.Slice((*T)(view.data), uintptr(view.size)/unsafe.Sizeof(*new(T))))
	})
}

// ViewBytes is [View] for the tensor's own dtype, whichever that is. It lends a copy if they do not lie contiguous.
func (t *Tensor) ViewBytes(use func(data []byte) error) error {
	return t.share.hold(func() error {
		var buffer C.brine_buffer
		if err := check(func(e errorSlot) status { return C.brine_tensor_bytes(t.c, t.threads, &buffer, e) }); err != nil {
			return err
		}
		defer C.brine_buffer_free(&buffer)
		return use(borrowBytes(buffer.data, buffer.size))
	})
}

// Stream writes all the elements as dtype, in pieces of bounded size.
func (t *Tensor) Stream(w io.Writer, dtype DType) error {
	return toWriter(w).write(func(_ *call, out C.brine_output) error {
		return t.share.use(func(e errorSlot) status {
			return C.brine_tensor_stream(t.c, C.brine_dtype(dtype), t.threads, out, e)
		})
	})
}

// CRC32 returns the checksum of the elements in their own dtype.
func (t *Tensor) CRC32() (uint32, error) {
	var sum C.uint32_t
	err := t.share.use(func(e errorSlot) status { return C.brine_tensor_crc32(t.c, t.threads, &sum, e) })
	return uint32(sum), err
}

// Position is where the first element of a tensor lies.
type Position struct {
	File   string // Empty if the input was not given by its path.
	Member string // Empty outside an archive.
	Offset int64  // In the file.
}

// Position is [ErrNotFound] unless the input holds the elements as they are.
func (t *Tensor) Position() (Position, error) {
	var offset C.uint64_t
	var file, member C.brine_buffer
	err := t.share.use(func(e errorSlot) status { return C.brine_tensor_position(t.c, &offset, &file, &member, e) })
	return Position{takeString(&file), takeString(&member), int64(offset)}, err
}
