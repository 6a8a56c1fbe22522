#pragma once

#include <brine/pytorch/checkpoint.hpp>

#include <initializer_list>
#include <string>
#include <vector>

#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace brine::test {

using Names = std::vector<std::string>;
using Integers = std::vector<std::int64_t>;

inline pytorch::Checkpoint open_fixture(const std::string& name, const LoadOptions& options = {}) {
  return pytorch::open(fixture("tensors/" + name), options);
}

inline pytorch::StateDict tensors_in(const std::string& name) { return open_fixture(name).state_dict(); }

inline Names names_in(const pytorch::StateDict& tensors) {
  Names names;
  for (const pytorch::NamedTensor& named : tensors) names.push_back(named.name);
  return names;
}

inline Integers integers(std::span<const std::int64_t> dims) { return {dims.begin(), dims.end()}; }

inline std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  for (std::size_t i = 0; i < times; ++i) all += text;
  return all;
}

/// Pieces of pickles that PyTorch would not write.
namespace spell {

using Parts = std::initializer_list<std::string>;

inline std::string marked(Parts parts) {
  std::string text = "(";
  for (const std::string& part : parts) text += part;
  return text;
}
inline std::string number(std::int64_t value) { return 'I' + std::to_string(value) + '\n'; }
inline std::string str(const std::string& text) { return 'V' + text + '\n'; }
inline std::string tuple(Parts items) { return marked(items) + 't'; }
inline std::string list(Parts items) { return marked(items) + 'l'; }
inline std::string dict(Parts keys_and_values) { return marked(keys_and_values) + 'd'; }
inline std::string put(std::size_t slot) { return 'p' + std::to_string(slot) + '\n'; }
inline std::string get(std::size_t slot) { return 'g' + std::to_string(slot) + '\n'; }
inline std::string global(const std::string& module, const std::string& name) {
  return 'c' + module + '\n' + name + '\n';
}
inline std::string call(const std::string& module, const std::string& name, Parts arguments) {
  return global(module, name) + tuple(arguments) + 'R';
}
inline std::string rebuild(const std::string& name, Parts arguments) {
  return call("torch._utils", "_rebuild_" + name, arguments);
}
inline std::string ints(const Integers& values) {
  std::string text = "(";
  for (const std::int64_t value : values) text += number(value);
  return text + 't';
}
inline std::string floats(const Integers& values) { return call("torch", "FloatTensor", {ints(values)}); }
inline std::string longs(const Integers& values) { return call("torch", "LongTensor", {ints(values)}); }
inline std::string long_row(const Integers& values) { return call("torch", "LongTensor", {list({ints(values)})}); }
inline std::string storage(const Integers& values) { return call("torch", "FloatStorage", {ints(values)}); }
inline std::string view(const std::string& storage, std::int64_t offset, const Integers& shape,
                        const Integers& strides) {
  return rebuild("tensor", {storage, number(offset), ints(shape), ints(strides)});
}

}  // namespace spell

inline pytorch::StateDict tensors_of(const std::string& pickle, const Limits& limits = {},
                                     pytorch::Listing listing = pytorch::Listing::state_dict) {
  return pytorch::open(Source(Buffer("\x80\x02" + pickle + '.')), {.limits = limits}).state_dict(listing);
}

inline pytorch::Tensor tensor_of(const std::string& pickle, const Limits& limits = {}) {
  return tensors_of(pickle, limits).at("tensor");
}

}  // namespace brine::test
