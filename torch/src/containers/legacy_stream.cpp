// The format of torch.save before PyTorch 1.6. Five pickles: a magic number, a version, facts about the machine, the
// object, and the keys of its storages. Then each storage in that order, as a 64-bit count and the elements.

#include "containers/legacy_stream.hpp"

#include <brine/internal/describe.hpp>
#include <brine/internal/endian.hpp>
#include <brine/internal/sources.hpp>

#include <map>

#include "containers/fields.hpp"
#include "containers/formats.hpp"
#include "containers/pickle_cursor.hpp"
#include "containers/source_storage.hpp"
#include "containers/storage_id.hpp"
#include "tensor/storage_classes.hpp"

namespace brine::detail {
namespace {

constexpr int legacy_version = 1001;
constexpr int pickles_before_object = 3;
constexpr std::uint64_t count_size = 8;

/// It learns where it lies only after the pickle that declares it, and before the checkpoint is handed out.
class LegacyStorage final : public SourceStorage {
 public:
  using SourceStorage::SourceStorage;

  [[nodiscard]] bool is_placed() const noexcept { return record_.size() != 0; }
  void place(Source record) noexcept { record_ = std::move(record); }
  bool is_resident() const override { return record_.is_in_memory(); }

  /// Put off until the storage is used, since it means a read far into the file.
  void check_count() const {
    if (is_count_checked_) return;
    if (!is_placed()) fail(ErrorCode::no_data, "a storage of a legacy checkpoint cannot be read until it is open");
    const auto count = load_little<std::uint64_t>(record_.read(0, count_size).data());
    if (const std::uint64_t declared = info.size_bytes / item_size(info.dtype); count != declared) {
      fail(ErrorCode::malformed, "storage '{}' is declared with {} elements, but stored with {}", info.key, declared,
           count);
    }
    is_count_checked_ = true;
  }

 private:
  Source content() const override {
    check_count();
    return record_.slice(count_size, info.size_bytes);
  }

  Source record_;
  mutable std::atomic<bool> is_count_checked_ = false;
};

class LegacyStorages {
 public:
  explicit LegacyStorages(Budget& budget) : limits_(budget.limits()), memory_(budget.memory()) {}

  std::optional<Native> resolve(Value id) {
    if (std::optional<StorageId> storage = parse_storage_id(id, limits_, memory_)) return declare(std::move(*storage));
    // ('module', class, file, source) stands for the class.
    const std::optional<Tuple> fields = id.get_if<Tuple>();
    if (fields && fields->size() >= 2 && find_field_text((*fields)[0]) == "module") return (*fields)[1];
    return {};
  }

  void place(Value keys, PickleCursor& cursor) {
    for (const Value listed : keys.as<Items>()) {
      const std::string key = storage_key(listed, limits_);
      const auto found = wholes_.find(key);
      if (found == wholes_.end()) fail(ErrorCode::malformed, "storage '{}' is stored, but never declared", key);
      LegacyStorage& storage = *found->second;
      if (storage.is_placed()) fail(ErrorCode::malformed, "storage '{}' is stored twice", key);
      storage.place(cursor.take(count_size + storage.info.size_bytes, "storage '" + key + "'"));
    }
    for (const auto& [key, storage] : wholes_) {
      if (!storage->is_placed()) fail(ErrorCode::malformed, "storage '{}' is missing from the checkpoint", key);
    }
  }

  Verifier verifier() && {
    return {[wholes = std::move(wholes_)] {
      for (const auto& [key, storage] : wholes) storage->check_count();
      return std::size_t{0};
    }};
  }

 private:
  pytorch::Storage declare(StorageId id) {
    if (!id.is_known) {
      fail(ErrorCode::unsupported, "the storage class {} is unknown, so there is no telling where any storage ends",
           describe(id.storage_class));
    }
    std::shared_ptr<LegacyStorage>& data = wholes_[id.info.key];
    if (!data) data = std::make_shared<LegacyStorage>(StorageInfo(id.info));
    pytorch::Storage whole = redeclared(make_storage(data), std::move(id.info));
    if (id.view.is_none()) return whole;
    return reading("the view of a storage", [&] {
      const auto first = id.view[1].as<std::int64_t>();
      const auto count = id.view[2].as<std::int64_t>();
      const pytorch::Storage view = storage_view(whole, storage_key(id.view[0], limits_), first, count);
      memory_.spend(storage_cost(view.key()));
      return views_.try_emplace({whole.identity(), first, count}, view).first->second;
    });
  }

  const Limits& limits_;
  Account& memory_;
  std::map<std::string, std::shared_ptr<LegacyStorage>> wholes_;
  // Tensors that shared a view still do. Holding a view holds its whole, so no address is used twice.
  std::map<std::tuple<const void*, std::int64_t, std::int64_t>, pytorch::Storage> views_;
};

Container read_legacy_stream(const FormatInput& input, Opening& opening) {
  PickleCursor cursor(input.file.content, opening);
  static_cast<void>(cursor.next_pickle());  // the magic number, by which the format was recognized
  if (const Document version = cursor.next_pickle(); version.root() != legacy_version) {
    fail(ErrorCode::unsupported, "the legacy checkpoint has version {}, and brine reads {}", describe(version.root()),
         legacy_version);
  }
  static_cast<void>(cursor.next_pickle());  // the machine does not matter: storages are always little-endian

  LegacyStorages storages(opening.budget());
  Document object = cursor.next_pickle([&](Value id, Builder&) { return storages.resolve(id); });
  const Document keys = cursor.next_pickle();
  reading("the list of storages", [&] { storages.place(keys.root(), cursor); });
  return {Format::pytorch_legacy, std::move(object), cursor.rest(), {std::move(storages).verifier()}};
}

std::optional<Buffer> legacy_main_pickle(const FormatInput& input, Opening& opening) {
  Source rest = input.file.content;
  for (int skipped = 0;; ++skipped) {
    const PickleExtent pickle = measure_pickle(rest, opening.limits());
    if (skipped == pickles_before_object || !pickle.is_whole) return pickle.bytes;
    rest = rest.slice(pickle.bytes.size(), rest.size() - pickle.bytes.size());
  }
}

}  // namespace

const FileFormat legacy_stream{has_format<Format::pytorch_legacy>, read_legacy_stream, legacy_main_pickle};

pytorch::Storage read_legacy_storage(Buffer stream, Budget& budget) {
  check_limit(&Limits::nesting, budget.limits(), 1);
  const Source source = Sources::unpacked(std::move(stream));
  if (detect_format(source).format != Format::pytorch_legacy) {
    fail(ErrorCode::malformed, "the bytes of a pickled storage are not what torch.save writes");
  }
  // PyTorch would run whatever this stream names, unseen by anyone who checks the outer pickle's globals.
  const auto allow_only_storages = [](Global global) -> std::optional<Reconstructor> {
    if (storage_class_dtype(global)) return {};
    fail(ErrorCode::refused, "the bytes of a pickled storage name {}.{}", global.module(), global.name());
  };
  Opening opening({.find_class = allow_only_storages}, budget);
  const Container container = read_legacy_stream({{source, {}}}, opening);
  const auto* const storage = container.document.root().find_native<pytorch::Storage>();
  if (storage == nullptr) fail(ErrorCode::malformed, "the bytes of a pickled storage hold something else");
  container.verifiers.front().run();
  return *storage;
}

}  // namespace brine::detail
