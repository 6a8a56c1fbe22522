#include "hooks.hpp"

#include "objects.hpp"

#include <brine/pytorch/classes.hpp>
#include <brine/tables.hpp>

#include <fmt/core.h>

using namespace brine;
using namespace brine::c;

static_assert(BRINE_PYTHON2_ASCII == static_cast<int>(Python2Strings::ascii));

namespace {

/// What every load knows besides the standard types. C has one library, so it need not ask for tables.
const Registry& default_classes() {
  static const Registry classes = [] {
    Registry made;
    tables::add_classes(made);
    return made;
  }();
  return classes;
}

Native run_make(const char* who, brine_make_fn make, void* user, Value value, Builder& builder) {
  brine_result result{};
  Pointer pointer;
  const auto run = [&](brine_error** error) {
    const brine_status status = make(user, to_c(value), wrap<brine_builder>(builder), &result, error);
    pointer.native = result.native;
    return status;
  };
  call_back(who, run);
  if (!result.has_value) return result.native.pointer != nullptr ? Native(std::move(pointer)) : Native();
  if (result.native.pointer != nullptr) refuse(std::string(who) + " may give a native or a value, and not both");
  return builder.tuple({from_c(result.value)})[0];  // the builder refuses a value that could die before the document
}

Reconstructor in_two_steps(const brine_reconstructor& hooks) {
  const auto create = [hooks](Object object) {
    Pointer pointer;
    call_back("a reconstructor", hooks.create, hooks.user, to_c(object), &pointer.native);
    return pointer;
  };
  const auto fill = [hooks](Pointer& pointer, Object object) {
    call_back("a reconstructor", hooks.fill, hooks.user, to_c(object), pointer.native.pointer);
  };
  return {create, fill};
}

Reconstructor at_each_build(const brine_reconstructor& hooks) {
  return Reconstructor::at_build([hooks](Object object, Builder& builder, RawInput& input) {
    brine_value replacement = to_c(object);
    call_back("a reconstructor", hooks.at_build, hooks.user, to_c(object), wrap<brine_builder>(builder),
              wrap<brine_raw_input>(input), &replacement);
    return from_c(replacement);
  });
}

Reconstructor reconstructor_from_c(const brine_reconstructor* given) {
  const brine_reconstructor hooks = options_from_c(given);
  const int forms = (hooks.make != nullptr) + (hooks.create != nullptr) + (hooks.at_build != nullptr);
  if (forms > 1 || (hooks.create == nullptr) != (hooks.fill == nullptr)) {
    refuse("a reconstructor has at most one of make, create with fill, and at_build");
  }
  if (hooks.create != nullptr) return in_two_steps(hooks);
  if (hooks.at_build != nullptr) return at_each_build(hooks);
  if (hooks.make == nullptr) return {};
  return [hooks](Object object, Builder& builder) {
    return run_make("a reconstructor", hooks.make, hooks.user, object, builder);
  };
}

std::optional<Reconstructor> run_find_class(const brine_load_options& options, Global global) {
  bool is_known = false;
  brine_reconstructor hooks{};
  hooks.struct_size = sizeof hooks;
  call_back("find_class", options.find_class, options.user, string_to_c(global.module()), string_to_c(global.name()),
            &is_known, &hooks);
  return is_known ? std::optional(reconstructor_from_c(&hooks)) : std::nullopt;
}

}  // namespace

LoadSettings::LoadSettings(const brine_load_options* given) {
  const brine_load_options options = options_from_c(given);
  options_.limits = from_c(options.limits);
  options_.strict = options.strict;
  options_.python2_strings =
      enum_from_c(options.python2_strings, Python2Strings::ascii, "way to read Python 2 strings");
  options_.classes = options.classes != nullptr ? &unwrap(options.classes) : &default_classes();
  for (const brine_bytes bytes : span_of(options.buffers, options.buffer_count, "buffers")) {
    buffers_.push_back(options.borrow_buffers ? Buffer::borrow(from_c(bytes)) : Buffer::copy(from_c(bytes)));
  }
  options_.buffers = buffers_;
  if (options.find_class != nullptr) {
    options_.find_class = [options](Global global) { return run_find_class(options, global); };
  }
  if (options.persistent_load != nullptr) {
    options_.persistent_load = [options](Value id, Builder& builder) {
      return run_make("persistent_load", options.persistent_load, options.user, id, builder);
    };
  }
}

brine_status brine_as_native(brine_value value, uintptr_t type, void** pointer, brine_error** error) {
  return store(pointer, error, [&] {
    const brine_native* native = find_pointer(from_c(value));
    if (native != nullptr && native->type == type) return native->pointer;
    const std::optional<Object> object = from_c(value).get_if<Object>();
    const std::optional<Global> named = object ? object->type() : std::nullopt;
    refuse((named ? fmt::format("this {:.80}.{:.80} ", named->module(), named->name()) : "this ") +
               brine_kind_name(value.kind) +
               (native != nullptr ? " has a native of another type" : " has no native: no hook has made one for it"),
           ErrorCode::wrong_type);
  });
}

brine_status brine_raw_read(brine_raw_input* input, uint64_t size, brine_bytes* bytes, brine_error** error) {
  return store(bytes, error, [&] { return unwrap(input).read(size); });
}

brine_status brine_raw_load(brine_raw_input* input, brine_value* root, brine_error** error) {
  return store(root, error, [&] { return unwrap(input).load(); });
}

brine_status brine_registry_new(brine_registry** registry, brine_error** error) {
  return give(registry, error, [] { return default_classes(); });
}

void brine_registry_free(brine_registry* registry) { adopt(registry); }

brine_status brine_registry_add(brine_registry* registry, brine_string module, brine_string name,
                                const brine_reconstructor* reconstructor, brine_error** error) {
  return guard(error, [&] { unwrap(registry).add(from_c(module), from_c(name), reconstructor_from_c(reconstructor)); });
}

brine_status brine_registry_add_extension(brine_registry* registry, brine_string module, brine_string name,
                                          int32_t code, brine_error** error) {
  return guard(error, [&] { unwrap(registry).add_extension(from_c(module), from_c(name), code); });
}

brine_status brine_registry_add_pytorch(brine_registry* registry, brine_error** error) {
  return guard(error, [&] { pytorch::add_classes(unwrap(registry)); });
}
