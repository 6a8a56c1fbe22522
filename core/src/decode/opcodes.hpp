#pragma once

#include <brine/internal/fail.hpp>

#include <cstdint>
#include <string_view>

namespace brine::detail {

inline constexpr int highest_protocol = 5;

/// How an opcode's argument is written.
enum class Operand : std::uint8_t {
  none,
  uint1,
  uint2,
  uint4,
  uint8,
  int4,
  float8,
  long1,  ///< Here and below, a digit is the size of the length that comes first.
  long4,
  string1,
  string4,
  unicode1,
  unicode4,
  unicode8,
  bytes1,
  bytes4,
  bytes8,
  int_line,
  long_line,
  index_line,
  float_line,
  string_line,
  unicode_line,
  ascii_line,
  name_lines,
};

// Every opcode: its name here and in pickletools, its byte, its argument, and what it does to the stack.
// clang-format off
#define BRINE_OPCODES(X)                                                                             \
  X(int_text,         "INT",              'I',  int_line)     /* -> int or bool */                   \
  X(binint,           "BININT",           'J',  int4)         /* -> int */                           \
  X(binint1,          "BININT1",          'K',  uint1)        /* -> int */                           \
  X(binint2,          "BININT2",          'M',  uint2)        /* -> int */                           \
  X(long_text,        "LONG",             'L',  long_line)    /* -> int */                           \
  X(long1,            "LONG1",            0x8A, long1)        /* -> int */                           \
  X(long4,            "LONG4",            0x8B, long4)        /* -> int */                           \
  X(float_text,       "FLOAT",            'F',  float_line)   /* -> float */                         \
  X(binfloat,         "BINFLOAT",         'G',  float8)       /* -> float */                         \
  X(none,             "NONE",             'N',  none)         /* -> None */                          \
  X(newtrue,          "NEWTRUE",          0x88, none)         /* -> True */                          \
  X(newfalse,         "NEWFALSE",         0x89, none)         /* -> False */                         \
  X(string,           "STRING",           'S',  string_line)  /* -> Python 2 str */                  \
  X(binstring,        "BINSTRING",        'T',  string4)      /* -> Python 2 str */                  \
  X(short_binstring,  "SHORT_BINSTRING",  'U',  string1)      /* -> Python 2 str */                  \
  X(unicode,          "UNICODE",          'V',  unicode_line) /* -> str */                           \
  X(short_binunicode, "SHORT_BINUNICODE", 0x8C, unicode1)     /* -> str */                           \
  X(binunicode,       "BINUNICODE",       'X',  unicode4)     /* -> str */                           \
  X(binunicode8,      "BINUNICODE8",      0x8D, unicode8)     /* -> str */                           \
  X(short_binbytes,   "SHORT_BINBYTES",   'C',  bytes1)       /* -> bytes */                         \
  X(binbytes,         "BINBYTES",         'B',  bytes4)       /* -> bytes */                         \
  X(binbytes8,        "BINBYTES8",        0x8E, bytes8)       /* -> bytes */                         \
  X(bytearray8,       "BYTEARRAY8",       0x96, bytes8)       /* -> bytearray */                     \
  X(next_buffer,      "NEXT_BUFFER",      0x97, none)         /* -> buffer */                        \
  X(readonly_buffer,  "READONLY_BUFFER",  0x98, none)         /* buffer -> bytes */                  \
  X(empty_tuple,      "EMPTY_TUPLE",      ')',  none)         /* -> () */                            \
  X(tuple1,           "TUPLE1",           0x85, none)         /* a -> (a,) */                        \
  X(tuple2,           "TUPLE2",           0x86, none)         /* a b -> (a, b) */                    \
  X(tuple3,           "TUPLE3",           0x87, none)         /* a b c -> (a, b, c) */               \
  X(tuple,            "TUPLE",            't',  none)         /* mark items -> tuple */              \
  X(empty_list,       "EMPTY_LIST",       ']',  none)         /* -> [] */                            \
  X(list,             "LIST",             'l',  none)         /* mark items -> list */               \
  X(append,           "APPEND",           'a',  none)         /* target item -> target */            \
  X(appends,          "APPENDS",          'e',  none)         /* target mark items -> target */      \
  X(empty_dict,       "EMPTY_DICT",       '}',  none)         /* -> {} */                            \
  X(dict,             "DICT",             'd',  none)         /* mark pairs -> dict */               \
  X(setitem,          "SETITEM",          's',  none)         /* target key value -> target */       \
  X(setitems,         "SETITEMS",         'u',  none)         /* target mark pairs -> target */      \
  X(empty_set,        "EMPTY_SET",        0x8F, none)         /* -> set() */                         \
  X(additems,         "ADDITEMS",         0x90, none)         /* target mark items -> target */      \
  X(frozenset,        "FROZENSET",        0x91, none)         /* mark items -> frozenset */          \
  X(mark,             "MARK",             '(',  none)         /* -> mark */                          \
  X(pop,              "POP",              '0',  none)         /* item or mark -> */                  \
  X(pop_mark,         "POP_MARK",         '1',  none)         /* mark items -> */                    \
  X(dup,              "DUP",              '2',  none)         /* a -> a a */                         \
  X(get,              "GET",              'g',  index_line)   /* -> memo[n] */                       \
  X(binget,           "BINGET",           'h',  uint1)        /* -> memo[n] */                       \
  X(long_binget,      "LONG_BINGET",      'j',  uint4)        /* -> memo[n] */                       \
  X(put,              "PUT",              'p',  index_line)   /* memo[n] = top */                    \
  X(binput,           "BINPUT",           'q',  uint1)        /* memo[n] = top */                    \
  X(long_binput,      "LONG_BINPUT",      'r',  uint4)        /* memo[n] = top */                    \
  X(memoize,          "MEMOIZE",          0x94, none)         /* memo[len(memo)] = top */            \
  X(global,           "GLOBAL",           'c',  name_lines)   /* -> global */                        \
  X(stack_global,     "STACK_GLOBAL",     0x93, none)         /* module name -> global */            \
  X(ext1,             "EXT1",             0x82, uint1)        /* -> global */                        \
  X(ext2,             "EXT2",             0x83, uint2)        /* -> global */                        \
  X(ext4,             "EXT4",             0x84, int4)         /* -> global */                        \
  X(reduce,           "REDUCE",           'R',  none)         /* callee args -> object */            \
  X(newobj,           "NEWOBJ",           0x81, none)         /* class args -> object */             \
  X(newobj_ex,        "NEWOBJ_EX",        0x92, none)         /* class args kwargs -> object */      \
  X(inst,             "INST",             'i',  name_lines)   /* mark args -> object */              \
  X(obj,              "OBJ",              'o',  none)         /* mark class args -> object */        \
  X(build,            "BUILD",            'b',  none)         /* object state -> object */           \
  X(persid,           "PERSID",           'P',  ascii_line)   /* -> persistent */                    \
  X(binpersid,        "BINPERSID",        'Q',  none)         /* id -> persistent */                 \
  X(proto,            "PROTO",            0x80, uint1)        /* declares the protocol */            \
  X(frame,            "FRAME",            0x95, uint8)        /* the next n bytes are one frame */   \
  X(stop,             "STOP",             '.',  none)         /* result -> */
// clang-format on

enum class Op : std::uint8_t {
#define BRINE_ENUMERATOR(op, name, code, operand) op = (code),
  BRINE_OPCODES(BRINE_ENUMERATOR)
#undef BRINE_ENUMERATOR
};

struct OpInfo {
  std::string_view name;  ///< Empty for a byte that is no opcode.
  Operand operand = Operand::none;
};

constexpr OpInfo info_of(Op code) noexcept {
  switch (code) {
#define BRINE_CASE(op, name, code, operand) \
  case Op::op: return {name, Operand::operand};
    BRINE_OPCODES(BRINE_CASE)
#undef BRINE_CASE
  }
  return {};
}

[[noreturn]] inline void fail_unknown(Op code) {
  fail(ErrorCode::malformed, "0x{:02x} is not a pickle opcode", static_cast<unsigned>(code));
}

}  // namespace brine::detail
