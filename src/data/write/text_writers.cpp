#include <fmt/format.h>

#include "core/csv.h"
#include "data/unicode.h"
#include "data/write/formats.h"
#include "data/write/json_text.h"
#include "data/write/output.h"

namespace leanwatt::data {
namespace {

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
      : LineWriter(file), separator_(separator) {
    if (marked) line_ = "\ufeff";
    DelimitedWriter::write(header_row(columns));
  }

  void write(const Row& row) override {
    for (const Cell& cell : row.cells) {
      if (&cell != row.cells.data()) line_ += separator_;
      neutralised_ += append_csv_cell(line_, cell.text, separator_);
    }
    // An empty line would be no row.
    if (line_.empty()) line_ = R"("")";
    end_line(separator_ == ',' ? "\r\n" : "\n");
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
  char separator_;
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
