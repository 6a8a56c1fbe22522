#pragma once

// The FlatBuffers in an Arrow IPC file. Each function returns one whole buffer.

#include <span>
#include <vector>

#include "tables/arrow/types.hpp"

namespace brine::tables::detail {

/// Arrow's `FieldNode`: one array in a batch.
struct ArrayNode {
  std::int64_t length;
  std::int64_t null_count;
};

/// Arrow's `Buffer`: a part of a message's body.
struct BodyRange {
  std::int64_t offset;
  std::int64_t length;
};

/// Arrow's `Block`: a message in the file.
struct FileBlock {
  std::int64_t offset;
  std::int32_t metadata_length;
  std::int32_t padding;
  std::int64_t body_length;
};

struct BatchLayout {
  std::int64_t rows = 0;
  std::vector<ArrayNode> nodes{};
  std::vector<BodyRange> buffers{};
  std::int64_t body_length = 0;
};

/// A schema numbers its dictionaries from 0, depth first, and each after those inside it.
[[nodiscard]] std::string schema_message(std::span<const Field> fields, const Metadata& metadata);
[[nodiscard]] std::string batch_message(const BatchLayout& batch, std::optional<std::int64_t> dictionary_id);
[[nodiscard]] std::string file_footer(std::span<const Field> fields, const Metadata& metadata,
                                      std::span<const FileBlock> dictionaries, std::span<const FileBlock> batches);

}  // namespace brine::tables::detail
