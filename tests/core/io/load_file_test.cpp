#include <brine/file.hpp>
#include <brine/numpy.hpp>

#include "support/archives.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace brine::test {
namespace {

using namespace std::string_literals;

Document load_content(std::string bytes) { return load_file(Buffer(std::move(bytes))); }

bool is_the_grid(Value array) {
  return numpy::Array(array).to_vector<std::int32_t>() == std::vector<std::int32_t>{0, 1, 2, 3, 4, 5};
}

TEST_CASE("a pickle loads from a path or from any source") {
  const auto path = fixture("files/value.pkl");
  const std::string bytes = read_file(path);
  const auto from_disk = brine::load_file(path);
  const auto with_plain_reads = brine::load_file(brine::Source::file(path, brine::FileAccess::read));
  const auto from_memory = brine::load_file(brine::Buffer(bytes));

  for (const Document* document : {&from_disk, &with_plain_reads, &from_memory})
    CHECK(document->root()["name"] == "run");
  CHECK(detect_format(Buffer(bytes)).format == Format::pickle);
  CHECK(load_content(bytes + "more").bytes_read() == bytes.size());
}

TEST_CASE("NumPy's files give arrays") {
  const Document npy = load_file(fixture("files/grid.npy"));
  CHECK(is_the_grid(npy.root()));
  for (const std::string file : {"stored.npz", "deflated.npz"}) {
    const Document npz = load_file(fixture("files/" + file));
    CHECK(npz.root().size() == 2);
    CHECK(is_the_grid(npz.root()["grid"]));
  }
  const Document nothing = load_file(fixture("files/nothing.npz"));
  CHECK(nothing.root().as<Dict>().empty());
}

TEST_CASE("the members of a .npz are checked, and need not all be arrays") {
  const std::string grid = read_file(fixture("files/grid.npy"));
  std::string bytes = zip_of({{"grid.npy", grid}, {"notes.txt", "hello"}});
  const Document mixed = load_content(bytes);
  CHECK(chars_of(mixed.root()["notes.txt"].as<ByteSpan>()) == "hello");

  bytes[bytes.find(grid) + grid.size() - 1] ^= 1;
  CHECK_ERROR(checksum, "member 'grid.npy'", load_content(bytes));
  CHECK_ERROR(malformed, "the name 'grid'", load_content(zip_of({{"grid.npy", grid}, {"grid", "x"}})));
}

TEST_CASE("joblib's files give arrays, however they are compressed") {
  std::vector<std::string> methods{"plain", "zlib", "gzip"};
  if (BRINE_WITH_LIBARCHIVE) methods.insert(methods.end(), {"bz2", "xz", "lzma", "lz4"});
  for (const std::string& method : methods) {
    CAPTURE(method);
    const Document document = load_file(fixture("files/" + method + ".joblib"));
    CHECK(is_the_grid(document.root()["grid"]));
  }
  CHECK_ERROR(unsupported, "0.10", load_content("\x80\2cjoblib.numpy_pickle\nNDArrayWrapper\n)\x81}b."));
}

TEST_CASE("a file of another kind is named") {
  const std::vector<std::pair<std::string, std::string>> files{
      {"version https://git-lfs.github.com/spec/v1\noid sha256:00\n", "a Git LFS pointer"},
      {"\xEF\xBB\xBF\n<!DOCTYPE html><html>", "an HTML page"},
      {"<?xml version=\"1.0\"?><Error>", "an XML document"},
      {R"({"error": "unauthorized"})", "JSON text"},
      {"GGUF\3\0\0\0\x23\1\0\0\0\0\0\0"s, "a GGUF model"},
      {"\x89HDF\r\n\x1A\n", "an HDF5 file"},
      {"\x08\x07\x12\x07pytorch", "an ONNX model"},
      {"\x18\0\0\0PTMF\0\0"s, "a PyTorch Mobile flatbuffer"},
      {"gASVBAAAAAAAAABLAS4=", "a pickle encoded as Base64"},
      {"\xC2\x80\2K\1.", "a pickle that was re-encoded"},
      {std::string(600, '\0'), "filled with zeros"},
      {zip_of({{"config.json", "{}"}, {"model.weights.h5", ""}}), "a Keras model"},
  };
  for (const auto& file : files) {
    CHECK_ERROR(unsupported, "the file is " + file.second, load_content(file.first));
    const FileType type = detect_format(Buffer(file.first));
    CHECK(type.format == Format::other);
    CHECK(type.description.starts_with(file.second));
  }
  CHECK_ERROR(empty, "the file is empty", load_content(""));
  CHECK_ERROR(unsupported, "no checkpoint: it holds 'a.txt'", load_content(zip_of({{"a.txt", "Some words."}})));
  CHECK_ERROR(malformed, "no pickle", load_content("Entry not found"));
}

TEST_CASE("a checkpoint is named, not read as the pickle that it starts with") {
  const std::vector<std::pair<std::string, Format>> files{
      {"zip.pt", Format::pytorch_zip},
      {"legacy1.pt", Format::pytorch_legacy},
      {"legacy2.pt", Format::pytorch_legacy},
      {"legacy4.pt", Format::pytorch_legacy},
      {"exported.pt2", Format::exported_program},
      {"package.pt", Format::torch_package},
      {"script.pt", Format::torchscript},
      {"mobile.ptl", Format::torchscript_mobile},
      {"weights.safetensors", Format::safetensors},
      {"shards/pytorch_model.bin.index.json", Format::shards},
  };
  for (const auto& file : files) {
    const Source source = Source::file(fixture("containers/" + file.first));
    const FileType type = detect_format(source);
    CHECK(type.format == file.second);
    CHECK_ERROR(unsupported, type.description, load_file(source));
  }
  // The length of this header spells NONE, STOP.
  const std::string header = "{}" + std::string(0x2E4E - 2, ' ');
  CHECK_ERROR(unsupported, "safetensors", load_content("N.\0\0\0\0\0\0"s + header));
}

TEST_CASE("a valid pickle that starts like something else loads") {
  for (const std::string& pickle : {
           "PK\3\4\n."s,                                                           // a zip
           "P*M\x18\n."s,                                                          // zstd
           "PAR1\n."s,                                                             // Parquet
           "GGUF\3\0\0\0\0."s,                                                     // GGUF
           "(S'a'\nt."s,                                                           // zlib, with a small window
           "B\5\0\0\0\0\0\0{\"."s,                                                 // safetensors
           "\x80\2U\4PTMF."s,                                                      // a flatbuffer
           "V" + std::string(256, 'a') + "ustar" + std::string(300, 'a') + "\n.",  // tar
       }) {
    CAPTURE(pickle);
    CHECK(detect_format(Buffer(pickle)).format == Format::pickle);
    CHECK(load_content(pickle).bytes_read() == pickle.size());
  }
}

}  // namespace
}  // namespace brine::test
