// Resolves a pickle's persistent ids, here ("customer", number), against the application's own table.

#include <brine/brine.hpp>

#include <map>

struct Customer {
  std::string name;
};

struct Order {
  const Customer* by = nullptr;
  double total = 0;
};
BOOST_DESCRIBE_STRUCT(Order, (), (by, total))

int main() try {
  const std::map<int, Customer> customers{{3, {"Corner Deli"}}, {7, {"Harbour Cafe"}}};

  const auto find_customer = [&](brine::Value id, brine::Builder&) -> brine::Native {
    const auto [table, number] = id.as<std::pair<std::string, int>>();
    if (table != "customer" || !customers.contains(number)) {
      throw brine::Error(brine::ErrorCode::not_found, fmt::format("there is no record {}", id));
    }
    return &customers.at(number);
  };

  const brine::Document document = brine::load_file("examples/orders.pkl", {.persistent_load = find_customer});
  for (const Order& order : document.root().as<std::vector<Order>>()) {
    fmt::print("{} owes {:.2f}\n", order.by->name, order.total);
  }
} catch (const brine::Error& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
