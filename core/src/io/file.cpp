#include <brine/file.hpp>
#include <brine/internal/entry_point.hpp>
#include <brine/internal/output_file.hpp>
#include <brine/internal/unwrap.hpp>

namespace brine {

LoadedFile load_file_with_notes(const Source& source, const LoadOptions& options) {
  LoadOptions fixed = options;
  fixed.limits = options.limits.for_input(source.size());
  // These grow with the files of old joblib's arrays.
  Limits growing = fixed.limits;
  for (const detail::Limit limit : {&Limits::memory, &Limits::decompressed, &Limits::work}) {
    growing.*limit = options.limits.*limit;
  }
  std::uint64_t input_size = source.size();
  detail::Budget budget = detail::EntryPoint::budget(growing, [&] { return input_size; });

  std::optional<Folder> beside;
  if (!source.path().empty()) {
    beside = Folder::directory(source.path().parent_path(), source.is_in_memory() ? FileAccess::map : FileAccess::read);
  }
  detail::Unwrapped file = detail::unwrap(source, budget, detail::Unpacking::at_once);
  detail::LoadedFile loaded = detail::load_unwrapped(
      file, fixed, budget,
      {.beside = beside ? &*beside : nullptr, .add_input = [&](std::uint64_t size) { input_size += size; }});
  for (std::string& note : detail::notes_on(file)) loaded.notes.push_back(std::move(note));
  return {std::move(loaded.document), loaded.format,
          std::move(file.wrappers),   loaded.trailing_bytes + file.rest.size(),
          std::move(loaded.notes),    std::move(loaded.damaged)};
}

LoadedFile load_file_with_notes(const std::filesystem::path& path, const LoadOptions& options) {
  return load_file_with_notes(Source::file(path), options);
}

Document load_file(const std::filesystem::path& path, const LoadOptions& options) {
  return load_file_with_notes(path, options).document;
}

Document load_file(const Source& source, const LoadOptions& options) {
  return load_file_with_notes(source, options).document;
}

void dump_file(Value root, const std::filesystem::path& path, const DumpOptions& options) {
  detail::OutputFile file(path);
  dump(root, file.writer(), options);
  file.commit();
}

}  // namespace brine
