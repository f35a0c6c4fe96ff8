#include "data/read/grid.h"

#include <algorithm>
#include <array>

#include "core/text.h"
#include "data/read/malformed.h"
#include "data/read/sample.h"
#include "data/unicode.h"

namespace leanwatt::data {
namespace {

/// "Total", followed by nothing or by sums. A lone digit is rather the label of the text "total".
bool holds_totals(const Row& row) {
  constexpr std::array<std::string_view, 4> words = {"total", "totals", "grand total", "sum"};
  const auto first = std::ranges::find_if_not(row.cells, is_blank);
  if (first == row.cells.end() || first->text.size() > 12 ||
      !std::ranges::contains(words, fold(first->text))) {
    return false;
  }
  const std::span rest(first + 1, row.cells.end());
  const auto is_sum = [](const Cell& cell) { return is_blank(cell) || parse_number(cell.text); };
  return std::ranges::all_of(rest, is_sum) && (rest.size() != 1 || rest[0].text.size() != 1);
}

/// Rows of one sort, for a note.
struct Occurrences {
  size_t count = 0;
  size_t first_line = 0;

  void add(const Row& row) {
    if (count++ == 0) first_line = row.line;
  }
  void tell(std::vector<std::string>& notes, std::string_view done, std::string_view noun) const {
    if (count == 0) return;
    notes.push_back(fmt::format("{} {}, {} line {}.", done, counted(count, noun),
                                count == 1 ? "at" : "the first at", first_line));
  }
};

class Grid : public RowSource {
 public:
  Grid(std::unique_ptr<RowSource> raw, Layout layout)
      : raw_(std::move(raw)), layout_(std::move(layout)) {}

  bool next(Row& row) override {
    if (ahead_) {
      row = *std::exchange(ahead_, std::nullopt);
    } else if (!next_filled(row)) {
      return false;
    }
    if (layout_.width > 1 && holds_totals(row)) {
      if (Row after; next_filled(after)) {
        ahead_ = std::move(after);
      } else {
        totals_.add(row);
        return false;
      }
    }
    if (row.cells.size() > layout_.width) fit_long(row);
    if (row.cells.size() < layout_.least_width) fit_short(row);
    return true;
  }

  [[nodiscard]] std::vector<Column> columns() const override {
    std::vector<Column> named;
    named.reserve(layout_.names.size());
    for (const std::string& name : layout_.names) named.push_back({name});
    return named;
  }

  [[nodiscard]] std::vector<std::string> notes() const override {
    std::vector<std::string> all = layout_.notes;
    blank_.tell(all, "Left out", "empty row");
    headers_.tell(all, "Left out", "repeated header");
    totals_.tell(all, "Left out", "row of totals");
    joined_.tell(all, "Joined the surplus cells of", "row");
    return all;
  }

 private:
  bool next_filled(Row& row) {
    while (raw_->next(row)) {
      if (row.line < layout_.first_line) continue;
      // In a table of one column, "" is how an empty text is written.
      const bool is_empty_text = layout_.width == 1 && row.cells.size() == 1 &&
                                 row.cells[0].kind == Kind::text && row.cells[0].text.empty();
      if (!is_empty_text && std::ranges::all_of(row.cells, is_blank)) {
        blank_.add(row);
      } else if (layout_.names.size() > 1 &&
                 std::ranges::equal(row.cells, layout_.names, {}, &Cell::text)) {
        headers_.add(row);
      } else {
        return true;
      }
    }
    return false;
  }

  void fit_long(Row& row) {
    if (layout_.ragged == Ragged::pad) return;
    const auto surplus = std::span(row.cells).subspan(layout_.width);
    const bool splits_prose = std::ranges::any_of(row.cells, [&](const Cell& cell) {
      return layout_.separator != '\t' && cell.text.starts_with(' ') && !is_blank(cell);
    });
    if (!splits_prose && std::ranges::all_of(surplus, is_blank)) {
      row.cells.resize(layout_.width);
      return;
    }
    if (layout_.ragged == Ragged::refuse) {
      refuse(row,
             "Put quotes around a text that holds the separator, or add --ragged join to put the "
             "surplus back into the text, or --ragged pad to make more columns of it.");
    }
    Cell& target = row.cells[layout_.join_column];
    const auto first = row.cells.begin() + layout_.join_column + 1;
    for (const Cell& piece : std::span(first, surplus.size())) {
      (target.text += layout_.separator) += piece.text;
    }
    target.kind = Kind::text;
    row.cells.erase(first, first + surplus.size());
    joined_.add(row);
  }

  void fit_short(const Row& row) const {
    if (layout_.ragged != Ragged::refuse) return;
    refuse(row,
           "Put quotes around a text that has line breaks, remove the line if it is no row, or add "
           "--ragged pad if its last cells are just empty.");
  }

  [[noreturn]] void refuse(const Row& row, std::string_view way_out) const {
    throw Malformed(layout_.file, row.line,
                    fmt::format("the row that starts with {} has {}, but the table has {}. {}",
                                excerpt(row.cells[0].text), counted(row.cells.size(), "cell"),
                                counted(layout_.width, "column"), way_out));
  }

  std::unique_ptr<RowSource> raw_;
  Layout layout_;
  std::optional<Row> ahead_;
  Occurrences blank_;
  Occurrences headers_;
  Occurrences totals_;
  Occurrences joined_;
};

}  // namespace

std::unique_ptr<RowSource> grid_rows(std::unique_ptr<RowSource> raw, Layout layout) {
  return std::make_unique<Grid>(std::move(raw), std::move(layout));
}

}  // namespace leanwatt::data
