// Opens JSON objects: one a line, spread over lines, or in one array. Numbers and nested values
// keep their spelling, and NaN, which Python writes for a missing value, is null.

#include <nlohmann/json.hpp>
#include <unordered_map>

#include "core/json.h"
#include "core/limits.h"
#include "core/text.h"
#include "data/read/formats.h"
#include "data/read/json_escapes.h"
#include "data/read/malformed.h"
#include "data/read/survey.h"
#include "data/read/text_file.h"
#include "data/unicode.h"

namespace leanwatt::data {
namespace {

class JsonRows : public RowSource {
 public:
  JsonRows(const std::filesystem::path& file, const TableOptions& options)
      : file_(file, options.encoding) {
    while (std::cmp_less_equal(line_, options.skip.value_or(0)) && peek()) advance();
  }

  bool next(Row& row) override {
    if (!find_object()) return false;
    row.line = row_line_ = line_;
    row_bytes_ = 0;
    for (Cell& cell : row.cells) {
      cell.text.clear();
      cell.kind = Kind::null;
    }
    advance();
    for (size_t member = 0; !take('}'); ++member) {
      if (member > 0 && !take(',')) fail("a comma or a closing brace is missing");
      if (take('}')) break;
      read_value(key_);
      if (key_.kind != Kind::text || !take(':')) fail("a key in quotes and a colon are missing");
      const size_t column = column_of(key_.text, member);
      if (column >= row.cells.size()) row.cells.resize(column + 1);
      if (row.cells[column].kind != Kind::null) fail(excerpt(key_.text) + " is given twice");
      read_value(row.cells[column]);
    }
    return true;
  }

  [[nodiscard]] std::vector<Column> columns() const override { return columns_; }

 private:
  std::optional<char> peek() {
    if (rest_.empty()) {
      rest_ = file_.next_chunk();
      row_bytes_ += rest_.size();
      if (row_bytes_ > max_row_bytes + (1U << 20U)) {
        throw UsageError("{}, line {}: a row may hold {} MiB at most. Save one object a row.",
                         file_.name(), row_line_, max_row_bytes >> 20U);
      }
    }
    return rest_.empty() ? std::nullopt : std::optional(rest_.front());
  }

  char advance() {
    const auto c = peek();
    if (!c) fail("the file ends within this object");
    rest_.remove_prefix(1);
    line_ += c == '\n';
    return *c;
  }

  std::optional<char> peek_past_spaces() {
    for (auto c = peek(); c == ' ' || c == '\n' || c == '\r' || c == '\t'; c = peek()) advance();
    return peek();
  }

  bool take(char wanted) { return peek_past_spaces() == wanted && advance() == wanted; }

  bool find_object() {
    for (auto c = peek_past_spaces(); c != '{'; c = peek_past_spaces()) {
      row_line_ = line_;
      if (!c && in_array_) fail("the file ends before its array does");
      if (!c) return false;
      if (c == (in_array_ ? ']' : '[')) {
        in_array_ = !in_array_;
      } else if (c != ',') {
        fail(excerpt(rest_.substr(0, rest_.find('\n'))) + " is not a JSON object");
      }
      advance();
    }
    return true;
  }

  /// Appends a string as it is spelt, quotes included.
  void copy_string(std::string& out) {
    out += advance();
    for (bool is_closed = false; !is_closed;) {
      const std::string_view piece = rest_.substr(0, rest_.find('"'));
      out += piece;
      rest_.remove_prefix(piece.size());
      const size_t backslashes = out.size() - 1 - out.find_last_not_of('\\');
      if (piece.contains('\n') || peek() == '\n') fail("the line ends within a string");
      out += advance();
      is_closed = out.back() == '"' && backslashes % 2 == 0;
    }
  }

  void read_string(Cell& cell) {
    cell.kind = Kind::text;
    copy_string(cell.text);
    cell.text.pop_back();
    cell.text.erase(0, 1);
    if (!unescape_json(cell.text)) fail("a string has a bad escape");
  }

  void read_nested(Cell& cell) {
    for (size_t depth = 0; cell.text.empty() || depth > 0;) {
      if (peek() == '"') {
        copy_string(cell.text);
        continue;
      }
      const char c = advance();
      depth += (c == '{' || c == '[') - (c == '}' || c == ']');
      if (depth > max_nesting)
        check_nesting(depth, fmt::format("{}, line {}: a value", file_.name(), row_line_));
      if (c != '\n' && c != '\r') cell.text += c;
    }
    cell.kind = Json::accept(cell.text) ? Kind::json : Kind::text;
  }

  void read_word(Cell& cell) {
    std::string& word = cell.text;
    while (peek() && !std::string_view(",} \t\r\n").contains(*peek())) word += advance();
    if (word == "null" || word == "NaN") {
      cell = {};
    } else if (word == "true" || word == "false") {
      cell.kind = Kind::boolean;
    } else if (!parse_number(word)) {
      fail(excerpt(word) + " is not a JSON value");
    } else {
      cell = number_cell(word);
      if (cell.kind == Kind::real && !Json::accept(cell.text)) cell.kind = Kind::text;  // Infinity
    }
  }

  void read_value(Cell& cell) {
    cell.text.clear();
    const auto first = peek_past_spaces();
    if (!first) fail("the file ends within this object");
    if (first == '"') {
      read_string(cell);
    } else if (first == '{' || first == '[') {
      read_nested(cell);
    } else {
      read_word(cell);
    }
  }

  size_t column_of(const std::string& key, size_t likely) {
    if (likely < columns_.size() && columns_[likely].name == key) return likely;
    const auto [found, is_new] = indices_.try_emplace(key, columns_.size());
    if (is_new) columns_.push_back({key});
    if (columns_.size() > max_columns) {
      fail(fmt::format("a table may have {} columns at most", max_columns));
    }
    return found->second;
  }

  [[noreturn]] void fail(const std::string& what) const {
    throw Malformed(file_.name(), row_line_,
                    what + ". Each row must be one object, such as {\"text\": \"...\"}.");
  }

  TextFile file_;
  std::string_view rest_;
  size_t line_ = 1;
  size_t row_line_ = 1;
  /// Counted in whole chunks.
  size_t row_bytes_ = 0;
  bool in_array_ = false;
  Cell key_;
  std::vector<Column> columns_;
  std::unordered_map<std::string, size_t> indices_;
};

}  // namespace

Table open_json(const std::filesystem::path& file, const TableOptions& options) {
  Table table = survey(file, "JSON, one object a row",
                       [file, options] { return std::make_unique<JsonRows>(file, options); });
  const bool wraps_rows =
      table.rows == 1 &&
      std::ranges::any_of(
          table.columns,
          [](const Column& c) { return c.kind == Kind::json && c.profile.longest > 2; }) &&
      std::ranges::none_of(table.columns, [](const Column& c) {
        return c.kind == Kind::text && c.profile.mean_words > 1;
      });
  if (wraps_rows) {
    throw UsageError(
        "{} is one object with its data nested inside. Save one object a row: in pandas, "
        "to_json(orient=\"records\", lines=True).",
        file.string());
  }
  return table;
}

}  // namespace leanwatt::data
