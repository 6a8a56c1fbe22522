// The format of torch.save since PyTorch 1.6, and of TorchScript: pickle X.pkl has its storages in X/KEY.

#include <brine/internal/fail.hpp>

#include <charconv>

#include "containers/container.hpp"
#include "containers/script_classes.hpp"
#include "containers/source_storage.hpp"
#include "containers/storage_id.hpp"

namespace brine::detail {
namespace {

constexpr int newest_zip_version = 10;

/// The start of a member that holds one word.
std::optional<std::string> read_word(const Unwrapped& file, const char* name) {
  const ZipMember* const member = file.zip->find(std::string(file.zip_root) + name);
  if (member == nullptr) return {};
  const Buffer content = file.zip->read(*member);
  const std::string_view text = chars_of(content.bytes()).substr(0, 32);
  return std::string(text.substr(0, text.find_first_of("\r\n ")));
}

void check_zip_version(const Unwrapped& file) {
  std::optional<std::string> text = read_word(file, ".data/version");
  if (!text) text = read_word(file, "version");
  if (!text) return;  // tools that zip a folder tend to leave out .data
  int version = 0;
  std::from_chars(text->data(), text->data() + text->size(), version);
  if (version < 1 || version > newest_zip_version) {
    fail(ErrorCode::unsupported, "the checkpoint's format has version '{}', and brine reads 1 to {}", *text,
         newest_zip_version);
  }
}

bool declares_big_endian(const Unwrapped& file) {
  const std::string order = read_word(file, "byteorder").value_or("little");
  if (order != "little" && order != "big") fail(ErrorCode::malformed, "the checkpoint's byte order is '{}'", order);
  return order == "big";
}

Document load_zip_pickle(const Unwrapped& file, const char* stem, ZipStorages& storages, const Loader& loader) {
  const std::string path = std::string(file.zip_root) + stem;
  const std::string folder = path + '/';
  Account memory(&Limits::memory, loader.limits());
  const ResolveId resolve = [&](Value id) -> std::optional<Native> {
    std::optional<StorageId> storage = parse_storage_id(id, loader.limits(), memory);
    if (!storage) return {};
    if (!storage->view.is_none()) fail(ErrorCode::malformed, "a storage in a zip checkpoint cannot be a view");
    const ZipMember& member = storages.member(folder, storage->info.key);
    return storage->is_known ? Native(storages.storage(member, std::move(storage->info))) : Native{};
  };
  const ZipMember& pickle = *file.zip->find(path + ".pkl");  // the format was recognised by it
  return in_member(pickle.name, [&] { return loader.load(file.zip->read(pickle), resolve); });
}

}  // namespace

Container read_zip_checkpoint(const Unwrapped& file, const Loader& loader) {
  check_zip_version(file);
  ZipStorages storages(file.zip, declares_big_endian(file));
  Container container{file.type.format, load_zip_pickle(file, "data", storages, loader)};
  container.verify = [zip = file.zip] { return zip->verify(); };
  if (container.format != Format::pytorch_zip) {
    container.sides.push_back({"constants", load_zip_pickle(file, "constants", storages, loader)});
    container.script_classes = read_script_classes(file, container.document.globals(), loader.limits());
  }
  return container;
}

}  // namespace brine::detail
