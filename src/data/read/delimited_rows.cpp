#include "data/read/delimited_rows.h"

#include "data/read/limits.h"
#include "data/read/malformed.h"

namespace leanwatt::data {

DelimitedRows::DelimitedRows(const std::filesystem::path& file,
                             const std::optional<std::string>& encoding, const Dialect& dialect,
                             std::shared_ptr<QuoteCounts> counts)
    : file_(file, encoding),
      dialect_(dialect),
      quote_(dialect.quoting == Quoting::single ? '\'' : '"'),
      counts_(std::move(counts)) {
  while (file_.line() < dialect.skip && file_.next_line()) {
  }
}

bool DelimitedRows::next(Row& row) {
  const auto line = file_.next_line();
  if (!line) return false;
  rest_ = *line;
  if (constexpr std::string_view mark = "\ufeff"; rest_.starts_with(mark)) {
    rest_.remove_prefix(mark.size());  // where two files were joined
  }
  row.line = file_.line();
  for (size_t index = 0, bytes = 0;; ++index) {
    if (index == max_columns) {
      if (dialect_.is_guess) return true;
      throw Malformed(
          file_.name(), row.line,
          fmt::format("a table may have {} columns at most. Leave some out, or name the "
                      "right separator with --separator.",
                      max_columns));
    }
    if (index == row.cells.size()) row.cells.emplace_back();
    read_cell(row.cells[index], index, row.line);
    bytes += row.cells[index].text.size();
    if (bytes > max_row_bytes) refuse_long_row(file_.name(), row.line);
    if (rest_.empty()) {
      row.cells.resize(index + 1);
      return true;
    }
    rest_.remove_prefix(1);
  }
}

void DelimitedRows::read_cell(Cell& cell, size_t index, size_t line) {
  cell.text.clear();
  cell.kind = Kind::text;
  const size_t first = rest_.find_first_not_of(' ');
  if (dialect_.quoting != Quoting::none && first != rest_.npos && rest_[first] == quote_) {
    const std::string_view inside = rest_.substr(first + 1);
    if (dialect_.quoting != Quoting::loose) {
      rest_ = inside;
      read_quoted(cell.text, line);
      return;
    }
    if (read_loosely(cell.text, inside)) return;
  }
  const bool splits = dialect_.separator && (dialect_.separator != ' ' || index == 0);
  const std::string_view text = splits ? rest_.substr(0, rest_.find(*dialect_.separator)) : rest_;
  rest_.remove_prefix(text.size());
  cell.text = text;
  if (text.empty()) cell.kind = Kind::null;
  counts_->bare_cells += text.contains(quote_);
}

std::optional<std::string_view> DelimitedRows::at_cell_end(std::string_view text) const {
  while (text.starts_with(' ') && dialect_.separator != ' ') text.remove_prefix(1);
  if (text.empty() || text.front() == dialect_.separator) return text;
  return std::nullopt;
}

void DelimitedRows::read_quoted(std::string& text, size_t line) {
  const auto stray = [&](std::string_view what) {
    return Malformed(file_.name(), line,
                     fmt::format("a quote opens a cell {}. Double the quotes within a quoted cell, "
                                 "or add --quote none if quotes are plain text here.",
                                 what));
  };
  const size_t first_line = file_.line();
  const bool backslashes = dialect_.quoting == Quoting::backslash;
  while (true) {
    const size_t at = backslashes ? rest_.find_first_of("\\\"") : rest_.find(quote_);
    text += rest_.substr(0, at);
    if (at == rest_.npos) {
      text += file_.line_end();
      const auto more = file_.next_line();
      if (!more) throw stray("and none closes it");
      if (text.size() > max_row_bytes) {
        throw stray(
            fmt::format("of more than the {} MiB that a row may hold", max_row_bytes >> 20U));
      }
      rest_ = *more;
      continue;
    }
    const char found = rest_[at];
    rest_.remove_prefix(at + 1);
    if (rest_.starts_with(quote_) || (found == '\\' && rest_.starts_with('\\'))) {
      text += rest_.front();
      rest_.remove_prefix(1);
      ++counts_->escaped_quotes;
    } else if (found == '\\') {
      text += found;
    } else {
      break;
    }
  }
  const auto after = at_cell_end(rest_);
  if (!after) throw stray("but text follows the quote that closes it");
  rest_ = *after;
  ++counts_->quoted_cells;
  counts_->multiline_cells += file_.line() != first_line;
}

bool DelimitedRows::read_loosely(std::string& text, std::string_view inside) {
  // A quote that is followed by a separator closes the cell, unless it closes an inner quotation.
  std::optional<size_t> close;
  bool inner = false;
  for (size_t at = inside.find('"'); at != inside.npos; at = inside.find('"', at + 1)) {
    if (at_cell_end(inside.substr(at + 1)) && !inner) {
      close = at;
      break;
    }
    inner = !inner;
  }
  if (!close) return false;
  for (size_t at = 0; at < *close; ++at) {
    text += inside[at];
    if (inside[at] == '"' && inside[at + 1] == '"') ++at;
  }
  rest_ = *at_cell_end(inside.substr(*close + 1));
  ++counts_->quoted_cells;
  return true;
}

}  // namespace leanwatt::data
