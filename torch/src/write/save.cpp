#include "write/save.hpp"

#include <brine/dump.hpp>
#include <brine/internal/zip_writer.hpp>

#include <fmt/core.h>

#include "write/recipes.hpp"

namespace brine {
namespace {

void save_file(const std::filesystem::path& path, const std::function<void(const Writer&)>& write) {
  if (path.extension() == ".safetensors") {
    throw Error(ErrorCode::invalid_argument, "a PyTorch zip cannot be named .safetensors: save it as safetensors");
  }
  detail::write_whole_file(path, write);
}

}  // namespace

void detail::write_checkpoint(Value root, const pytorch::StateDict& names, const Writer& output,
                              const pytorch::SaveOptions& options) {
  check_options(options);
  TensorRecipes recipes(options, names);
  const auto replace = [&](Value value, Builder& builder) { return recipes.replace(value, builder); };
  // `weights_only` reads no later protocol.
  const std::string pickle = dump(root, {.protocol = 2, .replace = replace, .limits = options.limits});

  const std::vector<Payload>& payloads = recipes.payloads();
  Transfer transfer(payloads, options);
  ZipWriter zip(output);
  zip.add("archive/data.pkl", bytes_of(pickle));
  zip.add("archive/byteorder", bytes_of("little"));
  for (std::size_t key = 0; key < payloads.size(); ++key) {
    zip.add(fmt::format("archive/data/{}", key), payloads[key].size(),
            [&](const Writer& member) { transfer.write(payloads[key], member); });
  }
  zip.add("archive/version", bytes_of("3\n"));
  zip.finish();
}

namespace pytorch {

Value make_tensor(Builder& builder, const Tensor& tensor) {
  // As an object, a plain `dump` would write it without its data, and Python would load an empty tensor.
  const Value id = builder.persistent(builder.str("tensor"));
  builder.attach(id, tensor);
  return id;
}

Dict make_state_dict(Builder& builder, const StateDict& tensors) {
  const Dict dict = builder.ordered_dict();
  for (const auto& [name, tensor] : tensors) builder.set_item(dict, name, make_tensor(builder, tensor));
  return dict;
}

void save(Value root, const Writer& output, const SaveOptions& options) {
  detail::write_checkpoint(root, {}, output, options);
}

void save(Value root, const std::filesystem::path& path, const SaveOptions& options) {
  save_file(path, [&](const Writer& output) { save(root, output, options); });
}

void save(const StateDict& tensors, const Writer& output, const SaveOptions& options) {
  Builder builder;
  detail::write_checkpoint(make_state_dict(builder, tensors), tensors, output, options);
}

void save(const StateDict& tensors, const std::filesystem::path& path, const SaveOptions& options) {
  save_file(path, [&](const Writer& output) { save(tensors, output, options); });
}

}  // namespace pytorch
}  // namespace brine
