#include "containers/storage_id.hpp"
#include "tensor/storage_classes.hpp"

#include "containers/fields.hpp"

#include <brine/detail/compiler.hpp>

namespace brine::detail {
namespace {

/// Each storage keeps a copy, and the memo could hand one long string to all of them.
std::string short_text(Value value, const Limits& limits) {
  const std::string_view text = field_text(value);
  check_limit(&Limits::name_length, limits, text.size());
  return std::string(text);
}

}  // namespace

std::string storage_key(Value key, const Limits& limits) {
  const std::optional<std::int64_t> number = key.get_if<std::int64_t>();
  return number ? std::to_string(*number) : short_text(key, limits);
}

std::string storage_device(Value location, const Limits& limits) {
  constexpr std::size_t longest = 64;
  std::string device = short_text(location, limits);
  if (device.size() > longest) fail(ErrorCode::malformed, "the name of a storage's device has {} bytes", device.size());
  return device;
}

std::optional<StorageId> parse_storage_id(Value id, const Limits& limits, Account& memory) {
  const std::optional<Tuple> fields = id.get_if<Tuple>();
  if (!fields && find_field_text(id).value_or("").starts_with("('storage', ")) {
    fail(ErrorCode::unsupported,
         "the checkpoint was saved with pickle protocol 0, which turns its storages into text; PyTorch cannot load it "
         "either");
  }
  if (!fields || fields->empty() || find_field_text((*fields)[0]) != "storage") return {};

  return reading("the id of a storage", [&] {
    std::optional<StorageId> parsed(std::in_place);
    parsed->storage_class = (*fields)[1];
    StorageInfo& info = parsed->info;
    if (const std::optional<Global> storage_class = parsed->storage_class.get_if<Global>()) {
      const std::optional<DType> dtype = storage_class_dtype(*storage_class);
      parsed->is_known = dtype.has_value();
      info.dtype = dtype.value_or(info.dtype);
    }
    const auto count = (*fields)[4].as<std::uint64_t>();
    info.key = storage_key((*fields)[2], limits);
    memory.spend(storage_cost(info.key));
    if (const Value device = (*fields)[3]; find_field_text(device) != info.device)
      info.device = storage_device(device, limits);
    if (parsed->is_known) info.size_bytes = stored_size(info.dtype, count);
    if (fields->size() > 5) parsed->view = (*fields)[5];
    return parsed;
  });
}

std::uint64_t stored_size(DType dtype, std::uint64_t count) {
  // Not `size_bytes`: where elements share a byte, a storage counts the bytes.
  std::uint64_t size = 0;
  if (multiply_overflows(count, item_size(dtype), size) || size > INT64_MAX) {
    fail(ErrorCode::malformed, "a storage cannot have {} elements of {}", count, name_of(dtype));
  }
  return size;
}

pytorch::Storage redeclared(const pytorch::Storage& first, StorageInfo again) {
  if (again.dtype == first.dtype() && again.size_bytes == first.size_bytes()) return first;
  // PyTorch lets tensors of different dtypes share a storage only if it is empty.
  if (again.size_bytes == 0 && first.size_bytes() == 0) return memory_storage(std::move(again), {});
  fail(ErrorCode::malformed, "storage '{}' is declared as {} bytes of {}, and again as {} bytes of {}", again.key,
       first.size_bytes(), name_of(first.dtype()), again.size_bytes, name_of(again.dtype));
}

}  // namespace brine::detail
