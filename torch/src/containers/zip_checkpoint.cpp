// The format of torch.save since PyTorch 1.6, and of TorchScript: pickle X.pkl has its storages in X/KEY.

#include "containers/zip_checkpoint.hpp"

#include <charconv>

#include "containers/archive.hpp"
#include "containers/formats.hpp"
#include "containers/script_classes.hpp"

namespace brine::detail {
namespace {

constexpr int newest_zip_version = 10;

void check_zip_version(const Folder& archive) {
  std::optional<std::string> text = read_word(archive, ".data/version");
  if (!text) text = read_word(archive, "version");
  if (!text) return;  // tools that zip a folder tend to leave out .data
  int version = 0;
  std::from_chars(text->data(), text->data() + text->size(), version);
  if (version < 1 || version > newest_zip_version) {
    fail(ErrorCode::unsupported, "the checkpoint's format has version '{}', and brine reads 1 to {}", *text,
         newest_zip_version);
  }
}

Container read_zip_checkpoint(const FormatInput& input, Opening& opening) {
  const Folder& archive = *input.file.folder;
  const bool is_script = input.file.type.format != Format::pytorch_zip;
  FolderStorages storages = storages_in(archive, opening);
  const auto load = [&](const std::string& stem) {
    const std::string folder = stem + '/';
    return opening.load(
        archive, stem + ".pkl", [&](Value id, Builder&) { return storages.resolve(id, folder); },
        is_script ? Dialect::torchscript : Dialect{});
  };
  Container container{input.file.type.format, load("data")};
  if (is_script) {
    container.sides.push_back({"constants", load("constants")});
    read_script_classes(archive, container.document.globals(), container.script_classes, opening);
  }
  const auto is_known = [&](std::string_view name) {
    return name == "data.pkl" || name.starts_with("data/") ||
           (is_script && (name == "constants.pkl" || name.starts_with("constants/")));
  };
  examine_others(container, archive, is_known, opening);
  return container;
}

}  // namespace

std::optional<std::string> read_word(const Folder& archive, const char* name) {
  if (!archive.contains(name)) return {};
  const Buffer content = archive.read(name);
  const std::string_view text = chars_of(content.bytes()).substr(0, 32);
  return std::string(text.substr(0, text.find_first_of("\r\n ")));
}

FolderStorages storages_in(const Folder& archive, Opening& opening) {
  check_zip_version(archive);
  const std::string order = read_word(archive, "byteorder").value_or("little");
  if (order != "little" && order != "big") fail(ErrorCode::malformed, "the checkpoint's byte order is '{}'", order);
  return {archive, order == "big", opening};
}

const FileFormat zip_checkpoint{
    has_format<Format::pytorch_zip, Format::torchscript, Format::torchscript_mobile>, read_zip_checkpoint,
    [](const FormatInput& input, Opening&) { return std::optional(input.file.folder->open("data.pkl").read_all()); }};

}  // namespace brine::detail
