#include <brine/convert.hpp>
#include <brine/file.hpp>
#include <brine/npy.hpp>
#include <brine/reading.hpp>
#include <brine/scipy.hpp>
#include <brine/text.hpp>

#include <boost/describe.hpp>

#include <cmath>

#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace brine::test {
namespace {

Document array_kind(const std::string& name, const LoadOptions& options = {}) {
  return load_file(fixture("array_kinds/" + name), options);
}

struct Person {
  std::string name;
  std::optional<int> age;
  std::optional<std::array<double, 2>> at;
};
BOOST_DESCRIBE_STRUCT(Person, (), (name, age, at))

TEST_CASE("the arrays of dill, cloudpickle, JAX and ml_dtypes are arrays") {
  for (const std::filesystem::path& path : files_under(fixture("array_kinds"))) {
    const std::string name = path.filename().string();
    if (!name.starts_with("dill") && name != "cloudpickle.pkl" && name != "jax.pkl" && name != "ml_dtypes.joblib")
      continue;
    const Document document = load_file(path);
    for (const auto [key, array] : document.root()["arrays"].as<Entries>()) {
      CAPTURE(name, repr(key));
      CHECK(numpy::is_array(array));
      CHECK(reading_of(array).role == Role::array);
      CHECK(array.as<std::vector<std::vector<double>>>() == std::vector<std::vector<double>>{{0, 1, 2}, {3, 4, 5}});
      CHECK(numpy::own_state(array).empty());
    }
    if (!name.starts_with("dill")) continue;
    CHECK(document.root()["scalar"].as<double>() == 1.5);
    CHECK(numpy::Array(document.root()["objects"]).objects()[1] == "two");
  }
  for (const std::filesystem::path& path : files_under(fixture("array_kinds"))) {
    if (!path.filename().string().starts_with("labelled")) continue;
    const Document document = load_file(path);
    CHECK(numpy::Array(document.root()).at({1, 2}).as<int>() == 5);
    CHECK(numpy::own_state(document.root()).at(0)["unit"] == "lyr");
  }
}

TEST_CASE("strict mode takes these for data") {
  for (const char* name : {"jax.pkl", "ml_dtypes.pkl", "ml_dtypes.joblib", "sparse.pkl", "sparse-py2.pkl"}) {
    CHECK_NOTHROW(array_kind(name, {.strict = true}));
  }
}

TEST_CASE("dill's wrapper around any other function is no array") {
  Builder builder;
  const std::vector numbers{1, 2};
  const Value real = numpy::make_array(builder, numbers);
  const auto wrapped = [&](Value function) {
    return builder.call(builder.global("dill._dill", "_create_array"),
                        {function, real.as<Object>().args(), *real.state()});
  };
  CHECK(numpy::Array(wrapped(real.as<Object>().recipe().callee)).to_vector<int>() == numbers);
  CHECK_ERROR(malformed, "posix.system", numpy::Array(wrapped(builder.global("posix", "system"))));
  CHECK_NOTHROW(load(dump(wrapped(real.as<Object>().recipe().callee)), {.strict = true}));
  CHECK_ERROR(refused, "other function", load(dump(wrapped(builder.global("builtins", "getattr"))), {.strict = true}));
}

TEST_CASE("what a subclass saves around NumPy's state is found") {
  const Document document = array_kind("subclasses.pkl");
  for (const auto [way, array] : document.root().as<Entries>()) {
    CAPTURE(repr(way));
    CHECK(numpy::Array(array).at({1, 2}).as<int>() == 5);
    const std::vector<Value> own = numpy::own_state(array);
    REQUIRE(own.size() == 1);
    CHECK(own[0]["unit"] == "lyr");
    CHECK(reading_of(array).is_partial);
    CHECK(at_path(array, "unit") == "lyr");
    for (const std::string& text : {repr(array), to_json(array), to_json(array, {.data = true})}) {
      CHECK((text.find("lyr") != std::string::npos && text.find('5') != std::string::npos));
    }
  }
}

TEST_CASE("every code of every type of ml_dtypes has its value") {
  const Document document = array_kind("ml_dtypes.pkl");
  const auto is_same = [](std::complex<float> a, std::complex<float> b) {
    return std::isnan(b.real()) ? std::isnan(a.real()) : a == b && std::signbit(a.real()) == std::signbit(b.real());
  };
  for (const auto [name, pair] : document.root().as<Entries>()) {
    CAPTURE(repr(name));
    const numpy::Array array(pair[0]);
    const auto expected = numpy::Array(pair[1]).to_vector<std::complex<float>>();
    CHECK(name == array.dtype().name());
    CHECK(std::ranges::equal(array.to_vector<std::complex<float>>(), expected, is_same));
    CHECK(is_same(array[1].as<std::complex<float>>(), expected[1]));
    CHECK(to_json(pair[0]) == to_json(array.dtype().kind() < numpy::Kind::floating ? pair[0] : pair[1]));

    // A copy is spelled as ml_dtypes spells it.
    Builder builder;
    const Value dtype = builder.make(array).state().value()[2];
    const Value original = pair[0].state().value()[2];
    CHECK(repr(dtype.as<Object>().args()) == repr(original.as<Object>().args()));
    CHECK(repr(*dtype.state()) == repr(*original.state()));
  }
  const Document job = array_kind("ml_dtypes.joblib");
  CHECK(job.root()["scalar"].as<double>() == 0.10009765625);
}

TEST_CASE("records fill structs, and masked elements are nothing") {
  const Document document = array_kind("records.pkl");
  const auto people = document.root()["people"].as<std::vector<Person>>();
  REQUIRE(people.size() == 2);
  CHECK((people[1].name == "Bo" && people[1].age == 7 && people[1].at == std::array<double, 2>{3, 4}));
  CHECK(document.root()["masked"].as<std::vector<std::optional<double>>>() ==
        std::vector<std::optional<double>>{1.5, {}});
  const auto partly = document.root()["masked_people"].as<std::vector<Person>>();
  CHECK((partly.at(0).name == "Ada" && !partly[0].age && partly.at(1).age == 7));
}

TEST_CASE("NumPy's times serve as those of the standard library") {
  using std::chrono::nanoseconds;
  const Document document = array_kind("records.pkl");
  const auto lengths = document.root()["lengths"].as<std::vector<std::optional<nanoseconds>>>();
  CHECK((lengths.at(0) == nanoseconds(-25) && !lengths.at(1)));
  const Value times = document.root()["times"];
  CHECK(repr(reading_of(times[0]).content) == "datetime.date(2024, 2, 29)");
  CHECK(repr(reading_of(times[1]).content) == "datetime.datetime(1969, 12, 31, 23, 59)");
  CHECK(reading_of(times[2]).role == Role::opaque);
}

TEST_CASE("every sparse format gives the elements that SciPy does") {
  const Document document = array_kind(GENERATE(as<std::string>(), "sparse.pkl", "sparse-py2.pkl"));
  for (const auto [name, parts] : document.root().as<Entries>()) {
    CAPTURE(repr(name));
    REQUIRE(scipy::is_sparse(parts[0]));
    const auto matrix = parts[0].as<scipy::Sparse>();
    const numpy::Array dense(parts[1]);
    CHECK(matrix.shape() == dense.shape());
    CHECK(matrix.dtype().name() == dense.dtype().name());
    CHECK(matrix.size() == parts[2].as<std::size_t>());
    CHECK(matrix.to_dense<double>() == dense.to_vector<double>());
  }
}

TEST_CASE("a sparse matrix gives its entries and its parts, also from an .npz") {
  const Document document = array_kind("sparse.pkl");
  const Value root = document.root()["csr_matrix"][0];
  const brine::scipy::Sparse matrix(root);
  const auto at = matrix.coordinates();  // at[0] has the rows, at[1] the columns
  const std::vector<double> values = matrix.values<double>();
  CHECK(at == std::vector<std::vector<std::int64_t>>{{0, 1, 1, 3, 3, 4, 5}, {1, 0, 3, 1, 2, 3, 0}});
  CHECK(values == std::vector{1.5, 2., 3., 4., 5., 6., 7.});
  CHECK(matrix.format() == scipy::SparseFormat::csr);
  CHECK(matrix.part("indptr").to_vector<int>() == std::vector{0, 1, 3, 3, 5, 6, 7});

  for (const std::string name : {"csr", "csc", "coo", "bsr", "dia", "cube"}) {
    const Document saved = array_kind(name + ".npz");
    CHECK(scipy::Sparse(saved.root()).to_dense<double>() == matrix.to_dense<double>());
  }
  CHECK_ERROR(out_of_range, "add up", scipy::Sparse(document.root()["repeated"][0]).to_dense<std::int8_t>());
  CHECK_ERROR(over_limit, "'dense_size'", scipy::Sparse(root, {.dense_size = 100}).to_dense<double>());
  CHECK_ERROR(wrong_type, "a sparse matrix", scipy::Sparse(document.root()));
}

TEST_CASE("no changed byte makes a sparse matrix reach outside itself") {
  const std::string bytes = read_file(fixture("array_kinds/sparse-py2.pkl"));
  std::size_t refused = 0;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    std::string changed = bytes;
    changed[at] = static_cast<char>(changed[at] ^ (1 << at % 8));
    try {
      const Document document = load(std::move(changed));
      for (const Entry entry : document.root().as<Entries>()) {
        const scipy::Sparse matrix(entry.value[0], Limits::strict());
        const auto axes = matrix.coordinates();
        for (std::size_t axis = 0; axis < axes.size(); ++axis) {
          REQUIRE(std::ranges::all_of(axes[axis], [&](std::int64_t i) { return i >= 0 && i < matrix.shape()[axis]; }));
        }
        REQUIRE(matrix.values<double>().size() == matrix.size());
      }
    } catch (const Error& error) {
      refused += error.message().starts_with("the sparse matrix is damaged") ? 1 : 0;
    }
  }
  CHECK(refused > 0);
}

TEST_CASE("a .npy file is written as NumPy writes it") {
  for (const std::filesystem::path& path : files_under(fixture("array_kinds/npy"))) {
    CAPTURE(path);
    const Document document = load_file(path);
    std::string written;
    numpy::write_npy(numpy::Array(document.root()), [&](ByteSpan bytes) { written += chars_of(bytes); });
    // NumPy leaves more spaces, so that a header can grow in place.
    const auto parts_of = [](const std::string& file) {
      const std::size_t end = file.find("), }");
      return std::tuple(file.substr(0, 8), file.substr(file.find("{'descr'"), end - file.find("{'descr'")),
                        file.substr(file.find('\n', end)), file.find('\n', end) % 64);
    };
    CHECK(parts_of(written) == parts_of(read_file(path)));
  }
}

TEST_CASE("an .npz holds arrays in any order of elements, and refuses what it would lose") {
  const ScratchFolder folder;
  const std::filesystem::path path = folder / "out.npz";
  const Document document = array_kind("ml_dtypes.joblib");
  const Document records = array_kind("records.pkl");
  const numpy::Array grid(document.root()["arrays"]["after"]);
  const numpy::Array ages = numpy::Array(records.root()["people"]).field("age");
  const std::vector<brine::numpy::NamedArray> arrays{{"grid", grid}, {"ages", ages}};
  brine::numpy::write_npz(arrays, path);

  const Document saved = load_file(path);
  CHECK(numpy::Array(saved.root()["grid"]).to_vector<int>() == std::vector{0, 1, 2, 3, 4, 5});
  CHECK(numpy::Array(saved.root()["ages"]).to_vector<int>() == std::vector{36, 7});
  CHECK_ERROR(invalid_argument, "two arrays", numpy::write_npz(std::vector{arrays[0], arrays[0]}, path));
  CHECK_ERROR(unsupported, "bfloat16", numpy::write_npy(numpy::Array(document.root()["arrays"]["bfloat16"]), path));
  CHECK_ERROR(no_data, "a mask hides", numpy::write_npy(numpy::Array(records.root()["masked"]), path));
}

}  // namespace
}  // namespace brine::test
