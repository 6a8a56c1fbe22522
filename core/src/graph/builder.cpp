#include "graph/builtins.hpp"
#include "graph/import.hpp"

#include <boost/container/small_vector.hpp>

#include <brine/internal/load.hpp>

#include <algorithm>

namespace brine {

using detail::handle_to;

namespace {

/// Most containers are small enough to need no allocation here.
class GivenCells {
 public:
  GivenCells(detail::Graph& graph, detail::Values values) : cells_(values.size(), boost::container::default_init) {
    std::ranges::transform(values, cells_.data(), [&](Value value) { return graph.cell(value); });
  }
  [[nodiscard]] detail::Cells get() const noexcept { return {cells_.data(), cells_.size()}; }

 private:
  boost::container::small_vector<detail::Cell, 32> cells_;
};

/// A value that is about to be changed, which is never allowed in another document.
detail::Cell target_in(detail::Graph& graph, Value target) {
  graph.require_own(target);
  return graph.cell(target);
}

}  // namespace

Builder::Builder()
    : owned_(std::make_unique<detail::Graph>(detail::no_limits(), ErrorCode::invalid_argument)), graph_(owned_.get()) {}

Builder::Builder(detail::Graph& graph) noexcept : graph_(&graph) {}

Builder::Builder(Builder&& other) noexcept
    : owned_(std::move(other.owned_)), graph_(std::exchange(other.graph_, nullptr)) {}

Builder& Builder::operator=(Builder&& other) noexcept {
  std::swap(owned_, other.owned_);
  std::swap(graph_, other.graph_);
  return *this;
}

Builder::~Builder() = default;

detail::Graph& Builder::graph() const {
  if (graph_ == nullptr) detail::fail(ErrorCode::invalid_argument, "this builder is finished or was moved from");
  return *graph_;
}

Value Builder::integer(ByteSpan twos_complement) {
  return value_of(graph().integer(graph().arena().copy(chars_of(twos_complement))));
}

Complex Builder::complex(double real, double imag) { return handle_to<Complex>(graph().complex(real, imag)); }

Str Builder::str(std::string_view utf8) { return handle_to<Str>(graph().cell(utf8)); }

Bytes Builder::bytes(ByteSpan data) {
  return handle_to<Bytes>(graph().string(detail::Tag::bytes, graph().arena().copy(chars_of(data))));
}

Bytes Builder::bytes(Buffer data) {
  return handle_to<Bytes>(graph().string(detail::Tag::bytes, graph().keep(std::move(data))));
}

ByteArray Builder::bytearray(ByteSpan data) {
  return handle_to<ByteArray>(graph().bytearray(graph().arena().copy(chars_of(data))));
}

ByteArray Builder::bytearray(Buffer data) {
  return handle_to<ByteArray>(graph().bytearray(graph().keep(std::move(data))));
}

Tuple Builder::tuple(detail::Values items) { return handle_to<Tuple>(graph().tuple(GivenCells(graph(), items).get())); }

List Builder::list(detail::Values items) { return handle_to<List>(graph().list(GivenCells(graph(), items).get())); }

Set Builder::set(detail::Values items) {
  return handle_to<Set>(graph().set(detail::Tag::set, GivenCells(graph(), items).get()));
}

FrozenSet Builder::frozenset(detail::Values items) {
  return handle_to<FrozenSet>(graph().set(detail::Tag::frozenset, GivenCells(graph(), items).get()));
}

Dict Builder::dict() { return handle_to<Dict>(graph().dict()); }

Dict Builder::ordered_dict() { return handle_to<Dict>(graph().ordered_dict()); }

Global Builder::global(std::string_view module, std::string_view name) {
  return handle_to<Global>(graph().global(graph().cell(module), graph().cell(name)));
}

Value Builder::call(Value callee, detail::Values args) {
  return value_of(graph().call(graph().cell(callee), graph().tuple(GivenCells(graph(), args).get())));
}

Object Builder::create(Value type, detail::Values args, Entries kwargs) {
  detail::Cell keywords = detail::Cell::absent();
  if (!kwargs.empty()) {
    keywords = graph().dict();
    for (const auto [name, value] : kwargs) set_item(value_of(keywords), name, value);
  }
  return handle_to<Object>(
      graph().create(graph().cell(type), graph().tuple(GivenCells(graph(), args).get()), keywords));
}

Persistent Builder::persistent(Value id) { return handle_to<Persistent>(graph().persistent(graph().cell(id))); }

void Builder::append(Value target, Value item) {
  graph().append(target_in(graph(), target), std::array{graph().cell(item)});
}

void Builder::extend(Value target, detail::Values items) {
  graph().append(target_in(graph(), target), GivenCells(graph(), items).get());
}

void Builder::add(Value target, Value item) { graph().add(target_in(graph(), target), std::array{graph().cell(item)}); }

void Builder::set_item(Value target, Key key, Value value) {
  graph().set_items(target_in(graph(), target), std::array{graph().cell(key), graph().cell(value)});
}

void Builder::set_items(Value target, detail::Values pairs) {
  if (pairs.size() % 2 != 0) detail::fail(ErrorCode::invalid_argument, "the last key has no value");
  graph().set_items(target_in(graph(), target), GivenCells(graph(), pairs).get());
}

bool Builder::erase(Value target, Key key) {
  return graph().erase(target_in(graph(), target), detail::LooseCell(key).get());
}

void Builder::set_state(Value target, Value state) {
  graph().set_state(target_in(graph(), target), graph().cell(state));
}

void Builder::add_call(Object target, Value callee, detail::Values args) {
  graph().add_call(target_in(graph(), target), graph().cell(call(callee, args)));
}

void Builder::attach(Value target, Native native) { graph().attach(target_in(graph(), target), std::move(native)); }

Value Builder::import(const Document& source, Value part) {
  if (part.identity() == nullptr) return part;
  return value_of(import_part(graph(), source, detail::LooseCell(part).get()));
}

Buffer Builder::share(ByteSpan bytes) const { return {bytes, graph().memory()}; }

Limits Builder::limits() const { return graph().limits().for_input(graph().input_size); }

void Builder::spend(std::uint64_t work) { graph().work().spend(work); }

Limits Builder::nested_limits() const {
  Limits nested = limits();
  detail::check_limit(&Limits::nesting, nested, 1);
  nested.nesting = nested.nesting.floor - 1;
  nested.memory = graph().memory_account().left();
  nested.work = graph().work().left();
  return nested;
}

detail::Budget& detail::budget_of(Builder& builder) { return Access::graph(builder).budget(); }

Document Builder::finish(Value root) && {
  const detail::Cell cell = graph().cell(root);
  if (!owned_) detail::fail(ErrorCode::invalid_argument, "a hook cannot finish the builder that it is lent");
  Document document = graph().finish(cell);
  graph_ = nullptr;
  owned_.reset();
  return document;
}

}  // namespace brine
