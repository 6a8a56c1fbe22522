#include "core/arrays/helpers.hpp"

#include <brine/convert.hpp>
#include <brine/dump.hpp>
#include <brine/internal/entry_point.hpp>
#include <brine/reading.hpp>
#include <brine/text.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace brine::test {
namespace {

detail::Npy npy_of(const Buffer& file, Builder& builder, const LoadOptions& options) {
  detail::Budget budget = detail::EntryPoint::budget(options.limits, file.size());
  return detail::read_npy(file, builder, options, budget);
}

// NOLINTBEGIN(misc-no-recursion): the fixtures' dtypes are shallow
std::string spelled(const numpy::Array& array);

/// The counterpart of `spell` in make_numpy.py.
std::string spelled(const numpy::Scalar& scalar) {
  const numpy::Kind kind = scalar.dtype().kind();
  std::string text;
  if (kind == numpy::Kind::record) {
    for (const auto& field : scalar.dtype().fields())
      text += (text.empty() ? "" : ", ") + spelled(scalar.field(field.name));
    return "(" + text + ")";
  }
  if (kind == numpy::Kind::subarray) return spelled(scalar.subarray());
  if (scalar.is_masked()) return "--";
  if (scalar.dtype().has_objects() && scalar.object()->kind() != Kind::str) return repr(*scalar.object());
  if (scalar.dtype().has_objects() || kind == numpy::Kind::unicode) return scalar.as<std::string>();
  if (kind != numpy::Kind::bytes && kind != numpy::Kind::opaque) return scalar.text();
  for (const std::byte byte : scalar.bytes()) text += fmt::format("{:02x}", std::to_integer<int>(byte));
  return text;
}

std::string spelled(const numpy::Array& array) {
  std::string text = "[";
  for (std::size_t i = 0; i < array.element_count(); ++i) text += (i == 0 ? "" : ", ") + spelled(array[i]);
  return text + "]";
}
// NOLINTEND(misc-no-recursion)

/// `expected` is (anything, dtype, shape, elements).
void check_case(Value value, Value expected) {
  if (numpy::is_scalar(value)) {
    const auto scalar = value.as<numpy::Scalar>();
    CHECK(scalar.dtype().name() == expected[1].as<std::string>());
    CHECK(spelled(scalar) == expected[3].as<std::string>());
    return;
  }
  const auto array = value.as<numpy::Array>();
  CHECK(array.dtype().name() == expected[1].as<std::string>());
  CHECK(array.shape() == expected[2].as<numpy::Shape>());
  CHECK(spelled(array) == expected[3].as<std::string>());
  CHECK((detail::find_numeric_dtype(value) == array.dtype().numeric()));
}

void check_cases(const Document& document) {
  CHECK(document.root().size() > 70);
  for (const auto [name, row] : document.root().as<Dict>()) {
    INFO(repr(name));
    check_case(row[0], row);
  }
}

Value dtype_of_fields(Builder& builder, Value first, Value second) {
  const Value dtype = numpy::make_dtype(builder, numpy::Dtype::parse("V0"));
  const Dict fields = builder.dict();
  builder.set_item(fields, "a", builder.tuple({first.is_none() ? dtype : first, 0}));
  builder.set_item(fields, "b", builder.tuple({second.is_none() ? dtype : second, 0}));
  const Tuple names = builder.tuple({builder.str("a"), builder.str("b")});
  builder.set_state(dtype, builder.tuple({3, builder.str("|"), Value(), names, fields, 0, 1, 16}));
  return dtype;
}

std::string npy_with(const std::string& header, std::string_view data = "") {
  return std::string("\x93NUMPY\1") + '\0' + static_cast<char>(header.size()) + '\0' + header + std::string(data);
}

}  // namespace

TEST_CASE("arrays and scalars hold what NumPy says, whoever wrote them") {
  for (const char* name : {"numpy2_p0.pkl", "numpy2_p2.pkl", "numpy2_p5.pkl", "numpy1_p4.pkl", "python2_p0.pkl",
                           "python2_p2.pkl", "cases.joblib"}) {
    INFO(name);
    const Document document = load_fixture(std::string("numpy/") + name);
    check_cases(document);
    check_cases(load(dump(document.root())));
  }
  check_cases(load_fixture("numpy/python2_p2.pkl", {.python2_strings = Python2Strings::latin1}));
}

TEST_CASE("an out-of-band array is viewed where the caller put it") {
  const Document saved = load_fixture("numpy/buffers.pkl");
  std::vector<Buffer> buffers;
  for (const Value bytes : saved.root().as<List>()) buffers.push_back(Buffer::copy(bytes.as<ByteSpan>()));
  const Document document = load_fixture("numpy/out_of_band.pkl", {.buffers = buffers});
  check_cases(document);
  const auto cube = numpy::Array(document.root()["cube"][0]).view<std::int16_t>();
  CHECK(cube[23] == 23);
  CHECK(std::ranges::count(buffers, std::as_bytes(cube).data(), &Buffer::data) == 1);
}

TEST_CASE("fields, masks and objects are read as C++ values") {
  const Document document = load_fixture("numpy/numpy2_p5.pkl");
  const auto array = [&](const char* name) { return numpy::Array(document.root()[name][0]); };
  const Value root = document.root();
  const brine::numpy::Array records(root["records"][0]);
  const std::vector<double> xs = records.field("at").field("x").to_vector<double>();
  const std::string tag = records[0].field("at").field("tag").as<std::string>();
  CHECK(xs == std::vector<double>{0.5, -1});
  CHECK(tag == "ab");
  CHECK(records.field("grid").shape() == numpy::Shape{2, 2, 2});
  CHECK(records.field("grid").to_vector<int>() == std::vector{1, 2, 3, 4, 5, 6, 7, 8});
  CHECK(array("permuted").at({2, 1, 1}).as<int>() == 21);
  CHECK(array("permuted").to_vector<int>()[1] == 12);
  CHECK(array("listed").field("score").to_vector<float>() == std::vector{0.1F});
  CHECK(array("M8ns").to_vector<std::int64_t>()[3] == numpy::nat);
  CHECK(array("matrix").subclass()->is("numpy", "matrix"));
  CHECK(array("objects").objects()[3] == 2.5);
  CHECK(root["scalar u8"][0].as<std::uint64_t>() == UINT64_MAX - 4);
  CHECK(root["scalar U7"][0].as<std::string>() == root["scalar U7"][3].as<std::string>());
  CHECK(at_path(root, "objects[0][1][1]") == 2.5);
  CHECK_ERROR(not_found, "no field 'z'", records.field("z"));
  CHECK_ERROR(not_found, "no index 4 on axis 2", array("cube").at({0, 0, 4}));
  CHECK_ERROR(wrong_type, "expected numbers", array("U7").to_vector<int>());
  CHECK_ERROR(wrong_type, "a NumPy array", numpy::Array(root));

  CHECK_ERROR(no_data, "hides 1 of", array("masked").to_vector<int>());
  CHECK_ERROR(no_data, "hides", array("masked")[2].as<int>());
  CHECK(array("masked").mask()->to_vector<int>() == std::vector{0, 0, 1, 0, 0, 0});
  CHECK(array("masked").unmasked().to_vector<int>() == std::vector{1, 4, 2, 5, 3, 6});
  CHECK(array("nothing_masked").to_vector<double>() == std::vector{1.5, 2.5});
  CHECK(array("masked_records").field("f0").to_vector<int>() == std::vector{1, 3});
  CHECK_ERROR(no_data, "hides", array("masked_records").field("f1").to_vector<double>());
}

TEST_CASE("floats print as in NumPy, and long doubles are only described") {
  const Document extras = load_fixture("numpy/extras.pkl");
  check_case(extras.root()["float32"][0], extras.root()["float32"]);
  const numpy::Array wide(extras.root()["long_double"]);
  CHECK(wide.dtype().name() == "float128");
  CHECK_ERROR(unsupported, "depends on the machine", wide.to_vector<double>());

  std::vector<std::uint16_t> codes(0x7C00);
  std::iota(codes.begin(), codes.end(), std::uint16_t{0});
  Builder builder;
  const numpy::Array halves(
      numpy::make_array(builder, DType::float16, {0x7C00}, Buffer::copy(std::as_bytes(std::span(codes)))));
  std::uint32_t low = 1;  // Adler-32
  std::uint32_t high = 0;
  for (std::size_t i = 0; i < halves.element_count(); ++i) {
    for (const char c : (i == 0 ? "" : " ") + halves[i].text()) {
      low = (low + c) % 65521;
      high = (high + low) % 65521;
    }
  }
  CHECK((high << 16 | low) == extras.root()["float16_texts"].as<std::uint32_t>());
}

TEST_CASE("a dtype is made with the state that NumPy gives it") {
  const Document extras = load_fixture("numpy/extras.pkl");
  Builder builder;
  for (const Value dtype : extras.root()["dtypes"].as<List>()) {
    CHECK(repr(*builder.make(dtype.as<numpy::Dtype>()).state()) == repr(*dtype.state()));
  }
}

TEST_CASE("arrays are made from C++ data") {
  brine::Builder builder;
  const std::vector<float> weights{1, 2, 3, 4, 5, 6};
  const brine::Value matrix = brine::numpy::make_array(builder, weights, brine::numpy::Shape{2, 3});
  const std::string pickle = brine::dump(matrix);
  const Document loaded = load(pickle);
  CHECK(numpy::Array(loaded.root()).at({1, 0}).as<float>() == 4);

  const std::vector<std::string> words{"caf\xC3\xA9", ""};
  CHECK(numpy::Array(numpy::make_string_array(builder, {2}, words)).to_vector<std::string>() == words);
  CHECK(spelled(numpy::Array(numpy::make_object_array(builder, {2}, {1, Value()}))) == "[1, None]");
  CHECK(numpy::Scalar(numpy::make_scalar(builder, 0.1F)).text() == "0.1");
  CHECK_ERROR(mismatch, "need 16 bytes", numpy::make_array(builder, weights, numpy::Shape{4}));
  CHECK_ERROR(unsupported, "bfloat16", numpy::Dtype(DType::bfloat16));

  const Document document = load_fixture("numpy/numpy2_p5.pkl");
  for (const char* name : {"permuted", "records", "empty", ">U7"}) {
    const Value row = document.root()[name];
    check_case(builder.make(numpy::Array(row[0])), row);
  }
  CHECK_ERROR(unsupported, "import", builder.make(numpy::Array(document.root()["masked"][0])));
}

TEST_CASE("malformed and multiplying arrays are refused when viewed") {
  Builder builder;
  const auto view = [&](const char* code, Value shape, Value data) {
    const Value array = numpy::make_array(builder, std::vector<int>{});
    builder.set_state(array,
                      builder.tuple({1, shape, numpy::make_dtype(builder, numpy::Dtype::parse(code)), false, data}));
    return numpy::Array(array);
  };
  const Value none = builder.bytes(ByteSpan());
  CHECK_ERROR(malformed, "need 8 bytes", view("f4", builder.tuple({2}), none));
  CHECK_ERROR(malformed, "negative", view("f4", builder.tuple({-1, 0}), none));
  CHECK_ERROR(malformed, "overflow", view("f4", builder.tuple({1LL << 62}), none));
  CHECK_ERROR(malformed, "list of 1 objects", view("O", builder.tuple({1}), builder.bytes(bytes_of("12345678"))));
  CHECK_ERROR(over_limit, "work", view("S0", builder.tuple({1LL << 40}), none));
  CHECK_ERROR(over_limit, "rank", view("f4", builder.tuple(std::vector<Value>(65, 0)), none));
  CHECK_ERROR(unsupported, "unknown", numpy::Dtype::parse("f3"));

  CHECK_ERROR(unsupported, "contains itself", numpy::Dtype(dtype_of_fields(builder, Value(), Value())));
  Value doubled = numpy::make_dtype(builder, numpy::Dtype::parse("S0"));
  for (int level = 0; level < 30; ++level) doubled = dtype_of_fields(builder, doubled, doubled);
  CHECK_ERROR(over_limit, "work", numpy::Dtype(doubled));
}

TEST_CASE(".npy files of every version hold what NumPy says") {
  for (const char* producer : {"numpy/numpy2_npy.pkl", "numpy/python2_npy.pkl"}) {
    const Document document = load_fixture(producer);
    CHECK(document.root().size() > 50);
    for (const auto [name, row] : document.root().as<Dict>()) {
      INFO(producer << ' ' << repr(name));
      const Buffer file = Buffer::borrow(row[0].as<ByteSpan>());
      Builder builder;
      const detail::Npy npy = npy_of(file, builder, {});
      check_case(npy.array, row);
      CHECK(npy.bytes_read == file.size());
      for (const std::size_t size : {std::size_t{7}, std::size_t{9}, std::size_t{30}, file.size() - 1}) {
        CHECK_ERROR(truncated, "", npy_of(file.slice(0, size), builder, {}));
      }
    }
  }
}

TEST_CASE(".npy headers are data, and their pickles obey the options") {
  Builder builder;
  const auto read = [&](const std::string& file) { return npy_of(file, builder, {.strict = true}).array; };
  const Value old = read(npy_with("{'descr': [(u'\\xe9', '|u1')], 'fortran_order': False, 'shape': (2L,), }", "\1\2"));
  CHECK(numpy::Array(old).field("\xC3\xA9").to_vector<int>() == std::vector{1, 2});
  CHECK_ERROR(malformed, "cannot be read at 'open", read(npy_with("{'descr': open('x')}")));
  CHECK_ERROR(malformed, "shape", read(npy_with("{'descr': '<f4'}")));
  CHECK_ERROR(unsupported, "nested", read(npy_with(std::string(120, '['))));
  CHECK_ERROR(refused, "Point",
              read(npy_with("{'descr': '|O', 'fortran_order': False, 'shape': ()}", "cgeo\nPoint\n.")));
}

TEST_CASE("a field that Python 2 named in Latin-1 reads under a key of bytes, and is not written") {
  const Document document = load(std::string(
      "cnumpy.core.multiarray\n_reconstruct\n(cnumpy\nndarray\n(I0\ntS'b'\ntR(I1\n(I1\ntcnumpy\ndtype\n(S'V1'"
      "\nI0\nI1\ntR"
      "(I3\nS'|'\nN(S'\\xe9'\nt(dS'\\xe9'\n(cnumpy\ndtype\n(S'u1'\nI0\nI1\ntR(I3\nS'|'\nNNNI-1\nI-1\nI0\ntbI0\nts"
      "I1\nI1\nI16\ntbI00\nS'\\x07'\ntb."));
  CHECK(repr(reading_as(document.root(), Role::sequence)->content) == R"([{b'\xe9': 7}])");
  Builder builder;
  CHECK_ERROR(unsupported, "not UTF-8", numpy::make_dtype(builder, numpy::Array(document.root()).dtype()));
}

TEST_CASE("with no folder to look in, the stand-ins of old joblib are data") {
  const Document document = load(std::string("cjoblib.numpy_pickle\nNDArrayWrapper\n)\x81}b."));
  CHECK(document.root().as<Object>().is_a("joblib.numpy_pickle", "NDArrayWrapper"));
}

}  // namespace brine::test
