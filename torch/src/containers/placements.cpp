#include "containers/placements.hpp"

#include <brine/detail/compiler.hpp>
#include <brine/internal/describe.hpp>
#include <brine/pytorch/classes.hpp>

#include <algorithm>

#include "containers/fields.hpp"
#include "tensor/calls.hpp"

namespace brine::detail {
namespace {

using Extents = std::vector<std::int64_t>;

/// The class of a pickled tensor subclass, if it is one of torch.distributed.
std::string_view distributed_class_of(Value value) {
  const std::optional<Object> object = value.get_if<Object>();
  if (!object || !tensor_state(*object) || !pytorch::find_tensor(value)) return {};
  const std::optional<Global> type = object->args()[1].get_if<Global>();
  return type && type->module().starts_with("torch.distributed.") ? type->name() : std::string_view();
}

pytorch::Tensor local_tensor(Value value) {
  const std::optional<pytorch::Tensor> tensor = pytorch::find_tensor(value);
  if (!tensor) fail_wrong_type("a tensor", value);
  return *tensor;
}

/// The product of a size, or of nested tuples of them.
std::int64_t leaf_product(Value sizes, Account& work) {
  std::int64_t product = 1;
  for (std::vector<Value> pending{sizes}; !pending.empty();) {
    const Value next = pending.back();
    pending.pop_back();
    if (const std::optional<Tuple> inner = next.get_if<Tuple>()) {
      work.spend_nodes(1 + inner->size());
      for (const Value size : *inner) pending.push_back(size);
    } else if (multiply_overflows(product, next.as<std::int32_t>(), product)) {
      fail(ErrorCode::malformed, "a device mesh is too large");
    }
  }
  return product;
}

/// A mesh was a tensor of ranks until PyTorch 2.9, and then a layout, whose form changed once more.
Extents mesh_shape(Value mesh, Budget& budget) {
  const std::optional<Value> layout = mesh.find_attr("_layout");
  if (const std::optional<Value> ranks = mesh.find_attr("mesh"); ranks || !layout) {
    const pytorch::Tensor tensor = local_tensor(mesh.attr("mesh"));
    return {tensor.shape().begin(), tensor.shape().end()};
  }
  const std::optional<Value> axes = layout->find_attr("axes");
  const Value sizes = axes ? *axes : layout->attr("shape");
  if (sizes.kind() == Kind::integer) return {sizes.as<std::int32_t>()};
  check_limit(&Limits::rank, budget.limits(), sizes.size());
  Extents shape;
  for (const Value axis : sizes.as<Items>())
    shape.push_back(leaf_product(axes ? axis.attr("shape") : axis, budget.work()));
  return shape;
}

/// Consecutive indices along one dimension of the whole.
struct IndexRun {
  std::int64_t start;
  std::int64_t length;
};
using IndexRuns = std::vector<IndexRun>;

std::int64_t index_count(const IndexRuns& runs) {
  std::int64_t count = 0;
  for (const IndexRun run : runs) count += run.length;
  return count;
}

/// Piece `index` of `torch.chunk(runs, pieces)`, where the last pieces may be short or empty.
IndexRuns chunk_of(const IndexRuns& runs, std::int64_t pieces, std::int64_t index, Account& work) {
  work.spend(price::cut_runs + runs.size() * price::node);
  const std::int64_t count = index_count(runs);
  std::int64_t wanted = count / pieces + (count % pieces != 0 ? 1 : 0);
  if (wanted == 0 || index > (count - 1) / wanted) return {};
  std::int64_t skipped = index * wanted;
  IndexRuns piece;
  for (const IndexRun run : runs) {
    const std::int64_t skip = std::min(skipped, run.length);
    const std::int64_t take = std::min(wanted, run.length - skip);
    if (take > 0) piece.push_back({run.start + skip, take});
    skipped -= skip;
    wanted -= take;
  }
  return piece;
}

std::string_view kind_of_placement(Value placement) {
  const std::optional<Global> type = placement.as<Object>().type();
  return type ? type->name() : "";
}

/// The dimensions of the mesh in the order in which they split the tensor.
std::vector<std::size_t> split_order(Value spec, Items placements, Account& work) {
  const std::size_t mesh_rank = placements.size();
  std::vector<std::size_t> order;
  const auto add = [&](std::size_t axis) {
    work.spend_nodes();
    if (axis >= mesh_rank) fail(ErrorCode::malformed, "a DTensor is split along a dimension that its mesh lacks");
    if (std::ranges::count(order, axis) == 0) order.push_back(axis);
  };
  // Strided shards spell the order themselves. PyTorch 2.10 records it a second time.
  const bool is_strided = std::ranges::count(placements, std::string_view("_StridedShard"), kind_of_placement) != 0;
  if (const Value given = spec.find_attr("shard_order").value_or(None{}); !given.is_none() && !is_strided) {
    for (const Value entry : given.as<Items>()) {
      work.spend_nodes();
      for (const Value axis : entry.as<Object>().args()[1].as<Items>()) add(axis.as<std::size_t>());
    }
  }
  for (std::size_t axis = 0; axis < mesh_rank; ++axis) add(axis);
  return order;
}

/// For each dimension, the indices that the rank at `coordinate` holds.
std::vector<IndexRuns> held_indices(Value spec, std::span<const std::int64_t> shape, const Extents& mesh,
                                    const Extents& coordinate, Account& work) {
  std::vector<IndexRuns> held;
  for (const std::int64_t size : shape) held.push_back({{0, size}});
  const auto placements = spec.attr("placements").as<Items>();
  if (placements.size() != mesh.size()) fail(ErrorCode::malformed, "a DTensor's placements do not fit its mesh");
  for (const std::size_t axis : split_order(spec, placements, work)) {
    const Value placement = placements[axis];
    const std::string_view kind = kind_of_placement(placement);
    if (kind == "Replicate") continue;
    if (kind != "Shard" && kind != "_StridedShard") {
      fail(ErrorCode::unsupported, "a DTensor has the placement '{:.64}', {}", kind,
           kind.ends_with("Partial") ? "so each rank holds only a partial result, which was never reduced"
                                     : "which brine does not know");
    }
    auto dim = placement.attr("dim").as<std::int64_t>();
    if (dim < 0) dim += std::ssize(held);
    if (dim < 0 || dim >= std::ssize(held))
      fail(ErrorCode::malformed, "a DTensor is split along a dimension that it lacks");
    // A strided shard is that of each piece of a split that another dimension of the mesh is taken to have made first.
    const std::int64_t factor = kind == "Shard" ? 1 : placement.attr("split_factor").as<std::int64_t>();
    IndexRuns runs;
    for (std::int64_t piece = 0; piece < factor; ++piece) {
      const IndexRuns part = chunk_of(chunk_of(held[dim], factor, piece, work), mesh[axis], coordinate[axis], work);
      work.spend(part.size(), price::placed_part);
      runs.insert(runs.end(), part.begin(), part.end());
    }
    held[dim] = std::move(runs);
  }
  return held;
}

/// Cuts a rank's tensor into the boxes that it has in the whole: one, unless a strided shard left gaps.
void add_boxes(std::vector<Chunk>& chunks, const pytorch::Tensor& local, const std::vector<IndexRuns>& held,
               Budget& budget) {
  Extents expected;
  for (const IndexRuns& runs : held) expected.push_back(index_count(runs));
  if (std::ranges::count(expected, 0) != 0 && local.element_count() == 0) return;
  if (!std::ranges::equal(expected, local.shape())) {
    fail(ErrorCode::malformed, "a rank holds a part of shape {}, where its placements give {}",
         dims_text(local.shape()), dims_text(expected));
  }
  const bool is_one_box = std::ranges::all_of(held, [](const IndexRuns& runs) { return runs.size() == 1; });
  if (!is_one_box && (!local.storage() || local.quantization())) {
    fail(ErrorCode::unsupported, "the strided shards of a tensor of this kind cannot be joined");
  }
  std::vector<std::size_t> at(held.size());
  std::int64_t offset = local.storage_offset();
  for (bool is_done = false; !is_done;) {
    budget.memory().spend(price::tensor_part + held.size() * price::part_dimension);
    Extents offsets;
    Extents sizes;
    for (std::size_t dim = 0; dim < held.size(); ++dim) {
      offsets.push_back(held[dim][at[dim]].start);
      sizes.push_back(held[dim][at[dim]].length);
    }
    if (is_one_box) return chunks.push_back({std::move(offsets), local});
    const TensorFlags flags{.is_conj = local.is_conj(), .is_neg = local.is_neg()};
    chunks.push_back({std::move(offsets), strided_tensor(*local.storage(), local.dtype(),
                                                         {sizes, local.strides(), offset}, budget.limits(), flags)});
    is_done = true;
    for (std::size_t dim = held.size(); is_done && dim-- > 0;) {
      is_done = ++at[dim] == held[dim].size();
      if (is_done) at[dim] = 0;
      offset += (is_done ? sizes[dim] - expected[dim] : sizes[dim]) * local.strides()[dim];
    }
  }
}

std::vector<Chunk> dtensor_chunks(std::span<const RankValue> shares, std::span<const std::int64_t> shape,
                                  Budget& budget) {
  std::vector<Chunk> chunks;
  std::optional<Extents> first_mesh;
  std::map<Extents, Value> by_coordinate;
  for (const RankValue& share : shares) {
    Value state = *tensor_state(share.value.as<Object>());
    if (state.kind() == Kind::tuple) state = state[1];  // the slots
    const Value spec = state["_spec"];
    const Extents mesh = mesh_shape(spec.attr("mesh"), budget);
    if (first_mesh && mesh != *first_mesh) fail(ErrorCode::malformed, "the ranks disagree on the mesh of a DTensor");
    first_mesh = mesh;
    const Value place = spec.attr("mesh").attr("_coordinate_on_dim");
    if (place.is_none()) continue;  // a rank outside the mesh
    const Extents coordinate = field_dims(place, budget.limits());
    if (!std::ranges::equal(coordinate, mesh,
                            [](std::int64_t at, std::int64_t size) { return at >= 0 && at < size; })) {
      fail(ErrorCode::malformed, "a rank lies outside the mesh of its DTensor");
    }
    // A mesh may span only some of the ranks. The others then have meshes of their own, and are replicas or not.
    const Value local = state["_local_tensor"];
    const auto [other, is_new] = by_coordinate.emplace(coordinate, local);
    if (is_new) {
      add_boxes(chunks, local_tensor(local), held_indices(spec, shape, mesh, coordinate, budget.work()), budget);
    } else if (compare_saved(other->second, local, budget.work()) == Likeness::different) {
      fail(ErrorCode::unsupported, "two files hold different data for the same part of a DTensor");
    }
  }
  std::uint64_t count = 1;
  for (const std::int64_t size : *first_mesh) count = add_saturating(0, count, size);
  if (by_coordinate.size() != count) {
    fail(ErrorCode::malformed, "a rank is missing: the mesh of a DTensor has {} ranks, and {} of them have a file",
         count, by_coordinate.size());
  }
  return chunks;
}

/// Its state starts with the rank's shards, each of which says where it lies.
std::vector<Chunk> sharded_tensor_chunks(std::span<const RankValue> shares, Budget& budget) {
  std::vector<Chunk> chunks;
  for (const RankValue& share : shares) {
    const Value state = *tensor_state(share.value.as<Object>());
    if (const auto count = state[2].find_attr("local_world_size").value_or(0).as<std::size_t>();
        count > shares.size()) {
      fail(ErrorCode::malformed, "a rank is missing: a ShardedTensor has {} ranks, and {} of them have a file", count,
           shares.size());
    }
    for (const Value shard : state[0].as<Items>()) {
      chunks.push_back({field_dims(shard.attr("metadata").attr("shard_offsets"), budget.limits()),
                        local_tensor(shard.attr("tensor"))});
      budget.memory().spend(price::small_record + chunks.back().offsets.size() * price::part_dimension);
    }
  }
  return chunks;
}

}  // namespace

bool is_rank_share(Value value) {
  const std::string_view type = distributed_class_of(value);
  return type == "DTensor" || type == "ShardedTensor";
}

pytorch::Tensor join_rank_shares(std::span<const RankValue> shares, Budget& budget) {
  const std::string_view type = distributed_class_of(shares.front().value);
  for (const RankValue& share : shares) {
    if (distributed_class_of(share.value) != type || !is_rank_share(share.value)) {
      fail(ErrorCode::malformed, "a tensor is split on some ranks and not on others");
    }
  }
  const pytorch::Tensor whole = local_tensor(shares.front().value);
  for (const RankValue& share : shares) {
    const pytorch::Tensor other = local_tensor(share.value);
    if (other.dtype_name() != whole.dtype_name() || !std::ranges::equal(other.shape(), whole.shape())) {
      fail(ErrorCode::malformed, "the ranks disagree on the shape or dtype of a tensor");
    }
  }
  const std::optional<DType> dtype = find_dtype(whole.dtype_name());
  if (!dtype) {
    const Error reason(ErrorCode::unsupported,
                       fmt::format("brine does not know the dtype '{:.64}'", whole.dtype_name()));
    return unreadable_tensor(reason, whole.dtype_name(), {whole.shape(), {}}, budget.limits());
  }
  return reading("a tensor that is split among ranks", [&] {
    std::vector<Chunk> chunks =
        type == "DTensor" ? dtensor_chunks(shares, whole.shape(), budget) : sharded_tensor_chunks(shares, budget);
    return tensor_of_replicas(*dtype, whole.shape(), std::move(chunks), budget);
  });
}

}  // namespace brine::detail
