#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace leanwatt::data {

/// A file of text, gzipped or not, given as valid UTF-8 without its byte-order mark. Read it by
/// chunks or by lines, not both. Throws UsageError for bytes that are not of its encoding.
class TextFile {
 public:
  /// A byte-order mark outranks `encoding`, whose default is UTF-8.
  TextFile(const std::filesystem::path& file, const std::optional<std::string>& encoding);
  ~TextFile();

  /// Empty at the end. Valid until the next call.
  std::string_view next_chunk();

  /// Without its line end. Valid until the next call.
  std::optional<std::string_view> next_line();
  /// What ended the last line.
  [[nodiscard]] std::string_view line_end() const { return line_end_; }
  /// The last line's number, from 1.
  [[nodiscard]] size_t line() const { return line_; }

  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  class Decoder;
  [[nodiscard]] size_t find_line_end(size_t from) const;

  std::string name_;
  std::unique_ptr<Decoder> decoder_;
  /// Lines end in a lone carriage return. In other files, that is a character like any other.
  std::optional<bool> old_mac_;
  size_t lines_decoded_ = 0;
  std::string buffer_;
  size_t position_ = 0;
  size_t line_ = 0;
  std::string_view line_end_;
};

}  // namespace leanwatt::data
