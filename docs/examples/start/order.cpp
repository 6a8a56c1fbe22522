#include <brine/brine.hpp>

struct Order {
  int id = 0;
  std::string customer;
  std::vector<double> prices;
};
BOOST_DESCRIBE_STRUCT(Order, (), (id, customer, prices))

int main() try {
  const brine::Document document = brine::load_file("order.pkl");
  const auto order = document.root().as<Order>();
  fmt::print("Order {} from {} has {} items\n", order.id, order.customer, order.prices.size());
} catch (const brine::Error& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
