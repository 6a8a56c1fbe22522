// The format of PyTorch 0.1. The members `storages` and `tensors` are tables whose rows are a pickle and raw data; the
// member `pickle` is the object, and refers to their rows by key.

#include <brine/internal/describe.hpp>

#include <map>

#include "containers/archive.hpp"
#include "containers/fields.hpp"
#include "containers/formats.hpp"
#include "containers/pickle_cursor.hpp"
#include "containers/source_storage.hpp"
#include "containers/storage_id.hpp"
#include "tensor/factories.hpp"
#include "tensor/storage_classes.hpp"

namespace brine::detail {
namespace {

/// Of a storage class or a tensor class.
DType tar_dtype(Global type) {
  std::optional<DType> dtype = storage_class_dtype(type);
  if (!dtype) dtype = tensor_class_dtype(type);
  if (!dtype) fail(ErrorCode::unsupported, "the storage class {} is unknown", describe(type));
  return *dtype;
}

class TarTables {
 public:
  explicit TarTables(Budget& budget) : limits_(budget.limits()), memory_(budget.memory()) {}

  void read_storages(PickleCursor& cursor) {
    for_each_row(cursor, [&](Items row) {
      // (key, location, class), or at first (key, class)
      StorageInfo info{.key = storage_key(row[0], limits_), .dtype = tar_dtype(row[row.size() - 1].as<Global>())};
      if (row.size() > 2) info.device = storage_device(row[1], limits_);
      const std::string subject = "storage '" + info.key + "'";
      Source content = cursor.take(stored_size(info.dtype, cursor.take_int64(subject)), subject);
      add(row[0], range_storage(std::move(info), std::move(content), "storages"));
    });
    if (cursor.bytes_left() == 0) return;  // the first files have no list of views
    const Document views = cursor.next_pickle();
    for (const Value view : views.root().as<Items>()) {
      add(view[0], storage_view(storage(view[1]), storage_key(view[0], limits_), view[2].as<std::int64_t>(),
                                view[3].as<std::int64_t>()));
    }
  }

  void read_tensors(PickleCursor& cursor) {
    for_each_row(cursor, [&](Items row) {
      // (key, storage key, class), or at first (key, class, storage key)
      const bool is_class_first = row[1].kind() == Kind::global;
      const Value storage_key = row[is_class_first ? 2 : 1];
      const Value tensor_class = row[is_class_first ? 1 : 2];
      add(row[0], read_tensor(cursor, storage_key.is_none() ? pytorch::Storage({}, tar_dtype(tensor_class.as<Global>()))
                                                            : storage(storage_key)));
    });
  }

  std::optional<Native> resolve(Value id) const {
    // (class, file, source) stands for the class.
    if (const std::optional<Tuple> fields = id.get_if<Tuple>(); fields && !fields->empty()) return (*fields)[0];
    return reading("a persistent id", [&] { return row_at(id); });
  }

 private:
  template <class Read>
  static void for_each_row(PickleCursor& cursor, Read read) {
    const Document count = cursor.next_pickle();
    for (auto left = count.root().as<std::uint64_t>(); left > 0; --left) {
      const Document row = cursor.next_pickle();
      read(row.root().as<Items>());
    }
  }

  pytorch::Tensor read_tensor(PickleCursor& cursor, const pytorch::Storage& whole) const {
    constexpr std::string_view subject = "a tensor's shape";
    const auto rank = static_cast<std::uint32_t>(cursor.take_int64(subject));  // the upper half is junk
    check_limit(&Limits::rank, limits_, rank);
    std::vector<std::int64_t> shape;
    std::vector<std::int64_t> strides;
    while (shape.size() < rank) shape.push_back(cursor.take_int64(subject));
    while (strides.size() < rank) strides.push_back(cursor.take_int64(subject));
    const std::int64_t offset = cursor.take_int64(subject);
    // No dimensions meant no elements then. Where the storage has one, today's PyTorch reads a scalar.
    if (rank == 0 && whole.size_bytes() == 0) return pytorch::Tensor(whole);
    return strided_tensor(whole, whole.dtype(), {shape, strides, offset}, limits_);
  }

  void add(Value key, const Native& row) {
    memory_.spend(storage_cost({}));
    const std::int64_t number = field_integer(key);
    if (!rows_.try_emplace(number, row).second) fail(ErrorCode::malformed, "key {} is used twice", number);
  }

  const Native& row_at(Value key) const {
    const auto found = rows_.find(field_integer(key));
    if (found == rows_.end()) fail(ErrorCode::malformed, "the storage or tensor {} is missing", field_integer(key));
    return found->second;
  }

  const pytorch::Storage& storage(Value key) const {
    const void* const found = row_at(key).get(typeid(pytorch::Storage));
    if (found == nullptr) fail(ErrorCode::malformed, "key {} is a tensor's, not a storage's", field_integer(key));
    return *static_cast<const pytorch::Storage*>(found);
  }

  const Limits& limits_;
  Account& memory_;
  std::map<std::int64_t, Native> rows_;  // storages and tensors alike: the keys were their addresses
};

Source tar_member(const FormatInput& input, std::string_view name) {
  if (!input.file.folder->contains(name)) {
    fail(ErrorCode::truncated, "the tar checkpoint is truncated: it has no member '{}'", name);
  }
  return input.file.folder->open(name);
}

Container read_tar_checkpoint(const FormatInput& input, Opening& opening) {
  TarTables tables(opening.budget());
  for (const auto& table : {std::pair("storages", &TarTables::read_storages), {"tensors", &TarTables::read_tensors}}) {
    PickleCursor cursor(tar_member(input, table.first), opening);
    in_member(table.first, [&] { reading("the checkpoint", [&] { (tables.*table.second)(cursor); }); });
  }
  const Buffer pickle = tar_member(input, "pickle").read_all();
  const ResolveId resolve = [&](Value id, Builder&) { return tables.resolve(id); };
  Container container{Format::pytorch_tar, in_member("pickle", [&] { return opening.load(pickle, resolve); })};
  const auto is_known = [](std::string_view name) {
    return name == "storages" || name == "tensors" || name == "pickle";
  };
  examine_others(container, *input.file.folder, is_known, opening);
  return container;
}

}  // namespace

const FileFormat tar_checkpoint{
    has_format<Format::pytorch_tar>, read_tar_checkpoint,
    [](const FormatInput& input, Opening&) { return std::optional(tar_member(input, "pickle").read_all()); }};

}  // namespace brine::detail
