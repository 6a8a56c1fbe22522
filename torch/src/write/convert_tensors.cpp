#include "write/convert_tensors.hpp"

#include <brine/internal/fail.hpp>
#include <brine/internal/threads.hpp>
#include <brine/text.hpp>

#include "naming/naming.hpp"
#include "open/checkpoint_data.hpp"
#include "tensor/factories.hpp"
#include "write/drop.hpp"
#include "write/left_out.hpp"
#include "write/plain_copy.hpp"

namespace brine::detail {
namespace {

using pytorch::Listing;
using pytorch::NamedTensor;
using pytorch::StateDict;

class TensorConversion {
 public:
  TensorConversion(const pytorch::Checkpoint& input, const Destination& output, const pytorch::ConvertOptions& options,
                   Budget& budget)
      : input_(input), output_(output), options_(options), budget_(budget), save_(options.save) {
    save_.note = [this](std::string_view sentence) { note(std::string(sentence)); };
    save_.trim = save_.trim || is_selection() || !options.drop.empty();
  }

  pytorch::ConvertReport run() && {
    report_.notes.assign(input_.notes().begin(), input_.notes().end());
    if (keeps_classes() && is_script()) {
      fail(ErrorCode::unsupported, "a TorchScript archive cannot be rewritten with its classes; select its tensors");
    }
    if (!options_.drop.empty()) {
      const auto follow = [&](std::string_view path) {
        // The nested form of a distributed checkpoint is not what is written.
        if (input_.format() == Format::distributed) return at_path(input_.root(), path, budget_.limits());
        return places_.emplace_back(input_.at(path)).value;
      };
      rest_ = copy_without(input_.document(), options_.drop, follow, budget_);
    }
    carry_metadata();
    if (!keeps_structure()) {
      write_flat();
    } else if (keeps_classes()) {
      write_as_it_is();
    } else {
      write_plain_data();
    }
    if (report_.tensors == 0) note("the output holds no tensor");
    return std::move(report_);
  }

 private:
  [[nodiscard]] bool is_script() const {
    return input_.format() == Format::torchscript || input_.format() == Format::torchscript_mobile;
  }
  [[nodiscard]] bool is_selection() const { return options_.select || options_.under; }
  [[nodiscard]] bool keeps_classes() const { return options_.keep_classes || !options_.drop.empty(); }
  /// As an entry among the tensors, a safetensors file's metadata would make `load_state_dict` fail.
  [[nodiscard]] bool keeps_structure() const {
    return output_.format == Format::pytorch_zip && !options_.max_shard_size && !is_selection() &&
           options_.listing != Listing::all && !is_script() && input_.format() != Format::safetensors;
  }
  [[nodiscard]] const Document& document() const { return rest_ ? *rest_ : input_.document(); }

  void note(std::string sentence) { report_.notes.push_back(std::move(sentence)); }
  void note_names(std::string_view what, const NameList& names) {
    if (!names.empty()) note(fmt::format("{}: {}", what, names.text()));
  }

  void carry_metadata() {
    NameList lost;
    for (const auto& [key, value] : input_.metadata()) {
      if (output_.format == Format::safetensors) {
        save_.metadata.try_emplace(key, value);
      } else if (key != "format") {
        lost.add(key);
      }
    }
    note_names("metadata left out", lost);
  }

  StateDict input_tensors(Listing listing) {
    // A further selection may ask for any name, and leaves fewer to copy.
    const bool copies_each = output_.format != Format::pytorch_zip && !options_.select;
    if (!rest_) return state_dict_of(input_, listing, options_.under, copies_each);
    return name_tensors(*rest_, rest_->root(),
                        {.all = listing == Listing::all, .under = options_.under, .copies_each = copies_each}, budget_);
  }

  void count_hidden(const StateDict& tensors) {
    report_.hidden = tensors.hidden();
    save_.trim = save_.trim || tensors.hidden() > 0;
  }

  void write_one(Saving& saving, const WriteFile& content) {
    report_.tensors = saving.tensors().size();
    saving.run(output_.format, [&] { output_.write(content); });
    report_.files = output_.files();
  }

  void write_flat() {
    StateDict tensors = input_tensors(options_.listing);
    count_hidden(tensors);
    report_.notes.insert(report_.notes.end(), tensors.notes().begin(), tensors.notes().end());
    note_other_values(tensors);
    if (options_.select) tensors = options_.select(tensors);
    if (options_.select && tensors.empty()) fail(ErrorCode::not_found, "the selection leaves no tensor");

    Saving saving(tensors, save_, budget_);
    if (!options_.max_shard_size) return write_one(saving, plan_file(output_.format, saving.tensors(), saving));
    report_.tensors = saving.tensors().size();
    report_.files = write_shards(output_.path, output_.format, *options_.max_shard_size, saving);
  }

  void note_other_values(const StateDict& tensors) {
    if (is_script()) return note("only tensors were written: the model's code and its other values were left out");
    std::vector<std::string> names;
    const std::string start = options_.under.value_or("");
    for (const NamedTensor& entry : tensors) {
      names.push_back(start.empty() || start.ends_with('.') ? start + entry.name : start + '.' + entry.name);
    }
    if (options_.under) names.push_back(start + '.');
    if (options_.under && tensors.size() == 1) names.push_back(start);  // a tensor under its own key
    note_names("left out, as the output holds only tensors",
               values_beside((rest_ ? *rest_ : structure_of(input_)).root(), std::move(names), budget_));
    note_loose_calls(structure_of(input_), report_);
  }

  void write_as_it_is() {
    Saving saving(input_tensors(Listing::all), save_, budget_);
    if (rest_) note_loose_calls(structure_of(input_), report_);
    write_one(saving, plan_checkpoint(document().root(), saving, rest_ ? nullptr : &input_.document()));
  }

  void write_plain_data() {
    // Naming the input has a budget of its own, so it can run beside the copy.
    StateDict before;
    StateDict after;
    std::optional<PlainCopy> made;
    run_both(
        save_.read.threads, [&] { before = state_dict_of(input_, Listing::state_dict, std::nullopt, false); },
        [&] {
          made = copy_plain_data(input_.document(), budget_);
          after = name_tensors(made->document, made->document.root(), {}, budget_);
        });
    const PlainCopy& copy = *made;
    count_hidden(before);
    report_.notes.insert(report_.notes.end(), copy.notes.begin(), copy.notes.end());
    note_loose_calls(structure_of(input_), report_);

    Saving saving(after, save_, budget_);
    saving.note_tensors("written as a plain tensor, without the class or attributes that it had",
                        [&](const auto& tensor) {
                          return copy.bared.contains(tensor.identity()) ? std::optional(std::string()) : std::nullopt;
                        });
    note_lost_names(before, saving.tensors());
    check_for_checkpoint(saving);
    write_one(saving, plan_checkpoint(copy.document.root(), saving));
  }

  void note_lost_names(const StateDict& before, const StateDict& after) {
    if (!before.notes().empty() || !after.notes().empty()) return;  // not every path has a name
    const std::unordered_set<const void*> parts = parts_of_wrappers(before);
    NameList lost;
    for (const auto& [name, tensor] : before) {
      if (!after.contains(name) && !parts.contains(tensor.identity())) lost.add(name);
    }
    note_names("no tensor of the output has these names", lost);
  }

  const pytorch::Checkpoint& input_;
  const Destination& output_;
  const pytorch::ConvertOptions& options_;
  Budget& budget_;
  pytorch::SaveOptions save_;
  std::vector<pytorch::PathTarget> places_;
  std::optional<Document> rest_;  // what `drop` leaves
  pytorch::ConvertReport report_;
};

}  // namespace

pytorch::ConvertReport convert_tensors(const pytorch::Checkpoint& input, const Destination& output,
                                       const pytorch::ConvertOptions& options, Budget& budget) {
  return TensorConversion(input, output, options, budget).run();
}

void note_loose_calls(const Document& source, pytorch::ConvertReport& report) {
  if (source.calls().empty()) return;
  report.notes.push_back(fmt::format("left out: {} calls whose results the pickle drops", source.calls().size()));
}

}  // namespace brine::detail
