/// brine for C: reads and writes Python pickles and PyTorch checkpoints. Link with libbrine.
///
/// A *graph* is the values of one document or builder. A *global* is the name of a class or function. A *native* is a
/// pointer of yours that a hook attaches to an object.
///
/// These rules hold for every function. A line in brackets above each gives its lifetimes and its thread safety.
///
/// Errors. A function that can fail returns a `brine_status` and takes `brine_error** error` last. That may be NULL;
/// otherwise a failure stores an error there, which the caller frees, and a success leaves it alone. After a failure
/// there is nothing else to free: outputs that would own something are NULL or empty. A pointer that is NULL and not
/// called optional is BRINE_INVALID_ARGUMENT, and a value of the wrong kind is BRINE_WRONG_TYPE.
///
/// Lifetime. Arguments are used only during the call. What comes back through a `T**` or a `brine_buffer*` is the
/// caller's to free with `brine_T_free`, which accepts NULL. What comes back as a `const T*`, a `brine_value`, a
/// `brine_string` or a `brine_bytes` is borrowed from the object that it was read from, and lives as long as that.
///
/// Threads. Nothing is global or thread-local, and any object may move between threads. Any number of threads may use
/// an object at once through `const` pointers, and a document through its values. A call that takes a pointer to
/// non-const, freeing included, needs the object to itself. Callbacks run on the calling thread, before the call
/// returns; they may call brine, and may not throw or `longjmp`.
///
/// Growth. Functions, constants and the last fields of the structs that say so may be added; nothing else changes.
/// Options may be NULL. Otherwise their `struct_size` must be their `sizeof`, and any other field that is zero has its
/// default: `BRINE_OPTIONS(brine_load_options, .strict = true)` makes such a struct. Descriptions are filled up to the
/// `sizeof` that the caller passes beside them.
///
/// Other languages. `cc -E -P -DBRINE_FFI brine.h` prints plain declarations, in which nothing that is passed by value
/// holds a union. The library exports the inline functions too.

#ifndef BRINE_H
#define BRINE_H

#ifndef BRINE_FFI
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#endif

#if defined(__GNUC__) && !defined(_WIN32) && !defined(BRINE_FFI)
#define BRINE_API __attribute__((visibility("default")))
#else
#define BRINE_API
#endif

#if defined(BRINE_FFI)
#define BRINE_INLINE
#elif !defined(BRINE_INLINE)
#define BRINE_INLINE static inline
#endif

/// A struct of options, or a reconstructor, with its size and these fields. For C only.
#define BRINE_OPTIONS(type, ...) ((type){.struct_size = sizeof(type), __VA_ARGS__})

#ifdef __cplusplus
extern "C" {
#endif
// NOLINTBEGIN(modernize-use-nullptr): this is C

/// The library's version, as "major.minor.patch".
/// [The result is static. Thread-safe.]
BRINE_API const char* brine_version(void);

// ---- Text, bytes and errors ----------------------------------------------------------------------------------------

/// Borrowed UTF-8, not terminated. It may hold NULs, and surrogates in three bytes each. With no size, `data` may be
/// NULL, as for every pointer that comes with a count.
typedef struct brine_string {
  const char* data;
  size_t size;
} brine_string;

typedef struct brine_strings {
  const brine_string* items;
  size_t count;
} brine_strings;

typedef struct brine_string_pair {
  brine_string first, second;
} brine_string_pair;

/// Borrowed bytes.
typedef struct brine_bytes {
  const void* data;
  size_t size;
} brine_bytes;

/// A terminated string as a `brine_string`.
BRINE_INLINE brine_string brine_str(const char* text);

/// Immutable bytes with an owner. Text that brine returns in one is followed by a NUL, which `size` does not count.
///
/// A function that takes one by value copies the bytes if `release` is NULL. Otherwise it takes the buffer over, and
/// `release(owner)` is called exactly once, on any thread, when nothing needs the bytes: at once if the call fails.
typedef struct brine_buffer {
  const void* data;
  size_t size;
  void* owner;
  void (*release)(void* owner);
} brine_buffer;

/// A buffer that brine will copy.
BRINE_INLINE brine_buffer brine_copy(const void* data, size_t size);
/// A buffer that brine will point into. The caller keeps it alive and unchanged while anything made from it lives.
/// [The result borrows from `data`. Thread-safe.]
BRINE_API brine_buffer brine_borrow(const void* data, size_t size);
/// Releases a buffer, and leaves it empty.
/// [Ends the life of `buffer` and of what borrows from it. Needs it to itself.]
BRINE_API void brine_buffer_free(brine_buffer* buffer);

/// The positive numbers are those of `brine::ErrorCode`.
typedef int32_t brine_status;
enum {
  BRINE_OUT_OF_MEMORY = -1,
  BRINE_OK = 0,
  BRINE_IO = 1,                ///< The operating system or a caller's reader or writer failed.
  BRINE_EMPTY = 2,             ///< The input has no bytes; in a stream, no further pickle.
  BRINE_TRUNCATED = 3,         ///< The input ends too early.
  BRINE_MALFORMED = 4,         ///< The input breaks its format.
  BRINE_CHECKSUM = 5,          ///< The input does not match its own checksum.
  BRINE_UNSUPPORTED = 6,       ///< The input or request is valid, but brine or the target format cannot serve it.
  BRINE_OVER_LIMIT = 7,        ///< A limit was exceeded.
  BRINE_REFUSED = 8,           ///< Strict mode does not allow a global.
  BRINE_HOOK_FAILED = 9,       ///< A callback failed for a reason of its own.
  BRINE_WRONG_TYPE = 10,       ///< A value is of another kind than the one asked for.
  BRINE_NOT_FOUND = 11,        ///< No such key, index, attribute, part or tensor.
  BRINE_OUT_OF_RANGE = 12,     ///< A value does not fit the type asked for.
  BRINE_NO_DATA = 13,          ///< A tensor is described, but the file holds no elements for it.
  BRINE_MISMATCH = 14,         ///< Names, shapes or dtypes do not agree with what the caller gave.
  BRINE_INVALID_ARGUMENT = 15  ///< The caller broke a documented rule.
};

/// Such as "over_limit". Each `brine_*_name` gives "unknown" for a number that it does not know.
/// [The result is static. Thread-safe.]
BRINE_API const char* brine_status_name(brine_status status);

/// Why a call failed. Only brine makes these, and they may grow. What is not known is empty.
typedef struct brine_error {
  brine_status status;
  bool has_offset;
  uint64_t offset;       ///< The byte offset in the member, or else in the input.
  const char* what;      ///< The sentence with its location, on one line, with control characters escaped.
  brine_string message;  ///< The sentence alone. It may quote the input as it is.
  brine_string file;     ///< The file, where one input spans several.
  brine_string member;   ///< The archive member.
  brine_string opcode;   ///< The opcode at the offset, such as "BINGET".
  brine_string tensor;   ///< The tensor's name.
  brine_string path;     ///< The path to a value, such as "config.layers[2].width".
} brine_error;

/// [Ends the life of `error` and of what borrows from it. Needs it to itself.]
BRINE_API void brine_error_free(brine_error* error);

/// How a callback fails with a message of its own: `return brine_fail(error, BRINE_HOOK_FAILED, brine_str("why"));`.
/// A callback may as well hand its `error` to another brine function and return that one's status, or return a bare
/// status. The call that ran the callback ends with the same status, and frees what the callback left in `error`.
/// [Copies `message`. Thread-safe.]
BRINE_API brine_status brine_fail(brine_error** error, brine_status status, brine_string message);

// ---- Limits, input and output --------------------------------------------------------------------------------------

enum {
  BRINE_LIMIT_MEMORY = 1,          ///< Bytes held by a graph and the work of making it.
  BRINE_LIMIT_DECOMPRESSED = 2,    ///< Bytes that compressed data may expand to.
  BRINE_LIMIT_WORK = 3,            ///< Bytes copied, hashed or checksummed, plus 32 for each node visited.
  BRINE_LIMIT_DENSE_SIZE = 4,      ///< Bytes of one expanded or sparse tensor in dense form.
  BRINE_LIMIT_OUTPUT = 5,          ///< Bytes of text or of a converted file.
  BRINE_LIMIT_NAMES = 6,           ///< Number of tensor names.
  BRINE_LIMIT_NAME_LENGTH = 7,     ///< Bytes in one tensor name.
  BRINE_LIMIT_INTEGER_DIGITS = 8,  ///< Digits of an integer in decimal.
  BRINE_LIMIT_RANK = 9,            ///< Dimensions of a tensor or array.
  BRINE_LIMIT_NESTING = 10,        ///< Pickles or checkpoints inside pickles.
  BRINE_LIMIT_DEPTH = 11           ///< Levels that a view of a standard type may descend.
};

/// Whole sets of limits.
typedef int32_t brine_preset;
enum {
  BRINE_PRESET_DEFAULT = 0,
  BRINE_PRESET_STRICT = 1,  ///< For services that take uploads. Very compressible files are refused.
  BRINE_PRESET_NONE = 2     ///< For files that you trust. Only nesting and depth stay, because they protect the stack.
};
/// Put `{BRINE_LIMIT_PRESET, BRINE_PRESET_STRICT}` among a call's limits to choose a preset. It supplies the limits
/// that the other entries do not set.
enum { BRINE_LIMIT_PRESET = 100 };

/// Sets one limit to `floor + per_input_byte * input size`. A floor of UINT64_MAX lifts it.
typedef struct brine_limit {
  int32_t which;
  uint64_t floor;
  uint64_t per_input_byte;
} brine_limit;

/// The default of one of BRINE_LIMIT_*.
/// [Keeps nothing. Thread-safe.]
BRINE_API brine_status brine_default_limit(int32_t which, brine_limit* limit, brine_error** error);
/// The same in a preset.
/// [Keeps nothing. Thread-safe.]
BRINE_API brine_status brine_preset_limit(brine_preset preset, int32_t which, brine_limit* limit, brine_error** error);

/// The limits that differ from their defaults.
typedef struct brine_limits {
  const brine_limit* items;
  size_t count;
} brine_limits;

/// Puts up to `capacity` bytes into `data`, and stores how many. That may be 0 only at the end of the input.
typedef brine_status (*brine_read_fn)(void* user, void* data, size_t capacity, size_t* size, brine_error** error);
/// Fills all of `data` with the bytes at `offset`.
typedef brine_status (*brine_read_at_fn)(void* user, uint64_t offset, void* data, size_t size, brine_error** error);
/// Takes all of `data`.
typedef brine_status (*brine_write_fn)(void* user, const void* data, size_t size, brine_error** error);
/// Called with a sentence for each thing that is left out or changed. The sentence is valid until it returns.
typedef brine_status (*brine_note_fn)(void* user, brine_string note, brine_error** error);

/// Where bytes go. Exactly one of the first three is set, as the functions below do.
typedef struct brine_output {
  brine_buffer* buffer;  ///< Receives a new buffer.
  const char* path;      ///< For `brine_dump` and `brine_save*` only. It is replaced once the whole file is written.
  brine_write_fn write;  ///< May have been given a part when the call fails.
  void* user;
} brine_output;

BRINE_INLINE brine_output brine_to_buffer(brine_buffer* buffer);
/// Paths are terminated, and in UTF-8 on Windows.
BRINE_INLINE brine_output brine_to_file(const char* path);
BRINE_INLINE brine_output brine_to_writer(brine_write_fn write, void* user);

/// Bytes that can be read at any offset. What is opened from a source shares it, so it may be freed right away.
typedef struct brine_source brine_source;

typedef int32_t brine_file_access;
enum {
  BRINE_FILE_MAP = 0,  ///< Nothing is copied. If another process truncates the file, this one may be killed.
  BRINE_FILE_READ = 1  ///< Plain reads: a truncation is an error.
};

/// [Free `source`. Thread-safe.]
BRINE_API brine_status brine_source_from_file(const char* path, brine_file_access access, brine_source** source,
                                              brine_error** error);
/// [Copies `bytes` or takes it over. Free `source`. Thread-safe.]
BRINE_API brine_status brine_source_from_buffer(brine_buffer bytes, brine_source** source, brine_error** error);
/// `read_at` is kept: any thread that reads from the source or its tensors calls it, and several may at once. The
/// optional `release(user)` is called exactly once, as a buffer's is.
/// [Keeps `read_at` and `user`. Free `source`. Thread-safe.]
BRINE_API brine_status brine_source_from_callback(uint64_t size, brine_read_at_fn read_at, void* user,
                                                  void (*release)(void* user), brine_source** source,
                                                  brine_error** error);
/// [Ends the life of `source` and of what borrows from it. Needs it to itself.]
BRINE_API void brine_source_free(brine_source* source);

typedef int32_t brine_format;
enum {
  BRINE_FORMAT_OTHER = 0,
  // `brine_load_file` and `brine_open` read these.
  BRINE_FORMAT_PICKLE = 1,
  BRINE_FORMAT_JOBLIB = 2,
  BRINE_FORMAT_NPY = 3,
  BRINE_FORMAT_NPZ = 4,
  BRINE_FORMAT_ARCHIVE = 5,  ///< A zip or tar of several files.
  // Only `brine_open` reads these.
  BRINE_FORMAT_PYTORCH_ZIP = 20,
  BRINE_FORMAT_PYTORCH_LEGACY = 21,
  BRINE_FORMAT_PYTORCH_TAR = 22,
  BRINE_FORMAT_TORCHSCRIPT = 23,
  BRINE_FORMAT_TORCHSCRIPT_MOBILE = 24,
  BRINE_FORMAT_SAFETENSORS = 25,
  BRINE_FORMAT_SHARDS = 26,
  BRINE_FORMAT_DISTRIBUTED = 27,
  BRINE_FORMAT_EXPORTED_PROGRAM = 28,
  BRINE_FORMAT_TORCH_PACKAGE = 29,
  BRINE_FORMAT_RANKS = 30,   ///< The files that each rank of a job saved, joined.
  BRINE_FORMAT_FOLDER = 31,  ///< A folder of several models.
  // Any of the above may be wrapped in these.
  BRINE_FORMAT_GZIP = 40,
  BRINE_FORMAT_ZLIB = 41,
  BRINE_FORMAT_BZIP2 = 42,
  BRINE_FORMAT_XZ = 43,
  BRINE_FORMAT_LZMA = 44,
  BRINE_FORMAT_ZSTD = 45,
  BRINE_FORMAT_LZ4 = 46,
  BRINE_FORMAT_ZIP = 47,
  BRINE_FORMAT_TAR = 48
};

/// [The result is static. Thread-safe.]
BRINE_API const char* brine_format_name(brine_format format);
/// Recognises the outermost layer by its content. The optional description, such as "a Git LFS pointer", is static.
/// [Keeps nothing. Thread-safe.]
BRINE_API brine_status brine_detect_format(const brine_source* source, brine_format* format, brine_string* description,
                                           brine_error** error);

// ---- Values --------------------------------------------------------------------------------------------------------
// A value, and all that is read from it, is valid while its document or builder lives. Any thread may read a document's
// values. A builder's may be read between the calls that change it.

typedef int32_t brine_kind;
enum {
  BRINE_KIND_NONE = 0,
  BRINE_KIND_BOOLEAN = 1,
  BRINE_KIND_INTEGER = 2,
  BRINE_KIND_BIG_INTEGER = 3,  ///< An integer outside the range of int64.
  BRINE_KIND_FLOATING = 4,
  BRINE_KIND_COMPLEX = 5,
  BRINE_KIND_STR = 6,
  BRINE_KIND_BYTES = 7,
  BRINE_KIND_BYTEARRAY = 8,
  BRINE_KIND_TUPLE = 9,
  BRINE_KIND_LIST = 10,
  BRINE_KIND_DICT = 11,
  BRINE_KIND_SET = 12,
  BRINE_KIND_FROZENSET = 13,
  BRINE_KIND_GLOBAL = 14,
  BRINE_KIND_OBJECT = 15,
  BRINE_KIND_PERSISTENT = 16
};

/// The kind as Python users know it: "None", "bool", "int"...
/// [The result is static. Thread-safe.]
BRINE_API const char* brine_kind_name(brine_kind kind);

/// One Python value. Pass it by value. Zeroed, it is None. Two are one (Python's `is`) exactly when their `kind` and
/// `as.handle` are equal.
typedef struct brine_value {
  brine_kind kind;
#ifdef BRINE_FFI
  int64_t bits;  ///< Every supported calling convention passes the union as it passes this.
#else
  union {
    int64_t integer;  ///< Of an integer; 0 or 1 for a boolean; 0 for None.
    double floating;  ///< Of a float.
    uint64_t handle;  ///< Of any other kind: its identity. Only brine makes these.
  } as;
#endif
} brine_value;

typedef struct brine_entry {
  brine_value key;
  brine_value value;
} brine_entry;

/// These four kinds need no builder.
BRINE_INLINE brine_value brine_none(void);
BRINE_INLINE brine_value brine_boolean(bool truth);
BRINE_INLINE brine_value brine_integer(int64_t number);
BRINE_INLINE brine_value brine_floating(double number);
BRINE_INLINE bool brine_is(brine_value one, brine_value other);

/// Checked conversions: the exact value, or an error that says what was there. They see through what stands for a
/// scalar, such as a NumPy number or the value that a reconstructor returned.
/// [Keeps nothing. Thread-safe.]
BRINE_API brine_status brine_as_bool(brine_value value, bool* truth, brine_error** error);
/// [Keeps nothing. Thread-safe.]
BRINE_API brine_status brine_as_int64(brine_value value, int64_t* number, brine_error** error);
/// [Keeps nothing. Thread-safe.]
BRINE_API brine_status brine_as_uint64(brine_value value, uint64_t* number, brine_error** error);
/// [Keeps nothing. Thread-safe.]
BRINE_API brine_status brine_as_double(brine_value value, double* number, brine_error** error);
/// [Keeps nothing. Thread-safe.]
BRINE_API brine_status brine_as_complex(brine_value value, double* real, double* imag, brine_error** error);
/// [`text` borrows from the graph. Thread-safe.]
BRINE_API brine_status brine_as_str(brine_value value, brine_string* text, brine_error** error);
/// Of bytes, a bytearray, or a Python 2 `str` however it was decoded.
/// [`bytes` borrows from the graph. Thread-safe.]
BRINE_API brine_status brine_as_bytes(brine_value value, brine_bytes* bytes, brine_error** error);
/// Of a BRINE_KIND_BIG_INTEGER: two's complement, least significant byte first. `brine_repr` gives it in decimal.
/// [`bytes` borrows from the graph. Thread-safe.]
BRINE_API brine_status brine_as_big_integer(brine_value value, brine_bytes* bytes, brine_error** error);
/// [`module` and `name` borrow from the graph. Thread-safe.]
BRINE_API brine_status brine_as_global(brine_value value, brine_string* module, brine_string* name,
                                       brine_error** error);
/// A member of an `enum.Enum`: its class, and its value or, if `is_by_name`, its name.
/// [`type` and `member` borrow from the graph. Thread-safe.]
BRINE_API brine_status brine_as_enum_member(brine_value value, brine_value* type, brine_value* member, bool* is_by_name,
                                            brine_error** error);

/// The number of items or entries.
/// [Keeps nothing. Thread-safe.]
BRINE_API brine_status brine_size(brine_value value, size_t* size, brine_error** error);
/// The items of a tuple, list or set, or of an object that stands for one. Like every function with these parameters,
/// it copies up to `capacity` of them from number `first` on, and stores how many there are in all in the optional
/// `total`.
/// [`items` borrows from the graph. Thread-safe.]
BRINE_API brine_status brine_items(brine_value value, size_t first, brine_value* items, size_t capacity, size_t* total,
                                   brine_error** error);
/// The entries of a dict, or of an object that stands for one, in file order.
/// [`entries` borrows from the graph. Thread-safe.]
BRINE_API brine_status brine_entries(brine_value value, size_t first, brine_entry* entries, size_t capacity,
                                     size_t* total, brine_error** error);
/// The attributes of an object or OrderedDict, each once, whether they were saved from `__dict__` or `__slots__`.
/// [`attrs` borrows from the graph. Thread-safe.]
BRINE_API brine_status brine_attrs(brine_value value, size_t first, brine_entry* attrs, size_t capacity, size_t* total,
                                   brine_error** error);

/// Python's `value[key]`; an index may be negative, and a key may come from any document. In this and the next three,
/// a miss is BRINE_NOT_FOUND, which costs no more than a hit if `error` is NULL.
/// [`found` borrows from the graph. Thread-safe.]
BRINE_API brine_status brine_get(brine_value value, brine_value key, brine_value* found, brine_error** error);
/// [`found` borrows from the graph. Thread-safe.]
BRINE_API brine_status brine_get_str(brine_value value, brine_string key, brine_value* found, brine_error** error);
/// [`found` borrows from the graph. Thread-safe.]
BRINE_API brine_status brine_attr(brine_value value, brine_string name, brine_value* found, brine_error** error);
/// Follows a path of keys, indices and attributes, such as "config.layers[2].width".
/// [`found` borrows from the graph. Thread-safe.]
BRINE_API brine_status brine_at_path(brine_value value, brine_string path, brine_value* found, brine_error** error);
/// The same under other limits than the defaults.
/// [`found` borrows from the graph. Thread-safe.]
BRINE_API brine_status brine_at_path_with(brine_value value, brine_string path, const brine_limits* limits,
                                          brine_value* found, brine_error** error);
/// Python's `key in value`, for a set, frozenset or dict.
/// [Keeps nothing. Thread-safe.]
BRINE_API brine_status brine_contains(brine_value value, brine_value key, bool* is_there, brine_error** error);
/// [Keeps nothing. Thread-safe.]
BRINE_API brine_status brine_contains_str(brine_value value, brine_string key, bool* is_there, brine_error** error);

/// Estimates the size of the smallest file that could hold this value. Limits grow with the size of the input, so use
/// this as that size for work on a value whose file you do not have.
/// [Keeps nothing. Thread-safe.]
BRINE_API brine_status brine_measure(brine_value value, uint64_t* size, brine_error** error);

/// All that a pickle says about a value besides its content. A field that does not apply is zero, which for a value
/// means None. It may grow.
typedef struct brine_value_info {
  brine_value resolved;  ///< The value that a reconstructor returned for it, or else the value itself.
  brine_value type;      ///< An object's class or function, as a global. None if the pickle computes it.
  brine_string module;   ///< Of `type`.
  brine_string name;
  brine_value args;  ///< An object's arguments, as a tuple.
  brine_value id;    ///< Of a persistent id.
  brine_value state;
  bool has_state;   ///< Whether a BUILD gave it `state`.
  bool is_ordered;  ///< Whether it is an OrderedDict.
  bool is_python2;  ///< Whether it was a Python 2 `str`.
  bool is_tensor;   ///< Whether a rebuild function made a tensor of it.
  bool is_array;    ///< Whether it claims to be a NumPy array or scalar.
  // An object's construction exactly as the pickle spells it, as in `brine::Recipe`.
  bool is_created;  ///< By NEWOBJ, and not called by REDUCE.
  bool items_were_added;
  bool has_base;
  brine_value callee;
  brine_value callee_args;
  brine_value base;
  size_t from_base;
  int32_t python_type;  ///< The `brine_python_type` that it claims to have.
} brine_value_info;

/// [`info` borrows from the graph. Thread-safe.]
BRINE_API brine_status brine_describe(brine_value value, brine_value_info* info, size_t info_size, brine_error** error);
/// What was appended or added to an object, and what was assigned in it by key, whatever it stands for.
/// [`items` borrows from the graph. Thread-safe.]
BRINE_API brine_status brine_object_items(brine_value object, size_t first, brine_value* items, size_t capacity,
                                          size_t* total, brine_error** error);
/// [`entries` borrows from the graph. Thread-safe.]
BRINE_API brine_status brine_object_entries(brine_value object, size_t first, brine_entry* entries, size_t capacity,
                                            size_t* total, brine_error** error);
/// [`kwargs` borrows from the graph. Thread-safe.]
BRINE_API brine_status brine_object_kwargs(brine_value object, size_t first, brine_entry* kwargs, size_t capacity,
                                           size_t* total, brine_error** error);
/// The calls that the pickle made on an object afterwards, and whose results it threw away, such as `setter(object,
/// state)`.
/// [`calls` borrows from the graph. Thread-safe.]
BRINE_API brine_status brine_object_calls(brine_value object, size_t first, brine_value* calls, size_t capacity,
                                          size_t* total, brine_error** error);
/// The states that it was given before its last one, if the BUILD opcode ran on it more than once.
/// [`states` borrows from the graph. Thread-safe.]
BRINE_API brine_status brine_earlier_states(brine_value value, size_t first, brine_value* states, size_t capacity,
                                            size_t* total, brine_error** error);

// ---- Readings ------------------------------------------------------------------------------------------------------

/// The kind of data that a value stands for. Each comment says what the `content` of its reading is.
typedef int32_t brine_role;
enum {
  BRINE_ROLE_OPAQUE = 0,    ///< Nothing is known. The value itself or, for a mere wrapper, what it wraps.
  BRINE_ROLE_MISSING = 1,   ///< None.
  BRINE_ROLE_NUMBER = 2,    ///< A bool, int, float or complex.
  BRINE_ROLE_TEXT = 3,      ///< A str.
  BRINE_ROLE_BYTES = 4,     ///< Bytes or a bytearray.
  BRINE_ROLE_TIME = 5,      ///< A date, time, datetime or timedelta, for `brine_as_python`.
  BRINE_ROLE_SEQUENCE = 6,  ///< A list, tuple, set or frozenset.
  BRINE_ROLE_MAPPING = 7,   ///< A dict. One that holds an object's entries may repeat a key; the last counts.
  BRINE_ROLE_RECORD = 8,    ///< A dict from the names of fields to their values.
  BRINE_ROLE_ARRAY = 9,     ///< The array or tensor itself, for `brine_elements_of`.
  BRINE_ROLE_TABLE = 10     ///< The table itself, for `brine_elements_of`.
};

/// What a value stands for. It may grow.
typedef struct brine_reading {
  brine_role role;
  bool is_guess;    ///< The class is unknown, and the role was told from how the object was made.
  bool is_partial;  ///< The content leaves out more than the name of the class.
  brine_value content;
  brine_string zone;    ///< Of an instant whose content is in UTC: the key of its own time zone. Else empty.
  int64_t nanoseconds;  ///< Of a time: 0 to 999, to add to the content's microseconds.
} brine_reading;

/// What a value stands for, if you want no particular type. Any content that has to be made counts against the limits
/// of the document's load.
/// [`reading` borrows from the graph. Thread-safe.]
BRINE_API brine_status brine_reading_of(brine_value value, brine_reading* reading, size_t reading_size,
                                        brine_error** error);
/// The value in the role that you want. Guesses are accepted here, so an enum member can be text. If the value cannot
/// take that role, the role of the result is BRINE_ROLE_OPAQUE.
/// [`reading` borrows from the graph. Thread-safe.]
BRINE_API brine_status brine_reading_as(brine_value value, brine_role role, brine_reading* reading, size_t reading_size,
                                        brine_error** error);
/// What is in an array or a table: a NumPy array, or a list with a dict for each row. It is built at the first request.
/// [`elements` borrows from the graph. Thread-safe.]
BRINE_API brine_status brine_elements_of(brine_value value, brine_value* elements, brine_error** error);

// ---- Hooks ---------------------------------------------------------------------------------------------------------

/// Makes graphs: see "Building". One that is lent to a callback is valid until that returns, and is not its to free.
typedef struct brine_builder brine_builder;

/// A pointer of the application's that is attached to an object or persistent id.
typedef struct brine_native {
  void* pointer;  ///< NULL for none.
  /// Optional. It is called exactly once: by the thread that frees the last owner of the graph, or on a failure.
  void (*destroy)(void* pointer);
  /// Any number, such as an address, that tells the application's types apart. A file decides which class is where.
  uintptr_t type;
} brine_native;

/// The pointer that is attached to a value, which the document owns. If there is none, or it has another type, the
/// status is BRINE_WRONG_TYPE.
/// [`pointer` borrows from the graph. Thread-safe.]
BRINE_API brine_status brine_as_native(brine_value value, uintptr_t type, void** pointer, brine_error** error);

/// What a hook makes: a native, a value, or, left zeroed, nothing. A native is destroyed even if the hook fails. It may
/// grow.
typedef struct brine_result {
  brine_native native;
  bool has_value;
  brine_value value;  ///< From the builder that the hook is lent, or from the graph that is being loaded.
} brine_result;

/// The input right after a BUILD, for formats that put data of their own there. Valid until the callback returns.
typedef struct brine_raw_input brine_raw_input;
/// Consumes exactly `size` bytes. They live as long as the document.
/// [`bytes` borrows from the graph. Needs `input` to itself.]
BRINE_API brine_status brine_raw_read(brine_raw_input* input, uint64_t size, brine_bytes* bytes, brine_error** error);
/// Consumes one whole pickle into the same document.
/// [`root` borrows from the graph. Needs `input` to itself.]
BRINE_API brine_status brine_raw_load(brine_raw_input* input, brine_value* root, brine_error** error);

typedef brine_status (*brine_make_fn)(void* user, brine_value value, brine_builder* builder, brine_result* result,
                                      brine_error** error);
typedef brine_status (*brine_create_fn)(void* user, brine_value object, brine_native* native, brine_error** error);
typedef brine_status (*brine_fill_fn)(void* user, brine_value object, void* pointer, brine_error** error);
typedef brine_status (*brine_at_build_fn)(void* user, brine_value object, brine_builder* builder,
                                          brine_raw_input* input, brine_value* replacement, brine_error** error);

/// What to do with the objects of one class: at most one of `make`, `create` with `fill`, and `at_build`. With none,
/// the class is merely known to strict mode. It may grow, as options do.
typedef struct brine_reconstructor {
  size_t struct_size;
  void* user;
  /// Runs once the whole pickle is read, for inner objects before outer ones. The object stays in the graph. If the
  /// result is a value, the object reads as that value.
  brine_make_fn make;
  /// For cycles: every `create` runs before any `make` or `fill`; then `fill` completes the native, children first.
  brine_create_fn create;
  brine_fill_fn fill;
  /// Runs right after each BUILD, may consume input, and gives the value that takes the object's place.
  brine_at_build_fn at_build;
} brine_reconstructor;

/// The classes that an application knows. Loads only read it, so threads may share one; documents do not need it.
typedef struct brine_registry brine_registry;

/// [Free `registry`. Thread-safe.]
BRINE_API brine_status brine_registry_new(brine_registry** registry, brine_error** error);
/// [Ends the life of `registry` and of what borrows from it. Needs it to itself.]
BRINE_API void brine_registry_free(brine_registry* registry);
/// Registers a class or function under its Python 3 name. The optional reconstructor is copied; its `user` must stay
/// valid while loads use the registry.
/// [Keeps the `user` of `reconstructor`. Needs `registry` to itself.]
BRINE_API brine_status brine_registry_add(brine_registry* registry, brine_string module, brine_string name,
                                          const brine_reconstructor* reconstructor, brine_error** error);
/// As `copyreg.add_extension`.
/// [Copies the names. Needs `registry` to itself.]
BRINE_API brine_status brine_registry_add_extension(brine_registry* registry, brine_string module, brine_string name,
                                                    int32_t code, brine_error** error);

/// Gives the value that an object stands for: one of its parts, or one that is made from them with `builder`. It runs
/// when the object is first read, which may be long after the load and on any thread. If it fails, the object is
/// opaque.
typedef brine_status (*brine_content_fn)(void* user, brine_value object, brine_builder* builder, brine_value* content,
                                         brine_error** error);
/// Adds a class to the known types, so that its objects read as their content everywhere; strict mode allows it. The
/// optional `release(user)` is called exactly once, when the registry and all that it has loaded are freed.
/// [Keeps `content` and `user`. Needs `registry` to itself.]
BRINE_API brine_status brine_registry_add_type(brine_registry* registry, brine_string module, brine_string name,
                                               brine_content_fn content, void* user, void (*release)(void* user),
                                               brine_error** error);
/// Adds PyTorch's classes, for tensors in plain pickles. `brine_open` does this by itself.
/// [Keeps nothing. Needs `registry` to itself.]
BRINE_API brine_status brine_registry_add_pytorch(brine_registry* registry, brine_error** error);

/// Called once for each global that the registry lacks. To accept it, set `is_known`. You may also fill in
/// `reconstructor`, which arrives zeroed; its `user` must stay valid until the load ends.
typedef brine_status (*brine_find_class_fn)(void* user, brine_string module, brine_string name, bool* is_known,
                                            brine_reconstructor* reconstructor, brine_error** error);

// ---- Loading -------------------------------------------------------------------------------------------------------

/// What a Python 2 `str` becomes.
enum {
  BRINE_PYTHON2_UTF8_OR_BYTES = 0,
  BRINE_PYTHON2_BYTES = 1,
  BRINE_PYTHON2_LATIN1 = 2,
  BRINE_PYTHON2_UTF8 = 3,
  BRINE_PYTHON2_ASCII = 4
};

typedef struct brine_load_options {
  size_t struct_size;
  brine_limits limits;
  bool strict;          ///< Refuses unknown globals, other than the standard data types. Otherwise they are data.
  bool borrow_buffers;  ///< Treats `buffers` as `brine_borrow` does, instead of copying them.
  int32_t python2_strings;
  const brine_bytes* buffers;  ///< Protocol 5's out-of-band buffers, in order.
  size_t buffer_count;
  const brine_registry* classes;
  brine_find_class_fn find_class;
  /// Called with the id of each persistent id. If the result is a value, that takes the persistent id's place. If it is
  /// a native, that is attached to it.
  brine_make_fn persistent_load;
  void* user;  ///< For the two above.
} brine_load_options;

/// Owns a graph, its natives and its input. It is immutable.
typedef struct brine_document brine_document;

/// Reads the pickle at the start of `input`.
/// [Copies `input` or takes it over. Free `document`. Thread-safe.]
BRINE_API brine_status brine_load(brine_buffer input, const brine_load_options* options, brine_document** document,
                                  brine_error** error);
/// Reads pickles up to the end of `input`, into a list. They share a memo if one `Pickler` object wrote them all.
/// [Copies `input` or takes it over. Free `document`. Thread-safe.]
BRINE_API brine_status brine_load_all(brine_buffer input, bool shared_memo, const brine_load_options* options,
                                      brine_document** document, brine_error** error);
/// Reads one pickle and never reads ahead, so the next call finds the next one. The end is BRINE_EMPTY.
/// [Free `document`. Thread-safe.]
BRINE_API brine_status brine_load_stream(brine_read_fn read, void* user, const brine_load_options* options,
                                         brine_document** document, brine_error** error);
/// Reads a pickle, a joblib file, a .npy or a .npz, compressed or not. The file stays mapped.
/// [Free `document`. Thread-safe.]
BRINE_API brine_status brine_load_file(const char* path, const brine_load_options* options, brine_document** document,
                                       brine_error** error);
/// [Free `document`. Thread-safe.]
BRINE_API brine_status brine_load_source(const brine_source* source, const brine_load_options* options,
                                         brine_document** document, brine_error** error);
/// The same, and tells `note` of each part of the file that is not in the document, such as a second pickle.
/// [Free `document`. Thread-safe.]
BRINE_API brine_status brine_load_source_noting(const brine_source* source, const brine_load_options* options,
                                                brine_note_fn note, void* user, brine_document** document,
                                                brine_error** error);
/// [Ends the life of `document` and of what borrows from it. Needs it to itself.]
BRINE_API void brine_document_free(brine_document* document);

/// [`root` borrows from `document`. Thread-safe.]
BRINE_API brine_status brine_document_root(const brine_document* document, brine_value* root, brine_error** error);

/// It may grow.
typedef struct brine_document_info {
  uint64_t bytes_read;  ///< The next pickle, if there is one, starts here.
  int32_t protocol;     ///< The highest that the pickle declares; protocol 1 reads as 0.
} brine_document_info;

/// [Keeps nothing. Thread-safe.]
BRINE_API brine_status brine_document_describe(const brine_document* document, brine_document_info* info,
                                               size_t info_size, brine_error** error);
/// Every global that the pickle names, once each.
/// [`globals` borrows from `document`. Thread-safe.]
BRINE_API brine_status brine_document_globals(const brine_document* document, size_t first, brine_value* globals,
                                              size_t capacity, size_t* total, brine_error** error);
/// The calls whose results the pickle throws away, and that belong to no object. They are mostly code that someone
/// added to a finished file.
/// [`calls` borrows from `document`. Thread-safe.]
BRINE_API brine_status brine_document_calls(const brine_document* document, size_t first, brine_value* calls,
                                            size_t capacity, size_t* total, brine_error** error);

/// One opcode, valid until the callback returns. It may grow.
typedef struct brine_instruction {
  uint64_t offset;
  brine_string opcode;
  size_t open_marks;
  bool has_argument;
  brine_value argument;
} brine_instruction;

typedef brine_status (*brine_instruction_fn)(void* user, const brine_instruction* instruction, brine_error** error);

/// Visits each opcode of a pickle, or of a checkpoint's main pickle, up to STOP or the first that cannot be read.
/// Here and elsewhere, `limits` is optional.
/// [Keeps nothing. Thread-safe.]
BRINE_API brine_status brine_disassemble(const brine_source* source, const brine_limits* limits,
                                         brine_instruction_fn visit, void* user, brine_error** error);

// ---- Text ----------------------------------------------------------------------------------------------------------

typedef struct brine_text_options {
  size_t struct_size;
  brine_limits limits;
  size_t width;   ///< For `brine_pretty`: the columns to fill; by default 100.
  size_t indent;  ///< For `brine_json`: spaces for each level; by default all is on one line.
  bool full;      ///< For `brine_pretty`: leaves nothing out.
} brine_text_options;

/// Python's `repr`.
/// [Free the buffer of `output`, if it has one. Thread-safe.]
BRINE_API brine_status brine_repr(brine_value value, const brine_text_options* options, brine_output output,
                                  brine_error** error);
/// Laid out for people, and safe for a terminal. This and `brine_json` show a tensor as its description.
/// [Free the buffer of `output`, if it has one. Thread-safe.]
BRINE_API brine_status brine_pretty(brine_value value, const brine_text_options* options, brine_output output,
                                    brine_error** error);
/// [Free the buffer of `output`, if it has one. Thread-safe.]
BRINE_API brine_status brine_json(brine_value value, const brine_text_options* options, brine_output output,
                                  brine_error** error);
/// The data alone, as `brine json --data` prints it.
/// [Free the buffer of `output`, if it has one. Thread-safe.]
BRINE_API brine_status brine_data_json(brine_value value, const brine_text_options* options, brine_output output,
                                       brine_error** error);
/// The lossless graph, with sharing and cycles.
/// [Free the buffer of `output`, if it has one. Thread-safe.]
BRINE_API brine_status brine_graph_json(brine_value value, const brine_text_options* options, brine_output output,
                                        brine_error** error);
/// Text from a file, such as a tensor's name, made safe for a terminal.
/// [Free the buffer of `output`, if it has one. Thread-safe.]
BRINE_API brine_status brine_printable(brine_string text, brine_output output, brine_error** error);

// ---- Python's standard types ---------------------------------------------------------------------------------------

typedef int32_t brine_python_type;
enum {
  BRINE_PYTHON_OTHER = 0,
  BRINE_PYTHON_DATE = 1,
  BRINE_PYTHON_TIME = 2,
  BRINE_PYTHON_DATETIME = 3,
  BRINE_PYTHON_TIMEDELTA = 4,
  BRINE_PYTHON_TIMEZONE = 5,
  BRINE_PYTHON_DECIMAL = 6,
  BRINE_PYTHON_FRACTION = 7,
  BRINE_PYTHON_UUID = 8,
  BRINE_PYTHON_PATH = 9,
  BRINE_PYTHON_RANGE = 10,
  BRINE_PYTHON_SLICE = 11,
  BRINE_PYTHON_DEQUE = 12,
  BRINE_PYTHON_DEFAULTDICT = 13,
  BRINE_PYTHON_COUNTER = 14,
  BRINE_PYTHON_FROZENDICT = 15,
  BRINE_PYTHON_ARRAY = 16
};

typedef struct brine_timezone {
  bool has_offset;    ///< False where only a time zone database could tell.
  int64_t offset;     ///< Local time minus UTC, in microseconds.
  brine_string key;   ///< Such as "Europe/Paris". Empty for a fixed offset.
  brine_string name;  ///< Such as "CEST", if the pickle holds it.
} brine_timezone;

/// A datetime; or a date or a time, with the other half zero.
typedef struct brine_datetime {
  int32_t year, month, day;
  int32_t hour, minute, second, microsecond;
  bool fold;
  bool has_zone;
  brine_timezone zone;
} brine_datetime;

typedef struct brine_timedelta {
  int32_t days;  ///< Carries the sign.
  int32_t seconds;
  int32_t microseconds;
} brine_timedelta;

enum { BRINE_DECIMAL_FINITE = 0, BRINE_DECIMAL_INFINITY = 1, BRINE_DECIMAL_NAN = 2, BRINE_DECIMAL_SIGNALING_NAN = 3 };

/// `digits` times ten to the `exponent`, as written.
typedef struct brine_decimal {
  int32_t form;
  bool is_negative;
  brine_string digits;
  int64_t exponent;
} brine_decimal;

typedef struct brine_fraction {
  brine_value numerator, denominator;
} brine_fraction;

typedef struct brine_path {
  brine_string text;
  bool is_windows;
  bool is_pure;
} brine_path;

typedef struct brine_range {
  int64_t start, stop, step;
} brine_range;

typedef struct brine_slice {
  brine_value start, stop, step;
} brine_slice;

/// A deque, defaultdict, Counter, frozendict or `array.array`.
typedef struct brine_collection {
  brine_value content;     ///< Something that `brine_items` or `brine_entries` reads.
  brine_value max_length;  ///< Of a deque: an integer, or None.
  brine_value factory;     ///< Of a defaultdict.
  brine_string typecode;   ///< Of an array.
} brine_collection;

/// A view of a standard type: the same under every protocol and Python version. `as` may get members for new types.
typedef struct brine_python {
  brine_python_type type;
  /// ISO 8601 for dates and times, the key or offset of a zone, and `str()` of a decimal, UUID or path. Else empty.
  /// It has no room for a time's `fold`, nor for a zone of an unknown class: `brine_reading_as` gives text that does.
  brine_string text;
  union {
    brine_datetime datetime;
    brine_timedelta timedelta;
    brine_timezone timezone;
    brine_decimal decimal;
    brine_fraction fraction;
    uint8_t uuid[16];
    brine_path path;
    brine_range range;
    brine_slice slice;
    brine_collection collection;
  } as;
} brine_python;

/// Views whichever standard type the value has. What the view holds is valid while both it and the document live.
/// [Free `view`, which borrows from the graph. Thread-safe.]
BRINE_API brine_status brine_as_python(brine_value value, const brine_limits* limits, brine_python** view,
                                       brine_error** error);
/// Only for a view that `brine_as_python` made.
/// [Ends the life of `view` and of what borrows from it. Needs it to itself.]
BRINE_API void brine_python_free(brine_python* view);
/// The text that `brine_reading_as` gives for a date, time or datetime, with 0 to 999 `nanoseconds` more; or the key or
/// offset of the `zone`, if `type` is BRINE_PYTHON_TIMEZONE. A zone that has neither is BRINE_WRONG_TYPE.
/// [Free the buffer of `output`, if it has one. Thread-safe.]
BRINE_API brine_status brine_time_text(brine_python_type type, const brine_datetime* time, int32_t nanoseconds,
                                       brine_output output, brine_error** error);

// ---- Element types and NumPy ---------------------------------------------------------------------------------------

/// The numbers are those of PyTorch's `ScalarType`.
typedef int32_t brine_dtype;
enum {
  BRINE_DTYPE_UNKNOWN = -1,  ///< Of a tensor or array whose elements are none of the below.
  BRINE_DTYPE_UINT8 = 0,
  BRINE_DTYPE_INT8 = 1,
  BRINE_DTYPE_INT16 = 2,
  BRINE_DTYPE_INT32 = 3,
  BRINE_DTYPE_INT64 = 4,
  BRINE_DTYPE_FLOAT16 = 5,
  BRINE_DTYPE_FLOAT32 = 6,
  BRINE_DTYPE_FLOAT64 = 7,
  BRINE_DTYPE_COMPLEX32 = 8,
  BRINE_DTYPE_COMPLEX64 = 9,
  BRINE_DTYPE_COMPLEX128 = 10,
  BRINE_DTYPE_BOOL = 11,
  BRINE_DTYPE_QINT8 = 12,
  BRINE_DTYPE_QUINT8 = 13,
  BRINE_DTYPE_QINT32 = 14,
  BRINE_DTYPE_BFLOAT16 = 15,
  BRINE_DTYPE_QUINT4X2 = 16,
  BRINE_DTYPE_QUINT2X4 = 17,
  BRINE_DTYPE_BITS1X8 = 18,
  BRINE_DTYPE_BITS2X4 = 19,
  BRINE_DTYPE_BITS4X2 = 20,
  BRINE_DTYPE_BITS8 = 21,
  BRINE_DTYPE_BITS16 = 22,
  BRINE_DTYPE_FLOAT8_E5M2 = 23,
  BRINE_DTYPE_FLOAT8_E4M3FN = 24,
  BRINE_DTYPE_FLOAT8_E5M2FNUZ = 25,
  BRINE_DTYPE_FLOAT8_E4M3FNUZ = 26,
  BRINE_DTYPE_UINT16 = 27,
  BRINE_DTYPE_UINT32 = 28,
  BRINE_DTYPE_UINT64 = 29,
  BRINE_DTYPE_FLOAT8_E8M0FNU = 44,
  BRINE_DTYPE_FLOAT4_E2M1FN_X2 = 45,
  BRINE_DTYPE_BCOMPLEX32 = 46
};

/// PyTorch's name, such as "float32".
/// [The result is static. Thread-safe.]
BRINE_API const char* brine_dtype_name(brine_dtype dtype);
/// The dtype with this name or alias, or BRINE_DTYPE_UNKNOWN.
/// [Keeps nothing. Thread-safe.]
BRINE_API brine_dtype brine_find_dtype(brine_string name);
/// The bytes of one element: 1 where elements share a byte, and 0 for a number that is no dtype.
/// [Keeps nothing. Thread-safe.]
BRINE_API size_t brine_item_size(brine_dtype dtype);

/// For a `threads` parameter or option, where 0 and 1 both mean the calling thread alone.
enum { BRINE_ALL_CORES = -1 };

/// A view of a NumPy array, or of a scalar as an array with no dimensions. It is immutable, may be used only while the
/// document lives, and numbers its elements in row-major order.
typedef struct brine_array brine_array;

enum {
  BRINE_NUMPY_BOOLEAN = 0,
  BRINE_NUMPY_SIGNED_INTEGER = 1,
  BRINE_NUMPY_UNSIGNED_INTEGER = 2,
  BRINE_NUMPY_FLOATING = 3,
  BRINE_NUMPY_COMPLEX = 4,
  BRINE_NUMPY_BYTES = 5,
  BRINE_NUMPY_UNICODE = 6,
  BRINE_NUMPY_STRING = 7,
  BRINE_NUMPY_DATETIME = 8,
  BRINE_NUMPY_TIMEDELTA = 9,
  BRINE_NUMPY_OBJECT = 10,
  BRINE_NUMPY_RECORD = 11,
  BRINE_NUMPY_SUBARRAY = 12,
  BRINE_NUMPY_OPAQUE = 13
};

/// It borrows from the array, and may grow.
typedef struct brine_array_info {
  int32_t kind;             ///< One of BRINE_NUMPY_*.
  brine_dtype dtype;        ///< BRINE_DTYPE_UNKNOWN unless both NumPy itself and PyTorch have it.
  brine_string dtype_name;  ///< As NumPy's `str(dtype)`.
  size_t item_size;
  size_t rank;
  const int64_t* shape;
  const int64_t* strides;  ///< In bytes. NULL where the elements are Python values.
  uint64_t element_count;
  brine_bytes stored_bytes;  ///< From the first element on, at any alignment.
  size_t field_count;
  brine_string time_unit;  ///< Of a datetime or timedelta, such as "ns".
  int64_t time_multiple;
  brine_value subclass;  ///< A global, or None for a plain `ndarray`.
  bool is_scalar;
  bool is_big_endian;
  bool has_objects;
  bool has_mask;
} brine_array_info;

/// [Free `array`, which borrows from the graph. Thread-safe.]
BRINE_API brine_status brine_as_array(brine_value value, const brine_limits* limits, brine_array** array,
                                      brine_error** error);
/// What a subclass of `ndarray` saved besides the elements, such as a unit: most often one dict of attributes.
/// [`parts` borrows from the graph. Thread-safe.]
BRINE_API brine_status brine_array_own_state(brine_value value, size_t first, brine_value* parts, size_t capacity,
                                             size_t* total, brine_error** error);
/// [Ends the life of `array` and of what borrows from it. Needs it to itself.]
BRINE_API void brine_array_free(brine_array* array);
/// [`info` borrows from `array`. Thread-safe.]
BRINE_API brine_status brine_array_describe(const brine_array* array, brine_array_info* info, size_t info_size,
                                            brine_error** error);
/// Fills `size` bytes with the elements from `first` on, as `dtype`. A datetime or timedelta is its count.
/// [Keeps nothing. Thread-safe.]
BRINE_API brine_status brine_array_read_range(const brine_array* array, uint64_t first, brine_dtype dtype, void* data,
                                              size_t size, int32_t threads, brine_error** error);
/// One element: a string as UTF-8, bytes as they are, and a number or time as NumPy prints it.
/// [Free the buffer of `output`, if it has one. Thread-safe.]
BRINE_API brine_status brine_array_text(const brine_array* array, uint64_t index, brine_output output,
                                        brine_error** error);
/// The elements of an array that `has_objects`.
/// [`objects` borrows from the graph. Thread-safe.]
BRINE_API brine_status brine_array_objects(const brine_array* array, size_t first, brine_value* objects,
                                           size_t capacity, size_t* total, brine_error** error);
/// One field of every record, and its optional name, which borrows from `array`. The new array may outlive `array`.
/// [Free `field`, which borrows from the graph. `name` borrows from `array`. Thread-safe.]
BRINE_API brine_status brine_array_field(const brine_array* array, size_t index, brine_string* name,
                                         brine_array** field, brine_error** error);
/// Splits an array that `has_mask`, which cannot be read while it hides anything, into its data and its mask.
/// [Free `data` and `mask`, which borrow from the graph. Thread-safe.]
BRINE_API brine_status brine_array_unmask(const brine_array* array, brine_array** data, brine_array** mask,
                                          brine_error** error);

// ---- A whole graph in one call -------------------------------------------------------------------------------------
// For languages in which each call into C is costly. The flat form is one block with no pointers, in the machine's byte
// order, and needs no document. It starts with the root's cell, and every cell lies at a multiple of 8 bytes.

/// A value in the flat form. By `kind`, `data` is:
///
///     NONE, BOOLEAN, INTEGER, FLOATING       the bits of `brine_value.as`
///     BIG_INTEGER, STR, BYTES, BYTEARRAY     the offset in the block of `size` bytes
///
/// or else the offset of `size` cells:
///
///     TUPLE, LIST, SET, FROZENSET            the items
///     DICT                                   key, value, key, value...
///     COMPLEX                                real, imag
///     GLOBAL                                 module, name
///     OBJECT, PERSISTENT                     see BRINE_SLOT_*
///     CELL_PYTHON + PYTHON_DATE              year, month, day
///     ... TIME                               microseconds since midnight, fold, TIMEZONE or None
///     ... DATETIME                           the cells of a date, then those of a time
///     ... TIMEDELTA                          days, seconds, microseconds
///     ... TIMEZONE                           offset in microseconds or None, key, name
///     ... DECIMAL                            its `str()`
///     ... FRACTION                           numerator, denominator
///     ... UUID                               16 BYTES
///     ... PATH                               text, is_windows, is_pure
///     ... RANGE, SLICE                       start, stop, step
///     ... DEQUE                              LIST, maximum length or None
///     ... DEFAULTDICT                        DICT, factory
///     ... COUNTER, FROZENDICT                DICT
///     ... ARRAY                              LIST, typecode
///     CELL_NUMPY_SCALAR                      dtype name, `brine_dtype`, the number, count of time units, str or bytes
///     CELL_NUMPY_ARRAY                       dtype name, `brine_dtype`, shape as a TUPLE, elements; with
///                                            BRINE_VIEWS_ALL_PARTS, a LIST of what a subclass saved besides, if any
///
/// An array's elements are in row-major order: BYTES of little-endian numbers of that `brine_dtype`, which is INT64 for
/// times, or, with BRINE_DTYPE_UNKNOWN, a LIST of strs, bytes or objects. What has no such form (records, masked
/// arrays, long doubles, a broken payload) stays an OBJECT. The types of ml_dtypes are widened. An object that
/// resolves to a value is that value. With BRINE_VIEWS_ALL_PARTS, the `size` of the `brine_dtype`'s cell is the
/// nanoseconds in one unit of a time, or 0 if that is no fixed whole number.
typedef struct brine_cell {
  int32_t kind;
  uint32_t flags;
  uint64_t size;
  uint64_t data;
} brine_cell;

enum { BRINE_CELL_PYTHON = 32, BRINE_CELL_NUMPY_SCALAR = 96, BRINE_CELL_NUMPY_ARRAY = 97 };

enum {
  /// Other cells are this same value: those with the same `data`. Every cycle runs through such a cell.
  BRINE_CELL_SHARED = 1,
  BRINE_CELL_ORDERED = 2,  ///< An OrderedDict. A DICT of its attributes, or None, follows its `size` cells.
  BRINE_CELL_CREATED = 4,  ///< An object made by NEWOBJ.
  BRINE_CELL_TENSOR = 8,   ///< An object or persistent id that `brine_as_tensor` takes.
  // These come only with BRINE_VIEWS_READINGS.
  BRINE_CELL_MISSING = 16,  ///< An object or global that stands for no value, such as `pandas.NA`.
  BRINE_CELL_WHOLE = 32,    ///< An object whose reading is no guess, and leaves nothing out.
  BRINE_CELL_DEFERRED = 64  ///< An array or table whose elements are not in the block: see `brine_elements_of`.
};

/// The cells of an object or persistent id. A part that is empty or missing is None.
enum {
  BRINE_SLOT_TYPE = 0,         ///< A GLOBAL, or else what the pickle calls. Of a persistent id, the id.
  BRINE_SLOT_ARGS = 1,         ///< A TUPLE.
  BRINE_SLOT_KWARGS = 2,       ///< A DICT.
  BRINE_SLOT_ITEMS = 3,        ///< A LIST.
  BRINE_SLOT_ENTRIES = 4,      ///< A DICT, whose keys may repeat.
  BRINE_SLOT_ATTRS = 5,        ///< A DICT.
  BRINE_SLOT_STATE = 6,        ///< The state, if it gives no attributes.
  BRINE_SLOT_NATIVE = 7,       ///< The pointer of its native, as an INTEGER.
  BRINE_SLOT_NATIVE_TYPE = 8,  ///< An INTEGER.
  BRINE_SLOT_HANDLE = 9,       ///< Its `brine_value.as.handle`, as an INTEGER. None from `brine_load_flat`.
  BRINE_SLOT_CALLS = 10,       ///< With BRINE_VIEWS_ALL_PARTS: a LIST of what `brine_object_calls` gives.
  // With BRINE_VIEWS_READINGS: the role of its reading, and its content in each role that it can serve.
  BRINE_SLOT_ROLE = 11,
  BRINE_SLOT_SCALAR = 12,  ///< As text, a number or bytes.
  BRINE_SLOT_SEQUENCE = 13,
  BRINE_SLOT_MAPPING = 14,
  BRINE_SLOT_RECORD = 15,
  BRINE_SLOT_TIME = 16  ///< A TUPLE of the content, the nanoseconds and the zone.
};

/// How much of the flat form a reader understands. Each number includes the kinds, flags and slots of those before it.
enum { BRINE_VIEWS_STANDARD = 0, BRINE_VIEWS_ALL_PARTS = 1, BRINE_VIEWS_READINGS = 2 };

typedef struct brine_flatten_options {
  size_t struct_size;
  brine_limits limits;  ///< The block counts against `memory` and `work`.
  bool no_views;        ///< Leaves the standard types and NumPy's as objects.
  int64_t views;        ///< One of BRINE_VIEWS_*. The block holds nothing newer.
} brine_flatten_options;

typedef struct brine_flat {
  size_t size;            ///< Of the block.
  uint64_t bytes_read;    ///< Of the input of `brine_load_flat`.
  brine_buffer overflow;  ///< Empty if the block fits the caller's room. Else the whole block, to be freed.
} brine_flat;

/// Flattens all that `value` reaches into `room`, which may be of any size and alignment.
/// [Free `flat->overflow`. Thread-safe.]
BRINE_API brine_status brine_flatten(brine_value value, const brine_flatten_options* options, void* room,
                                     size_t capacity, brine_flat* flat, brine_error** error);
/// Loads a pickle, flattens its root and frees the document, natives included. Nothing keeps `input`.
/// [Free `flat->overflow`. Thread-safe.]
BRINE_API brine_status brine_load_flat(const void* input, size_t size, const brine_load_options* load,
                                       const brine_flatten_options* flatten, void* room, size_t capacity,
                                       brine_flat* flat, brine_error** error);
/// The same, but if any cell is BRINE_CELL_DEFERRED, the document is kept, so that you can fetch those elements through
/// their handles. If none is, `*document` is NULL.
/// [Free `flat->overflow`, and `document`, which borrows from `input`. Thread-safe.]
BRINE_API brine_status brine_load_flat_deferring(const void* input, size_t size, const brine_load_options* load,
                                                 const brine_flatten_options* flatten, void* room, size_t capacity,
                                                 brine_flat* flat, brine_document** document, brine_error** error);

// ---- Tensors -------------------------------------------------------------------------------------------------------

/// A tensor's description, and a handle through which its elements are read. It is immutable and keeps its storage
/// alive, so a tensor that you own may outlive what it came from. Elements are read in row-major order and
/// little-endian, with conj and neg applied. A sparse tensor reads as dense. A quantized one reads as its integers or,
/// in a floating dtype, dequantized.
typedef struct brine_tensor brine_tensor;

typedef int32_t brine_layout;
enum {
  BRINE_LAYOUT_STRIDED = 0,
  BRINE_LAYOUT_SPARSE_COO = 1,
  BRINE_LAYOUT_SPARSE_CSR = 2,
  BRINE_LAYOUT_SPARSE_CSC = 3,
  BRINE_LAYOUT_SPARSE_BSR = 4,
  BRINE_LAYOUT_SPARSE_BSC = 5,
  BRINE_LAYOUT_NESTED = 6,
  BRINE_LAYOUT_OTHER = 7
};

/// [The result is static. Thread-safe.]
BRINE_API const char* brine_layout_name(brine_layout layout);

/// It borrows from the tensor or state dict that it describes, and may grow.
typedef struct brine_tensor_info {
  const brine_tensor* tensor;
  brine_string name;  ///< In a state dict; else empty.
  brine_dtype dtype;
  brine_layout layout;
  brine_string dtype_name;  ///< The one to show: a dtype that brine does not know has the file's own name.
  brine_string device;
  size_t rank;
  const int64_t* shape;
  const int64_t* strides;  ///< In elements.
  int64_t storage_offset;  ///< In elements.
  uint64_t element_count;
  uint64_t size_bytes;        ///< Of the dense form.
  uint64_t identity;          ///< Equal exactly for copies of one tensor.
  uint64_t storage_identity;  ///< Equal exactly for views of one storage; 0 if it is no view of one.
  uint64_t storage_size_bytes;
  brine_string storage_key;
  int64_t quantization_axis;  ///< -1 unless it is quantized for each index along an axis.
  bool is_readable;           ///< If not, `brine_tensor_size_bytes` says why.
  bool is_contiguous;
  bool is_parameter;
  bool requires_grad;
  bool is_conj;
  bool is_neg;
  bool is_meta;
  bool is_quantized;
} brine_tensor_info;

/// A tensor, or a bare storage as one, in the graph of a checkpoint.
/// [Free `tensor`. Thread-safe.]
BRINE_API brine_status brine_as_tensor(brine_value value, brine_tensor** tensor, brine_error** error);
/// A contiguous tensor over little-endian bytes, which must be exactly as many as the shape needs.
/// [Copies `bytes` or takes it over. Free `tensor`. Thread-safe.]
BRINE_API brine_status brine_tensor_new(brine_buffer bytes, brine_dtype dtype, const int64_t* shape, size_t rank,
                                        brine_tensor** tensor, brine_error** error);
/// Another view of the storage of `base`. The strides and the offset count elements.
/// [Free `tensor`. Thread-safe.]
BRINE_API brine_status brine_tensor_new_view(const brine_tensor* base, brine_dtype dtype, const int64_t* shape,
                                             const int64_t* strides, size_t rank, int64_t offset, brine_tensor** tensor,
                                             brine_error** error);
/// A further owner of the same tensor. No elements are copied.
/// [Free `copy`. Thread-safe.]
BRINE_API brine_status brine_tensor_share(const brine_tensor* tensor, brine_tensor** copy, brine_error** error);
/// [Ends the life of `tensor` and of what borrows from it. Needs it to itself.]
BRINE_API void brine_tensor_free(brine_tensor* tensor);

/// [`info` borrows from `tensor`. Thread-safe.]
BRINE_API brine_status brine_tensor_describe(const brine_tensor* tensor, brine_tensor_info* info, size_t info_size,
                                             brine_error** error);
/// The room that a whole read as `dtype` needs, or else why the tensor cannot be read. Ask before allocating: a file
/// can describe a tensor far larger than itself.
/// [Keeps nothing. Thread-safe.]
BRINE_API brine_status brine_tensor_size_bytes(const brine_tensor* tensor, brine_dtype dtype, size_t* size,
                                               brine_error** error);
/// The elements where they lie. It fails unless they have this dtype, which must be one that C has, and are contiguous,
/// aligned and in memory as they are.
/// [`elements` borrows from `tensor`. Thread-safe.]
BRINE_API brine_status brine_tensor_view(const brine_tensor* tensor, brine_dtype dtype, brine_bytes* elements,
                                         brine_error** error);
/// The elements in their own dtype, at any alignment: shared with the input if they lie there so, else a copy. The
/// buffer may outlive the tensor.
/// [Free `elements`. Thread-safe.]
BRINE_API brine_status brine_tensor_bytes(const brine_tensor* tensor, int32_t threads, brine_buffer* elements,
                                          brine_error** error);
/// Fills `data`, at any alignment, with all the elements as `dtype`. `size` must be exact.
/// [Keeps nothing. Thread-safe.]
BRINE_API brine_status brine_tensor_read(const brine_tensor* tensor, brine_dtype dtype, void* data, size_t size,
                                         int32_t threads, brine_error** error);
/// Fills `data` with the elements from number `first` on, and fetches only what those need.
/// [Keeps nothing. Thread-safe.]
BRINE_API brine_status brine_tensor_read_range(const brine_tensor* tensor, uint64_t first, brine_dtype dtype,
                                               void* data, size_t size, int32_t threads, brine_error** error);
/// Gives all the elements as `dtype`; to a writer, in pieces of bounded size.
/// [Free the buffer of `output`, if it has one. Thread-safe.]
BRINE_API brine_status brine_tensor_stream(const brine_tensor* tensor, brine_dtype dtype, int32_t threads,
                                           brine_output output, brine_error** error);
/// The CRC-32 of `brine_tensor_bytes`.
/// [Keeps nothing. Thread-safe.]
BRINE_API brine_status brine_tensor_crc32(const brine_tensor* tensor, int32_t threads, uint32_t* crc32,
                                          brine_error** error);
/// Where the first element lies: its offset, the optional file (empty for memory) and the optional archive member.
/// BRINE_NOT_FOUND unless the input holds the elements as they are.
/// [Free `file` and `member`. Thread-safe.]
BRINE_API brine_status brine_tensor_position(const brine_tensor* tensor, uint64_t* offset, brine_buffer* file,
                                             brine_buffer* member, brine_error** error);

struct DLManagedTensor;
struct DLManagedTensorVersioned;

/// The elements as `dtype`, in a row-major tensor of DLPack's on the CPU. It is a writable copy, unless `share` allows
/// the input's own bytes, which the consumer must not write to. BRINE_UNSUPPORTED if brine was built without dlpack.h.
/// [Call the `deleter` of `exported`, which may outlive `tensor`. Thread-safe.]
BRINE_API brine_status brine_tensor_to_dlpack(const brine_tensor* tensor, brine_dtype dtype, bool share,
                                              int32_t threads, struct DLManagedTensor** exported, brine_error** error);
/// The same in the form that can say it is read-only. It needs brine to be built with DLPack 1.0 or later.
/// [Call the `deleter` of `exported`, which may outlive `tensor`. Thread-safe.]
BRINE_API brine_status brine_tensor_to_versioned_dlpack(const brine_tensor* tensor, brine_dtype dtype, bool share,
                                                        int32_t threads, struct DLManagedTensorVersioned** exported,
                                                        brine_error** error);

enum {
  BRINE_PART_STORAGE = 0,  ///< The whole storage, in one dimension.
  BRINE_PART_INDICES = 1,  ///< These three are of a sparse tensor, as PyTorch lays them out.
  BRINE_PART_COMPRESSED_INDICES = 2,
  BRINE_PART_VALUES = 3,
  BRINE_PART_INTEGERS = 4,  ///< These three are of a quantized one: value = (integer - zero point) * scale.
  BRINE_PART_SCALES = 5,
  BRINE_PART_ZERO_POINTS = 6
};

/// A part that the tensor lacks is BRINE_NOT_FOUND.
/// [Free `part`. Thread-safe.]
BRINE_API brine_status brine_tensor_part(const brine_tensor* tensor, int32_t which, brine_tensor** part,
                                         brine_error** error);

// ---- State dicts and checkpoints -----------------------------------------------------------------------------------

/// Tensors under distinct names, in order. It is immutable and keeps its tensors alive, so it may outlive what it came
/// from.
typedef struct brine_state_dict brine_state_dict;

/// [Free `state_dict`. Thread-safe.]
BRINE_API brine_status brine_state_dict_new(const brine_string* names, const brine_tensor* const* tensors, size_t count,
                                            brine_state_dict** state_dict, brine_error** error);
/// The tensors in a nested one, named "0", "1"...
/// [Free `components`. Thread-safe.]
BRINE_API brine_status brine_tensor_components(const brine_tensor* tensor, brine_state_dict** components,
                                               brine_error** error);
/// [Ends the life of `state_dict` and of what borrows from it. Needs it to itself.]
BRINE_API void brine_state_dict_free(brine_state_dict* state_dict);

/// Describes tensors, as `brine_items` copies items. `info_size` is that of one description.
/// [`infos` borrows from `state_dict`. Thread-safe.]
BRINE_API brine_status brine_state_dict_list(const brine_state_dict* state_dict, size_t first, brine_tensor_info* infos,
                                             size_t info_size, size_t capacity, size_t* total, brine_error** error);
/// The tensor with this name, or BRINE_NOT_FOUND.
/// [Free `tensor`. Thread-safe.]
BRINE_API brine_status brine_state_dict_at(const brine_state_dict* state_dict, brine_string name, brine_tensor** tensor,
                                           brine_error** error);
/// Says so, in sentences for the user, if some names were shortened, or left out because there were too many paths.
/// [`notes` borrows from `state_dict`. Thread-safe.]
BRINE_API brine_status brine_state_dict_notes(const brine_state_dict* state_dict, size_t first, brine_string* notes,
                                              size_t capacity, size_t* total, brine_error** error);

/// The subtree at `key`, such as "state_dict", with names relative to it.
/// [Free `selected`. Thread-safe.]
BRINE_API brine_status brine_state_dict_under(const brine_state_dict* state_dict, brine_string key,
                                              brine_state_dict** selected, brine_error** error);
/// Takes `prefix` off the names that have it, and keeps the others.
/// [Free `renamed`. Thread-safe.]
BRINE_API brine_status brine_state_dict_strip_prefix(const brine_state_dict* state_dict, brine_string prefix,
                                                     brine_state_dict** renamed, brine_error** error);
/// The tensors with, or without, a match for a Perl-style regular expression anywhere in their name.
/// [Free `selected`. Thread-safe.]
BRINE_API brine_status brine_state_dict_include(const brine_state_dict* state_dict, brine_string pattern,
                                                brine_state_dict** selected, brine_error** error);
/// [Free `selected`. Thread-safe.]
BRINE_API brine_status brine_state_dict_exclude(const brine_state_dict* state_dict, brine_string pattern,
                                                brine_state_dict** selected, brine_error** error);
/// Replaces each match in each name; `$1` is the first group. Two tensors that would get one name are BRINE_MISMATCH.
/// [Free `renamed`. Thread-safe.]
BRINE_API brine_status brine_state_dict_rename(const brine_state_dict* state_dict, brine_string pattern,
                                               brine_string replacement, brine_state_dict** renamed,
                                               brine_error** error);

/// Tied weights count once. It may grow.
typedef struct brine_summary {
  uint64_t tensors;
  uint64_t parameters;
  uint64_t bytes;
  uint64_t tied;    ///< The further names of tensors that are counted already.
  uint64_t hidden;  ///< Tensors that are not listed because a module's `state_dict()` leaves them out.
} brine_summary;

/// [Keeps nothing. Thread-safe.]
BRINE_API brine_status brine_state_dict_summarize(const brine_state_dict* state_dict, brine_summary* summary,
                                                  size_t summary_size, brine_error** error);

/// Where the tensor with this name goes. `size` must be exactly what the shape needs.
typedef struct brine_destination {
  brine_string name;
  void* data;
  size_t size;
  brine_dtype dtype;
  size_t rank;
  const int64_t* shape;
} brine_destination;

enum {
  BRINE_REPORT_LOADED = 0,
  BRINE_REPORT_MISSING = 1,     ///< A destination that has no tensor.
  BRINE_REPORT_UNEXPECTED = 2,  ///< A tensor that has no destination.
  BRINE_REPORT_WRONG_SHAPE = 3,
  BRINE_REPORT_WRONG_DTYPE = 4,
  BRINE_REPORT_UNREADABLE = 5
};

/// The strings are valid until it returns. `reason` is empty for the first three outcomes.
typedef brine_status (*brine_report_fn)(void* user, int32_t outcome, brine_string name, brine_string reason,
                                        brine_error** error);

typedef struct brine_load_into_options {
  size_t struct_size;
  bool partial;       ///< Loads what fits. Otherwise any difference is BRINE_MISMATCH, before a byte is written.
  bool convert;       ///< Converts a tensor to its destination's dtype.
  bool compare_only;  ///< Reports, partial or not, and reads and writes nothing.
  int32_t threads;
  brine_report_fn report;  ///< Called for each name once all else has succeeded.
  void* user;
  bool ignore_unexpected;  ///< A tensor that has no destination is no difference.
} brine_load_into_options;

/// Reads tensors into the application's own memory, as PyTorch's `load_state_dict` does into a module.
/// [Keeps nothing. Thread-safe.]
BRINE_API brine_status brine_load_into(const brine_state_dict* state_dict, const brine_destination* destinations,
                                       size_t count, const brine_load_into_options* options, brine_error** error);

/// An opened file. It is immutable.
typedef struct brine_checkpoint brine_checkpoint;

/// Opens any format, recognized by content, and reads no tensor data. Files stay mapped unless `access` says otherwise.
/// `path` may be the folder of a sharded or distributed checkpoint.
/// [Free `checkpoint`. Thread-safe.]
BRINE_API brine_status brine_open(const char* path, brine_file_access access, const brine_load_options* options,
                                  brine_checkpoint** checkpoint, brine_error** error);

/// Opens a file that an index names, and hands the source over to brine.
typedef brine_status (*brine_sibling_fn)(void* user, brine_string name, brine_source** source, brine_error** error);

/// The same for a file's content. Without the optional `siblings`, an index's files are sought beside the source's.
/// [Free `checkpoint`. Thread-safe.]
BRINE_API brine_status brine_open_source(const brine_source* source, const brine_load_options* options,
                                         brine_sibling_fn siblings, void* user, brine_checkpoint** checkpoint,
                                         brine_error** error);

/// Takes the names of a folder's files. It is valid until the callback that is given it returns.
typedef struct brine_names brine_names;
/// A name is relative, and has `/` between its parts.
/// [Copies `name`. Needs `names` to itself.]
BRINE_API brine_status brine_names_add(brine_names* names, brine_string name, brine_error** error);
/// Adds the name of every file, those in subfolders too, in any order.
typedef brine_status (*brine_list_fn)(void* user, brine_names* names, brine_error** error);

/// Opens a folder whose files the application supplies, for example from object storage. It opens the file `name` or,
/// if that is empty, the one that `brine_open` would pick. Without the optional `list`, brine can only find a file
/// whose name it is told, by you or by an index.
/// [Free `checkpoint`. Thread-safe.]
BRINE_API brine_status brine_open_folder(brine_sibling_fn open_file, brine_list_fn list, void* user, brine_string name,
                                         const brine_load_options* options, brine_checkpoint** checkpoint,
                                         brine_error** error);
/// [Ends the life of `checkpoint` and of what borrows from it. Needs it to itself.]
BRINE_API void brine_checkpoint_free(brine_checkpoint* checkpoint);

/// It borrows from the checkpoint, and may grow.
typedef struct brine_checkpoint_info {
  brine_format format;
  brine_value root;  ///< The saved object. Formats with no single pickle give a dict from names to values.
  const brine_document* document;
  const brine_format* wrappers;  ///< What was unpacked to reach the format, outermost first.
  size_t wrapper_count;
  uint64_t trailing_bytes;
} brine_checkpoint_info;

/// [`info` borrows from `checkpoint`. Thread-safe.]
BRINE_API brine_status brine_checkpoint_describe(const brine_checkpoint* checkpoint, brine_checkpoint_info* info,
                                                 size_t info_size, brine_error** error);
/// What one of the limits that it was opened with allows for the size of its files. Give that as the `floor` for work
/// on its values, whose limits would otherwise grow with their unpacked size.
/// [Keeps nothing. Thread-safe.]
BRINE_API brine_status brine_checkpoint_limit(const brine_checkpoint* checkpoint, int32_t which, uint64_t* most,
                                              brine_error** error);
/// Every global in the pickles that opening reads, once each.
/// [`globals` borrows from `checkpoint`. Thread-safe.]
BRINE_API brine_status brine_checkpoint_globals(const brine_checkpoint* checkpoint, size_t first, brine_value* globals,
                                                size_t capacity, size_t* total, brine_error** error);
/// A sentence for each choice that was made, such as among a folder's files, and each part that was not read.
/// [`notes` borrows from `checkpoint`. Thread-safe.]
BRINE_API brine_status brine_checkpoint_notes(const brine_checkpoint* checkpoint, size_t first, brine_string* notes,
                                              size_t capacity, size_t* total, brine_error** error);
/// The keys and values of safetensors' `__metadata__`.
/// [`metadata` borrows from `checkpoint`. Thread-safe.]
BRINE_API brine_status brine_checkpoint_metadata(const brine_checkpoint* checkpoint, size_t first,
                                                 brine_string_pair* metadata, size_t capacity, size_t* total,
                                                 brine_error** error);
/// Reads every archive member that has a CRC, and stores how many do in the optional `checked`.
/// [Keeps nothing. Thread-safe.]
BRINE_API brine_status brine_checkpoint_verify(const brine_checkpoint* checkpoint, size_t* checked,
                                               brine_error** error);

typedef int32_t brine_listing;
enum {
  BRINE_LISTING_STATE_DICT = 0,  ///< Of a module, the tensors that its `state_dict()` gives.
  BRINE_LISTING_ALL = 1          ///< Also those that it leaves out.
};

/// Every tensor under its dotted name, in file order.
/// [Free `state_dict`. Thread-safe.]
BRINE_API brine_status brine_checkpoint_state_dict(const brine_checkpoint* checkpoint, brine_listing listing,
                                                   brine_state_dict** state_dict, brine_error** error);
/// As `brine_checkpoint_state_dict` and then `brine_state_dict_under`, but it looks at nothing outside `key`.
/// [Free `state_dict`. Thread-safe.]
BRINE_API brine_status brine_checkpoint_state_dict_under(const brine_checkpoint* checkpoint, brine_string key,
                                                         brine_listing listing, brine_state_dict** state_dict,
                                                         brine_error** error);

// ---- Tables --------------------------------------------------------------------------------------------------------

// Arrow's C data interface. Every library that speaks it defines these, and so does <brine/tables/arrow_abi.h>.
struct ArrowSchema;
struct ArrowArray;
struct ArrowArrayStream;

/// A pandas frame, series or index, a pyarrow table or array, or a NumPy record array, as columns of Arrow.
typedef struct brine_table brine_table;

typedef struct brine_table_options {
  size_t struct_size;
  brine_limits limits;
  const brine_string* columns;  ///< Unless it is `NULL`, only these are read, in this order. Each must be readable.
  size_t column_count;
} brine_table_options;

/// Checks all that the file claims about the table. A column that cannot be read is left out, and a note says why.
/// [Free `table`, which may outlive the value's document. Thread-safe.]
BRINE_API brine_status brine_table_read(brine_value value, const brine_table_options* options, brine_table** table,
                                        brine_error** error);
/// [Ends the life of `table`, but not of what it exported. Needs it to itself.]
BRINE_API void brine_table_free(brine_table* table);

/// It may grow.
typedef struct brine_table_info {
  uint64_t row_count;
  const brine_string* names;  ///< Of the columns, and then of the levels of the index.
  size_t column_count;
  const brine_string* notes;  ///< All that was left out or changed, as sentences for the user.
  size_t note_count;
} brine_table_info;

/// [`info` borrows from `table`. Thread-safe.]
BRINE_API brine_status brine_table_describe(const brine_table* table, brine_table_info* info, size_t info_size,
                                            brine_error** error);
/// The rows in batches. They share the file's bytes where those are contiguous and aligned, and keep them alive.
/// [Release `stream` and each batch as Arrow's interface says. Thread-safe.]
BRINE_API brine_status brine_table_export_stream(const brine_table* table, struct ArrowArrayStream* stream,
                                                 brine_error** error);
/// All rows as one array of structs.
/// [Release `schema` and `array` as Arrow's interface says. Thread-safe.]
BRINE_API brine_status brine_table_export_array(const brine_table* table, struct ArrowSchema* schema,
                                                struct ArrowArray* array, brine_error** error);

// ---- Building ------------------------------------------------------------------------------------------------------
// One thread at a time may use a builder. Every value passed in is a number or comes from that builder, and every value
// made lives as long as the builder, or the document that it becomes. Text is copied.

/// [Free `builder`. Thread-safe.]
BRINE_API brine_status brine_builder_new(brine_builder** builder, brine_error** error);
/// [Ends the life of `builder` and of what borrows from it. Needs it to itself.]
BRINE_API void brine_builder_free(brine_builder* builder);
/// Moves the graph into a document. Its values stay valid; the builder can then only be freed.
/// [Free `document`. Needs `builder` to itself.]
BRINE_API brine_status brine_builder_finish(brine_builder* builder, brine_value root, brine_document** document,
                                            brine_error** error);
/// In a hook, counts work that the input can make it repeat, such as bytes copied, against the `work` limit.
/// [Keeps nothing. Needs `builder` to itself.]
BRINE_API brine_status brine_builder_spend(brine_builder* builder, uint64_t work, brine_error** error);
/// A deep copy of a part of a document, which the builder may edit. `source` may be freed afterwards.
/// [`made` borrows from `builder`. Needs `builder` to itself.]
BRINE_API brine_status brine_import(brine_builder* builder, const brine_document* source, brine_value part,
                                    brine_value* made, brine_error** error);

/// An integer of any size, from two's complement with the least significant byte first.
/// [`made` borrows from `builder`. Needs `builder` to itself.]
BRINE_API brine_status brine_make_integer(brine_builder* builder, brine_bytes twos_complement, brine_value* made,
                                          brine_error** error);
/// [`made` borrows from `builder`. Needs `builder` to itself.]
BRINE_API brine_status brine_make_complex(brine_builder* builder, double real, double imag, brine_value* made,
                                          brine_error** error);
/// [`made` borrows from `builder`. Needs `builder` to itself.]
BRINE_API brine_status brine_make_str(brine_builder* builder, brine_string text, brine_value* made,
                                      brine_error** error);
/// `kind` is BRINE_KIND_BYTES or BRINE_KIND_BYTEARRAY.
/// [Copies `bytes` or takes it over. `made` borrows from `builder`. Needs `builder` to itself.]
BRINE_API brine_status brine_make_bytes(brine_builder* builder, brine_kind kind, brine_buffer bytes, brine_value* made,
                                        brine_error** error);
/// `kind` is BRINE_KIND_TUPLE, BRINE_KIND_LIST, BRINE_KIND_SET or BRINE_KIND_FROZENSET.
/// [`made` borrows from `builder`. Needs `builder` to itself.]
BRINE_API brine_status brine_make_items(brine_builder* builder, brine_kind kind, const brine_value* items, size_t count,
                                        brine_value* made, brine_error** error);
/// [`made` borrows from `builder`. Needs `builder` to itself.]
BRINE_API brine_status brine_make_dict(brine_builder* builder, bool is_ordered, const brine_entry* entries,
                                       size_t count, brine_value* made, brine_error** error);
/// [`made` borrows from `builder`. Needs `builder` to itself.]
BRINE_API brine_status brine_make_global(brine_builder* builder, brine_string module, brine_string name,
                                         brine_value* made, brine_error** error);
/// `callee(*args)`.
/// [`made` borrows from `builder`. Needs `builder` to itself.]
BRINE_API brine_status brine_make_call(brine_builder* builder, brine_value callee, const brine_value* args,
                                       size_t count, brine_value* made, brine_error** error);
/// `type.__new__(type, *args, **kwargs)`: how an ordinary instance starts. `kwargs` is a dict, or None.
/// [`made` borrows from `builder`. Needs `builder` to itself.]
BRINE_API brine_status brine_make_object(brine_builder* builder, brine_value type, const brine_value* args,
                                         size_t count, brine_value kwargs, brine_value* made, brine_error** error);
/// [`made` borrows from `builder`. Needs `builder` to itself.]
BRINE_API brine_status brine_make_persistent(brine_builder* builder, brine_value id, brine_value* made,
                                             brine_error** error);
/// A standard type, from `type` and `as` of a view that the caller may fill in itself.
/// [`made` borrows from `builder`. Needs `builder` to itself.]
BRINE_API brine_status brine_make_python(brine_builder* builder, const brine_python* view, brine_value* made,
                                         brine_error** error);
/// A NumPy array over `bytes`. `dtype` is a code such as "<f4", "U8" or "M8[ns]".
/// [Copies `bytes` or takes it over. `made` borrows from `builder`. Needs `builder` to itself.]
BRINE_API brine_status brine_make_array(brine_builder* builder, brine_string dtype, const int64_t* shape, size_t rank,
                                        bool is_fortran_order, brine_buffer bytes, brine_value* made,
                                        brine_error** error);
/// A NumPy array of dtype object, from its elements in row-major order.
/// [`made` borrows from `builder`. Needs `builder` to itself.]
BRINE_API brine_status brine_make_object_array(brine_builder* builder, const int64_t* shape, size_t rank,
                                               const brine_value* elements, size_t count, brine_value* made,
                                               brine_error** error);
/// [`made` borrows from `builder`. Needs `builder` to itself.]
BRINE_API brine_status brine_make_scalar(brine_builder* builder, brine_string dtype, brine_bytes bytes,
                                         brine_value* made, brine_error** error);
/// A tensor, or an OrderedDict of them, in a graph for `brine_save_value`. The graph shares the tensors.
/// [`made` borrows from `builder`. Needs `builder` to itself.]
BRINE_API brine_status brine_make_tensor(brine_builder* builder, const brine_tensor* tensor, brine_value* made,
                                         brine_error** error);
/// [`made` borrows from `builder`. Needs `builder` to itself.]
BRINE_API brine_status brine_make_state_dict(brine_builder* builder, const brine_state_dict* state_dict,
                                             brine_value* made, brine_error** error);

/// `target.append(item)` for each, on a list, bytearray or object. This and the next two may fail part-way.
/// [`target` keeps the values. Needs `builder` to itself.]
BRINE_API brine_status brine_append(brine_builder* builder, brine_value target, const brine_value* items, size_t count,
                                    brine_error** error);
/// `target.add(item)` for each, on a set or object.
/// [`target` keeps the values. Needs `builder` to itself.]
BRINE_API brine_status brine_add(brine_builder* builder, brine_value target, const brine_value* items, size_t count,
                                 brine_error** error);
/// `target[key] = value` for each, on a dict, list, bytearray or object.
/// [`target` keeps the values. Needs `builder` to itself.]
BRINE_API brine_status brine_set_items(brine_builder* builder, brine_value target, const brine_entry* entries,
                                       size_t count, brine_error** error);
/// `del target[key]`, on a dict or list. A key that is not there is BRINE_NOT_FOUND.
/// [Keeps nothing. Needs `builder` to itself.]
BRINE_API brine_status brine_erase(brine_builder* builder, brine_value target, brine_value key, brine_error** error);
/// BUILD: gives an object or OrderedDict its state, usually a dict of attributes.
/// [`target` keeps the values. Needs `builder` to itself.]
BRINE_API brine_status brine_set_state(brine_builder* builder, brine_value target, brine_value state,
                                       brine_error** error);

/// The form in which a class expects its fields. A pickle does not record it, so you have to say.
typedef int32_t brine_fields_form;
enum {
  BRINE_FIELDS_DICT = 0,      ///< In `__dict__`: an ordinary class or dataclass.
  BRINE_FIELDS_SLOTS = 1,     ///< In `__slots__`.
  BRINE_FIELDS_STATE = 2,     ///< As a list for `__setstate__`: a dataclass that is frozen and has slots.
  BRINE_FIELDS_PYDANTIC = 3,  ///< A model of pydantic 2.
  BRINE_FIELDS_PYDANTIC1 = 4  ///< A model of pydantic 1.
};

/// Gives an object from `brine_make_object` its fields, in the order in which its class declares them.
/// [`target` keeps the values. Needs `builder` to itself.]
BRINE_API brine_status brine_set_fields(brine_builder* builder, brine_value target, brine_fields_form form,
                                        const brine_entry* fields, size_t count, brine_error** error);
/// Has Python call `callee(*args)` once an object has its state, and drop the result.
/// [`target` keeps the values. Needs `builder` to itself.]
BRINE_API brine_status brine_add_call(brine_builder* builder, brine_value target, brine_value callee,
                                      const brine_value* args, size_t count, brine_error** error);
/// Attaches a native to an object or persistent id. brine takes the native over even if the call fails.
/// [Takes `native` over. Needs `builder` to itself.]
BRINE_API brine_status brine_attach(brine_builder* builder, brine_value target, brine_native native,
                                    brine_error** error);

// ---- Writing -------------------------------------------------------------------------------------------------------

/// Asked once about each object and persistent id. To have another value written in its place, such as a persistent id,
/// set `is_replaced`. The builder also accepts the values that are being written.
typedef brine_status (*brine_replace_fn)(void* user, brine_value value, brine_builder* builder, bool* is_replaced,
                                         brine_value* replacement, brine_error** error);
/// Protocol 5's `buffer_callback`: asked about each bytes or bytearray. Clear `is_in_band` to carry it out of band.
typedef brine_status (*brine_in_band_fn)(void* user, brine_value value, bool* is_in_band, brine_error** error);

typedef struct brine_dump_options {
  size_t struct_size;
  brine_limits limits;
  bool has_protocol;
  int32_t protocol;  ///< 0 to 5; by default 4.
  brine_replace_fn replace;
  brine_in_band_fn in_band;
  void* user;
  const brine_document* document;  ///< Its `brine_document_calls` are written too.
  brine_note_fn note;              ///< Told of each class that the protocol has to write as another.
  bool respell;                    ///< Lets an old protocol express newer things, through the calls that CPython uses.
} brine_dump_options;

/// Writes a pickle that gives an equal graph, with the same sharing.
/// [Free the buffer of `output`, if it has one. Thread-safe.]
BRINE_API brine_status brine_dump(brine_value root, const brine_dump_options* options, brine_output output,
                                  brine_error** error);

/// Writes one pickle of protocol 4 from steps, which is several times as fast as building a graph and dumping it. It
/// writes a tree: for sharing, cycles or another protocol, use a builder and `brine_dump`.
typedef struct brine_pickle_writer brine_pickle_writer;

/// A step is a `brine_value`. One of an ordinary kind adds that value, whose document or builder must outlive the
/// writer; what two such values share may be written twice. Or it has one of these kinds.
enum {
  BRINE_STEP_STR = 32,    ///< Adds the next `as.integer` bytes of the text as a str.
  BRINE_STEP_BYTES = 33,  ///< The same as bytes.
  BRINE_STEP_TUPLE = 34,  ///< This and the next two open a container, but not as a key.
  BRINE_STEP_LIST = 35,
  BRINE_STEP_DICT = 36,   ///< It takes keys and values in turn.
  BRINE_STEP_CLOSE = 37,  ///< Two keys that are equal in Python are BRINE_OUT_OF_RANGE.
  BRINE_STEP_FINISH = 38  ///< Ends the pickle after its one value, and passes on the bytes that are still held back.
};

/// [Keeps `write` and `user`. Free `writer`. Thread-safe.]
BRINE_API brine_status brine_pickle_writer_new(brine_write_fn write, void* user, brine_pickle_writer** writer,
                                               brine_error** error);
/// Takes the next steps, which must use all of `text`. After a failure the writer can only be freed.
/// [Keeps the values among `steps`. Needs `writer` to itself.]
BRINE_API brine_status brine_pickle_writer_take(brine_pickle_writer* writer, const brine_value* steps, size_t count,
                                                brine_bytes text, brine_error** error);
/// [Ends the life of `writer` and of what borrows from it. Needs it to itself.]
BRINE_API void brine_pickle_writer_free(brine_pickle_writer* writer);

/// Called every few megabytes with how many bytes are done. To cancel, return a failure.
typedef brine_status (*brine_progress_fn)(void* user, uint64_t done, uint64_t total, brine_error** error);

typedef struct brine_save_options {
  size_t struct_size;
  brine_limits limits;
  bool has_dtype;
  brine_dtype dtype;  ///< A floating dtype for all floating and quantized tensors.
  int32_t threads;
  brine_progress_fn progress;
  void* user;
  brine_note_fn note;                 ///< Told of each loss, such as numbers that `dtype` made infinite.
  brine_string dtype_pattern;         ///< Limits `dtype` to the names with a match, and the tensors tied to those.
  const brine_string_pair* metadata;  ///< For safetensors.
  size_t metadata_count;
  bool tied_once;  ///< For the formats that cannot tie weights: writes each under its first name only.
  bool trim;       ///< For a PyTorch zip: leaves out the parts of a storage that no tensor uses.
} brine_save_options;

/// Writes BRINE_FORMAT_PYTORCH_ZIP, which loads with `weights_only=True`, BRINE_FORMAT_SAFETENSORS, BRINE_FORMAT_NPZ,
/// or for one tensor BRINE_FORMAT_NPY.
/// [Free the buffer of `output`, if it has one. Thread-safe.]
BRINE_API brine_status brine_save(const brine_state_dict* state_dict, brine_format format,
                                  const brine_save_options* options, brine_output output, brine_error** error);
/// Writes Hugging Face's shards and their index, all or nothing, for a path such as "out/model.safetensors".
/// [Keeps nothing. Thread-safe.]
BRINE_API brine_status brine_save_shards(const brine_state_dict* state_dict, const char* path, uint64_t max_shard_size,
                                         const brine_save_options* options, brine_error** error);
/// Writes any graph as `torch.save` would.
/// [Free the buffer of `output`, if it has one. Thread-safe.]
BRINE_API brine_status brine_save_value(brine_value root, const brine_save_options* options, brine_output output,
                                        brine_error** error);

/// Picks and renames tensors, and hands the new state dict over to brine. `all` is valid until it returns.
typedef brine_status (*brine_select_fn)(void* user, const brine_state_dict* all, brine_state_dict** selected,
                                        brine_error** error);

typedef struct brine_convert_options {
  size_t struct_size;
  const brine_load_options* load;  ///< Its limits hold for the whole conversion.
  const brine_save_options* save;
  brine_format format;  ///< One that `brine_save` writes, or PICKLE; by default, as the output's extension says.
  brine_listing listing;
  bool has_protocol;
  int32_t protocol;        ///< For a pickle.
  brine_select_fn select;  ///< With it, or with BRINE_LISTING_ALL, the output is a flat state dict.
  brine_note_fn note;      ///< Called once the output is written.
  void* user;
  brine_file_access access;  ///< To the input.
  brine_strings drop;        ///< Paths to remove. In a PyTorch zip or a pickle all else stays, classes included.
  uint64_t max_shard_size;   ///< If not 0, writes a flat state dict as `brine_save_shards` does.
  brine_string under;        ///< If not empty, a selection before `select`, as by `brine_checkpoint_state_dict_under`.
  bool keep_classes;         ///< Leaves every class in a PyTorch zip, also when nothing is dropped.
  bool respell;              ///< For a pickle: as in `brine_dump_options`.
} brine_convert_options;

/// It may grow.
typedef struct brine_convert_report {
  size_t tensors;  ///< The names written.
  size_t hidden;   ///< The tensors that modules hide.
} brine_convert_report;

/// Converts a file as `brine convert` does. `output` is written whole or not at all, and may be the input. The report
/// is optional.
/// [Keeps nothing. Thread-safe.]
BRINE_API brine_status brine_convert_file(const char* input, const char* output, const brine_convert_options* options,
                                          brine_convert_report* report, size_t report_size, brine_error** error);

// ---- Statistics, differences and checks ----------------------------------------------------------------------------
// Only brine makes the reports and their parts, which may all grow. A report owns what it points to.

/// Steps that pick and rename tensors, in the order in which they apply, as the `brine_state_dict_*` functions do.
typedef struct brine_selection {
  brine_listing listing;
  brine_string under;  ///< Empty for none.
  brine_strings strip_prefixes;
  brine_strings includes;  ///< A name stays if it has a match for any of them.
  brine_strings excludes;
  const brine_string_pair* renames;  ///< A pattern and its replacement.
  size_t rename_count;
} brine_selection;

typedef struct brine_stats_options {
  size_t struct_size;
  brine_selection selection;
  size_t bins;  ///< For histograms, which take a second pass.
  int32_t threads;
  brine_progress_fn progress;
  void* user;
} brine_stats_options;

typedef struct brine_tensor_stats {
  brine_string name;
  uint64_t count, nan, inf, zeros;
  bool has_finite;             ///< Whether any element is finite.
  double min, max, mean, std;  ///< Of those. Only the JSON has integers beyond 2^53 exactly.
  const uint64_t* histogram;   ///< Counts in equal steps from `min` to `max`.
  size_t bins;
  const brine_error* unreadable;  ///< Why there are no figures, or NULL.
} brine_tensor_stats;

typedef struct brine_stats_report {
  const brine_tensor_stats* const* tensors;
  size_t count;
  brine_strings notes;  ///< For each step of the selection that matched nothing.
  brine_string json;    ///< As `brine stats --json` prints it.
} brine_stats_report;

/// The figures of each tensor, within the limits that the checkpoint was opened with.
/// [Free `report`. Thread-safe.]
BRINE_API brine_status brine_stats(const brine_checkpoint* checkpoint, const brine_stats_options* options,
                                   brine_stats_report** report, brine_error** error);
/// [Ends the life of `report` and of what borrows from it. Needs it to itself.]
BRINE_API void brine_stats_report_free(brine_stats_report* report);

typedef struct brine_diff_options {
  size_t struct_size;
  brine_selection selection;  ///< For both sides.
  bool has_tolerance;         ///< Numbers are then equal if `|a - b| <= atol + rtol * |b|`, whatever their dtypes.
  double atol, rtol;
  bool tensors_only;
  int32_t threads;
  brine_progress_fn progress;
  void* user;
} brine_diff_options;

enum { BRINE_CHANGE_SHAPE = 0, BRINE_CHANGE_DTYPE = 1, BRINE_CHANGE_ELEMENTS = 2, BRINE_CHANGE_VALUE = 3 };

/// A name that both files have, but whose values differ.
typedef struct brine_change {
  brine_string name;
  int32_t kind;       ///< The first of BRINE_CHANGE_* that applies. VALUE is for anything but two tensors.
  brine_string a, b;  ///< For people: "float32 [2, 3]", or the start of a value's `repr`.
  uint64_t compared, differing;
  uint64_t not_finite;                ///< The numbers that differ because one is a NaN or an infinity.
  double max_abs_diff, max_rel_diff;  ///< Of the others; NaN if there are none.
} brine_change;

typedef struct brine_diff_report {
  bool is_same;
  brine_strings only_in_a, only_in_b;
  const brine_change* const* changed;
  size_t changed_count;
  const brine_string_pair* not_compared;  ///< A name that one side could not read, and why.
  size_t not_compared_count;
  uint64_t same_tensors;
  brine_strings notes;
  brine_string json;  ///< As `brine diff --json` prints it.
} brine_diff_report;

/// Compares tensors by name, and the other values by path. Order does not matter, and NaN equals NaN.
/// [Free `report`. Thread-safe.]
BRINE_API brine_status brine_diff(const brine_checkpoint* a, const brine_checkpoint* b,
                                  const brine_diff_options* options, brine_diff_report** report, brine_error** error);
/// [Ends the life of `report` and of what borrows from it. Needs it to itself.]
BRINE_API void brine_diff_report_free(brine_diff_report* report);

typedef struct brine_check_options {
  size_t struct_size;
  const brine_load_options* load;  ///< With `strict`, a file fails if it names an unknown global.
  brine_strings allow;             ///< Globals that count as known. A `*` stands for any text: "omegaconf.*".
  bool each;                       ///< Gives each pickle in a file its own report, as "FILE#1" and so on.
  brine_file_access access;
  int32_t threads;
  brine_progress_fn progress;
  void* user;
} brine_check_options;

/// What was found in one file. Globals are written `module.name`.
typedef struct brine_file_check {
  brine_string file;
  brine_format format;
  brine_strings globals;
  brine_strings unknown;  ///< The globals that are neither known data nor allowed.
  brine_strings refused;  ///< In strict mode the same; otherwise none.
  uint64_t tensors, unreadable_tensors, verified_crcs;
  brine_strings notes;       ///< For each part that was not examined.
  const brine_error* error;  ///< Why the file fails, or NULL.
  brine_string json;         ///< The line that `brine check --json` prints.
} brine_file_check;

typedef struct brine_check_report {
  bool is_ok;
  const brine_file_check* const* files;
  size_t count;
  const brine_string_pair* skipped;  ///< A file that is no pickle, array or checkpoint, and what it is.
  size_t skipped_count;
} brine_check_report;

/// Decodes a file, or every pickle and checkpoint under a folder, and verifies each CRC. The call succeeds even for a
/// missing or faulty file; the report has the error.
/// [Free `report`. Thread-safe.]
BRINE_API brine_status brine_check(const char* path, const brine_check_options* options, brine_check_report** report,
                                   brine_error** error);
/// [Free `report`. Thread-safe.]
BRINE_API brine_status brine_check_source(const brine_source* source, const brine_check_options* options,
                                          brine_check_report** report, brine_error** error);
/// [Ends the life of `report` and of what borrows from it. Needs it to itself.]
BRINE_API void brine_check_report_free(brine_check_report* report);

// ---- The inline functions ------------------------------------------------------------------------------------------

#ifndef BRINE_FFI
// NOLINTBEGIN(misc-definitions-in-headers): one file of the library exports them
BRINE_INLINE brine_string brine_str(const char* text) {
  brine_string string = {text, text ? strlen(text) : 0};
  return string;
}
BRINE_INLINE brine_buffer brine_copy(const void* data, size_t size) {
  brine_buffer buffer = {data, size, NULL, NULL};
  return buffer;
}
BRINE_INLINE brine_output brine_to_buffer(brine_buffer* buffer) {
  brine_output output = {buffer, NULL, NULL, NULL};
  return output;
}
BRINE_INLINE brine_output brine_to_file(const char* path) {
  brine_output output = {NULL, path, NULL, NULL};
  return output;
}
BRINE_INLINE brine_output brine_to_writer(brine_write_fn write, void* user) {
  brine_output output = {NULL, NULL, write, user};
  return output;
}
BRINE_INLINE brine_value brine_none(void) {
  brine_value value = {BRINE_KIND_NONE, {0}};
  return value;
}
BRINE_INLINE brine_value brine_boolean(bool truth) {
  brine_value value = {BRINE_KIND_BOOLEAN, {truth}};
  return value;
}
BRINE_INLINE brine_value brine_integer(int64_t number) {
  brine_value value = {BRINE_KIND_INTEGER, {number}};
  return value;
}
BRINE_INLINE brine_value brine_floating(double number) {
  brine_value value = {BRINE_KIND_FLOATING, {0}};
  value.as.floating = number;
  return value;
}
BRINE_INLINE bool brine_is(brine_value one, brine_value other) {
  return one.kind == other.kind && one.as.handle == other.as.handle;
}
// NOLINTEND(misc-definitions-in-headers)
#endif

// NOLINTEND(modernize-use-nullptr)
#ifdef __cplusplus
}
#endif

#endif
