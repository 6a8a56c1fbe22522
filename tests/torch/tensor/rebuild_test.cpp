#include <brine/convert.hpp>
#include <brine/pytorch/classes.hpp>
#include <brine/text.hpp>

#include "helpers.hpp"

namespace brine::test {
namespace {

using pytorch::Tensor;

std::string coo(const std::string& indices, const std::string& values, const Integers& shape) {
  using namespace spell;
  return rebuild("sparse_tensor", {global("torch", "sparse_coo"), tuple({indices, values, ints(shape)})});
}

std::string csr(const Integers& starts, const Integers& columns) {
  using namespace spell;
  return rebuild("sparse_tensor",
                 {global("torch", "sparse_csr"), tuple({longs(starts), longs(columns), floats({1, 2}), ints({2, 2})})});
}

Registry torch_classes() {
  Registry classes;
  pytorch::add_classes(classes);
  return classes;
}

TEST_CASE("torch's values convert to C++ types and back") {
  const auto checkpoint = open_fixture("special.pt");
  const Value root = checkpoint.root();
  CHECK(root["size"].as<pytorch::Size>().dims == Integers{2, 3});
  CHECK(root["device"].as<pytorch::Device>() == pytorch::Device{"cuda", 1});
  CHECK(root["dtype"].as<DType>() == DType::bfloat16);
  CHECK(root["subclass"].as<Tensor>().dtype() == DType::float32);
  CHECK(root["storage"].as<Tensor>().element_count() == 3);
  CHECK(root["storage"].as<pytorch::Storage>().size_bytes() == 6);
  CHECK_ERROR(wrong_type, "expected a tensor", root["size"].as<Tensor>());
  CHECK_ERROR(wrong_type, "expected torch.device", root["size"].as<pytorch::Device>());

  Builder builder;
  CHECK(builder.make(root["buffer"].as<Tensor>()).as<Tensor>().crc32() == root["buffer"].as<Tensor>().crc32());
  CHECK(repr(builder.make(pytorch::Size{{2, 3}})) == repr(root["size"]));
  CHECK(repr(builder.make(pytorch::Device{"cuda", 1})) == repr(root["device"]));
  CHECK(repr(builder.make(DType::bfloat16)) == repr(root["dtype"]));
}

TEST_CASE("a nested tensor is read through its components") {
  const auto checkpoint = open_fixture("nested.pt");
  const auto jagged = checkpoint.root()["jagged"].as<Tensor>();
  CHECK(jagged.layout() == pytorch::Layout::nested);
  CHECK(jagged.components().size() == 3);
  CHECK_ERROR(unsupported, "components", jagged.to_vector<float>());
  CHECK(checkpoint.state_dict().hidden() == 0);
}

TEST_CASE("printers describe tensors") {
  const auto checkpoint = open_fixture("special.pt");
  const Value root = checkpoint.root();
  CHECK(pretty(root["meta"], {.describe = pytorch::describe_tensor}) == "tensor(float32, [2, 3], meta)");
  CHECK(pytorch::describe_tensor(root["storage"]) == "storage(int16, 6 bytes)");
  CHECK(!pytorch::describe_tensor(root["size"]));
  CHECK(to_json(root["subclass"], {.replace = pytorch::describe_tensor_as_dict}) ==
        R"({"type":"tensor","dtype":"float32","shape":[2],"layout":"strided","device":"cpu"})");
}

TEST_CASE("torch's classes serve a plain load, and strict mode") {
  const Registry classes = torch_classes();
  const Document document = load(read_file(fixture("tensors/plain.pkl")), {.classes = &classes, .strict = true});
  CHECK(document.root()["steps"].as<Tensor>().to_vector<std::int64_t>() == Integers{0, 1, 2});

  for (const char* name : {"dtypes.pt", "views.pt", "sparse.pt", "quantized.pt", "old_forms.pt"}) {
    CHECK(!open_fixture(name, {.strict = true}).state_dict().empty());
  }
  CHECK_ERROR(refused, "Wrapper", open_fixture("special.pt", {.strict = true}));
}

TEST_CASE("a registry keeps its own entry for one of torch's names") {
  Registry classes;
  classes.add("torch", "FloatTensor", [](Object) { return 7; });
  pytorch::add_classes(classes);
  const Document document = load(spell::floats({1}) + '.', {.classes = &classes});
  CHECK(document.root().native<int>() == 7);
}

TEST_CASE("one storage stream that is passed twice is read once") {
  using namespace spell;
  const Registry classes = torch_classes();
  const Document plain = load(read_file(fixture("tensors/plain.pkl")));
  const auto stream = plain.root()["steps"].as<Object>().args()[0].as<Object>().args()[0].as<ByteSpan>();
  const std::string bytes =
      std::string{'B', static_cast<char>(stream.size()), static_cast<char>(stream.size() >> 8U), 0, 0}.append(
          chars_of(stream));
  const auto from = [](const std::string& argument) { return call("torch.storage", "_load_from_bytes", {argument}); };
  const Document twice = load(list({from(bytes + put(0)), from(get(0))}) + '.', {.classes = &classes});
  CHECK(twice.root()[0].as<pytorch::Storage>().identity() == twice.root()[1].as<pytorch::Storage>().identity());
  CHECK_ERROR(over_limit, "nesting", load(from(bytes) + '.', {.classes = &classes, .limits = {.nesting = 0}}));
}

TEST_CASE("a view that does not fit its storage is refused at open") {
  using namespace spell;
  const std::string four = storage({1, 2, 3, 4});
  CHECK(tensor_of(view(four, 1, {2}, {2})).to_vector<int>() == std::vector{2, 4});
  CHECK_ERROR(malformed, "needs 20 bytes, but its storage has only 16", tensors_of(view(four, 2, {2}, {2})));
  CHECK_ERROR(malformed, "negative", tensors_of(view(four, 3, {2}, {-1})));
  CHECK_ERROR(malformed, "negative", tensors_of(view(four, -1, {2}, {1})));
  CHECK_ERROR(malformed, "negative", tensors_of(view(four, 0, {-2}, {1})));
  CHECK_ERROR(malformed, "_rebuild_tensor", tensors_of(view(four, 0, {3}, {INT64_MAX})));
  CHECK_ERROR(malformed, "_rebuild_tensor", tensors_of(view(four, 0, {INT64_MAX, 4}, {0, 0})));
  CHECK_ERROR(malformed, "overflows", tensors_of(view(four, 0, {INT64_MAX / 2}, {0})));
  CHECK_ERROR(malformed, "strides", tensors_of(view(four, 0, {2}, {})));
  CHECK_ERROR(over_limit, "rank", tensors_of(view(four, 0, Integers(65, 1), Integers(65, 1))));
}

TEST_CASE("a huge dense form is listed, and reading it is refused") {
  using namespace spell;
  const Tensor expanded = tensor_of(view(storage({1}), 0, {1LL << 40}, {0}));
  CHECK(expanded.element_count() == 1ULL << 40);
  CHECK_ERROR(over_limit, "dense_size", expanded.to_vector<float>());
  CHECK_ERROR(over_limit, "dense_size", expanded.crc32());

  const Tensor sparse = tensor_of(coo(long_row({5}), floats({1}), {1LL << 40}));
  CHECK_ERROR(over_limit, "dense_size", sparse.bytes());
  CHECK(sparse.sparse_parts()->indices.to_vector<int>() == std::vector{5});

  const std::string many_zeros = view(call("torch", "LongStorage", {ints({0})}), 0, {1, 1 << 23}, {0, 0});
  CHECK_ERROR(over_limit, "dense_size",
              tensor_of(coo(many_zeros, view(storage({1}), 0, {1 << 23}, {0}), {1}), Limits::strict()).crc32());
  CHECK(tensor_of(floats({1, 2}), {.dense_size = 1}).to_vector<int>() == std::vector{1, 2});
}

TEST_CASE("the parts and indices of a sparse tensor are checked") {
  using namespace spell;
  CHECK_ERROR(malformed, "index 3 in a dimension of size 3", tensor_of(coo(long_row({3}), floats({1}), {3})).crc32());
  CHECK_ERROR(malformed, "index -1", tensor_of(coo(long_row({-1}), floats({1}), {3})).crc32());
  CHECK_ERROR(malformed, "values of a sparse tensor have shape [2]",
              tensors_of(coo(long_row({0}), floats({1, 2}), {3})));
  CHECK_ERROR(malformed, "do not make", tensors_of(coo(longs({0}), floats({1}), {3})));
  CHECK_ERROR(malformed, "int32 or int64", tensors_of(coo(floats({0}), floats({1}), {3})));

  CHECK(tensor_of(csr({0, 1, 2}, {1, 0})).to_vector<int>() == std::vector{0, 1, 2, 0});
  CHECK_ERROR(malformed, "index 2", tensor_of(csr({0, 1, 2}, {2, 0})).crc32());
  for (const Integers& starts : {Integers{1, 1, 2}, Integers{0, 3, 2}, Integers{0, 1, 1}, Integers{0, -1, 2}}) {
    CHECK_ERROR(malformed, "must rise", tensor_of(csr(starts, {1, 0})).crc32());
  }
  CHECK_ERROR(malformed, "compressed indices", tensors_of(csr({0, 2}, {1, 0})));
}

TEST_CASE("the components of a nested tensor are checked") {
  using namespace spell;
  const auto nested = [](std::int64_t offset) {
    return rebuild("nested_tensor", {floats({1, 2, 3}), long_row({2}), long_row({1}), longs({offset})});
  };
  CHECK(tensors_of(nested(1)).at("0").to_vector<int>() == std::vector{2, 3});
  CHECK_ERROR(malformed, "needs 16 bytes", tensors_of(nested(2)));
  CHECK_ERROR(malformed, "offset -1", tensors_of(nested(-1)));

  const auto jagged = [](const std::string& offsets) {
    return call("torch.nested._internal.nested_tensor", "_rebuild_njt",
                {dict({str("values"), floats({1, 2, 3}), str("offsets"), offsets})});
  };
  CHECK_ERROR(malformed, "length 3 at offset 1", tensors_of(jagged(longs({0, 1, 4}))));
  CHECK_ERROR(malformed, "length -1", tensors_of(jagged(longs({2, 1}))));
  CHECK_ERROR(over_limit, "memory",
              tensors_of(jagged(view(call("torch", "LongStorage", {ints({0})}), 0, {1 << 23}, {0})), Limits::strict()));
}

TEST_CASE("a tensor of an unknown kind is listed, and does not block the others") {
  using namespace spell;
  const auto on = [](const std::string& name, const std::string& first, const std::string& rest) {
    return rebuild(name, {first, number(0), ints({1}), ints({1}), rest});
  };
  const std::string one = storage({1});
  const std::string plain = number(0) + dict({});
  const auto id = [](const std::string& type) {
    return tuple({str("storage"), global("torch", type), str("0"), str("cpu"), number(1)}) + 'Q';
  };
  const auto tensors = tensors_of(dict({
      str("dtype"),
      on("tensor_v3", one, plain + global("torch", "float6")),  //
      str("flag"),
      on("tensor_v2", one, plain + dict({str("transposed"), "\x88"})),  //
      str("scheme"),
      on("qtensor", one, tuple({global("torch", "per_block")}) + plain),  //
      str("class"),
      on("tensor_v2", id("Float6Storage"), plain),  //
      str("absent"),
      on("tensor_v2", id("HalfStorage"), plain),  //
      str("lazy"),
      call("torch.nn.parameter", "UninitializedParameter", {number(1)}),  //
      str("function"),
      on("tensor_v9", one, plain),  //
      str("fine"),
      floats({5}),
  }));
  CHECK(tensors.at("dtype").dtype_name() == "float6");
  CHECK_ERROR(unsupported, "dtype 'float6'", tensors.at("dtype").bytes());
  CHECK_ERROR(unsupported, "transposed", tensors.at("flag").bytes());
  CHECK_ERROR(unsupported, "per_block", tensors.at("scheme").bytes());
  CHECK_ERROR(unsupported, "Float6Storage", tensors.at("class").bytes());
  CHECK(tensors.at("absent").dtype() == DType::float16);
  CHECK_ERROR(no_data, "not in this pickle", tensors.at("absent").bytes());
  CHECK_ERROR(no_data, "lazy", tensors.at("lazy").bytes());
  CHECK(tensors.contains("function.args.0"));
  CHECK(tensors.at("fine").to_vector<int>() == std::vector{5});
}

TEST_CASE("a further argument makes one tensor unreadable, and leaves its description") {
  using namespace spell;
  const std::string odd =
      rebuild("tensor_v2", {storage({1, 2}), number(0), ints({2}), ints({1}), number(0), dict({}), dict({}), str("x")});
  const auto tensors = tensors_of(dict({str("odd"), odd, str("fine"), floats({5})}));
  CHECK_ERROR(unsupported, "found 8, in a call of _rebuild_tensor_v2", tensors.at("odd").bytes());
  CHECK(tensors.at("odd").dtype() == DType::float32);
  CHECK(integers(tensors.at("odd").shape()) == Integers{2});
  CHECK(tensors.at("fine").item<int>() == 5);
}

TEST_CASE("no rebuild function closes the file over arguments that it does not understand") {
  using namespace spell;
  std::vector<std::string> functions{global("torch._tensor", "_rebuild_from_type_v2"),
                                     global("torch.nested._internal.nested_tensor", "_rebuild_njt")};
  for (const char* name : {"tensor", "tensor_v2", "tensor_v3", "parameter", "qtensor", "sparse_tensor", "nested_tensor",
                           "meta_tensor_no_storage", "wrapper_subclass", "device_tensor_from_numpy"}) {
    functions.push_back(global("torch._utils", std::string("_rebuild_") + name));
  }
  for (const std::string& function : functions) {
    for (std::size_t count = 0; count < 10; ++count) {
      INFO(function << count);
      const std::string odd = function + tuple({repeated(str("x"), count)}) + 'R';
      const auto tensors = tensors_of(dict({str("odd"), odd, str("fine"), floats({5})}));
      CHECK(tensors.at("fine").item<int>() == 5);
      if (const auto listed = tensors.find("odd")) CHECK_ERROR(unsupported, "in a call of", listed->bytes());
    }
  }
  const std::string odd_storage = call("torch", "FloatStorage", {list({str("x")})});
  CHECK_ERROR(unsupported, "storage", tensor_of(view(odd_storage, 0, {1}, {1})).bytes());
}

TEST_CASE("a NumPy array of an unknown dtype is listed") {
  using namespace spell;
  const std::string dtype = call("numpy", "dtype", {global("posits", "posit16"), "\x89", "\x88"});
  const std::string array = call("numpy.core.numeric", "_frombuffer", {"C\x04wxyz", dtype, ints({1, 2}), str("C")});
  const Tensor tensor = tensor_of(array);
  CHECK(tensor.dtype_name() == "unknown");
  CHECK(integers(tensor.shape()) == Integers{1, 2});
  CHECK(tensor.why_unreadable().has_value());
}

TEST_CASE("lists of numbers are held to their shape and to the work limit") {
  using namespace spell;
  CHECK_ERROR(unsupported, "a list of 2 items",
              tensor_of(call("torch", "FloatTensor", {list({ints({1, 2}), ints({3})})})).bytes());
  std::string doubling = "]" + put(0) + '0';
  for (int i = 0; i < 60; ++i) doubling += list({get(0), get(0)}) + put(0) + '0';
  CHECK_ERROR(over_limit, "work", tensors_of(doubling + call("torch", "FloatTensor", {get(0)}), {.work = 1 << 20}));
}

TEST_CASE("unreadable tensors count against the work limit") {
  using namespace spell;
  const std::string lazy = call("torch.nn.parameter", "UninitializedParameter", {number(1)});
  CHECK(tensors_of(list({repeated(floats({1}), 500)}), {.work = 1 << 20}).size() == 500);
  CHECK_ERROR(over_limit, "work", tensors_of(list({repeated(lazy, 500)}), {.work = 1 << 20}));
}

TEST_CASE("tensors inside tensors do not nest without end") {
  using namespace spell;
  std::string casts = floats({1}) + put(0) + '0';
  for (int i = 0; i < 20000; ++i) {
    const std::string dtype = global("torch", i % 2 == 0 ? "float16" : "float32");
    casts += rebuild("device_tensor_from_cpu_tensor", {get(0), dtype, str("xla:0"), number(0)}) + put(0) + '0';
  }
  const Tensor tensor = tensor_of(casts + get(0));
  CHECK(tensor.device() == "xla:0");
  CHECK_ERROR(unsupported, "source of a cast", tensor.bytes());
}

}  // namespace
}  // namespace brine::test
