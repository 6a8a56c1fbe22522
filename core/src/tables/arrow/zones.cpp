#include "tables/arrow/zones.hpp"

#include <brine/source.hpp>

#include <algorithm>

#include "tables/arrow/extension_types.hpp"

namespace brine::tables::detail {
namespace {

[[noreturn]] void fail_zone_file() { fail(ErrorCode::malformed, "this is no zoneinfo file that brine can use"); }

class ZoneFile {
 public:
  struct Counts {
    std::size_t flags;
    std::size_t changes;
    std::size_t types;
    std::size_t letters;
  };
  static constexpr std::size_t type_size = 6;

  explicit ZoneFile(ByteSpan bytes) noexcept : rest_(bytes) {}

  ByteSpan take(std::size_t size) {
    if (size > rest_.size()) fail_zone_file();
    const ByteSpan taken = rest_.first(size);
    rest_ = rest_.subspan(size);
    return taken;
  }

  /// Signed and big-endian.
  std::int64_t number(std::size_t size) {
    std::uint64_t bits = 0;
    for (const std::byte byte : take(size)) bits = bits << 8U | std::to_integer<std::uint64_t>(byte);
    return size == 4 ? static_cast<std::int32_t>(bits) : static_cast<std::int64_t>(bits);
  }

  Counts header() {
    if (!chars_of(take(20)).starts_with("TZif")) fail_zone_file();
    const auto count = [this] { return std::size_t{static_cast<std::uint32_t>(number(4))}; };
    const std::size_t flags = count() + count();
    if (count() != 0) fail_zone_file();  // leap seconds, which the times of pandas do not count
    return {flags, count(), count(), count()};
  }

  [[nodiscard]] std::string_view footer() const {
    const std::string_view line = chars_of(rest_);
    if (line.size() < 2 || line.front() != '\n' || line.back() != '\n') fail_zone_file();
    return line.substr(1, line.size() - 2);
  }

 private:
  ByteSpan rest_;
};

std::shared_ptr<const ZoneRules> load_zone(const std::string& name, const Context& context) {
  // A name has no dots, so it stays inside the folder. What else lies there, such as `localtime`, is in lower case.
  if (!is_zone_name(name) || name[0] < 'A' || name[0] > 'Z') return nullptr;
  std::shared_ptr<const ZoneRules> rules;
  for (const char* folder : {"/usr/share/zoneinfo/", "/etc/zoneinfo/"}) {
    context.work().spend(4, price::opened_file);
    attempt(context, [&] {
      const Source file = Source::file(folder + name, FileAccess::read);
      context.hold(file.size(), 2);
      const Buffer bytes = file.read_all();
      rules = std::make_shared<const ZoneRules>(bytes.bytes());
    });
    if (rules) break;
  }
  return rules;
}

}  // namespace

ZoneRules::ZoneRules(ByteSpan file) {
  ZoneFile input(file);
  // All comes twice, first with times of 32 bits.
  const ZoneFile::Counts old = input.header();
  input.take(5 * old.changes + ZoneFile::type_size * old.types + old.letters + old.flags);
  const ZoneFile::Counts counts = input.header();
  for (std::size_t i = 0; i < counts.changes; ++i) changes_.push_back(input.number(8));
  const ByteSpan type_numbers = input.take(counts.changes);
  const ByteSpan types = input.take(ZoneFile::type_size * counts.types);
  const auto add_offset = [&](std::size_t type) {
    if (type >= counts.types) fail_zone_file();
    offsets_.push_back(ZoneFile(types.subspan(ZoneFile::type_size * type)).number(4));
    if (offsets_.back() <= -seconds_per_day || offsets_.back() >= seconds_per_day) fail_zone_file();
  };
  add_offset(0);
  for (const std::byte type : type_numbers) add_offset(std::to_integer<std::size_t>(type));
  if (!std::ranges::is_sorted(changes_)) fail_zone_file();
  input.take(counts.letters + counts.flags);
  if (!input.footer().empty()) later_.emplace(input.footer());
}

std::int64_t ZoneRules::offset_at(std::int64_t instant) const noexcept {
  const auto next = std::ranges::upper_bound(changes_, instant);
  if (next == changes_.end() && later_) return later_->offset_at(instant);
  return offsets_[static_cast<std::size_t>(next - changes_.begin())];
}

std::int64_t ZoneRules::offset_by_wall_clock(std::int64_t time, bool fold) const noexcept {
  // No zone has changed twice within two days.
  const std::int64_t before = offset_at(time - seconds_per_day);
  const std::int64_t after = offset_at(time + seconds_per_day);
  const bool fits_before = offset_at(time - before) == before;
  const bool fits_after = offset_at(time - after) == after;
  return (fits_before == fits_after ? fold : fits_after) ? after : before;
}

std::shared_ptr<const ZoneRules> find_zone(const std::string& name, Context& context) {
  const auto known = context.zones().find(name);
  if (known != context.zones().end()) return known->second;
  context.hold(price::table_part);
  const std::optional<std::int64_t> offset = fixed_offset(name);
  return context.zones()[name] = offset ? std::make_shared<const ZoneRules>(*offset) : load_zone(name, context);
}

void set_zone(Array& times, const std::string& name, Context& context) {
  times.type = time_type(TypeId::timestamp, times.type->unit, name);
  times.zone_rules = name.empty() ? nullptr : find_zone(name, context);
}

}  // namespace brine::tables::detail
