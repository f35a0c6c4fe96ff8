#include <chrono>
#include <cmath>
#include <deque>

#include "core/error.h"
#include "core/text.h"
#include "data/read/limits.h"
#include "data/read/workbook.h"

namespace leanwatt::data {
namespace {

/// `serial` counts days, as Excel does.
Cell date_cell(double serial, bool from_1904) {
  using namespace std::chrono;
  const seconds total(std::llround(serial * 86400));
  const days whole = floor<days>(total);
  const hh_mm_ss time(total - whole);
  std::string clock = fmt::format("{:02}:{:02}:{:02}", time.hours().count(), time.minutes().count(),
                                  time.seconds().count());
  if (serial < 1) return {std::move(clock), Kind::text};
  // Excel takes 1900 for a leap year.
  const sys_days zero = from_1904 ? 1904y / 1 / 1 : serial < 60 ? 1899y / 12 / 31 : 1899y / 12 / 30;
  const year_month_day date = zero + whole;
  return {fmt::format("{:04}-{:02}-{:02}{}", int(date.year()), unsigned(date.month()),
                      unsigned(date.day()), total == whole ? "" : ' ' + clock),
          Kind::date};
}

/// "AB12" is column 27, from 0.
size_t column_of(std::string_view reference) {
  size_t column = 0;
  for (const char letter : reference.substr(0, 4)) {
    if (letter >= 'A' && letter <= 'Z') column = column * 26 + (letter - 'A' + 1);
  }
  return column - 1;
}

std::optional<size_t> parse_index(std::string_view text) {
  const auto number = parse_number(text);
  return number >= 0 && number < 1e15 ? std::optional<size_t>(*number) : std::nullopt;
}

class SheetRows : public RowSource {
 public:
  SheetRows(std::shared_ptr<const Workbook> workbook, size_t sheet, size_t skip)
      : book_(std::move(workbook)),
        skip_(skip),
        value_(book_->archive),
        part_(book_->archive, book_->sheets[sheet].part,
              {[this](const Element& element) { start(element); },
               [this](std::string_view name) { end(name); },
               [this](std::string_view text) {
                 value_.add(text);
                 if (in_formula_ && formula_.size() < max_row_bytes) formula_ += text;
               }}) {}

  bool next(Row& row) override {
    while (ready_.empty()) {
      ready_bytes_ = 0;
      if (!part_.advance()) return false;
    }
    row = std::move(ready_.front());
    ready_.pop_front();
    return true;
  }

 private:
  void start(const Element& element) {
    value_.start(element.name);
    in_formula_ = element.name == "f";
    if (element.name == "row") {
      line_ = parse_index(element["r"]).value_or(line_ + 1);
      next_column_ = 0;
    } else if (element.name == "c") {
      if (const auto reference = element["r"]; !reference.empty()) {
        next_column_ = column_of(reference);
      }
      if (next_column_ >= max_columns) {
        throw UsageError("{}, line {}: a table may have {} columns at most. Leave some out.",
                         book_->archive.name, line_, max_columns);
      }
      type_ = element["t"];
      style_ = parse_index(element["s"]).value_or(0);
      formula_.clear();
    }
  }

  void end(std::string_view name) {
    value_.end(name);
    in_formula_ = false;
    if (name == "c") {
      const size_t column = next_column_++;
      Cell cell = make_cell(value_.take());
      if (cell.text.empty()) return;
      if (column >= max_columns) book_->archive.fail();
      row_bytes_ += cell.text.size();
      if (row_bytes_ > max_row_bytes) refuse_long_row(book_->archive.name, line_);
      if (column >= cells_.size()) cells_.resize(column + 1);
      cells_[column] = std::move(cell);
    } else if (name == "row") {
      if (line_ > skip_ && !cells_.empty()) {
        // A sheet has no short rows: it just does not store empty cells.
        cells_.resize(width_ = std::max(width_, cells_.size()));
        ready_.push_back({std::move(cells_), line_});
        // A few bytes of XML can stand for long shared strings, or for thousands of empty cells.
        ready_bytes_ += row_bytes_ + width_ * sizeof(Cell);
        if (ready_bytes_ > max_row_bytes) part_.pause();
      }
      cells_.clear();
      row_bytes_ = 0;
    }
  }

  [[nodiscard]] Cell make_cell(std::string value) const {
    if (value.empty()) {
      // Libraries store a text that starts with = as a formula that was never worked out.
      const bool is_unworked = !formula_.empty() && type_ != "str";
      return is_unworked ? Cell{'=' + formula_, Kind::text} : Cell{};
    }
    if (type_ == "s") {
      const size_t index = parse_index(value).value_or(book_->strings.size());
      if (index >= book_->strings.size()) book_->archive.fail();
      return {book_->strings[index], Kind::text};
    }
    if (type_ == "b") return {value == "0" || value == "false" ? "false" : "true", Kind::boolean};
    if (type_ == "d") return {std::move(value), Kind::date};
    const auto number = type_.empty() || type_ == "n" ? parse_number(value) : std::nullopt;
    if (!number || !std::isfinite(*number)) return {std::move(value), Kind::text};
    constexpr double year_10000 = 2'958'466;
    if (style_ < book_->date_styles.size() && book_->date_styles[style_] && number >= 0 &&
        number < year_10000) {
      return date_cell(*number, book_->counts_from_1904);
    }
    // Excel stores 0.1 as 0.10000000000000001.
    const bool is_whole = value.find_first_not_of("-0123456789") == std::string::npos;
    return number_cell(is_whole ? value : fmt::format("{}", *number));
  }

  std::shared_ptr<const Workbook> book_;
  size_t skip_;
  std::deque<Row> ready_;
  size_t ready_bytes_ = 0;
  std::vector<Cell> cells_;
  size_t row_bytes_ = 0;
  size_t line_ = 0;
  size_t width_ = 0;
  size_t next_column_ = 0;
  std::string type_;
  size_t style_ = 0;
  RichText value_;
  std::string formula_;
  bool in_formula_ = false;
  XmlPart part_;
};

}  // namespace

std::unique_ptr<RowSource> sheet_rows(std::shared_ptr<const Workbook> workbook, size_t sheet,
                                      size_t skip) {
  return std::make_unique<SheetRows>(std::move(workbook), sheet, skip);
}

}  // namespace leanwatt::data
