#include "support/catch.hpp"

#include <brine/native.hpp>

#include <memory>
#include <utility>

using namespace brine;

namespace {

struct HeldInPlace {
  using IsSmallHandle = HeldInPlace;
  std::shared_ptr<int> number;
};

struct HeldApart {
  std::shared_ptr<int> number;
};

template <class T>
void check_ownership() {
  const auto number = std::make_shared<int>(7);
  {
    Native first(T{number});
    Native copy = first;
    Native moved = std::move(first);
    CHECK(static_cast<T*>(copy.get(typeid(T)))->number == number);
    CHECK(copy.get(typeid(int)) == nullptr);
    CHECK(copy.value() == nullptr);

    copy = Value(3);
    CHECK(*copy.value() == 3);
    CHECK(number.use_count() == 2);
    copy = std::move(moved);
    CHECK(static_cast<T*>(copy.get(typeid(T)))->number == number);
    CHECK(number.use_count() == 2);
  }
  CHECK(number.use_count() == 1);
}

}  // namespace

TEST_CASE("a native owns its object through copies, moves and assignments") {
  check_ownership<HeldInPlace>();
  check_ownership<HeldApart>();
}

TEST_CASE("the copies of a native share one object") {
  const Native first(HeldApart{});
  Native second;
  CHECK(!second);
  second = first;
  CHECK(second.get(typeid(HeldApart)) == first.get(typeid(HeldApart)));
}
