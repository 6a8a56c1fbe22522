// Names the files that brine cannot read but is often given.

#include <brine/internal/fail.hpp>

#include <algorithm>
#include <array>

#include "io/signatures.hpp"

namespace brine::detail {
namespace {

using namespace std::string_view_literals;

struct ForeignMagic {
  std::size_t offset;
  std::string_view bytes;
  ForeignFormat format;
};

constexpr std::string_view extract_it = "extract it first";
constexpr std::string_view failed_download =
    "if it was downloaded, the server sent an error or a login page in its place";
constexpr ForeignFormat ggml{"a GGML model"};
constexpr ForeignFormat base64_pickle{"a pickle encoded as Base64", "decode it first"};
constexpr ForeignFormat recoded_pickle{"a pickle that was re-encoded as UTF-8 text", "copy it again, as binary"};
constexpr ForeignFormat utf16_text{"UTF-16 text", "if a shell wrote a pickle so, write it again as binary"};

constexpr std::array foreign_magics{
    ForeignMagic{0, "version https://git-lfs", {"a Git LFS pointer", "fetch the real file with 'git lfs pull'"}},
    ForeignMagic{0, "/annex/objects/", {"a git-annex pointer", "fetch the real file with 'git annex get'"}},
    ForeignMagic{0, "outs:", {"a DVC pointer", "fetch the real file with 'dvc pull'"}},
    ForeignMagic{4, "PTMF", {"a PyTorch Mobile flatbuffer", "save the model without _use_flatbuffer"}},
    ForeignMagic{4, "ET1", {"an ExecuTorch program (.pte)"}},
    ForeignMagic{4, "TFL3", {"a TensorFlow Lite model"}},
    ForeignMagic{8, "\3\0\0\0V 1"sv, {"a Lua Torch7 file (.t7)"}},
    ForeignMagic{0, "\3\0\0\0\1\0\0\0"sv, {"a Lua Torch7 file (.t7)"}},
    ForeignMagic{0, "GGUF", {"a GGUF model"}},
    ForeignMagic{0, "lmgg", ggml},
    ForeignMagic{0, "fmgg", ggml},
    ForeignMagic{0, "tjgg", ggml},
    ForeignMagic{0, "\x89HDF\r\n", {"an HDF5 file, such as Keras writes"}},
    ForeignMagic{0, "MATLAB ", {"a MATLAB file"}},
    ForeignMagic{0, "PAR1", {"a Parquet file"}},
    ForeignMagic{0, "ARROW1", {"an Arrow or Feather file"}},
    ForeignMagic{0, "SQLite format 3", {"an SQLite database"}},
    ForeignMagic{0, "7z\xBC\xAF", {"a 7-Zip archive", extract_it}},
    ForeignMagic{0, "Rar!\x1A", {"a RAR archive", extract_it}},
    ForeignMagic{0, "PK\7\10", {"the first part of a split zip archive", "join the parts"}},
    ForeignMagic{0, "LZIP", {"lzip-compressed data", extract_it}},
    ForeignMagic{0, "\x1F\x9D", {"compressed by Unix compress (.Z)", extract_it}},
    ForeignMagic{0, "%PDF-", {"a PDF document"}},
    ForeignMagic{0, "\x89PNG", {"a PNG image"}},
    ForeignMagic{0, "\xFF\xD8\xFF", {"a JPEG image"}},
    ForeignMagic{0, "\177ELF", {"an ELF program or library"}},
    ForeignMagic{0, "gAJ", base64_pickle},
    ForeignMagic{0, "gAN", base64_pickle},
    ForeignMagic{0, "gAS", base64_pickle},
    ForeignMagic{0, "gAW", base64_pickle},
    ForeignMagic{0, "\xC2\x80", recoded_pickle},
    ForeignMagic{0, "\xEF\xBF\xBD", recoded_pickle},
    ForeignMagic{0, "\xFF\xFE", utf16_text},
    ForeignMagic{0, "\xFE\xFF", utf16_text},
};

std::optional<ForeignFormat> find_markup(std::string_view head) {
  if (head.starts_with("\xEF\xBB\xBF")) head.remove_prefix(3);
  head.remove_prefix(std::min(head.find_first_not_of(" \t\r\n"), head.size()));
  if (head.starts_with('{') || head.starts_with('[')) return ForeignFormat{"JSON text"};
  if (!head.starts_with('<')) return {};
  const bool is_xml = head.starts_with("<?xml") && head.find("html") == std::string_view::npos;
  return ForeignFormat{is_xml ? "an XML document" : "an HTML page", failed_download};
}

/// Protobuf has no signature, but an ONNX model opens with a small IR version and then a string or the graph.
bool looks_like_onnx(std::string_view head) {
  return head.size() > 3 && head[0] == 0x08 && head[1] > 0 && head[1] < 0x20 && (head[2] == 0x12 || head[2] == 0x3A);
}

std::optional<ForeignFormat> match_foreign_head(std::string_view head) {
  for (const ForeignMagic& magic : foreign_magics) {
    if (head.size() >= magic.offset && head.substr(magic.offset).starts_with(magic.bytes)) return magic.format;
  }
  if (head.size() >= 16 && head.find_first_not_of('\0') == std::string_view::npos) {
    return ForeignFormat{"filled with zeros", "its download or save was probably never finished"};
  }
  if (looks_like_onnx(head)) return ForeignFormat{"an ONNX model"};
  return find_markup(head);
}

}  // namespace

std::optional<ForeignFormat> find_foreign_format(const Source& source, const Limits& limits) {
  const Buffer head_bytes = read_head(source);
  const std::string_view head = chars_of(head_bytes.bytes());
  if (declares_protocol(head)) return {};
  if (is_message_pack(source)) return ForeignFormat{"MessagePack data"};
  const std::optional<ForeignFormat> foreign = match_foreign_head(head);
  return foreign && !is_probably_a_pickle(source, head, limits) ? foreign : std::nullopt;
}

void fail_foreign(const ForeignFormat& format) {
  if (format.advice.empty())
    fail(ErrorCode::unsupported, "the file is {}, which brine does not read", format.description);
  fail(ErrorCode::unsupported, "the file is {}; {}", format.description, format.advice);
}

}  // namespace brine::detail
