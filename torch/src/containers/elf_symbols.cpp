#include "containers/elf_symbols.hpp"

#include <brine/internal/endian.hpp>
#include <brine/internal/fail.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace brine::detail {
namespace {

constexpr std::size_t elf_header_size = 64;
constexpr std::size_t elf_section_size = 64;
constexpr std::size_t elf_symbol_size = 24;
constexpr std::uint32_t static_symbols = 2;
constexpr std::uint32_t dynamic_symbols = 11;

struct ElfSection {
  std::uint32_t type;
  std::uint64_t address;
  std::uint64_t offset;
  std::uint64_t size;
  std::uint32_t link;  // of a table of symbols: the section with their names
};

struct ElfSymbol {
  std::uint16_t section;
  std::uint64_t address;
};

std::vector<ElfSection> elf_sections(const Source& library, Account& work) {
  if (library.size() < elf_header_size) return {};
  const Buffer header = library.read(0, elf_header_size);
  if (!chars_of(header.bytes()).starts_with("\177ELF\2\1")) return {};
  const std::size_t count = load_little<std::uint16_t>(header.data() + 60);
  work.spend(count, elf_section_size);
  const Buffer table = library.read(load_little<std::uint64_t>(header.data() + 40), count * elf_section_size);
  std::vector<ElfSection> sections;
  for (std::size_t i = 0; i < count; ++i) {
    const std::byte* const at = table.data() + i * elf_section_size;
    sections.push_back({load_little<std::uint32_t>(at + 4), load_little<std::uint64_t>(at + 16),
                        load_little<std::uint64_t>(at + 24), load_little<std::uint64_t>(at + 32),
                        load_little<std::uint32_t>(at + 40)});
  }
  return sections;
}

std::optional<ElfSymbol> find_elf_symbol(ByteSpan symbols, std::string_view names, std::string_view name) {
  const std::string terminated = std::string(name) + '\0';
  for (; symbols.size() >= elf_symbol_size; symbols = symbols.subspan(elf_symbol_size)) {
    const std::size_t start = load_little<std::uint32_t>(symbols.data());
    if (start < names.size() && names.substr(start).starts_with(terminated)) {
      return ElfSymbol{load_little<std::uint16_t>(&symbols[6]), load_little<std::uint64_t>(&symbols[8])};
    }
  }
  return {};
}

}  // namespace

std::optional<Source> bytes_between_symbols(const Source& library, std::string_view first, std::string_view last,
                                            Account& work) {
  const std::vector<ElfSection> sections = elf_sections(library, work);
  const auto content = [&](std::size_t index) {
    if (index >= sections.size()) fail(ErrorCode::malformed, "the library refers to a section that it lacks");
    return library.slice(sections[index].offset, sections[index].size);
  };
  for (const std::uint32_t type : {dynamic_symbols, static_symbols}) {
    const auto table = std::ranges::find(sections, type, &ElfSection::type);
    if (table == sections.end()) continue;
    const Source symbols = content(table - sections.begin());
    const Source names = content(table->link);
    work.spend(symbols.size() + names.size(), price::searched_byte);
    const Buffer symbol_bytes = symbols.read_all();
    const Buffer name_bytes = names.read_all();
    const auto start = find_elf_symbol(symbol_bytes.bytes(), chars_of(name_bytes.bytes()), first);
    const auto end = find_elf_symbol(symbol_bytes.bytes(), chars_of(name_bytes.bytes()), last);
    if (!start || !end) continue;
    const Source section = content(start->section);
    return section.slice(start->address - sections[start->section].address, end->address - start->address);
  }
  return {};
}

}  // namespace brine::detail
