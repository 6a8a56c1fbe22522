// A .pt2 archive. For each models/NAME.json, data/weights and data/constants have a table NAME_weights_config.json or
// NAME_constants_config.json of raw or pickled members, or until PyTorch 2.8 a torch.save file NAME.pt. Before that,
// there was one model, in serialized_state_dict.pt and serialized_constants.pt. AOTInductor has a table of its own.

#include <brine/pytorch/classes.hpp>

#include <algorithm>

#include "containers/archive.hpp"
#include "containers/compiled_weights.hpp"
#include "containers/fields.hpp"
#include "containers/file_names.hpp"
#include "containers/formats.hpp"
#include "containers/storage_id.hpp"
#include "containers/zip_checkpoint.hpp"
#include "json/read_json.hpp"
#include "tensor/factories.hpp"

namespace brine::detail {
namespace {

constexpr std::string_view compiled_models = "data/aotinductor/";

std::optional<DType> find_exported_dtype(std::int64_t number) {
  constexpr std::array first{"uint8",   "int8",      "int16",     "int32",      "int64", "float16", "float32",
                             "float64", "complex32", "complex64", "complex128", "bool",  "bfloat16"};
  constexpr std::array later{"uint16",          "float8_e4m3fn",  "float8_e5m2", "float8_e4m3fnuz",
                             "float8_e5m2fnuz", "float8_e8m0fnu", "uint32",      "uint64"};
  constexpr std::int64_t later_start = 28;
  if (number >= 1 && number <= std::ssize(first)) return find_dtype(first[number - 1]);
  if (number >= later_start && number < later_start + std::ssize(later)) return find_dtype(later[number - later_start]);
  return {};
}

/// The files of each model that AOTInductor compiled.
std::map<std::string, std::vector<std::string>> compiled_files(std::span<const std::string> names) {
  std::map<std::string, std::vector<std::string>> models;
  for (const std::string& name : names) {
    const std::size_t end =
        name.starts_with(compiled_models) ? name.find('/', compiled_models.size()) : std::string::npos;
    if (end != std::string::npos) models[name.substr(0, end).substr(compiled_models.size())].push_back(name);
  }
  return models;
}

class ExportReader {
 public:
  ExportReader(const Folder& archive, Opening& opening)
      : archive_(archive), opening_(opening), storages_(storages_in(archive, opening)) {}

  /// The dict that the first of these members holds, if one of them is there.
  std::optional<Value> saved_dict(Builder& builder, std::initializer_list<std::string> members) {
    for (const std::string& member : members) {
      if (!archive_.contains(member)) continue;
      if (storages_.size_of(member) == 0) return builder.dict();
      const Document& saved = pickled(member);
      return builder.import(saved, saved.root());
    }
    return {};
  }

  /// `kind` is "weights" or "constants".
  Value payloads(Builder& builder, std::string_view model, std::string_view kind) {
    const std::string folder = fmt::format("data/{}/", kind);
    const std::string stem = folder + std::string(model);
    if (const std::optional<Value> saved = saved_dict(builder, {stem + ".pt"})) return *saved;
    const std::string table = fmt::format("{}_{}_config.json", stem, kind);
    if (kind == "constants" && !archive_.contains(table)) return builder.dict();
    return read_table(builder, table, "config", [&](Value name, Value record) {
      const std::string member = name_inside_folder(folder + record["path_name"].as<std::string>());
      if (!record["use_pickle"].as<bool>()) return tensor_value(builder, name, raw_tensor(member, record));
      Value value;
      const auto load = [&] { value = builder.import(pickled(member), pickled(member).root()); };
      const std::optional<Error> error = damage_in(load, opening_);
      if (!error) return value;
      damaged_.push_back(error->within({.tensor = name.as<std::string>()}));
      return tensor_value(builder, name, unreadable_tensor(*error, "unknown", {}, opening_.limits()));
    });
  }

  /// Each weight is `[file, shape, strides, offset]`, a view of the storage of the tensor that the file holds.
  std::optional<Value> pickled_weights(Builder& builder, std::string_view model) {
    const std::string table = fmt::format("{}{}/weights_config.json", compiled_models, model);
    if (!archive_.contains(table)) return {};
    const Value weights = read_table(builder, table, nullptr, [&](Value name, Value record) {
      const Document& saved = pickled(name_inside_folder("data/weights/" + record[0].as<std::string>()));
      const std::optional<pytorch::Tensor> whole = pytorch::find_tensor(saved.root());
      if (!whole || !whole->storage() || whole->quantization()) return builder.import(saved, saved.root());
      const std::vector<std::int64_t> shape = field_dims(record[1], opening_.limits());
      const std::vector<std::int64_t> strides = field_dims(record[2], opening_.limits());
      const Geometry geometry{shape, strides, field_integer(record[3])};
      const TensorFlags flags{.is_conj = whole->is_conj(), .is_neg = whole->is_neg()};
      return tensor_value(builder, name,
                          strided_tensor(*whole->storage(), whole->dtype(), geometry, opening_.limits(), flags));
    });
    return weights.size() == 0 ? std::nullopt : std::optional(weights);
  }

  Container finish(Container container) {
    for (const Error& error : damaged_)
      opening_.pass_over(container, error, "a pickled weight or constant was not read");
    const auto is_known = [&](std::string_view name) { return raw_.contains(name) || positions_.contains(name); };
    examine_others(container, archive_, is_known, opening_);
    return opening_.whole_of(std::move(container), parts_);
  }

 private:
  template <class Make>
  Value read_table(Builder& builder, const std::string& member, const char* key, Make make) {
    constexpr std::string_view subject = "the table of weights";
    const auto read = [&] {
      const Document table = read_json(archive_.read(member).bytes(), subject, opening_.budget());
      const Dict values = builder.dict();
      for (const Entry entry : (key != nullptr ? table.root()[key] : table.root()).as<Entries>()) {
        const Value name = builder.str(entry.key.as<std::string_view>());
        builder.set_item(values, name,
                         for_tensor(name.as<std::string_view>(), [&] { return make(name, entry.value); }));
      }
      return values;
    };
    return in_member(Folders::prefix_of(archive_) + member, [&] { return reading(subject, read); });
  }

  const Document& pickled(const std::string& member) {
    if (!positions_.contains(member)) {
      parts_.emplace_back(member, opening_.read_part(opening_.open(archive_, member), member));
      positions_.emplace(member, parts_.size() - 1);
    }
    return parts_[positions_.find(member)->second].second.document;
  }

  std::vector<std::int64_t> exported_dims(Value numbers) const {
    check_limit(&Limits::rank, opening_.limits(), numbers.size());
    std::vector<std::int64_t> dims;
    for (const Value number : numbers.as<Items>()) dims.push_back(number["as_int"].as<std::int64_t>());
    return dims;
  }

  pytorch::Tensor raw_tensor(const std::string& member, Value record) {
    constexpr std::int64_t strided_layout = 7;
    const Limits& limits = opening_.limits();
    const Value meta = record["tensor_meta"];
    const std::vector<std::int64_t> shape = exported_dims(meta["sizes"]);
    const std::vector<std::int64_t> strides = exported_dims(meta["strides"]);
    const Geometry geometry{shape, strides, meta["storage_offset"]["as_int"].as<std::int64_t>()};
    const std::optional<DType> dtype = find_exported_dtype(meta["dtype"].as<std::int64_t>());
    if (!dtype || meta["layout"] != strided_layout) {
      const Error reason(ErrorCode::unsupported, "brine does not know this dtype or layout of torch.export");
      return unreadable_tensor(reason, dtype ? name_of(*dtype) : "unknown", {shape, {}}, limits);
    }

    const std::uint64_t size = storages_.size_of(member);
    auto storage = raw_.find(member);
    if (storage == raw_.end() || size == 0) {
      std::string device = storage_device(meta["device"]["type"], limits);
      if (const Value index = meta["device"].find("index").value_or(None{}); !index.is_none()) {
        device += fmt::format(":{}", index.as<std::int64_t>());
      }
      opening_.budget().memory().spend(storage_cost(member));
      StorageInfo info{member.substr(member.rfind('/') + 1), std::move(device), *dtype, size};
      storage = raw_.insert_or_assign(member, storages_.storage(member, std::move(info))).first;
    }
    const TensorFlags flags{meta["requires_grad"].as<bool>(), record["is_param"].as<bool>()};
    // Meta and fake tensors are saved with no bytes. PyTorch makes zeros of them, which they never held.
    if (size == 0 && std::ranges::count(shape, 0) == 0) {
      return with_autograd(meta_tensor(name_of(*dtype), geometry, limits), flags.requires_grad, flags.is_parameter);
    }
    return strided_tensor(storage->second, *dtype, geometry, limits, flags);
  }

  const Folder& archive_;
  Opening& opening_;
  FolderStorages storages_;
  std::map<std::string, pytorch::Storage, std::less<>> raw_;
  Parts parts_;
  std::map<std::string, std::size_t, std::less<>> positions_;  // in `parts_`
  std::vector<Error> damaged_;
};

/// A dict of models, or if there is just one, that model.
class ModelDict {
 public:
  Builder builder;

  void add(const std::string& model, Value content) { builder.set_item(models_, builder.str(model), content); }
  template <class Keep>
  void add(const std::string& model, std::span<const CompiledTensor> tensors, Keep keep) {
    const Dict kept = builder.dict();
    for (const CompiledTensor& each : tensors) {
      if (!keep(each)) continue;
      const Str name = builder.str(each.name);
      builder.set_item(kept, name, tensor_value(builder, name, each.tensor));
    }
    add(model, kept);
  }
  [[nodiscard]] bool contains(const std::string& model) const { return models_.contains(model); }
  [[nodiscard]] std::size_t size() const noexcept { return models_.size(); }
  Document finish(bool is_one) && {
    const Value root = is_one && !models_.empty() ? (*models_.begin()).value : models_;
    return std::move(builder).finish(root);
  }

 private:
  Dict models_ = builder.dict();
};

Container read_exported_program(const FormatInput& input, Opening& opening) {
  const Folder& archive = *input.file.folder;
  if (const std::string version = read_word(archive, "archive_version").value_or("0"); version != "0") {
    fail(ErrorCode::unsupported, "the .pt2 archive has version '{}', and brine reads 0", version);
  }
  const std::vector<std::string> names = archive.names();
  opening.budget().work().spend(names.size(), price::tested_name);
  ExportReader reader(archive, opening);
  ModelDict weights;
  ModelDict constants;
  ModelDict compiled;  // the weights of those that are there as exported programs too
  if (const auto saved =
          reader.saved_dict(weights.builder, {"serialized_state_dict.pt", "serialized_state_dict.json"})) {
    weights.add("model", *saved);
    const auto fixed = reader.saved_dict(constants.builder, {"serialized_constants.pt", "serialized_constants.json"});
    constants.add("model", fixed.value_or(None{}));
  }
  for (const std::string& name : names) {
    constexpr std::string_view start = "models/";
    if (!name.starts_with(start) || !name.ends_with(".json")) continue;
    const std::string model = name.substr(start.size(), name.rfind('.') - start.size());
    weights.add(model, reader.payloads(weights.builder, model, "weights"));
    constants.add(model, reader.payloads(constants.builder, model, "constants"));
  }
  const std::size_t exported_count = weights.size();
  std::vector<std::string> unread;
  for (const auto& [model, files] : compiled_files(names)) {
    const bool is_exported = weights.contains(model);
    ModelDict& target = is_exported ? compiled : weights;
    if (const std::optional<Value> found = reader.pickled_weights(target.builder, model)) {
      target.add(model, *found);
    } else if (const auto tensors = read_compiled_tensors(archive, files, opening)) {
      target.add(model, *tensors, [&](const CompiledTensor& tensor) { return tensor.is_weight || is_exported; });
      if (!is_exported) constants.add(model, *tensors, [](const CompiledTensor& tensor) { return !tensor.is_weight; });
    } else if (!is_exported) {
      unread.push_back(model);
    }
  }
  if (weights.size() == 0) {
    if (unread.empty()) fail(ErrorCode::unsupported, "the .pt2 archive holds no exported program");
    fail(ErrorCode::unsupported,
         "the .pt2 archive is an AOTInductor package without weights in any form that brine reads");
  }

  const bool is_one = weights.size() + unread.size() == 1;
  const bool has_compiled = weights.size() > exported_count;
  Container container{Format::exported_program, std::move(weights).finish(is_one)};
  container.sides.push_back({"constants", std::move(constants).finish(is_one)});
  container.sides.push_back({"compiled", std::move(compiled).finish(is_one)});
  if (has_compiled) {
    container.notes.emplace_back(
        "AOTInductor drops unused weights and turns the smallest into code, so some may be absent");
  }
  if (!unread.empty()) {
    container.notes.push_back("no weights in a form that brine reads were found for " + quoted_names(unread));
  }
  std::vector<std::string> extras;
  std::ranges::copy_if(names, std::back_inserter(extras), [](std::string_view name) {
    return name.starts_with("extra/") || name.starts_with("extra_files/") || name.starts_with("data/executorch/");
  });
  if (!extras.empty() && !opening.is_thorough()) {
    container.notes.push_back("of the archive, the weights were read, and not " + quoted_names(extras));
  }
  return reader.finish(std::move(container));
}

}  // namespace

const FileFormat exported_program{has_format<Format::exported_program>, read_exported_program};

}  // namespace brine::detail
