#pragma once

// What each step costs. `work` is counted in bytes copied, so a price says how many bytes could have been copied in
// the time that the step takes; a unit should take a nanosecond or less. `memory` is counted in bytes.

#include <cstdint>

namespace brine::detail::price {

// Work.

/// Looking at one value.
inline constexpr std::uint64_t node = 32;
/// Throwing an exception and catching it nearby, as a variant does for each alternative that does not fit.
inline constexpr std::uint64_t exception = 128 * node;
/// Looking a value up in a hash table, or adding it to one.
inline constexpr std::uint64_t hashed_node = 2 * node;
/// Trying one link on the way to a tensor.
inline constexpr std::uint64_t naming_step = node / 2;
/// Making a tensor's name and entering it in a state dict, besides its bytes.
inline constexpr std::uint64_t tensor_name = 4 * node;
/// Sorting one item among millions.
inline constexpr std::uint64_t sorted_item = 4 * node;
/// Finding a value in the memo of a copy, and making its counterpart.
inline constexpr std::uint64_t copied_node = 8 * node;
/// Finding out what plain data can stand for an object in such a copy.
inline constexpr std::uint64_t copied_object = 24 * node;
/// Taking statistics of one element, or comparing it with its counterpart.
inline constexpr std::uint64_t figure = 2;
/// The same for a complex number, whose magnitude is slow to find.
inline constexpr std::uint64_t complex_figure = 32;
/// Getting ready to go through one tensor's elements.
inline constexpr std::uint64_t surveyed_tensor = 64 * node;
/// One name in a report, with its figures as text.
inline constexpr std::uint64_t report_row = 64 * node;
/// Reading two values, and finding whether they have been compared before.
inline constexpr std::uint64_t compared_value = 16 * node;
/// Finding a key's counterpart in another file.
inline constexpr std::uint64_t matched_key = 8 * node;
/// Checking a NumPy array's description, or making text of one of its elements.
inline constexpr std::uint64_t viewed_array = 16 * node;
/// Marking one element of a view in a bitmap.
inline constexpr std::uint64_t marked_element = 4;
/// Making, syncing and renaming one file.
inline constexpr std::uint64_t output_file = 4 * exception;
/// Formatting one element of a tensor.
inline constexpr std::uint64_t printed_element = 8 * node;
/// Decoding one byte of compressed data that lies inside other compressed data, such as a run of empty streams.
inline constexpr std::uint64_t inner_compressed_byte = 64;
/// Locking a document's annex, and looking for a reading there or starting to build it.
inline constexpr std::uint64_t built_reading = 8 * node;
/// Copying an entry into a reading's dict; finding the offset in a zone's table, or the text of a period.
inline constexpr std::uint64_t built_entry = 4 * node;
inline constexpr std::uint64_t zone_lookup = 32 * node;
/// Passing over a value that holds no others.
inline constexpr std::uint64_t skipped_node = 2;
/// Spelling out one part of a dtype, which makes some hundred bytes of text or graph.
inline constexpr std::uint64_t dtype_part = 8 * node;
/// Recognising one file and setting up its load, however small it is.
inline constexpr std::uint64_t opened_file = 128 * node;
/// Storing and sorting where one value of a sparse tensor goes.
inline constexpr std::uint64_t sparse_placement = 2 * node;
/// Sorting one member of a set by its hash; remembering a pair of containers inside keys that are compared.
inline constexpr std::uint64_t ordered_member = 2 * node;
inline constexpr std::uint64_t compared_key_pair = 8 * node;
/// Looking at one attribute, which a later state may have replaced.
inline constexpr std::uint64_t merged_attribute = 2 * node;
/// Copying a byte of a field's name, and comparing it with the other names.
inline constexpr std::uint64_t field_name_byte = 8;
/// Parsing one byte of a decimal number.
inline constexpr std::uint64_t parsed_digit = 8;
/// Writing a byte that is not ASCII as UTF-8.
inline constexpr std::uint64_t widened_byte = 4;
/// Checking, converting and storing one item that a tensor is rebuilt from.
inline constexpr std::uint64_t rebuilt_item = 4 * node;
/// Finding what kind of object one side of a comparison is.
inline constexpr std::uint64_t compared_object = 4 * node;
/// Comparing one byte of a NumPy element by itself.
inline constexpr std::uint64_t compared_element_byte = 2 * node;
/// One byte of a name in a report.
inline constexpr std::uint64_t report_name_byte = 8;
/// An error that passes through a second handler.
inline constexpr std::uint64_t rethrown_exception = 2 * exception;
/// An error that is given a location and kept as a note.
inline constexpr std::uint64_t noted_exception = 4 * exception;

// Work: streams and containers.

/// Setting up the load of one pickle among several; what a command does for it before it looks at any value.
inline constexpr std::uint64_t streamed_pickle = 8 * node;
inline constexpr std::uint64_t visited_part = 24 * node;
/// Opening one checkpoint among several, however small it is.
inline constexpr std::uint64_t appended_checkpoint = 2048 * node;
/// Dropping a value that a pickle has made, which real ones do seldom.
inline constexpr std::uint64_t discarded_value = 16;
/// One byte of a bzip2 block, which lies at a random place in it.
inline constexpr std::uint64_t bzip2_byte = 8;
/// Searching one byte of code, of a symbol table or of a pickle for a word.
inline constexpr std::uint64_t searched_byte = 2;
/// Finding the end of a pickle, for each of its bytes; copying and hashing a byte of a key.
inline constexpr std::uint64_t measured_byte = 4;
inline constexpr std::uint64_t imported_key_byte = 4;
/// One opcode of a pickle whose end is sought, which telling what a file is does several times.
inline constexpr std::uint64_t measured_opcode = 4 * node;
/// One of an archive's names: testing how it starts, entering it in its folder, and all that choosing among them takes.
inline constexpr std::uint64_t tested_name = 4 * node;
inline constexpr std::uint64_t filed_name = 8 * node;
inline constexpr std::uint64_t archive_name = 32 * node;
/// Finding a place for one part of a tensor or one rank's value, or comparing that value.
inline constexpr std::uint64_t placed_part = 8 * node;
/// Queueing one pair of two ranks' values, which bounds the queue's memory too; starting to cut runs of indices.
inline constexpr std::uint64_t queued_pair = 4 * node;
inline constexpr std::uint64_t cut_runs = 4 * node;

// Work: text.

/// Any fragment that goes through a printer's loop; a level of nesting that is new; an object; one that proves broken.
inline constexpr std::uint64_t printed_part = 2 * node;
inline constexpr std::uint64_t printed_level = 12 * node;
inline constexpr std::uint64_t printed_object = 32 * node;
inline constexpr std::uint64_t unprintable_object = 512 * node;
/// A value that goes straight from its cell to JSON, and a number that goes there from an array.
inline constexpr std::uint64_t plain_json_node = 16;
inline constexpr std::uint64_t array_number_text = 8;
/// Starting to read a run of an array's elements.
inline constexpr std::uint64_t array_read = 12 * node;
/// Finding the shortest digits of a float64, and of a narrower float.
inline constexpr std::uint64_t float_text = 5 * node;
inline constexpr std::uint64_t narrow_float_text = 16 * node;
/// A byte of a string that is not plain ASCII.
inline constexpr std::uint64_t escaped_byte = 12;
/// One line of a list of tensors, besides its name's bytes and its dimensions.
inline constexpr std::uint64_t listed_row = 32 * node;
inline constexpr std::uint64_t listed_dimension = 4 * node;
/// One line of a list of opcodes, and a byte of its argument.
inline constexpr std::uint64_t listed_opcode = 16 * node;
inline constexpr std::uint64_t listed_argument_byte = 8;
/// Reaching one item of a NumPy array, and reading it as a scalar.
inline constexpr std::uint64_t array_item = 2 * node;
inline constexpr std::uint64_t array_scalar = 4 * node;
/// One byte of a hook's summary, which is mostly numbers that were formatted one by one.
inline constexpr std::uint64_t summary_byte = 8;

// Work: tables.

/// One cell or byte in a tight loop, as when finding nulls or checking codes.
inline constexpr std::uint64_t table_scan = 2;
/// One cell or run that is moved by itself.
inline constexpr std::uint64_t table_run = 8;
/// One cell as CSV or JSON, or as a member of a row.
inline constexpr std::uint64_t table_cell_text = 32;
/// One cell that is an object of Python's, read or made through a view.
inline constexpr std::uint64_t table_object = 192;

// Memory.

/// An entry of a hash table with its slack, and what a walk keeps beside it.
inline constexpr std::uint64_t table_entry = 48;
/// The tensor and the storage that stand for a NumPy array, besides its shape.
inline constexpr std::uint64_t array_tensor = 512;
/// One byte of a global's name, in all the lists that a report on the file has it in.
inline constexpr std::uint64_t global_name_byte = 6;
/// An error that is kept, without its message.
inline constexpr std::uint64_t kept_error = 512;
/// A document that holds one big integer, besides its bytes.
inline constexpr std::uint64_t integer_document = 8U << 10U;
/// An array, a type or a column, besides its buffers. This and the next cost as much work.
inline constexpr std::uint64_t table_part = 512;
/// A category in a map of them.
inline constexpr std::uint64_t table_category = 128;
/// One byte of an `.npy` header, once it is values and then a dtype.
inline constexpr std::uint64_t npy_header_byte = 64;
/// A value with an identity in a copy, its memo and the pickler's; its items or text come on top.
inline constexpr std::uint64_t copied_value = 128;
/// One item of a copied container, with room to grow.
inline constexpr std::uint64_t copied_item = 16;
/// One name of an archive, in its lists and as a key.
inline constexpr std::uint64_t archive_member = 256;
/// What even the smallest member of an archive holds once it is loaded.
inline constexpr std::uint64_t member_document = 4096;
/// One byte of a graph that is imported into another: its copy, and its part of the table of copies.
inline constexpr std::uint64_t imported_byte = 2;
/// A small record with room to grow: a compiled constant, a level of nested dicts, a shard, one rank's value.
inline constexpr std::uint64_t small_record = 128;
/// One part of a tensor that is put together from several, besides its dimensions, and each of those.
inline constexpr std::uint64_t tensor_part = 512;
inline constexpr std::uint64_t part_dimension = 32;
/// A value of a JSON file: one place in the parser, and one in the graph.
inline constexpr std::uint64_t json_value = 64;

}  // namespace brine::detail::price
