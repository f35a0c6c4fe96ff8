#include <fmt/format.h>

#include <algorithm>

#include "core/text.h"
#include "data/unicode.h"
#include "data/write/formats.h"
#include "data/write/json_text.h"
#include "data/write/output.h"

namespace leanwatt::data {
namespace {

/// "-5", "+1,234.5" and "-3 %", but not "-inf" or "-1-2".
bool is_signed_number(std::string_view text) {
  std::string digits(text.substr(1));
  std::erase(digits, ',');
  if (digits.ends_with('%')) digits.pop_back();
  const bool starts_well = !digits.empty() && std::string_view(".0123456789").contains(digits[0]);
  return starts_well && parse_number(digits);
}

bool runs_as_formula(std::string_view cell) {
  const std::string_view text = trim(cell);
  if (text.size() < 2) return false;
  if (text[0] == '+' || text[0] == '-') return !is_signed_number(text);
  return text[0] == '=' || text[0] == '@';
}

class LineWriter : public TableWriter {
 public:
  std::vector<std::string> finish() override {
    sink_.close();
    file_.commit();
    return {};
  }

 protected:
  explicit LineWriter(const std::filesystem::path& file)
      : file_(file), sink_(file_.path(), is_named_gzip(file)) {}

  void end_line(std::string_view end) {
    sink_.write(line_ += end);
    line_.clear();
  }

  std::string line_;

 private:
  PendingFile file_;
  ByteSink sink_;
};

class DelimitedWriter : public LineWriter {
 public:
  DelimitedWriter(const std::filesystem::path& file, const std::vector<Column>& columns,
                  char separator, bool marked)
      : LineWriter(file), separator_(separator), for_excel_(separator == ',') {
    if (marked) line_ = "\ufeff";
    DelimitedWriter::write(header_row(columns));
  }

  void write(const Row& row) override {
    for (const Cell& cell : row.cells) {
      if (&cell != row.cells.data()) line_ += separator_;
      append(cell.text, row.cells.size() == 1);
    }
    end_line(for_excel_ ? "\r\n" : "\n");
  }

  std::vector<std::string> finish() override {
    LineWriter::finish();
    if (neutralised_ == 0) return {};
    return {fmt::format(
        "Put an apostrophe before {} that a spreadsheet would run as a formula. For the exact "
        "text, write .xlsx, .tsv, .jsonl or .parquet.",
        counted(neutralised_, "cell"))};
  }

 private:
  void append(std::string_view text, bool is_alone) {
    // Excel splits a CSV at semicolons in many countries.
    const bool is_quoted = (is_alone && text.empty()) || std::ranges::any_of(text, [&](char c) {
                             return c == '"' || c == '\n' || c == '\r' || c == '\t' ||
                                    (for_excel_ && (c == ',' || c == ';'));
                           });
    if (is_quoted) line_ += '"';
    if (for_excel_ && runs_as_formula(text)) {
      line_ += '\'';
      ++neutralised_;
    }
    for (size_t quote = text.find('"'); quote != text.npos; quote = text.find('"')) {
      (line_ += text.substr(0, quote + 1)) += '"';
      text.remove_prefix(quote + 1);
    }
    line_ += text;
    if (is_quoted) line_ += '"';
  }

  char separator_;
  bool for_excel_;
  size_t neutralised_ = 0;
};

class JsonWriter : public LineWriter {
 public:
  JsonWriter(const std::filesystem::path& file, const std::vector<Column>& columns)
      : LineWriter(file) {
    for (const Cell& name : header_row(columns).cells) {
      std::string key = keys_.empty() ? "{" : ", ";
      append_json(key, name);
      keys_.push_back(key + ": ");
    }
  }

  void write(const Row& row) override {
    for (size_t i = 0; i < keys_.size(); ++i) append_json(line_ += keys_[i], row.cells[i]);
    end_line("}\n");
  }

 private:
  std::vector<std::string> keys_;
};

}  // namespace

std::unique_ptr<TableWriter> create_delimited(const std::filesystem::path& file,
                                              const std::vector<Column>& columns, char separator,
                                              bool marked) {
  return std::make_unique<DelimitedWriter>(file, columns, separator, marked);
}

std::unique_ptr<TableWriter> create_json(const std::filesystem::path& file,
                                         const std::vector<Column>& columns) {
  return std::make_unique<JsonWriter>(file, columns);
}

}  // namespace leanwatt::data
