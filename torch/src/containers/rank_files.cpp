// A torch.save file for each rank, with its part of every DTensor or ShardedTensor, as FSDP's local checkpoints are.

#include <algorithm>
#include <deque>

#include "containers/fields.hpp"
#include "containers/file_names.hpp"
#include "containers/formats.hpp"
#include "containers/placements.hpp"

namespace brine::detail {
namespace {

std::optional<NumberedName> rank_in_name(std::string_view name) {
  if (std::optional<NumberedName> rank = number_after(name, "rank")) return rank;
  if (const std::optional<ShardName> shard = shard_name(name)) return NumberedName(*shard);
  return last_number(name);
}

/// Looks at the text of the pickle, since a load would call the application's hooks for a file that may go unused.
bool names_split_tensors(const Folder& folder, const std::string& name, Opening& opening) {
  bool is_found = false;
  const auto look = [&] {
    const Source source = opening.open(folder, name);
    if (source.size() < 2 || chars_of(source.read(0, 2).bytes()) != "PK") return;
    const Unwrapped file = unwrap(source, opening.budget());
    if (file.type.format != Format::pytorch_zip) return;
    const Buffer pickle = file.folder->read("data.pkl");
    opening.budget().work().spend(pickle.size(), price::searched_byte);
    const std::string_view text = chars_of(pickle.bytes());
    is_found = text.find("DTensorSpec") != std::string_view::npos ||
               text.find("ShardedTensorMetadata") != std::string_view::npos;
  };
  static_cast<void>(damage_in(look, opening));  // it comes up again if the file is read
  return is_found;
}

std::vector<FileSet> find_rank_files(const Folder& folder, FileNames& names, Opening& opening) {
  std::vector<FileSet> sets = take_series(names, [](const std::string& name) {
    const std::optional<NumberedName> rank =
        is_weights_name(name) || is_pickle_name(name) ? rank_in_name(name) : std::nullopt;
    return rank ? std::optional(rank->series()) : std::nullopt;
  });
  std::erase_if(sets, [&](const FileSet& set) {
    if (names_split_tensors(folder, set.files.front(), opening)) return false;
    names.insert(set.files.begin(), set.files.end());
    return true;
  });
  return sets;
}

/// Goes through the dicts and lists of all ranks side by side.
class RankJoiner {
 public:
  explicit RankJoiner(Budget& budget) : budget_(budget), whole_values_(builder_, budget) {}

  Container join(std::vector<RankValue> roots) && {
    const Value root = start({std::move(roots), {}, {}, {}});
    for (; !pending_.empty(); pending_.pop_front()) {
      const Place& place = pending_.front();
      if (place.parent.kind() == Kind::list) {
        builder_.append(place.parent, start(place));
      } else {
        builder_.set_item(place.parent, place.key, start(place));
      }
    }
    Container container{Format::ranks, std::move(builder_).finish(root)};
    whole_values_.add_note(container);
    return container;
  }

 private:
  /// What the ranks have under one name.
  struct Place {
    std::vector<RankValue> values;
    Value parent;
    Value key;
    std::string name;
  };

  /// A dict or list is empty at first, and its items wait their turn.
  Value start(const Place& place) {
    std::vector<const void*> nodes;
    nodes.reserve(place.values.size());
    for (const RankValue& each : place.values) nodes.push_back(each.value.identity());
    if (std::ranges::count(nodes, nullptr) != 0) return whole_values_.common(place.values, place.name);
    const auto [made, is_new] = made_.try_emplace(std::move(nodes));
    if (is_new) made->second = make(place);
    return made->second;
  }

  Value make(const Place& place) {
    const auto all = [&](auto test) { return std::ranges::all_of(place.values, test, &RankValue::value); };
    if (!all([](Value value) { return !is_rank_share(value); })) {
      return tensor_value(builder_, builder_.str(place.name),
                          for_tensor(place.name, [&] { return join_rank_shares(place.values, budget_); }));
    }
    if (all([](Value value) { return value.kind() == Kind::dict; })) return start_dict(place);
    const Value first = place.values.front().value;
    const bool are_lists = all([&](Value value) { return value.kind() == Kind::list && value.size() == first.size(); });
    // A list of numbers is one value, such as the state of a generator.
    if (are_lists && has_structure(first.as<List>())) return start_list(place);
    return whole_values_.common(place.values, place.name);
  }

  bool has_structure(List list) {
    budget_.work().spend_nodes(list.size());
    return std::ranges::any_of(list, [](Value item) {
      return item.kind() == Kind::dict || item.kind() == Kind::list || item.kind() == Kind::object;
    });
  }

  Value start_dict(const Place& place) {
    const RankValue& first = place.values.front();
    const Dict dict = first.value.as<Dict>().is_ordered() ? builder_.ordered_dict() : builder_.dict();
    if (const auto state = first.value.state()) builder_.set_state(dict, builder_.import(*first.document, *state));
    // Until its turn, a key leads to its place in the queue.
    for (const auto& [rank, document, value] : place.values) {
      for (const Entry entry : value.as<Dict>()) {
        const Value key = builder_.import(*document, entry.key);
        if (const std::optional<Str> text = key.get_if<Str>())
          budget_.work().spend(text->view().size(), price::imported_key_byte);
        if (!dict.contains(key)) builder_.set_item(dict, key, static_cast<std::int64_t>(queue(place, dict, key)));
        add(pending_[dict[key].as<std::size_t>()], {rank, document, entry.value});
      }
    }
    return dict;
  }

  Value start_list(const Place& place) {
    const List list = builder_.list();
    for (std::size_t index = 0; index < place.values.front().value.size(); ++index) {
      Place& item = pending_[queue(place, list, static_cast<std::int64_t>(index))];
      for (const auto& [rank, document, value] : place.values) add(item, {rank, document, value[index]});
    }
    return list;
  }

  /// Names are only for messages, so they are cut short.
  std::size_t queue(const Place& outer, Value parent, Value key) {
    constexpr std::size_t longest = 200;
    std::string name = outer.name;
    if (name.size() < longest) {
      const std::optional<std::int64_t> number = key.get_if<std::int64_t>();
      name.append(name.empty() ? "" : ".");
      name.append(number ? std::to_string(*number)
                         : std::string(find_field_text(key).value_or("?").substr(0, longest)));
    }
    budget_.memory().spend(2 * (sizeof(Place) + name.size()));
    pending_.push_back({{}, parent, key, std::move(name)});
    return pending_.size() - 1;
  }

  void add(Place& place, const RankValue& value) {
    budget_.memory().spend(2 * sizeof(RankValue));
    budget_.work().spend(price::placed_part);
    place.values.push_back(value);
  }

  Budget& budget_;
  Builder builder_;
  WholeValues whole_values_;
  std::deque<Place> pending_;
  std::map<std::vector<const void*>, Value> made_;  // so that what was shared stays so, and cycles end
};

Container read_rank_files(const Folder& folder, const FileSet& set, Opening& opening) {
  std::map<std::uint64_t, std::string> by_rank;
  std::set<std::uint64_t> ranks;
  for (const std::string& name : set.files) {
    const std::uint64_t rank = rank_in_name(name)->number;
    if (!ranks.insert(rank).second) fail(ErrorCode::malformed, "two files are those of rank {}", rank);
    by_rank.emplace(rank, name);
  }
  const std::string& first = by_rank.begin()->second;
  check_no_rank_is_missing(ranks, number_after(first, "rank") ? 0 : *ranks.begin());
  if (const auto world = number_after(first, "world_size"); world && world->number > ranks.size()) {
    fail(ErrorCode::malformed, "a rank is missing: the folder has the files of {} of {}", ranks.size(), world->number);
  }

  Parts files;
  for (const auto& [rank, name] : by_rank)
    files.emplace_back(name, opening.read_part(opening.open(folder, name), name));
  std::vector<RankValue> roots;
  for (auto rank = ranks.begin(); const auto& [name, file] : files) {
    roots.push_back({*rank++, &file.document, file.document.root()});
  }
  return opening.whole_of(RankJoiner(opening.budget()).join(std::move(roots)), files);
}

}  // namespace

const FolderFormat rank_files{find_rank_files, read_rank_files};

}  // namespace brine::detail
