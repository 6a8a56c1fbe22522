// A grammar of pickled values.

#include <algorithm>

#include "mutator/mutator.hpp"

namespace brine::fuzz {
namespace {

// In a rule, % is any value, # an integer, $ a string, @ a global and & a value from the memo.
// clang-format off
constexpr std::string_view atoms[] = {
    "#", "#", "#", "$", "$", "@", "&", "N", "\x88", "\x89", ")", "]", "}", "\x8f", "Fnan\n", "F-0.0\n", "F1.0\n", "F1e400\n",
    "F9007199254740993\n", "L18446744073709551616L\n", "L-9223372036854775809\n", "C\002ab", "U\x01\xff", "\x97",
    "\x82\x01", "Pid\n",
};
constexpr std::string_view compounds[] = {
    "%\x85", "%%\x86", "##\x86", "(%%%t", "(###l", "(%%l", "($%$%d", "(%%%%d", "(#####$###$###$##$#$#$#d", "\x8f(%%\x90",
    "(%%\x91", "%Q", "%2\x86", "]q\x01%a", "}q\x02$%s", "@)R", "@%\x85R", "@(%%tR", "@(%%%tR", "@)\x81}$%sb", "@)\x81q\x03%b",
    "@)\x81N}$%s\206b", "@%\x85}$%s\x92", "@)R(%%e", "@)R(%%u", "@)R(%\x90", "(@%o", "%)R",
    "ccopyreg\n_reconstructor\n(@@%tR", "ccollections\nOrderedDict\n)R($%$%u", "cbuiltins\ngetattr\n(@$tR",
    "cbuiltins\ncomplex\n(##tR", "c_codecs\nencode\n($Vlatin1\ntR", "cnumpy\ndtype\n($\x89\x88tR",
    "cfunctools\npartial\n(@tR(@%\x85}Ntb",
};
constexpr std::string_view strings[] = {
    "", "a", "b", "0", "1", "a.b", "\x1b[2J\"\\\n", "\xe2\x80\xae", "\xed\xa0\x80", "\xf0\x9f\x98\x80", "latin1", "utf-8", "cpu",
    "cuda:1", "meta", "storage", "__new__", "_parameters", "_buffers", "_modules", "f4", "i8", "U2", "S0", "V8", "O8", "M8", "<",
    ">", "|", "1E+9", "-sNaN1", "1/3", "__metadata__",
};
constexpr std::string_view globals[] = {
    "m\nC", "m\nNative", "m\nAlias", "m\nCyclic", "m\nRaw", "builtins\nset", "builtins\nfrozenset", "builtins\nbytes",
    "builtins\nbytearray", "builtins\ncomplex", "builtins\nlist", "builtins\ndict", "builtins\ntuple", "builtins\nobject",
    "builtins\nint", "builtins\nfloat", "builtins\nstr", "builtins\nrange", "builtins\nslice", "builtins\nfrozendict",
    "__builtin__\nunicode", "copyreg\n__newobj__", "copyreg\n__newobj_ex__", "collections\nOrderedDict", "collections\ndeque",
    "collections\nCounter", "collections\ndefaultdict", "datetime\ndate", "datetime\ntime", "datetime\ndatetime",
    "datetime\ntimedelta", "datetime\ntimezone", "decimal\nDecimal", "fractions\nFraction", "uuid\nUUID", "array\narray",
    "pathlib\nPureWindowsPath", "pathlib\nPosixPath", "numpy\ndtype", "numpy\nndarray", "numpy.core.multiarray\nscalar",
    "numpy.core.numeric\n_frombuffer", "joblib.numpy_pickle\nNumpyArrayWrapper", "torch\nSize", "torch\ndevice",
    "torch\nFloatStorage", "torch\nLongStorage", "torch\nByteStorage", "torch\nBoolStorage", "torch\nQUInt4x2Storage",
    "torch\nComplexFloatStorage", "torch\nFloatTensor", "torch\nTensor", "torch\nfloat16", "torch\nfloat8_e5m2", "torch\nqint8",
    "torch.storage\nUntypedStorage", "torch.storage\n_load_from_bytes", "torch._utils\n_rebuild_tensor",
    "torch._utils\n_rebuild_tensor_v2", "torch._utils\n_rebuild_tensor_v3", "torch._utils\n_rebuild_parameter",
    "torch._utils\n_rebuild_sparse_tensor", "torch._utils\n_rebuild_qtensor", "torch._utils\n_rebuild_nested_tensor",
    "torch._utils\n_rebuild_meta_tensor_no_storage", "torch._utils\n_rebuild_device_tensor_from_numpy",
    "torch._tensor\n_rebuild_from_type_v2", "torch.jit._pickle\nbuild_intlist",
};
// clang-format on

}  // namespace

std::string little_endian(std::uint64_t number, std::size_t size) {
  std::string bytes;
  for (; size > 0; --size, number >>= 8U) bytes += static_cast<char>(number);
  return bytes;
}

std::string counted(char opcode, std::string_view bytes) {
  return (opcode + little_endian(bytes.size(), 4)).append(bytes);
}

std::string generate_integer(std::int64_t number) {
  return number >= 0 && number < 256 ? 'K' + little_endian(number, 1) : "\x8a\x08" + little_endian(number, 8);
}

std::string generate_global(Mutator& mutator) { return 'c' + std::string(mutator.pick(globals)) + '\n'; }

std::string generate_value(Mutator& mutator) {
  std::string opcodes;
  std::string pending = "%";  // in reverse
  for (std::size_t compounds_left = mutator.below(5); !pending.empty();) {
    const char next = pending.back();
    pending.pop_back();
    switch (next) {
      case '#': opcodes += generate_integer(mutator.number()); break;
      case '$': opcodes += counted('X', mutator.pick(strings)); break;
      case '@': opcodes += generate_global(mutator); break;
      case '&': opcodes += 'h' + little_endian(mutator.below(4), 1); break;
      case '%': {
        const bool is_compound = compounds_left > 0 && (opcodes.empty() || mutator.one_in(2));
        if (is_compound) --compounds_left;
        const std::string_view rule = is_compound ? mutator.pick(compounds) : mutator.pick(atoms);
        pending.append(rule.rbegin(), rule.rend());
        break;
      }
      default: opcodes += next;
    }
  }
  return opcodes;
}

}  // namespace brine::fuzz
