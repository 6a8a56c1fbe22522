// The C interface to building and writing: the top of a graph is made again, piece by piece.

#include "targets/c_calls.hpp"

namespace brine::fuzz {
namespace {

class CCopier {
 public:
  CCopier(const brine_document* source, brine_builder* builder, std::size_t choice) noexcept
      : source_(source), builder_(builder), choice_(choice) {}

  // NOLINTBEGIN(misc-no-recursion): `pieces_left_` bounds it

  /// What cannot be made again becomes None.
  brine_value copy(brine_value value) {
    if (value.kind <= BRINE_KIND_INTEGER || value.kind == BRINE_KIND_FLOATING) return value;
    if (pieces_left_ == 0) return brine_none();
    if (--pieces_left_ == choice_ % 8) return make(brine_import, source_, value);
    brine_value_info info{};
    call(brine_describe, value, &info, sizeof info);
    if (value.kind == BRINE_KIND_OBJECT) return copy_object(value, info);
    if (value.kind == BRINE_KIND_PERSISTENT) return make(brine_make_persistent, copy(info.id));
    if (value.kind == BRINE_KIND_DICT) return copy_dict(value, info.is_ordered);
    if (value.kind < BRINE_KIND_TUPLE || value.kind == BRINE_KIND_GLOBAL) return copy_scalar(value);
    const std::vector<brine_value> items = copy_all(first_few<brine_value>(brine_items, value));
    const brine_value made = make(brine_make_items, value.kind, items.data(), items.size());
    if (made.kind == BRINE_KIND_LIST) call(brine_append, builder_, made, items.data(), items.size());
    if (made.kind == BRINE_KIND_SET) call(brine_add, builder_, made, items.data(), items.size());
    return made;
  }

 private:
  template <class Function, class... Arguments>
  brine_value make(Function function, Arguments... arguments) {
    brine_value made{};
    return call(function, builder_, arguments..., &made) ? made : brine_none();
  }

  std::vector<brine_value> copy_all(std::vector<brine_value> items) {
    for (brine_value& item : items) item = copy(item);
    return items;
  }

  std::vector<brine_entry> copy_all(std::vector<brine_entry> entries) {
    for (brine_entry& entry : entries) entry = {copy(entry.key), copy(entry.value)};
    return entries;
  }

  brine_value copy_dict(brine_value dict, bool is_ordered) {
    const std::vector<brine_entry> entries = copy_all(first_few<brine_entry>(brine_entries, dict));
    const brine_value made = make(brine_make_dict, is_ordered, entries.data(), entries.size());
    if (entries.empty()) return made;
    call(brine_erase, builder_, made, entries[0].key);
    call(brine_set_items, builder_, made, entries.data(), 1U);
    return made;
  }

  brine_value copy_object(brine_value object, const brine_value_info& info) {
    if (info.is_array) return copy_array(object);
    if (info.python_type != BRINE_PYTHON_OTHER) return copy_view(object);
    const brine_value callee = copy(info.callee);
    const std::vector<brine_value> args = copy_all(first_few<brine_value>(brine_items, info.args));
    const brine_value made = info.is_created ? make(brine_make_object, callee, args.data(), args.size(), brine_none())
                                             : make(brine_make_call, callee, args.data(), args.size());
    const std::vector<brine_entry> fields = copy_all(first_few<brine_entry>(brine_attrs, object));
    if (!fields.empty()) {
      call(brine_set_fields, builder_, made, static_cast<brine_fields_form>(choice_ % 5), fields.data(), fields.size());
    } else if (info.has_state) {
      call(brine_set_state, builder_, made, copy(info.state));
    }
    if (choice_ % 7 == 0) call(brine_add_call, builder_, made, callee, &made, 1U);
    if (choice_ % 7 == 1) call(brine_attach, builder_, made, brine_native{this, nullptr, 0});
    return made;
  }

  brine_value copy_view(brine_value object) {
    Owned<brine_python, brine_python_free> view;
    if (!call(brine_as_python, object, &c_limits, &view.pointer)) return brine_none();
    brine_python own = *view.pointer;
    auto& as = own.as;
    if (own.type == BRINE_PYTHON_FRACTION) as.fraction = {copy(as.fraction.numerator), copy(as.fraction.denominator)};
    if (own.type == BRINE_PYTHON_SLICE) as.slice = {copy(as.slice.start), copy(as.slice.stop), copy(as.slice.step)};
    if (own.type >= BRINE_PYTHON_DEQUE) {
      as.collection.content = copy(as.collection.content);
      as.collection.factory = copy(as.collection.factory);
    }
    return make(brine_make_python, &own);
  }

  brine_value copy_array(brine_value object) {
    Owned<brine_array, brine_array_free> array;
    brine_array_info info{};
    if (!call(brine_as_array, object, &c_limits, &array.pointer)) return brine_none();
    if (!call(brine_array_describe, array.pointer, &info, sizeof info)) return brine_none();
    if (info.kind == BRINE_NUMPY_OBJECT) {
      const std::vector<brine_value> cells = copy_all(first_few<brine_value>(brine_array_objects, array.pointer));
      const auto length = static_cast<std::int64_t>(cells.size());
      return make(brine_make_object_array, &length, 1U, cells.data(), cells.size());
    }
    const std::string code = (info.kind == BRINE_NUMPY_FLOATING ? "<f" : "S") + std::to_string(info.item_size);
    const auto [data, size] = info.stored_bytes;
    if (info.is_scalar) return make(brine_make_scalar, brine_str(code.c_str()), info.stored_bytes);
    return make(brine_make_array, brine_str(code.c_str()), info.shape, info.rank, choice_ % 2 == 0,
                brine_copy(data, size));
  }

  // NOLINTEND(misc-no-recursion)

  brine_value copy_scalar(brine_value value) {
    std::array<brine_string, 2> text{};
    std::array<double, 2> parts{};
    brine_bytes bytes{};
    switch (value.kind) {
      case BRINE_KIND_BIG_INTEGER: call(brine_as_big_integer, value, &bytes); return make(brine_make_integer, bytes);
      case BRINE_KIND_COMPLEX:
        call(brine_as_complex, value, parts.data(), &parts[1]);
        return make(brine_make_complex, parts[0], parts[1]);
      case BRINE_KIND_STR: call(brine_as_str, value, text.data()); return make(brine_make_str, text[0]);
      case BRINE_KIND_GLOBAL:
        call(brine_as_global, value, text.data(), &text[1]);
        return make(brine_make_global, text[0], text[1]);
      default:
        call(brine_as_bytes, value, &bytes);
        return make(brine_make_bytes, value.kind, brine_copy(bytes.data, bytes.size));
    }
  }

  const brine_document* source_;
  brine_builder* builder_;
  std::size_t choice_;
  std::size_t pieces_left_ = 32;
};

brine_status replace_ids(void* /*user*/, brine_value value, brine_builder* builder, bool* is_replaced,
                         brine_value* replacement, brine_error** error) {
  *is_replaced = value.kind == BRINE_KIND_PERSISTENT;
  return brine_make_str(builder, brine_str("id"), replacement, error);
}

brine_status keep_in_band(void* /*user*/, brine_value /*value*/, bool* is_in_band, brine_error** /*error*/) {
  *is_in_band = true;
  return BRINE_OK;
}

void dump_in_c(const brine_document* document, brine_value root, std::size_t choice) {
  auto options = limited<brine_dump_options>();
  options.has_protocol = true;
  options.protocol = static_cast<std::int32_t>(choice % 6);
  options.replace = choice % 5 == 0 ? replace_ids : nullptr;
  options.in_band = options.protocol == 5 ? keep_in_band : nullptr;
  options.document = document;
  options.note = read_note;
  options.respell = choice % 7 < 4;
  std::string pickle;
  if (!call(brine_dump, root, &options, brine_to_writer(append_bytes, &pickle))) return;
  const std::optional<Error> error = attempt([&] { static_cast<void>(load(pickle)); });
  require(!error, "what C writes loads", error ? error->what() : "");
}

}  // namespace

void build_in_c(const brine_document* document, brine_value root, std::size_t choice) {
  dump_in_c(document, root, choice);
  CBuilder builder;
  CDocument built;
  call(brine_builder_new, &builder.pointer);
  CCopier copier(document, builder.pointer, choice);
  const brine_value copy = copier.copy(root);
  if (call(brine_builder_finish, builder.pointer, copy, &built.pointer)) dump_in_c(built.pointer, copy, choice / 6);
}

/// Any steps at all are either refused or give a pickle. Each byte of the input is one step.
void take_steps_in_c(ByteSpan input) {
  std::vector<brine_value> steps;
  std::size_t text_size = 0;
  for (const std::byte byte : input.last(std::min<std::size_t>(input.size(), input.size() % 16))) {
    const int choice = std::to_integer<int>(byte) % 8;
    brine_value& step = steps.emplace_back();
    step.kind = choice < 6 ? BRINE_STEP_STR + choice : choice == 6 ? int{BRINE_STEP_CLOSE} : BRINE_KIND_INTEGER;
    step.as.integer = std::to_integer<int>(byte) / 64;
    if (step.kind == BRINE_STEP_STR || step.kind == BRINE_STEP_BYTES) text_size += step.as.handle;
  }
  steps.emplace_back().kind = BRINE_STEP_FINISH;

  std::string pickle;
  Owned<brine_pickle_writer, brine_pickle_writer_free> writer;
  call(brine_pickle_writer_new, append_bytes, &pickle, &writer.pointer);
  const brine_bytes text{input.data(), std::min(text_size, input.size())};
  if (!call(brine_pickle_writer_take, writer.pointer, steps.data(), steps.size(), text)) return;
  require(try_load(bytes_of(pickle)).has_value(), "steps that are taken give a pickle");
}

}  // namespace brine::fuzz
