// A torch.package archive: Python source, and resources under any names. Its pickles share the storages in
// .data/KEY.storage, and each TorchScript module in them is .data/ts_code/ID/data.pkl.

#include <algorithm>

#include <brine/internal/name_key.hpp>

#include "containers/archive.hpp"
#include "containers/fields.hpp"
#include "containers/file_names.hpp"
#include "containers/formats.hpp"
#include "containers/script_classes.hpp"
#include "containers/storage_id.hpp"
#include "containers/zip_checkpoint.hpp"

namespace brine::detail {
namespace {

class PackageReader {
 public:
  PackageReader(const Folder& archive, Opening& opening)
      : archive_(archive),
        opening_(opening),
        is_first_layout_(!archive.contains(".data/extern_modules")),
        storages_(storages_in(archive, opening)) {}

  /// Whether the application saved this member, other than as source.
  [[nodiscard]] bool is_resource(std::string_view name) const {
    return !name.ends_with(".py") && !name.starts_with(".data/") && !(is_first_layout_ && name.starts_with("data/")) &&
           name != "byteorder" && name != "version" && name != "extern_modules";
  }

  [[nodiscard]] bool is_pickle(const std::string& name) const {
    const Source content = opening_.open(archive_, name);
    if (content.size() == 0 || content.read(0, 1).bytes()[0] != std::byte{0x80}) return false;
    const PickleExtent pickle = measure_pickle(content, opening_.limits());
    opening_.budget().work().spend(pickle.bytes.size(), price::measured_byte);
    return pickle.is_whole ? pickle.bytes.size() == content.size() : is_pickle_name(name);
  }

  Document load(const std::string& name) {
    std::map<const void*, Value> reduced;
    loaded_.insert(name);
    return opening_.load(archive_, name, [&](Value id, Builder& builder) -> std::optional<Native> {
      const std::optional<Tuple> fields = id.get_if<Tuple>();
      if (!fields || fields->size() < 3 || (*fields)[0] != "reduce_package") {
        return is_first_layout_ ? storages_.resolve(id, "data/") : storages_.resolve(id, ".data/", ".storage");
      }
      const auto [known, is_new] = reduced.try_emplace(id.identity());
      if (is_new) known->second = reading("a packaged object", [&] { return unpackaged(id[-2], id[-1], builder); });
      return known->second;
    });
  }

  Container finish(Container container) {
    merge_script_classes(container.script_classes, std::move(script_classes_), opening_.budget().work());
    for (auto& [id, script] : scripts_) container.sides.push_back({"constants." + id, std::move(script.constants)});
    return container;
  }

  [[nodiscard]] bool was_loaded(std::string_view name) const { return loaded_.contains(name); }

 private:
  struct Script {
    Document module;
    Document constants;
  };

  /// What `function(importer, *arguments)` stands for.
  Value unpackaged(Value function, Value arguments, Builder& builder) {
    const std::optional<Global> name = function.get_if<Global>();
    if (name && name->is("torch.jit._script", "unpackage_script_module")) {
      const Document& module = script(storage_key(arguments[0], opening_.limits())).module;
      return builder.import(module, module.root());
    }
    if (name && name->is("torch.fx.graph_module", "reduce_package_graph_module")) {
      const Object module = builder.create(builder.global(name->module(), "GraphModule"));
      builder.set_state(module, arguments[0]);
      return module;
    }
    // The importer is no part of the file, so it stays a reference to something outside.
    std::vector<Value> all{builder.persistent(builder.str("importer"))};
    opening_.budget().memory().spend_nodes(arguments.size());
    for (const Value argument : arguments.as<Items>()) all.push_back(argument);
    return builder.call(function, all);
  }

  const Script& script(const std::string& id) {
    if (const auto known = scripts_.find(id); known != scripts_.end()) return known->second;
    const auto load_record = [&](const char* record) {
      const std::string name = name_inside_folder(fmt::format(".data/ts_code/{}/{}", id, record));
      loaded_.insert(name);
      const ResolveId resolve = [&](Value storage, Builder&) { return storages_.resolve(storage, ".data/"); };
      return opening_.load(archive_, name, resolve, Dialect::torchscript);
    };
    Script loaded{load_record("data.pkl"), load_record("constants.pkl")};
    read_script_classes(archive_.subfolder(".data/ts_code"), loaded.module.globals(), script_classes_, opening_);
    return scripts_.emplace(id, std::move(loaded)).first->second;
  }

  const Folder& archive_;
  Opening& opening_;
  bool is_first_layout_;  // of PyTorch 1.8, which has no folder .data
  FolderStorages storages_;
  std::map<std::string, Script> scripts_;
  ScriptClasses script_classes_;
  std::set<std::string, std::less<>> loaded_;
};

Container read_torch_package(const FormatInput& input, Opening& opening) {
  const Folder& archive = *input.file.folder;
  PackageReader reader(archive, opening);
  std::vector<std::string> pickles;
  std::vector<std::string> others;
  for (std::string& name : archive.names()) {
    opening.budget().work().spend_nodes();
    if (reader.is_resource(name)) (reader.is_pickle(name) ? pickles : others).push_back(std::move(name));
  }

  const bool is_one = pickles.size() == 1;
  Container container =
      is_one ? Container{Format::torch_package, reader.load(pickles.front())} : read_members(archive, others, opening);
  if (!is_one) {
    Builder builder;
    const Value root = builder.import(container.document, container.document.root());
    for (const std::string& name : pickles) {
      const auto add = [&] {
        const Document pickle = reader.load(name);
        builder.set_item(root, key_for_name(builder, name), builder.import(pickle, pickle.root()));
      };
      if (const auto error = damage_in(add, opening)) opening.pass_over(container, *error, "a pickle was not read");
    }
    container.format = Format::torch_package;
    container.document = std::move(builder).finish(root);
  } else if (!others.empty() && !opening.is_thorough()) {
    container.notes.push_back(
        fmt::format("of the package, '{}' was read, and not {}", pickles.front(), quoted_names(others)));
  }
  const auto is_known = [&](std::string_view name) {
    const bool is_storage = name.starts_with(".data/") ? name.ends_with(".storage") : name.starts_with("data/");
    return reader.was_loaded(name) || (reader.is_resource(name) ? !is_one : is_storage && !name.ends_with(".py"));
  };
  examine_others(container, archive, is_known, opening);
  return reader.finish(std::move(container));
}

}  // namespace

const FileFormat torch_package{has_format<Format::torch_package>, read_torch_package};

}  // namespace brine::detail
