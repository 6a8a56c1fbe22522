#include "decode/python2_names.hpp"

#include <brine/internal/words.hpp>

namespace brine::detail {
namespace {

template <class Name>
struct Renaming {
  Name python2;
  Name python3;
};

constexpr Renaming<std::string_view> renamed_modules[] = {
    {"BaseHTTPServer", "http.server"},
    {"ConfigParser", "configparser"},
    {"Cookie", "http.cookies"},
    {"Dialog", "tkinter.dialog"},
    {"HTMLParser", "html.parser"},
    {"Queue", "queue"},
    {"ScrolledText", "tkinter.scrolledtext"},
    {"SimpleXMLRPCServer", "xmlrpc.server"},
    {"SocketServer", "socketserver"},
    {"Tkconstants", "tkinter.constants"},
    {"Tkdnd", "tkinter.dnd"},
    {"Tkinter", "tkinter"},
    {"__builtin__", "builtins"},
    {"_abcoll", "collections.abc"},
    {"_winreg", "winreg"},
    {"anydbm", "dbm"},
    {"commands", "subprocess"},
    {"cookielib", "http.cookiejar"},
    {"copy_reg", "copyreg"},
    {"dbhash", "dbm.bsd"},
    {"dbm", "dbm.ndbm"},
    {"dumbdbm", "dbm.dumb"},
    {"dummy_thread", "_dummy_thread"},
    {"gdbm", "dbm.gnu"},
    {"htmlentitydefs", "html.entities"},
    {"httplib", "http.client"},
    {"markupbase", "_markupbase"},
    {"repr", "reprlib"},
    {"robotparser", "urllib.robotparser"},
    {"test.test_support", "test.support"},
    {"thread", "_thread"},
    {"tkColorChooser", "tkinter.colorchooser"},
    {"tkCommonDialog", "tkinter.commondialog"},
    {"tkFileDialog", "tkinter.filedialog"},
    {"tkFont", "tkinter.font"},
    {"tkMessageBox", "tkinter.messagebox"},
    {"tkSimpleDialog", "tkinter.simpledialog"},
    {"ttk", "tkinter.ttk"},
    {"urllib2", "urllib.request"},
    {"urlparse", "urllib.parse"},
    {"xmlrpclib", "xmlrpc.client"},
};

/// Modules that Python 3 merged into others, so that the way back is not theirs.
constexpr Renaming<std::string_view> merged_modules[] = {
    {"CGIHTTPServer", "http.server"},
    {"DocXMLRPCServer", "xmlrpc.server"},
    {"FileDialog", "tkinter.filedialog"},
    {"SimpleDialog", "tkinter.simpledialog"},
    {"SimpleHTTPServer", "http.server"},
    {"StringIO", "io"},
    {"UserDict", "collections"},
    {"UserList", "collections"},
    {"UserString", "collections"},
    {"_elementtree", "xml.etree.ElementTree"},
    {"cPickle", "pickle"},
    {"cStringIO", "io"},
    {"whichdb", "dbm"},
};

constexpr Renaming<GlobalName> renamed_globals[] = {
    {{"UserDict", "IterableUserDict"}, {"collections", "UserDict"}},
    {{"UserList", "UserList"}, {"collections", "UserList"}},
    {{"UserString", "UserString"}, {"collections", "UserString"}},
    {{"__builtin__", "intern"}, {"sys", "intern"}},
    {{"__builtin__", "long"}, {"builtins", "int"}},
    {{"__builtin__", "reduce"}, {"functools", "reduce"}},
    {{"__builtin__", "unichr"}, {"builtins", "chr"}},
    {{"__builtin__", "unicode"}, {"builtins", "str"}},
    {{"__builtin__", "xrange"}, {"builtins", "range"}},
    {{"_multiprocessing", "Connection"}, {"multiprocessing.connection", "Connection"}},
    {{"_socket", "fromfd"}, {"socket", "fromfd"}},
    {{"itertools", "ifilter"}, {"builtins", "filter"}},
    {{"itertools", "ifilterfalse"}, {"itertools", "filterfalse"}},
    {{"itertools", "imap"}, {"builtins", "map"}},
    {{"itertools", "izip"}, {"builtins", "zip"}},
    {{"itertools", "izip_longest"}, {"itertools", "zip_longest"}},
    {{"multiprocessing", "AuthenticationError"}, {"multiprocessing.context", "AuthenticationError"}},
    {{"multiprocessing", "BufferTooShort"}, {"multiprocessing.context", "BufferTooShort"}},
    {{"multiprocessing", "ProcessError"}, {"multiprocessing.context", "ProcessError"}},
    {{"multiprocessing", "TimeoutError"}, {"multiprocessing.context", "TimeoutError"}},
    {{"multiprocessing.forking", "Popen"}, {"multiprocessing.popen_fork", "Popen"}},
    {{"multiprocessing.process", "Process"}, {"multiprocessing.context", "Process"}},
    {{"urllib", "ContentTooShortError"}, {"urllib.error", "ContentTooShortError"}},
    {{"urllib", "getproxies"}, {"urllib.request", "getproxies"}},
    {{"urllib", "pathname2url"}, {"urllib.request", "pathname2url"}},
    {{"urllib", "quote"}, {"urllib.parse", "quote"}},
    {{"urllib", "quote_plus"}, {"urllib.parse", "quote_plus"}},
    {{"urllib", "unquote"}, {"urllib.parse", "unquote"}},
    {{"urllib", "unquote_plus"}, {"urllib.parse", "unquote_plus"}},
    {{"urllib", "url2pathname"}, {"urllib.request", "url2pathname"}},
    {{"urllib", "urlcleanup"}, {"urllib.request", "urlcleanup"}},
    {{"urllib", "urlencode"}, {"urllib.parse", "urlencode"}},
    {{"urllib", "urlopen"}, {"urllib.request", "urlopen"}},
    {{"urllib", "urlretrieve"}, {"urllib.request", "urlretrieve"}},
    {{"urllib2", "HTTPError"}, {"urllib.error", "HTTPError"}},
    {{"urllib2", "URLError"}, {"urllib.error", "URLError"}},
    {{"whichdb", "whichdb"}, {"dbm", "whichdb"}},
};

constexpr Renaming<GlobalName> merged_globals[] = {
    {{"UserDict", "UserDict"}, {"collections", "UserDict"}},
    {{"__builtin__", "basestring"}, {"builtins", "str"}},
    {{"exceptions", "StandardError"}, {"builtins", "Exception"}},
    {{"socket", "_socketobject"}, {"socket", "SocketType"}},
};

/// These moved from `exceptions` to `builtins`.
constexpr std::string_view exceptions =
    "ArithmeticError AssertionError AttributeError BaseException BufferError BytesWarning DeprecationWarning EOFError "
    "EnvironmentError Exception FloatingPointError FutureWarning GeneratorExit IOError ImportError ImportWarning "
    "IndentationError IndexError KeyError KeyboardInterrupt LookupError MemoryError NameError NotImplementedError "
    "OSError OverflowError PendingDeprecationWarning ReferenceError RuntimeError RuntimeWarning StopIteration "
    "SyntaxError SyntaxWarning SystemError SystemExit TabError TypeError UnboundLocalError UnicodeDecodeError "
    "UnicodeEncodeError UnicodeError UnicodeTranslateError UnicodeWarning UserWarning ValueError Warning "
    "ZeroDivisionError";

/// Python 3 split these off `OSError`.
constexpr std::string_view os_errors =
    "BrokenPipeError ChildProcessError ConnectionAbortedError ConnectionError ConnectionRefusedError "
    "ConnectionResetError FileExistsError FileNotFoundError InterruptedError IsADirectoryError NotADirectoryError "
    "PermissionError ProcessLookupError TimeoutError";

template <class Name, std::size_t size>
const Name* translate(const Renaming<Name> (&table)[size], const Name& name, bool to_python3) {
  for (const auto& [python2, python3] : table) {
    if ((to_python3 ? python2 : python3) == name) return to_python3 ? &python3 : &python2;
  }
  return nullptr;
}

}  // namespace

GlobalName python3_name(GlobalName python2) noexcept {
  if (const auto* global = translate(renamed_globals, python2, true)) return *global;
  if (const auto* global = translate(merged_globals, python2, true)) return *global;
  if (python2.module == "exceptions" && is_one_of(python2.name, exceptions)) return {"builtins", python2.name};
  if (const auto* module = translate(renamed_modules, python2.module, true)) return {*module, python2.name};
  if (const auto* module = translate(merged_modules, python2.module, true)) return {*module, python2.name};
  return python2;
}

bool is_merged(GlobalName python2) noexcept {
  return translate(merged_globals, python2, true) != nullptr ||
         translate(merged_modules, python2.module, true) != nullptr;
}

std::optional<GlobalName> python2_base(GlobalName python3) noexcept {
  if (python3.module != "builtins") return std::nullopt;
  if (python3.name == "ModuleNotFoundError") return GlobalName{"builtins", "ImportError"};
  return is_one_of(python3.name, os_errors) ? std::optional(GlobalName{"builtins", "OSError"}) : std::nullopt;
}

GlobalName python2_name(GlobalName python3) noexcept {
  if (const auto* global = translate(renamed_globals, python3, false)) return *global;
  if (python3.module == "builtins" && is_one_of(python3.name, exceptions)) return {"exceptions", python3.name};
  const auto* module = translate(renamed_modules, python3.module, false);
  return module != nullptr && python3_name({*module, python3.name}) == python3 ? GlobalName{*module, python3.name}
                                                                               : python3;
}

}  // namespace brine::detail
