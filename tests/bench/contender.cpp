// brine's side of the benchmarks. contenders.py describes the arguments and the output, and digests.py the checks.

#include <brine/dump.hpp>
#include <brine/internal/crc32.hpp>
#include <brine/pytorch/checkpoint.hpp>

#include <bit>
#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <stdexcept>

namespace {

using brine::Value;
using Buffers = std::vector<std::vector<std::byte>>;
namespace pytorch = brine::pytorch;

struct Job {
  std::string file;
  int runs;
  double seconds;
  bool check;
  std::vector<std::string> options;

  /// Times `work`, and returns what its last run made.
  template <class Work>
  auto time(Work work) const {
    double spent = 0;
    for (int run = 1;; ++run) {
      const auto start = std::chrono::steady_clock::now();
      auto made = work();
      const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
      std::printf("seconds %.9f\n", took.count());
      spent += took.count();
      if (run < runs && spent < seconds) continue;
      print_peak_memory();
      return made;
    }
  }

  static void print_peak_memory() {
    std::ifstream status("/proc/self/status");
    for (std::string line; std::getline(status, line);) {
      if (line.starts_with("VmHWM")) std::puts(line.c_str());
    }
  }
};

void print_digest(std::uint64_t digest) { std::printf("digest %" PRIu64 "\n", digest); }

std::uint64_t crc(std::string_view text) { return brine::detail::crc32(brine::bytes_of(text)); }

template <int levels = 3>
std::uint64_t digest(Value value) {
  using brine::Kind;
  switch (value.kind()) {
    case Kind::none: return 2;
    case Kind::boolean: return value.as<bool>();
    case Kind::integer: return value.as<std::int64_t>();
    case Kind::floating: return std::bit_cast<std::uint64_t>(value.as<double>());
    case Kind::str: return crc(value.as<std::string_view>());
    default: break;
  }
  if constexpr (levels == 0) {
    return 3;
  } else {
    if (value.kind() == Kind::object) value = value.state().value();
    std::uint64_t sum = value.size();
    if (const auto dict = value.get_if<brine::Dict>()) {
      for (const auto [key, item] : *dict) sum += digest<levels - 1>(key) + digest<levels - 1>(item);
    } else {
      for (const Value item : value.as<brine::Items>()) sum += digest<levels - 1>(item);
    }
    return sum;
  }
}

std::uint64_t digest_of(const Buffers& buffers) {
  std::uint64_t sum = 0;
  for (const auto& buffer : buffers) sum += brine::detail::crc32(buffer);
  return sum;
}

brine::Buffer read_whole(const std::string& path) {
  return brine::Source::file(path, brine::FileAccess::read).read_all();
}

Buffers buffers_for(const pytorch::StateDict& tensors, brine::DType dtype) {
  Buffers buffers;
  for (const auto& named : tensors) buffers.emplace_back(named.tensor.size_bytes(dtype), std::byte{1});
  return buffers;
}

void load(const Job& job) {
  const brine::Buffer input = read_whole(job.file);
  const int count = std::stoi(job.options.at(0));
  const brine::Document document = job.time([&] {
    for (int i = 1; i < count; ++i) (void)brine::load(input);
    return brine::load(input);
  });
  if (job.check) print_digest(digest(document.root()));
}

void dump(const Job& job) {
  const brine::Document document = brine::load(read_whole(job.file));
  const brine::DumpOptions options{.protocol = std::stoi(job.options.at(0))};
  std::ofstream(job.options.at(1), std::ios::binary) << job.time([&] { return brine::dump(document.root(), options); });
}

void list(const Job& job) {
  std::uint64_t listed = 0;
  job.time([&] {
    const pytorch::Checkpoint checkpoint = pytorch::open(job.file);
    const pytorch::StateDict tensors = checkpoint.state_dict();
    listed = 0;
    for (const auto& [name, tensor] : tensors) {
      listed += crc(name);
      for (const std::int64_t size : tensor.shape()) listed += size;
    }
    return std::pair(checkpoint, tensors);
  });
  print_digest(listed);
}

void open_and_read(const Job& job) {
  Buffers buffers = buffers_for(pytorch::open(job.file).state_dict(), brine::DType::float32);
  job.time([&] {
    pytorch::StateDict tensors = pytorch::open(job.file).state_dict();
    auto buffer = buffers.begin();
    for (const auto& named : tensors) named.tensor.read(*buffer++, brine::DType::float32);
    return tensors;
  });
  print_digest(digest_of(buffers));
}

/// What `open_and_read` is held against: the same bytes from a new mapping, with their places known beforehand.
void map_and_copy(const Job& job) {
  const pytorch::StateDict tensors = pytorch::open(job.file).state_dict();
  Buffers buffers = buffers_for(tensors, brine::DType::float32);
  std::vector<std::uint64_t> offsets;
  for (const auto& named : tensors) offsets.push_back(named.tensor.position().value().offset);
  job.time([&] {
    brine::Buffer mapping = brine::Source::file(job.file).read_all();
    auto offset = offsets.begin();
    for (auto& buffer : buffers) std::memcpy(buffer.data(), mapping.data() + *offset++, buffer.size());
    return mapping;
  });
  print_digest(digest_of(buffers));
}

void read_tensor(const Job& job) {
  const pytorch::StateDict tensors = pytorch::open(job.file).state_dict();
  const brine::DType dtype = brine::find_dtype(job.options.at(0)).value();
  const pytorch::ReadOptions options{.threads = static_cast<unsigned>(std::stoi(job.options.at(1)))};
  Buffers buffers = buffers_for(tensors, dtype);
  job.time([&] {
    tensors.at("tensor").read(buffers[0], dtype, options);
    return true;
  });
  print_digest(digest_of(buffers));
}

void run(const std::vector<std::string>& arguments) {
  if (arguments.size() < 6) throw std::invalid_argument("./dev bench runs this program");
  const std::string& task = arguments[1];
  const Job job{arguments[2], std::stoi(arguments[3]), std::stod(arguments[4]), arguments[5] == "check",
                std::vector(arguments.begin() + 6, arguments.end())};
  if (task == "load") return load(job);
  if (task == "dump") return dump(job);
  if (task == "list") return list(job);
  if (task == "read") return read_tensor(job);
  if (task == "open-and-read") return arguments[0] == "memcpy" ? map_and_copy(job) : open_and_read(job);
  throw std::invalid_argument("there is no task " + task);
}

}  // namespace

int main(int argc, char** argv) try { run({argv + 1, argv + argc}); } catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
