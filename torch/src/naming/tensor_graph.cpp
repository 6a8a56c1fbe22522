#include "naming/tensor_graph.hpp"

#include <brine/internal/fail.hpp>
#include <brine/internal/holdings.hpp>
#include <brine/internal/walk.hpp>
#include <brine/numpy.hpp>

#include "tensor/factories.hpp"
#include "tensor/storage_data.hpp"

namespace brine::detail {
namespace {

/// TorchScript's wrappers stand for their argument, and a persistent id for what it was resolved to. Any other object
/// is named by its record, whatever a reconstructor made of it.
Value unwrapped(Value value) {
  const Value resolved = value.resolved();
  if (resolved.identity() == value.identity()) return value;
  const auto object = value.get_if<Object>();
  return !object || (object->type() && object->type()->module() == "torch.jit._pickle") ? resolved : value;
}

}  // namespace

TensorGraph::TensorGraph(const Document& document, Value root, const NamingOptions& options, Budget& budget)
    : options_(options), budget_(budget) {
  add_root(document, root, {}, Visibility::listed);
  if (!root_links_.empty()) root_link_ = root_links_.front();
  if (root.identity() == document.root().identity()) {
    std::int64_t index = 0;
    for (const Value call : document.calls())
      add_root(document, call, {word_for(Place::calls), index++}, Visibility::hidden);
  }
  for (const auto& [name, side] : options.side_pickles) {
    add_root(*side, side->root(), {name}, Visibility::hidden);
  }
}

void TensorGraph::add_root(const Document& document, Value root, const Label& label, Visibility visibility) {
  const auto root_link = static_cast<Index>(links_.size());
  const auto first_new = static_cast<Index>(nodes_.size());
  expanding_ = nowhere;
  link(label, root, visibility);
  if (links_.size() > root_link) root_links_.push_back(root_link);

  // Expanding a node appends those that it discovers, so this loop is the whole walk.
  for (expanding_ = first_new; expanding_ < nodes_.size(); ++expanding_) {
    const Value value = nodes_[expanding_].value;
    if (value.is_none()) continue;  // a tensor that is no value of the document
    nodes_[expanding_].first_link = static_cast<Index>(links_.size());
    std::optional<Tensor> tensor = tensor_of(value, document);
    if (!tensor) {
      link_contents(value, *this);
    } else if (link_tensor_parts(value, *tensor, *this)) {
      nodes_[expanding_].tensor = std::move(tensor);
      ++tensor_count_;
    }
    nodes_[expanding_].end_link = static_cast<Index>(links_.size());
  }
}

void TensorGraph::link(const Label& label, Value child, Visibility visibility) {
  budget_.work().spend_nodes();
  if (child.kind() == Kind::object || child.kind() == Kind::persistent) child = unwrapped(child);
  if (!may_hold_objects(child, budget_.work())) return;
  const bool is_new = indices_.add(child.identity(), static_cast<Index>(nodes_.size()));
  add_link(label, is_new ? add_node({child}) : *indices_.find(child.identity()), visibility);
}

void TensorGraph::link(const Label& label, Tensor child) {
  budget_.work().spend_nodes();
  ++tensor_count_;
  add_link(label, add_node({Value(), std::move(child)}), Visibility::listed);
}

void TensorGraph::expect_links(std::size_t count, Value sample) {
  if (count <= links_.size() || (sample.find_native<Tensor>() == nullptr && !numpy::is_array(sample))) return;
  nodes_.reserve(nodes_.size() + count);
  links_.reserve(links_.size() + count);
  indices_.reserve_more(count);
}

std::string_view TensorGraph::keep(std::string word) {
  budget_.memory().spend(price::node + word.size());
  return words_.emplace_back(std::move(word));
}

TensorGraph::Index TensorGraph::add_node(Node node) {
  budget_.memory().spend(sizeof node + price::table_entry);
  nodes_.push_back(std::move(node));
  return static_cast<Index>(nodes_.size() - 1);
}

void TensorGraph::add_link(const Label& label, Index target, Visibility visibility) {
  if (links_.size() == nowhere - 1)
    fail(ErrorCode::unsupported, "the file has too many containers to name its tensors");
  budget_.memory().spend(sizeof(Link) + sizeof(Index));
  links_.push_back({label, expanding_, target, visibility});
  may_hide_ |= visibility == Visibility::hidden;
}

std::optional<Tensor> TensorGraph::tensor_of(Value value, const Document& document) {
  if (value.kind() != Kind::object && value.kind() != Kind::persistent) return std::nullopt;
  if (const Tensor* tensor = value.find_native<Tensor>()) return *tensor;
  if (const Storage* storage = value.find_native<Storage>()) return Tensor(*storage);

  const auto share = [&](ByteSpan bytes, StorageInfo&& info) {
    std::optional<Storage> in_file = options_.find_storage ? options_.find_storage(bytes, info) : std::nullopt;
    return in_file ? *std::move(in_file) : memory_storage(std::move(info), document.share(bytes));
  };
  std::optional<Tensor> array = numpy_tensor(value, std::ref(share), budget_.limits(), budget_.work());
  if (array) budget_.memory().spend(price::array_tensor + 2 * array->shape().size_bytes());
  return array;
}

}  // namespace brine::detail
