#include "rebuild/load_from_bytes.hpp"

#include <brine/internal/load.hpp>

#include <map>
#include <mutex>

#include "containers/legacy_stream.hpp"
#include "rebuild/arguments.hpp"
#include "tensor/storage_data.hpp"

namespace brine::detail {
namespace {

/// Remembers the streams whose storages are still in use, so that one that a pickle passes again and again is read
/// once. Loads on many threads may share it, through their registry.
class StreamCache {
 public:
  Storage storage_of(ByteSpan stream, Builder& builder) {
    const Place place{reinterpret_cast<std::uintptr_t>(stream.data()), stream.size()};
    std::shared_ptr<const Loaded> loaded = find(place);
    if (!loaded) {
      const Buffer bytes = builder.share(stream);
      loaded = std::make_shared<const Loaded>(Loaded{bytes, read_legacy_storage(bytes, budget_of(builder))});
      remember(place, loaded);
    }
    return make_storage({loaded, &TensorAccess::data(loaded->storage)});
  }

 private:
  using Place = std::pair<std::uintptr_t, std::size_t>;

  /// It holds the stream, so that no other bytes can come to lie at that place while it is remembered.
  struct Loaded {
    Buffer stream;
    Storage storage;
  };

  std::shared_ptr<const Loaded> find(Place place) {
    const std::scoped_lock lock(mutex_);
    const auto found = streams_.find(place);
    return found == streams_.end() ? nullptr : found->second.lock();
  }

  void remember(Place place, const std::shared_ptr<const Loaded>& loaded) {
    const std::scoped_lock lock(mutex_);
    if (streams_.size() >= sweep_at_) {
      std::erase_if(streams_, [](const auto& entry) { return entry.second.expired(); });
      sweep_at_ = 2 * streams_.size() + 64;
    }
    streams_[place] = loaded;
  }

  std::mutex mutex_;
  std::map<Place, std::weak_ptr<const Loaded>> streams_;
  std::size_t sweep_at_ = 0;
};

}  // namespace

Reconstructor load_from_bytes() {
  return [cache = std::make_shared<StreamCache>()](Object call, Builder& builder) {
    check_count(call.args(), 1, 1);
    const Value stream = call.args()[0];
    const std::optional<ByteSpan> python2_str = stream.python2_bytes();
    return cache->storage_of(python2_str ? *python2_str : stream.as<ByteSpan>(), builder);
  };
}

}  // namespace brine::detail
