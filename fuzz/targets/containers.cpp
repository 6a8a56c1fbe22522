// Every file format: each tensor is read in several ways, and written back in both formats.

#include <brine/file.hpp>
#include <brine/internal/crc32.hpp>
#include <brine/internal/zip.hpp>
#include <brine/pytorch/checkpoint.hpp>
#include <brine/pytorch/classes.hpp>
#include <brine/pytorch/load_into.hpp>
#include <brine/pytorch/save.hpp>
#include <brine/pytorch/selection.hpp>
#include <brine/pytorch/summary.hpp>
#include <brine/text.hpp>

#if __has_include(<dlpack/dlpack.h>)
#include <brine/pytorch/dlpack.hpp>
#endif

#include "support/text_checks.hpp"
#include "targets/checks.hpp"
#include "targets/conversion.hpp"
#include "targets/cost.hpp"
#include "targets/targets.hpp"

namespace brine::fuzz {
namespace {

using pytorch::Checkpoint;
using pytorch::StateDict;
using pytorch::Tensor;

Source source_for(ByteSpan input) {
  if (input.size() % 4 != 0) return Buffer::borrow(input);
  return {input.size(), [input](std::uint64_t offset, std::span<std::byte> out) {
            require(offset <= input.size() && out.size() <= input.size() - offset, "read_at stays inside its input");
            std::ranges::copy(input.subspan(offset, out.size()), out.begin());
          }};
}

Checkpoint open_file_or_folder(const Source& source, const LoadOptions& options) {
  if (const Format format = detect_format(source).format; format != Format::archive && format != Format::zip) {
    return pytorch::open(source, options);
  }
  std::shared_ptr<const detail::ZipArchive> folder;
  attempt([&] { folder = std::make_shared<detail::ZipArchive>(source, small_limits); });
  if (!folder || !folder->find(folder_index)) return pytorch::open(source, options);
  const pytorch::OpenSibling open_sibling = [folder](std::string_view name) {
    require(!name.starts_with('/') && !name.starts_with("../"), "an index stays inside its folder", name);
    const detail::ZipMember* member = folder->find(name);
    if (!member) throw Error(ErrorCode::io, "no such file");
    return folder->open(*member);
  };
  return pytorch::open(open_sibling(folder_index), options, open_sibling);
}

void compare_reads(const Tensor& tensor, std::size_t choice) {
  const Buffer bytes = tensor.bytes();
  allow_for_bytes(bytes.size());
  require(bytes.size() == tensor.size_bytes(), "a tensor has the size that it says");
  require(tensor.crc32() == detail::crc32(bytes.bytes()), "streamed and whole reads agree");
  if (tensor.can_view<float>()) {
    require_equal(chars_of(std::as_bytes(tensor.view<float>())), chars_of(bytes.bytes()), "a view is the elements");
  }

  const DType dtype = all_dtypes()[choice % all_dtypes().size()];
  const std::uint64_t count = tensor.element_count();
  if (count == 0 || count > 4096 || kind_of(dtype) == DTypeKind::quantized) return;
  std::vector<std::byte> whole(tensor.size_bytes(dtype));
  tensor.read(whole, dtype);
  const std::uint64_t first = choice % count;
  std::vector<std::byte> tail((count - first) * item_size(dtype));
  tensor.read_range(first, tail, dtype);
  require(std::ranges::equal(tail, std::span(whole).last(tail.size())), "a range is a part of the whole");
}

#ifdef DLPACK_DLL
void export_tensor(const Tensor& tensor, bool shares) {
  const pytorch::DLPackTensor exported = pytorch::to_dlpack(tensor, {.share = shares});
  const Buffer bytes = tensor.bytes();
  allow_for_bytes(2 * bytes.size());
  require_equal({static_cast<const char*>(exported->dl_tensor.data), bytes.size()}, chars_of(bytes.bytes()),
                "an exported tensor has the elements");
}
#endif

void read_tensor(const Tensor& tensor, std::size_t choice) {
  attempt([&] { compare_reads(tensor, choice); });
#ifdef DLPACK_DLL
  if (choice % 5 == 0) attempt([&] { export_tensor(tensor, choice % 2 == 0); });
#endif
  attempt([&] {
    static_cast<void>(tensor.position());
    if (const std::optional<pytorch::Storage> storage = tensor.storage()) {
      static_cast<void>(storage->member());
      require(storage->bytes().size() == storage->size_bytes(), "a storage has the size that it says");
    }
    if (const auto parts = tensor.sparse_parts()) compare_reads(parts->values, choice);
    if (const auto parts = tensor.quantization()) compare_reads(parts->integers, choice);
    if (tensor.layout() != pytorch::Layout::nested) return;
    for (const Tensor& component : tensor.components()) compare_reads(component, choice);
  });
}

void select_and_load(const Checkpoint& checkpoint, const StateDict& tensors) {
  static_cast<void>(pytorch::summarize(tensors));
  static_cast<void>(pytorch::roll_up(tensors, 2));
  if (tensors.empty()) return;
  const auto& [name, tensor] = *tensors.begin();
  std::vector<float> room(std::min<std::uint64_t>(tensor.element_count(), 256));
  if (room.size() == tensor.element_count() && tensor.layout() != pytorch::Layout::nested) {  // its shape is a count
    const pytorch::Destination destination(name, room, {tensor.shape().begin(), tensor.shape().end()});
    static_cast<void>(pytorch::load_into(tensors, {&destination, 1}, {.partial = true, .convert = true}).text());
  }
  const std::string head = name.substr(0, name.find('.'));
  static_cast<void>(tensors.include("^[a-m]").exclude("x$").rename("(.)$", "$1_").strip_prefix(head));
  static_cast<void>(select(tensors, {.strip_prefixes = {head}, .includes = {"[a-m]"}, .renames = {{"^", "_"}}}));
  attempt([&] { static_cast<void>(tensors.at(head + "s")); });
  attempt([&] { static_cast<void>(checkpoint.at(name)); });
  attempt([&] { static_cast<void>(checkpoint.state_dict_under(head)); });
  static_cast<void>(tensors.under(head));
}

void write_and_reopen(const StateDict& tensors, bool as_safetensors) {
  const auto checksums = pytorch::checksums(tensors, small_limits);
  std::string file;
  const Writer append = [&](ByteSpan bytes) { file += chars_of(bytes); };
  if (as_safetensors) {
    pytorch::save_safetensors(tensors, append, {.limits = small_limits});
  } else {
    pytorch::save(tensors, append, {.limits = small_limits});
  }
  const std::optional<Error> error = attempt([&] {
    const StateDict again = pytorch::open(Buffer(file)).state_dict();
    for (std::size_t i = 0; i < tensors.size(); ++i) {
      const auto& [name, tensor] = tensors.begin()[i];
      if (!checksums[i] || tensor.quantization()) continue;
      require(again.at(name).crc32() == *checksums[i], "a written tensor has its values", name);
    }
  });
  require(!error, "a written checkpoint opens", error ? error->what() : "");
}

void print_checkpoint(const Checkpoint& checkpoint, std::size_t choice) {
  PrettyOptions as_text{.full = choice % 4 == 0, .limits = small_limits};
  JsonOptions as_json{.limits = small_limits, .data = true};
  if (choice % 3 == 0) {  // else the elements are printed
    as_text.describe = pytorch::describe_tensor;
    as_json.replace = pytorch::describe_tensor_as_dict;
  }
  const std::string text = pretty(checkpoint.root(), as_text);
  require(test::is_plain_text(text), "a printed checkpoint is safe for a terminal", text);
  const std::string json = to_json(checkpoint.root(), as_json);
  require(test::JsonGrammar::accepts(json), "JSON is valid", json);
}

}  // namespace

void containers(ByteSpan input) {
  // Zips are padded, so their length hardly varies.
  const std::size_t choice = detail::crc32(input);
  const Source source = source_for(input);
  const LoadOptions options{.strict = choice % 31 == 0, .limits = small_limits};
  if (choice % 13 == 0) attempt([&] { static_cast<void>(pytorch::read_pickle(source, small_limits)); });
  if (choice % 17 == 0) attempt([&] { static_cast<void>(load_file(source, options)); });

  attempt([&] {
    const Checkpoint checkpoint = open_file_or_folder(source, options);
    attempt([&] { checkpoint.verify(); });
    const StateDict tensors = checkpoint.state_dict(choice % 3 ? pytorch::Listing::all : pytorch::Listing::state_dict);
    std::size_t turn = choice;
    for (const pytorch::NamedTensor& entry : tensors) read_tensor(entry.tensor, ++turn);
    switch (choice % 7) {
      case 0: return print_checkpoint(checkpoint, choice / 7);
      case 1: return select_and_load(checkpoint, tensors);
      case 2: return write_and_reopen(tensors, true);
      case 3: return write_and_reopen(tensors, false);
      default: return convert_somehow(source, options, tensors, choice / 7);
    }
  });
}

}  // namespace brine::fuzz
