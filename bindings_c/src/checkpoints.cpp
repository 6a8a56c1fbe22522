// State dicts and checkpoints.

#include "hooks.hpp"
#include "tensors.hpp"

#include <brine/folder.hpp>
#include <brine/pytorch/load_into.hpp>
#include <brine/pytorch/summary.hpp>

using namespace brine;
using namespace brine::c;
using pytorch::StateDict;

static_assert(sizeof(Format) == sizeof(brine_format), "C reads a checkpoint's wrappers in place");
static_assert(BRINE_REPORT_UNREADABLE - BRINE_REPORT_WRONG_SHAPE ==
              static_cast<int>(pytorch::Mismatch::Kind::unreadable));

namespace {

void pass_on_report(const pytorch::LoadReport& report, const brine_load_into_options& options) {
  const auto tell = [&](std::int32_t outcome, std::string_view name, std::string_view reason = {}) {
    call_back("report", options.report, options.user, outcome, string_to_c(name), string_to_c(reason));
  };
  for (const std::string& name : report.loaded) tell(BRINE_REPORT_LOADED, name);
  for (const std::string& name : report.missing) tell(BRINE_REPORT_MISSING, name);
  for (const std::string& name : report.unexpected) tell(BRINE_REPORT_UNEXPECTED, name);
  for (const auto& [name, kind, reason] : report.mismatched) {
    tell(BRINE_REPORT_WRONG_SHAPE + static_cast<std::int32_t>(kind), name, reason);
  }
}

Source run_open_sibling(brine_sibling_fn siblings, void* user, std::string_view name) {
  std::unique_ptr<Source> source;
  call_back("opening a sibling", [&](brine_error** error) {
    brine_source* answer = nullptr;
    const brine_status status = siblings(user, string_to_c(name), &answer, error);
    source = adopt(answer);
    return status;
  });
  return need(source.get(), "source");
}

}  // namespace

brine_status brine_state_dict_new(const brine_string* names, const brine_tensor* const* tensors, size_t count,
                                  brine_state_dict** state_dict, brine_error** error) {
  return give(state_dict, error, [&] {
    const std::span given_names = span_of(names, count, "names");
    const std::span given_tensors = span_of(tensors, count, "tensors");
    std::vector<pytorch::NamedTensor> named;
    named.reserve(count);
    for (std::size_t i = 0; i < count; ++i)
      named.push_back({std::string(from_c(given_names[i])), unwrap(given_tensors[i])});
    return StateDict(std::move(named));
  });
}

brine_status brine_tensor_components(const brine_tensor* tensor, brine_state_dict** components, brine_error** error) {
  return give(components, error, [&] {
    std::vector<pytorch::NamedTensor> named;
    for (const pytorch::Tensor& each : unwrap(tensor).components())
      named.push_back({std::to_string(named.size()), each});
    return StateDict(std::move(named));
  });
}

void brine_state_dict_free(brine_state_dict* state_dict) { adopt(state_dict); }

brine_status brine_state_dict_list(const brine_state_dict* state_dict, size_t first, brine_tensor_info* infos,
                                   size_t info_size, size_t capacity, size_t* total, brine_error** error) {
  return guard(error, [&] {
    const StateDict& tensors = unwrap(state_dict);
    const std::size_t count = Page{first, infos, capacity, total}.open(tensors.size());
    for (std::size_t i = 0; i < count; ++i) {
      const auto& [name, tensor] = tensors.begin()[first + i];
      store_info(tensor_to_c(tensor, name), reinterpret_cast<std::byte*>(infos) + i * info_size, info_size);
    }
  });
}

brine_status brine_state_dict_at(const brine_state_dict* state_dict, brine_string name, brine_tensor** tensor,
                                 brine_error** error) {
  return give(tensor, error, [&] { return unwrap(state_dict).at(from_c(name)); });
}

brine_status brine_state_dict_notes(const brine_state_dict* state_dict, size_t first, brine_string* notes,
                                    size_t capacity, size_t* total, brine_error** error) {
  return guard(error, [&] { Page{first, notes, capacity, total}.fill(unwrap(state_dict).notes()); });
}

brine_status brine_state_dict_under(const brine_state_dict* state_dict, brine_string key, brine_state_dict** selected,
                                    brine_error** error) {
  return give(selected, error, [&] { return unwrap(state_dict).under(from_c(key)); });
}

brine_status brine_state_dict_strip_prefix(const brine_state_dict* state_dict, brine_string prefix,
                                           brine_state_dict** renamed, brine_error** error) {
  return give(renamed, error, [&] { return unwrap(state_dict).strip_prefix(from_c(prefix)); });
}

brine_status brine_state_dict_include(const brine_state_dict* state_dict, brine_string pattern,
                                      brine_state_dict** selected, brine_error** error) {
  return give(selected, error, [&] { return unwrap(state_dict).include(from_c(pattern)); });
}

brine_status brine_state_dict_exclude(const brine_state_dict* state_dict, brine_string pattern,
                                      brine_state_dict** selected, brine_error** error) {
  return give(selected, error, [&] { return unwrap(state_dict).exclude(from_c(pattern)); });
}

brine_status brine_state_dict_rename(const brine_state_dict* state_dict, brine_string pattern, brine_string replacement,
                                     brine_state_dict** renamed, brine_error** error) {
  return give(renamed, error, [&] { return unwrap(state_dict).rename(from_c(pattern), from_c(replacement)); });
}

brine_status brine_state_dict_summarize(const brine_state_dict* state_dict, brine_summary* summary, size_t summary_size,
                                        brine_error** error) {
  return guard(error, [&] {
    const pytorch::Summary found = summarize(unwrap(state_dict));
    store_info(brine_summary{found.tensors, found.parameters, found.bytes, found.tied, unwrap(state_dict).hidden()},
               summary, summary_size);
  });
}

brine_status brine_load_into(const brine_state_dict* state_dict, const brine_destination* destinations, size_t count,
                             const brine_load_into_options* options, brine_error** error) {
  return guard(error, [&] {
    const brine_load_into_options given = options_from_c(options);
    pytorch::LoadIntoOptions how{given.partial, given.convert, {threads_from_c(given.threads)}};
    how.ignore_unexpected = given.ignore_unexpected;
    std::vector<pytorch::Destination> places;
    for (const brine_destination& place : span_of(destinations, count, "destinations")) {
      places.emplace_back(std::string(from_c(place.name)), room_of(place.data, place.size), dtype_from_c(place.dtype),
                          dims_from_c(place.shape, place.rank));
    }
    const StateDict& tensors = unwrap(state_dict);
    const pytorch::LoadReport report =
        given.compare_only ? compare(tensors, places, how) : load_into(tensors, places, how);
    if (given.report != nullptr) pass_on_report(report, given);
  });
}

brine_status brine_open(const char* path, brine_file_access access, const brine_load_options* options,
                        brine_checkpoint** checkpoint, brine_error** error) {
  return give(checkpoint, error,
              [&] { return pytorch::open(path_from_c(path), LoadSettings(options).options(), access_from_c(access)); });
}

brine_status brine_open_source(const brine_source* source, const brine_load_options* options, brine_sibling_fn siblings,
                               void* user, brine_checkpoint** checkpoint, brine_error** error) {
  return give(checkpoint, error, [&] {
    pytorch::OpenSibling open_sibling;
    if (siblings != nullptr)
      open_sibling = [=](std::string_view name) { return run_open_sibling(siblings, user, name); };
    return pytorch::open(unwrap(source), LoadSettings(options).options(), open_sibling);
  });
}

brine_status brine_names_add(brine_names* names, brine_string name, brine_error** error) {
  return guard(error, [&] { unwrap(names).emplace_back(from_c(name)); });
}

brine_status brine_open_folder(brine_sibling_fn open_file, brine_list_fn list, void* user, brine_string name,
                               const brine_load_options* options, brine_checkpoint** checkpoint, brine_error** error) {
  return give(checkpoint, error, [&] {
    if (open_file == nullptr) refuse_null("open_file");
    const auto list_names = [=] {
      std::vector<std::string> names;
      call_back("listing a folder", list, user, wrap<brine_names>(names));
      return names;
    };
    const Folder folder([=](std::string_view file) { return run_open_sibling(open_file, user, file); },
                        list != nullptr ? list_names : Folder::List());
    const LoadSettings settings(options);
    return name.size == 0 ? pytorch::open(folder, settings.options())
                          : pytorch::open(folder, from_c(name), settings.options());
  });
}

void brine_checkpoint_free(brine_checkpoint* checkpoint) { adopt(checkpoint); }

brine_status brine_checkpoint_describe(const brine_checkpoint* checkpoint, brine_checkpoint_info* info,
                                       size_t info_size, brine_error** error) {
  return guard(error, [&] {
    const pytorch::Checkpoint& opened = unwrap(checkpoint);
    store_info(brine_checkpoint_info{.format = static_cast<brine_format>(opened.format()),
                                     .root = to_c(opened.root()),
                                     .document = wrap<const brine_document>(opened.document()),
                                     .wrappers = reinterpret_cast<const brine_format*>(opened.wrappers().data()),
                                     .wrapper_count = opened.wrappers().size(),
                                     .trailing_bytes = opened.trailing_bytes()},
               info, info_size);
  });
}

brine_status brine_checkpoint_limit(const brine_checkpoint* checkpoint, int32_t which, uint64_t* most,
                                    brine_error** error) {
  return store(most, error, [&] { return (unwrap(checkpoint).limits().*limit_from_c(which)).floor; });
}

brine_status brine_checkpoint_globals(const brine_checkpoint* checkpoint, size_t first, brine_value* globals,
                                      size_t capacity, size_t* total, brine_error** error) {
  return guard(error, [&] { Page{first, globals, capacity, total}.fill(unwrap(checkpoint).globals()); });
}

brine_status brine_checkpoint_notes(const brine_checkpoint* checkpoint, size_t first, brine_string* notes,
                                    size_t capacity, size_t* total, brine_error** error) {
  return guard(error, [&] { Page{first, notes, capacity, total}.fill(unwrap(checkpoint).notes()); });
}

brine_status brine_checkpoint_metadata(const brine_checkpoint* checkpoint, size_t first, brine_string_pair* metadata,
                                       size_t capacity, size_t* total, brine_error** error) {
  return guard(error, [&] { Page{first, metadata, capacity, total}.fill(unwrap(checkpoint).metadata()); });
}

brine_status brine_checkpoint_verify(const brine_checkpoint* checkpoint, size_t* checked, brine_error** error) {
  return guard(error, [&] {
    const std::size_t count = unwrap(checkpoint).verify();
    if (checked != nullptr) *checked = count;
  });
}

brine_status brine_checkpoint_state_dict(const brine_checkpoint* checkpoint, brine_listing listing,
                                         brine_state_dict** state_dict, brine_error** error) {
  return give(state_dict, error,
              [&] { return unwrap(checkpoint).state_dict(enum_from_c(listing, pytorch::Listing::all, "listing")); });
}

brine_status brine_checkpoint_state_dict_under(const brine_checkpoint* checkpoint, brine_string key,
                                               brine_listing listing, brine_state_dict** state_dict,
                                               brine_error** error) {
  return give(state_dict, error, [&] {
    return unwrap(checkpoint).state_dict_under(from_c(key), enum_from_c(listing, pytorch::Listing::all, "listing"));
  });
}
