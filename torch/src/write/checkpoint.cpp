// PyTorch's zip format.

#include <brine/internal/dump.hpp>
#include <brine/internal/zip_writer.hpp>

#include <string>

#include "write/formats.hpp"
#include "write/recipes.hpp"

namespace brine::detail {
namespace {

struct PickledCheckpoint {
  std::string pickle;
  std::vector<Payload> payloads;
  std::vector<pytorch::Tensor> views;
};

PickledCheckpoint pickle_checkpoint(Value root, const Document* document, Saving& saving, const Trimming& trimming) {
  TensorRecipes recipes(saving, trimming);
  DumpOptions options{.protocol = 2};  // `weights_only` reads no later protocol, and no POP
  options.without_pop = true;
  options.document = document;
  options.replace = [&](Value value, Builder& builder) { return recipes.replace(value, builder); };
  std::string pickle;
  const Writer append = [&](ByteSpan bytes) {
    saving.budget().memory().spend(bytes.size());
    pickle += chars_of(bytes);
  };
  dump(root, append, options, saving.budget());
  return {std::move(pickle), std::move(recipes.payloads), std::move(recipes.views)};
}

}  // namespace

WriteFile plan_checkpoint(Value root, Saving& saving, const Document* document) {
  PickledCheckpoint content = pickle_checkpoint(root, document, saving, Trimming());
  if (saving.trims()) {
    // Only now is it known which views there are.
    const Trimming trimming(content.views, saving.budget());
    if (!trimming.empty()) content = pickle_checkpoint(root, document, saving, trimming);
  }
  saving.transfer().expect(content.payloads);

  return [content = std::move(content), &saving](const Writer& output) {
    ZipWriter zip(output);
    zip.add("archive/data.pkl", bytes_of(content.pickle));
    zip.add("archive/byteorder", bytes_of("little"));
    for (std::size_t key = 0; const Payload& payload : content.payloads) {
      zip.add("archive/data/" + std::to_string(key++), payload.size(),
              [&](const Writer& member) { saving.transfer().write(payload, member); });
    }
    zip.add("archive/version", bytes_of("3\n"));
    zip.finish();
  };
}

WriteFile plan_state_dict(const pytorch::StateDict& tensors, Saving& saving) {
  Builder builder;
  return plan_checkpoint(pytorch::make_state_dict(builder, tensors), saving);
}

void check_for_checkpoint(const Saving& saving) {
  for (const pytorch::NamedTensor& entry : saving.tensors()) {
    if (const std::optional<Error> reason = why_unsavable(entry.tensor)) fail_to_save(*reason, entry.name);
    saving.check_subclass(entry);
  }
}

}  // namespace brine::detail
