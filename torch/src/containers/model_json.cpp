// TorchScript of PyTorch 1.0 to 1.2: model.json holds the tree of modules and a table of tensors, as protobuf's JSON,
// which leaves out what is empty or has its default and writes 64-bit numbers as strings.

#include <brine/detail/sizes.hpp>

#include <algorithm>
#include <array>

#include "containers/archive.hpp"
#include "containers/fields.hpp"
#include "containers/formats.hpp"
#include "containers/source_storage.hpp"
#include "containers/storage_id.hpp"
#include "json/read_json.hpp"
#include "tensor/factories.hpp"

namespace brine::detail {
namespace {

std::optional<DType> find_caffe2_dtype(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, DType>, 10> dtypes{{{"FLOAT", DType::float32},
                                                                       {"DOUBLE", DType::float64},
                                                                       {"FLOAT16", DType::float16},
                                                                       {"BOOL", DType::boolean},
                                                                       {"UINT8", DType::uint8},
                                                                       {"INT8", DType::int8},
                                                                       {"UINT16", DType::uint16},
                                                                       {"INT16", DType::int16},
                                                                       {"INT32", DType::int32},
                                                                       {"INT64", DType::int64}}};
  const auto found = std::ranges::find(dtypes, name, &std::pair<std::string_view, DType>::first);
  return found == dtypes.end() ? std::nullopt : std::optional(found->second);
}

Items repeated_field(Value message, const char* name) {
  const std::optional<Value> field = message.find(name);
  return field ? field->as<Items>() : Items();
}

bool flag_field(Value message, const char* name) { return message.find(name).value_or(false).as<bool>(); }

std::size_t index_field(Value message, const char* name) {
  return to_size(field_integer(message.find(name).value_or(0)));
}

class ModelJsonReader {
 public:
  ModelJsonReader(const Folder& archive, Opening& opening, Value model, const Document* attributes)
      : limits_(opening.limits()),
        storages_(archive, false, opening),
        table_(repeated_field(model, "tensors")),
        is_named_(table_.size()),
        attributes_(attributes) {}

  /// Each module is a dict of its parameters, buffers, attributes and submodules.
  Document modules(Value main_module) {
    const Dict root = builder_.dict();
    for (std::vector<std::pair<Value, Dict>> pending{{main_module, root}}; !pending.empty();) {
      const auto [module, members] = pending.back();
      pending.pop_back();
      add_parameters(module, members, false);
      add_parameters(module, members, true);
      for (const Value attribute : repeated_field(module, "attributes")) add_attribute(attribute, members);
      for (const Value submodule : repeated_field(module, "submodules")) {
        pending.emplace_back(submodule, builder_.dict());
        add_member(members, submodule, pending.back().second);
      }
    }
    return std::move(builder_).finish(root);
  }

  /// The tensors that no module names, by their place in the table. The code uses them as constants.
  Document constants() {
    Builder builder;
    const Dict rest = builder.dict();
    for (std::size_t index = 0; index < table_.size(); ++index) {
      if (!is_named_[index]) builder.set_item(rest, index, table_tensor(builder, index, false));
    }
    return std::move(builder).finish(rest);
  }

 private:
  void add_member(Dict members, Value message, Value member) {
    const auto name = message["name"].as<std::string_view>();
    if (members.contains(name)) fail(ErrorCode::malformed, "a module has two members named '{}'", name);
    builder_.set_item(members, builder_.str(name), member);
  }

  void add_parameters(Value module, Dict members, bool buffers) {
    for (const Value parameter : repeated_field(module, "parameters")) {
      if (flag_field(parameter, "isBuffer") != buffers) continue;
      add_member(members, parameter, table_tensor(builder_, index_field(parameter, "tensorId"), !buffers));
    }
  }

  void add_attribute(Value attribute, Dict members) {
    if (attributes_ == nullptr) fail(ErrorCode::malformed, "a module has attributes, but attributes.pkl is missing");
    const Value saved = attributes_->root().as<Items>()[index_field(attribute, "id")];
    if (attribute["type"] != "Tensor") return add_member(members, attribute, builder_.import(*attributes_, saved));
    // Either build_tensor_from_id(index), or in the first files a TensorID with the index as its state.
    const Value index = saved.state() ? *saved.state() : saved.as<Object>().args()[0];
    add_member(members, attribute, table_tensor(builder_, index.as<std::size_t>(), false));
  }

  Value table_tensor(Builder& builder, std::size_t index, bool is_parameter) {
    const Value record = table_[index];
    is_named_[index] = true;
    return tensor_value(builder, static_cast<std::int64_t>(index), make_tensor(record, is_parameter));
  }

  pytorch::Tensor make_tensor(Value record, bool is_parameter) {
    const auto dims = [&](const char* name) {
      const std::optional<Value> field = record.find(name);
      return field ? field_dims(*field, limits_) : std::vector<std::int64_t>();
    };
    const std::vector<std::int64_t> shape = dims("dims");
    const std::vector<std::int64_t> strides = dims("strides");
    const Geometry geometry{shape, strides, field_integer(record.find("offset").value_or(0))};
    const auto type = record["dataType"].as<std::string_view>();
    const std::optional<DType> dtype = find_caffe2_dtype(type);
    if (!dtype || flag_field(record, "isQuantized")) {
      const Error reason(ErrorCode::unsupported, "brine cannot read tensors of this type from model.json");
      return unreadable_tensor(reason, dtype ? "quantized" : type, geometry, limits_);
    }

    StorageInfo info{.key = storage_key(record["data"]["key"], limits_), .dtype = *dtype};
    if (const std::optional<Value> device = record.find("device")) info.device = storage_device(*device, limits_);
    info.size_bytes = storages_.size_of(info.key);
    const std::string name = info.key;
    return strided_tensor(storages_.storage(name, std::move(info)), *dtype, geometry, limits_,
                          {.requires_grad = flag_field(record, "requiresGrad"), .is_parameter = is_parameter});
  }

  const Limits& limits_;
  FolderStorages storages_;
  Items table_;
  std::vector<bool> is_named_;
  const Document* attributes_;
  Builder builder_;
};

bool has_model_json(const FormatInput& input) {
  return input.file.type.format == Format::torchscript && !input.file.folder->contains("data.pkl");
}

Container read_model_json(const FormatInput& input, Opening& opening) {
  const Folder& archive = *input.file.folder;
  std::optional<Document> attributes;
  if (archive.contains("attributes.pkl")) attributes = opening.load(archive, "attributes.pkl");

  const auto read = [&] {
    const Document model = read_json(archive.read("model.json").bytes(), "the model's description", opening.budget());
    ModelJsonReader reader(archive, opening, model.root(), attributes ? &*attributes : nullptr);
    Container container{Format::torchscript, reader.modules(model.root()["mainModule"])};
    container.sides.push_back({"constants", reader.constants()});
    examine_others(
        container, archive,
        [](std::string_view name) { return name.starts_with("tensors/") || name == "attributes.pkl"; }, opening);
    return container;
  };
  return in_member(Folders::prefix_of(archive) + "model.json",
                   [&] { return reading("the model's description", read); });
}

std::optional<Buffer> attributes_pickle(const FormatInput& input, Opening& /*opening*/) {
  if (!input.file.folder->contains("attributes.pkl")) return {};
  return input.file.folder->open("attributes.pkl").read_all();
}

}  // namespace

const FileFormat model_json{has_model_json, read_model_json, attributes_pickle};

}  // namespace brine::detail
