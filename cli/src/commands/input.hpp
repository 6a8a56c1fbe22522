#pragma once

// From the words of a request to the library's files, options and state dicts.

#include <brine/pytorch/checkpoint.hpp>

#include <filesystem>

#include "commands/commands.hpp"

namespace brine::cli {

[[nodiscard]] std::filesystem::path path_of(const std::string& utf8);

/// The options borrow from the request.
[[nodiscard]] LoadOptions load_options(const Request& request);

[[nodiscard]] bool names_folder(const Request& request);
[[nodiscard]] Source open_source(const Request& request, const Screen& screen);
[[nodiscard]] pytorch::Checkpoint open_checkpoint(const Request& request, const Screen& screen);

[[nodiscard]] pytorch::Listing listing_of(const Request& request);
[[nodiscard]] pytorch::StateDict select(pytorch::StateDict tensors, const Selection& selection);
void note_hidden(std::size_t hidden, Screen& screen);

}  // namespace brine::cli
