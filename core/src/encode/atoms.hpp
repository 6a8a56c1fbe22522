#pragma once

#include "decode/python2_names.hpp"
#include "encode/output.hpp"
#include "graph/nodes.hpp"

#include <brine/detail/compiler.hpp>

namespace brine::detail {

/// Writes the values that take one opcode, in the shortest form that the protocol has.
class Atoms {
 public:
  Atoms(PickleOutput& output, int protocol, Budget& budget) noexcept
      : output_(output), work_(budget.work()), protocol_(protocol), max_digits_(budget.limits().integer_digits.floor) {}

  void boolean(bool value) {
    protocol_ >= 2 ? output_.op(value ? Op::newtrue : Op::newfalse) : output_.line(Op::int_text, value ? "01" : "00");
  }

  void integer(std::int64_t number) {
    if (protocol_ == 0 || number < INT32_MIN || number > INT32_MAX) return rare_integer(number);
    if (number < 0 || number > UINT16_MAX) return output_.op(Op::binint, static_cast<std::int32_t>(number));
    if (number > UINT8_MAX) return output_.op(Op::binint2, static_cast<std::uint16_t>(number));
    output_.op(Op::binint1, static_cast<std::uint8_t>(number));
  }

  void floating(double number) {
    if (protocol_ == 0) return float_line(number);
    output_.op(Op::binfloat, reverse_bytes(std::bit_cast<std::uint64_t>(number)));
  }

  void str(std::string_view utf8) {
    if (protocol_ == 0) return unicode_line(utf8);
    if (protocol_ >= 4 && utf8.size() <= UINT8_MAX) return output_.counted<std::uint8_t>(Op::short_binunicode, utf8);
    long_payload(Op::binunicode, Op::binunicode8, utf8);
  }

  /// The str that has a character for each of these bytes.
  void latin1_str(std::string_view bytes);
  void big_integer(Cell integer);
  void python2_string(std::string_view bytes);
  /// From protocol 3 on.
  void bytes(std::string_view content);
  void global(std::string_view module, std::string_view name);
  void global(const GlobalNode& named);
  /// INST, protocol 0's way to make an old-style instance.
  void instance_lines(const GlobalNode& type);
  /// PERSID, protocol 0's only way to write a persistent id.
  void persistent_line(Cell id);

  void put(std::uint64_t index) {
    protocol_ >= 4 ? output_.op(Op::memoize) : memo_op(Op::put, Op::binput, Op::long_binput, index);
  }
  void get(std::uint64_t index) { memo_op(Op::get, Op::binget, Op::long_binget, index); }

  [[noreturn]] void fail_needs_protocol(int needed, std::string_view what) const;
  /// For what `DumpOptions::respell` would serve too.
  [[noreturn]] void fail_needs_respelling(std::string_view what) const;

 private:
  void memo_op(Op text, Op one_byte, Op four_bytes, std::uint64_t index) {
    if (protocol_ == 0 || index > UINT32_MAX) return decimal_line(text, static_cast<std::int64_t>(index));
    index <= UINT8_MAX ? output_.op(one_byte, static_cast<std::uint8_t>(index))
                       : output_.op(four_bytes, static_cast<std::uint32_t>(index));
  }

  void name_lines(Op code, GlobalName meant, Cell python2_spelling);
  void rare_integer(std::int64_t number);
  void decimal_line(Op code, std::int64_t number);
  void float_line(double number);
  void unicode_line(std::string_view utf8);
  void long_payload(Op four_bytes, Op eight_bytes, std::string_view payload);

  PickleOutput& output_;
  Account& work_;
  int protocol_;
  std::uint64_t max_digits_;
};

}  // namespace brine::detail
