#include <brine/internal/endian.hpp>

#include "listing.hpp"

namespace brine::test {
namespace {

std::string storage_id(std::string_view type, std::string_view key, std::string_view count) {
  return fmt::format("(Vstorage\nctorch\n{}Storage\nV{}\nVcpu\nI{}\ntQ", type, key, count);
}

pytorch::Checkpoint open_zip_with(const std::string& pickle) {
  return open_bytes(edited_zip("zip.pt", "zip/data.pkl", pickle));
}

std::string legacy_stream(const std::string& object, const std::string& rest) {
  return "L119547037146038801333356L\n.I1001\n.}." + object + rest;
}

std::string counted(std::uint64_t count, const std::string& data) {
  std::string record(8, '\0');
  detail::store_little(record.data(), count);
  return record + data;
}

pytorch::Checkpoint open_safetensors(const std::string& header, std::size_t data_size) {
  return open_bytes(counted(header.size(), header) + std::string(data_size, '\0'));
}

TEST_CASE("every truncation is an error or an intact result") {
  std::vector<std::pair<std::string, std::string>> files{
      {"zip.pt", "weights"}, {"legacy2.pt", "weights"}, {"weights.safetensors", "safetensors"}};
  if (BRINE_WITH_LIBARCHIVE) files.emplace_back("tar.pt", "views");
  for (const auto& [file, listing] : files) {
    const std::string bytes = read_file(container(file));
    for (std::size_t size = 1; size < bytes.size(); size += 1 + bytes.size() / 800) {
      CAPTURE(file, size);
      try {
        const std::string found = listing_of(open_bytes(bytes.substr(0, size)));
        CHECK(found == expected_listing(listing));
      } catch (const Error& error) {
        CAPTURE(error.what());
        const std::size_t recognizable = file == "tar.pt" ? 1024 : 16;
        CHECK((size < recognizable || error.code() == ErrorCode::truncated));
      }
    }
  }
}

TEST_CASE("a storage that is missing or of another size is an error, never zeros") {
  CHECK_ERROR(malformed, "no member 'zip/data/1'", open_bytes(edited_zip("zip.pt", "zip/data/1", {})));
  CHECK_ERROR(truncated, "48 bytes, but its member 'zip/data/0' has 3",
              open_bytes(edited_zip("zip.pt", "zip/data/0", "abc")));
  CHECK_ERROR(malformed, "has 96", open_bytes(edited_zip("zip.pt", "zip/data/0", std::string(96, 'x'))));
}

TEST_CASE("the ids of storages are checked") {
  CHECK_ERROR(malformed, "declared as",
              open_zip_with("(" + storage_id("Float", "0", "12") + storage_id("Double", "0", "6") + "l."));
  CHECK_ERROR(malformed, "cannot have", open_zip_with(storage_id("Double", "0", "4611686018427387910") + "."));
  CHECK_ERROR(malformed, "the id of a storage", open_zip_with(storage_id("Float", "0", "-1") + "."));
  CHECK_ERROR(malformed, "the id of a storage", open_zip_with("(Vstorage\nNtQ."));
  CHECK_ERROR(unsupported, "protocol 0", pytorch::open(container("protocol0.pt")));
}

TEST_CASE("storages count against the memory limit, since the memo makes their ids almost free") {
  std::string ids = fmt::format("(Vstorage\nctorch\nByteStorage\nV{}\nVcpu\nI0\ntq\1", std::string(4000, 'k'));
  for (int i = 0; i < 1000; ++i) ids += "h\1Q";
  CHECK_ERROR(over_limit, "'memory'", open_bytes(legacy_stream(ids + ".", ""), {.limits = {.memory = 1'000'000}}));
}

TEST_CASE("a zip checkpoint's own facts are checked") {
  CHECK_ERROR(unsupported, "version '11'", open_bytes(edited_zip("zip.pt", "zip/version", "11\n")));
  CHECK_ERROR(malformed, "byte order is 'middle'", open_bytes(edited_zip("zip.pt", "zip/byteorder", "middle")));
  CHECK_ERROR(malformed, "member 'zip/data.pkl', byte 2", open_zip_with("\x80\2\xFF"));
}

TEST_CASE("a flipped bit is caught: in the pickle at once, in a storage on request") {
  const std::string bytes = read_file(container("zip.pt"));
  CHECK_ERROR(checksum, "zip/data.pkl", open_bytes(replaced(bytes, "column", "colunn")));

  const pytorch::Checkpoint damaged = open_bytes(replaced(bytes, "\xC0\x3F", "\xC0\x3E"));
  CHECK_ERROR(checksum, "zip/data/2", damaged.verify());
  CHECK_ERROR(checksum, "zip/data/2", damaged.state_dict().at("half").storage()->verify());
  CHECK(pytorch::open(container("no-crc.pt")).verify() == 0);
}

TEST_CASE("deflated storages are unpacked only when read, within the limit") {
  const pytorch::Checkpoint whole = pytorch::open(container("desktop.zip"));
  const auto pickle_size = whole.document().bytes_read();
  const pytorch::StateDict weights =
      pytorch::open(container("desktop.zip"), {.limits = {.decompressed = pickle_size + 20}}).state_dict();
  for (int again = 0; again < 5; ++again) {
    CHECK(weights.at("steps").to_vector<int>() == std::vector{7});
    CHECK(weights.at("half").to_vector<float>() == std::vector{1.5F, -2.0F});
  }
  CHECK_ERROR(over_limit, "'decompressed'", weights.at("grid").crc32());
}

TEST_CASE("a legacy stream must store exactly the storages that it declares") {
  const std::string object = storage_id("Byte", "k", "2") + ".";
  const std::string data = counted(2, "ab");
  CHECK(open_bytes(legacy_stream(object, "(Vk\nl." + data)).state_dict().at("tensor").to_vector<int>() ==
        std::vector{97, 98});
  CHECK_ERROR(malformed, "'k' is missing", open_bytes(legacy_stream(object, "(l.")));
  CHECK_ERROR(malformed, "stored twice", open_bytes(legacy_stream(object, "(Vk\nVk\nl." + data + data)));
  CHECK_ERROR(malformed, "never declared", open_bytes(legacy_stream(object, "(Vj\nl." + data)));
  CHECK_ERROR(malformed, "declared as",
              open_bytes(legacy_stream(storage_id("Byte", "k", "3") + object, "(Vk\nl." + data)));
  CHECK_ERROR(unsupported, "OddStorage", open_bytes(legacy_stream(storage_id("Odd", "k", "2") + ".", "")));
  CHECK_ERROR(unsupported, "version", open_bytes(replaced(legacy_stream("N.", "(l."), "1001", "1002")));
  CHECK(error_of([] { open_bytes(legacy_stream("\xFF", "")); }).location().offset == legacy_stream("", "").size());

  const pytorch::Checkpoint miscounted = open_bytes(legacy_stream(object, "(Vk\nl." + counted(1, "ab")));
  CHECK_ERROR(malformed, "stored with 1", miscounted.verify());
  CHECK_ERROR(malformed, "stored with 1", listing_of(miscounted));
}

TEST_CASE("a pickled storage cannot smuggle a global past the outer pickle") {
  const std::string inner =
      legacy_stream("cos\nsystem\n0" + storage_id("Byte", "k", "2") + ".", "(Vk\nl." + counted(2, "ab"));
  const std::string outer =
      "ctorch.storage\n_load_from_bytes\n(C" + std::string(1, static_cast<char>(inner.size())) + inner + "tR.";
  CHECK_ERROR(refused, "os.system", open_bytes(outer, {.strict = true}));
}

TEST_CASE("a safetensors header is checked against the data") {
  const auto entry = [](std::string_view name, std::string_view dtype, std::string_view shape, int begin, int end) {
    return fmt::format(R"("{}":{{"dtype":"{}","shape":[{}],"data_offsets":[{},{}]}})", name, dtype, shape, begin, end);
  };
  const std::string a = "{" + entry("a", "F32", "2", 0, 8);
  CHECK_ERROR(truncated, "tensor 'a'", open_safetensors(a + "}", 7));
  CHECK_ERROR(malformed, "overlap", open_safetensors(a + "," + entry("b", "U8", "4", 4, 8) + "}", 8));
  CHECK_ERROR(malformed, "gap", open_safetensors(a + "," + entry("b", "U8", "1", 9, 10) + "}", 10));
  CHECK_ERROR(malformed, "the key 'a' twice", open_safetensors(a + "," + entry("a", "U8", "1", 8, 9) + "}", 9));
  CHECK_ERROR(malformed, "needs 4 bytes", open_safetensors("{" + entry("a", "F32", "1", 0, 8) + "}", 8));
  CHECK_ERROR(malformed, "not valid JSON", open_safetensors(R"({"a":)" + std::string(100'000, '['), 0));

  const pytorch::StateDict odd =
      open_safetensors("{" + entry("four", "F4", "2,4", 0, 4) + "," + entry("six", "F6_E2M3", "4", 4, 7) + "}", 7)
          .state_dict();
  CHECK(odd.at("four").shape()[1] == 2);
  CHECK(odd.at("six").dtype_name() == "F6_E2M3");
  CHECK_ERROR(unsupported, "no dtype", odd.at("six").bytes());
}

TEST_CASE("model.json is checked against its tensors") {
  const auto open_model = [](std::string_view id, std::string_view dims) {
    const std::string json = fmt::format(
        R"({{"mainModule":{{"parameters":[{{"name":"w","tensorId":"{}"}}]}},)"
        R"("tensors":[{{"dims":["{}"],"strides":["1"],"dataType":"UINT8","data":{{"key":"tensors/0"}}}}]}})",
        id, dims);
    return open_bytes(zip_of({{"m/version", "1\n"}, {"m/model.json", json}, {"m/tensors/0", "ab"}}));
  };
  CHECK(open_model("0", "2").state_dict().at("w").to_vector<int>() == std::vector{97, 98});
  CHECK_ERROR(malformed, "m/model.json", open_model("1", "2"));
  CHECK_ERROR(malformed, "storage", open_model("0", "3"));
  CHECK_ERROR(malformed, "a number", open_model("0", "2x"));
}

}  // namespace
}  // namespace brine::test
