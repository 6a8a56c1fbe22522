// brine's own rows, on what the real libraries write.

#include "cases.hpp"

#include <map>
#include <variant>

using namespace brine;
using test::Cases;

namespace {

struct Address {
  std::string city;
  std::string state;
};
BOOST_DESCRIBE_STRUCT(Address, (), (city, state))

struct User {
  int id;
  Address address;
};
BOOST_DESCRIBE_STRUCT(User, (), (id, address))

struct Customer {
  int id;
  std::string name;
};
BOOST_DESCRIBE_STRUCT(Customer, (), (id, name))

}  // namespace

TEST_CASE("the data of a known type is what Python code sees in it") {
  for (const auto& path : test::files_under(test::fixture("known_types"))) {
    const std::string name = path.filename().string();
    if (name.starts_with("messages") || name.starts_with("guesses")) continue;
    const Cases cases(name);
    for (const auto [label, pair] : cases.all()) {
      INFO(name << ": " << repr(label));
      CHECK(test::data_of(pair[0]) == pair[1].as<std::string>());
      CHECK_NOTHROW(pretty(pair[0]));
    }
  }
}

TEST_CASE("a known type whose class is computed prints with its attributes") {
  CHECK(pretty(Cases("cloudpickle-p5.pkl")["namespace"]).find("a=1") != std::string::npos);
}

TEST_CASE("strict mode accepts the known types that are plain data") {
  for (const char* name : {"library-p2.pkl", "dateutil-p5.pkl", "cloudpickle-p5.pkl"}) {
    INFO(name);
    CHECK_NOTHROW(Cases(name, {.strict = true}));
  }
  const auto strictly = [](std::string_view pickle) { return test::loaded(pickle, {.strict = true}); };
  CHECK_NOTHROW(strictly("cdill._dill\n_load_type\n(Vset\ntR(]tR."));
  CHECK_NOTHROW(strictly("cbuiltins\nValueError\n(Vbad\ntR."));
  CHECK_ERROR(refused, "computes", strictly("cdill._dill\n_load_type\n(VFunctionType\ntR."));
  CHECK_ERROR(refused, "computes", strictly("cdill._dill\n_load_type\n(Vtype\ntR."));
  CHECK_ERROR(refused, "_eval_repr", strictly("cdill._dill\n_eval_repr\n(Vrange(0, 1)\ntR."));
  CHECK_ERROR(refused, "shop.PaymentError", strictly("cshop\nPaymentError\n)R."));
}

TEST_CASE("a pydantic model fills a struct, and paths reach its fields") {
  const Cases models(GENERATE("pydantic-p0.pkl", "pydantic-p5.pkl"));
  CHECK(models["nested"].as<User>().address.city == "Lima");
  CHECK(models["nested"]["id"] == 4);
  CHECK(models["root"].as<std::vector<int>>() == std::vector{1, 2});
  CHECK(at_path(models["nested"], "address.state") == "LIM");
  CHECK(at_path(models["nested"], "__dict__.id") == 4);
  CHECK(repr(models["version 1"]) == "__main__.OldUser(id=1, name='oak')");
  CHECK(to_json(models["version 1"]).starts_with(R"({"$class":"__main__.OldUser","__dict__":)"));
}

TEST_CASE("an OmegaConf node is its settings") {
  const Cases configs("omegaconf-p2.pkl");
  CHECK(at_path(configs["config"], "optimizer.betas[1]").kind() == Kind::floating);
  CHECK(configs["config"]["optimizer"]["betas"].as<std::vector<double>>() == std::vector{0.9, 0.99});
  CHECK(configs["config"]["resume"].as<std::optional<std::string>>() == std::nullopt);
  CHECK(at_path(configs["config"], "_content.optimizer._content.lr").as<double>() == 0.004);
  CHECK(repr(configs["config"]["optimizer"]) == "{'lr': 0.004, 'betas': [0.9, 0.99]}");
  CHECK_ERROR(not_found, "did you mean 'optimizer'?", at_path(configs["config"], "optimiser"));
}

TEST_CASE("Django's rows fill structs, and a MultiValueDict keeps every value") {
  const Cases django("django-p5.pkl");
  CHECK(django["models"].as<std::vector<Customer>>().at(0).name == "oak");
  CHECK(django["query"].as<std::map<std::string, std::vector<std::string>>>().at("a").size() == 2);
  CHECK(repr(django["model"]) == "shop.Customer(id=1, name='oak')");
}

TEST_CASE("a path into a UserDict keeps its meaning beside the short one") {
  const Cases library("library-p2.pkl");
  CHECK(at_path(library["UserDict"], "b") == 2);
  CHECK(at_path(library["UserDict"], "data.b") == 2);
  CHECK(at_path(library["UserDict"], "['data']") == 1);
  CHECK(library["UserString"] == "oak");
  CHECK(library["pattern"].as<std::string>() == "a+");
  CHECK(repr(library["255.0.2.1"]) == "IPv4Address('255.0.2.1')");
}

TEST_CASE("a ChainMap that hides a value is not all of its data") {
  const Document chain = test::loaded("ccollections\nChainMap\n)\x81}Vmaps\n](}Va\nK\1s}Va\nK\2sesb.");
  CHECK(chain.root()["a"] == 1);
  CHECK(test::data_of(chain.root()) == R"({"$class":"collections.ChainMap","maps":[{"a":1},{"a":2}]})");
}

TEST_CASE("an exception has its class, arguments, message and attributes") {
  const Cases errors("messages-p5.pkl");
  for (const auto [label, pair] : errors.all()) {
    INFO(repr(label));
    CHECK(json_string(pair[0].as<std::string>()) == pair[1].as<std::string>());
    CHECK(test::data_of(pair[0]) == to_json(pair[0]));
  }
  CHECK(repr(reading_of(errors["AppError('boom')"]).content) ==
        "{'class': '__main__.AppError', 'args': ('boom',), 'message': 'boom', 'code': 4242}");
  CHECK_ERROR(wrong_type, "ValueError", errors["ValueError([1, 2])"].as<std::vector<int>>());
}

TEST_CASE("pandas' times convert exactly, and its missing values fill an optional") {
  using namespace std::chrono;
  const Cases pandas("pandas-3.0-p2.pkl");
  const auto landing = sys_days(1969y / July / 20) + 20h + 17min + 40s + 1ns;
  CHECK(pandas["utc"].as<sys_time<nanoseconds>>() == landing);
  CHECK(pandas["naive"].as<local_time<nanoseconds>>().time_since_epoch() == landing.time_since_epoch());
  CHECK(pandas["zoneinfo"].as<sys_seconds>() == sys_days(2024y / July / 1) + 10h);
  CHECK(pandas["pytz"].as<python::DateTime>().time.zone->key == "Europe/Berlin");
  CHECK(pandas["length"].as<seconds>() == 90s);
  CHECK_ERROR(out_of_range, "nanoseconds", pandas["naive"].as<python::DateTime>());
  CHECK_ERROR(out_of_range, "whole number", pandas["utc"].as<sys_time<microseconds>>());
  CHECK(pandas["nat"].as<std::optional<sys_seconds>>() == std::nullopt);
  CHECK(pandas["na"].as<std::optional<std::string>>() == std::nullopt);
  CHECK_ERROR(wrong_type, "pandas.NA", pandas["na"].as<std::string>());
  CHECK(repr(pandas["naive"]) == "Timestamp('1969-07-20 20:17:40.000000001')");
  CHECK(repr(pandas["period M"]) == "Period('2024-07', 'M')");
  CHECK(pandas["pytz"].as<std::variant<std::string, sys_seconds>>().index() == 1);
}

TEST_CASE("a dateutil zone gives the instant") {
  using namespace std::chrono;
  const Cases paris("dateutil-p5.pkl");
  CHECK(paris["(2024, 10, 27, 2, 30) 0"].as<sys_seconds>() == sys_days(2024y / October / 27) + 30min);
  CHECK(paris["(2024, 10, 27, 2, 30) 1"].as<sys_seconds>() == sys_days(2024y / October / 27) + 90min);
  CHECK(to_json(paris["(2024, 1, 1) 0"]).find("_trans_list") != std::string::npos);
}
