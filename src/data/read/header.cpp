#include "data/read/header.h"

#include <algorithm>
#include <unordered_map>

#include "core/text.h"
#include "data/names.h"
#include "data/read/malformed.h"
#include "data/read/sample.h"
#include "data/unicode.h"

namespace leanwatt::data {
namespace {

bool has_digit(std::string_view text) { return text.find_first_of("0123456789") != text.npos; }

/// The values of one column, below some row.
class Values {
 public:
  void add(std::string_view text) {
    if (text.empty()) return;
    const size_t words = count_words(text);
    ++count_;
    words_ += words;
    brief_ += words <= 3;
    numbers_ += parse_number(text).has_value();
    with_digits_ += has_digit(text);
    const size_t times = ++times_[fold(text)];
    singles_ += times == 1 ? 1 : times == 2 ? -1 : 0;
  }

  [[nodiscard]] bool holds(std::string_view text) const { return times_.contains(fold(text)); }
  [[nodiscard]] bool is_prose() const { return count_ > 0 && words_ >= 3 * count_; }

  /// Above 0 if `text`, which is not among the values, looks like their name; below if like them.
  [[nodiscard]] int vote(std::string_view text) const {
    const size_t words = count_words(text);
    const bool is_wordy_name =
        words <= 3 && text.size() < 40 && meaning_of(text) != Meaning::unknown;
    if (count_ == 0) return is_wordy_name ? 1 : 0;
    if (mostly(numbers_)) return parse_number(text) ? -2 : 2;
    if (count_ >= 4 && times_.size() * 2 <= count_ && times_.size() <= 100) {
      const bool has_all_classes = singles_ == 0 && (count_ >= 20 || count_ >= 4 * times_.size());
      return is_wordy_name || has_all_classes ? 2 : singles_ <= 1 ? 1 : 0;
    }
    if (!is_prose()) return mostly(with_digits_) ? (has_digit(text) ? -1 : 2) : is_wordy_name;
    if (words > 3) return text.ends_with('?') || text.ends_with(':') ? -1 : -2;
    if (text.ends_with('.') || text.ends_with('!')) return -1;
    return is_wordy_name || brief_ * 10 <= count_ ? 1 : 0;
  }

 private:
  [[nodiscard]] bool mostly(size_t some) const { return some * 10 >= count_ * 9; }

  size_t count_ = 0;
  size_t words_ = 0;
  size_t brief_ = 0;
  size_t numbers_ = 0;
  size_t with_digits_ = 0;
  int singles_ = 0;
  std::unordered_map<std::string, size_t> times_;
};

struct Verdict {
  /// Above 0 for a header, below for data.
  int score = 0;
  size_t names = 0;
  size_t filled = 0;
  /// It fills too few columns to be the header or, surely, data.
  bool is_narrow = false;
};

/// "0,1,2", which pandas writes for columns that have no names.
bool counts_from_zero(const Row& row) {
  size_t next = 0;
  for (const Cell& cell : row.cells) {
    if (!is_blank(cell) && strip(cell.text) != std::to_string(next++)) return false;
  }
  return next > 0;
}

Verdict judge(const Row& row, std::span<const Values> below, const TableOptions& options) {
  Verdict verdict{.filled = count_filled(row)};
  for (size_t i = 0; i < row.cells.size(); ++i) {
    const std::string_view text = strip(row.cells[i].text);
    if (text.empty()) continue;
    if (below[i].holds(text)) {
      verdict.score -= 2;
    } else if (is_column_name(text, options)) {
      verdict.score += 3;
      ++verdict.names;
    } else {
      verdict.score += below[i].vote(text);
    }
  }
  if (!counts_from_zero(row)) return verdict;
  for (size_t i = 0; i < row.cells.size(); ++i) {
    if (below[i].is_prose() && !is_blank(row.cells[i])) return {3, 1, verdict.filled};
  }
  return verdict;
}

/// A verdict on each of the first rows.
std::vector<Verdict> judge_all(std::span<const Row> rows, const TableOptions& options) {
  std::vector<Verdict> verdicts(std::min(rows.size(), most_rows_above));
  std::vector<Values> below;
  size_t most_filled = 0;
  for (size_t r = rows.size(); r-- > 0;) {
    const Row& row = rows[r];
    below.resize(std::max(below.size(), row.cells.size()));
    const auto is_name = [&](const Cell& cell) { return is_column_name(cell.text, options); };
    if (r < verdicts.size()) {
      Verdict& verdict = verdicts[r] = judge(row, below, options);
      const bool follows_index = verdict.names == 1 && is_blank(row.cells[0]) && most_filled == 2;
      verdict.is_narrow = most_filled > 1 && verdict.filled == 1 && !follows_index;
    }
    most_filled = std::max(most_filled, count_filled(row));
    // A header that stands again, where two files were joined, is no value.
    if (r > 0 && std::ranges::equal(row.cells, rows[0].cells, {}, &Cell::text, &Cell::text) &&
        std::ranges::any_of(row.cells, is_name)) {
      continue;
    }
    for (size_t i = 0; i < row.cells.size(); ++i) below[i].add(strip(row.cells[i].text));
  }
  return verdicts;
}

bool follows_gap(std::span<const Row> rows, size_t r) {
  size_t next_line = rows[r - 1].line + 1;
  for (const Cell& cell : rows[r - 1].cells) next_line += std::ranges::count(cell.text, '\n');
  return rows[r].line > next_line;
}

/// The likeliest header. Passing over rows that may be data takes good evidence.
std::optional<size_t> find_header(std::span<const Row> rows, std::span<const Verdict> verdicts,
                                  const std::string& file) {
  std::optional<size_t> best;
  size_t wide_above = 0;
  size_t data_above = 0;
  for (size_t r = 0; r < verdicts.size(); ++r) {
    const Verdict& verdict = verdicts[r];
    if (verdict.is_narrow) continue;
    const bool is_set_off = r > 0 && follows_gap(rows, r);
    const bool is_wider = best && verdict.filled > verdicts[*best].filled;
    const bool is_sure = verdict.names > 1 || (is_set_off && verdict.names == 1);
    const bool may_be = wide_above == 0 || is_sure ||
                        (data_above == 0 && (is_set_off || is_wider || verdict.names == 1));
    if (may_be && verdict.score > (best ? verdicts[*best].score - (is_wider || is_set_off) : 0) &&
        verdict.score > 0) {
      if (data_above > 3) {
        throw UnclearStart(
            file, rows[r].line,
            fmt::format("this looks like the header, but rows stand above it. Move it "
                        "to the top, or add --skip {} to leave them out.",
                        rows[r].line - 1));
      }
      best = r;
    }
    ++wide_above;
    data_above += verdict.score < 0;
  }
  return best;
}

/// How many rows above a table without a header are titles: narrow, and cut short or set off.
size_t count_titles(std::span<const Row> rows, std::span<const Verdict> verdicts) {
  const size_t width = usual_width(rows);
  size_t titles = 0;
  for (size_t r = 0; r + 1 < verdicts.size() && verdicts[r].is_narrow; ++r) {
    if (rows[r].cells.size() < width || follows_gap(rows, r + 1)) titles = r + 1;
  }
  return titles;
}

}  // namespace

Start find_start(std::span<const Row> rows, const std::string& file, const TableOptions& options,
                 bool plain_lines) {
  if (rows.empty()) return {};
  if (options.header && (options.skip || plain_lines)) return {0, options.header == "yes"};
  if (plain_lines) return {0, is_column_name(rows[0].cells[0].text, options)};
  std::vector<Verdict> verdicts = judge_all(rows, options);
  if (options.skip) verdicts = {{verdicts[0].score}};
  if (options.header != "no") {
    if (const auto header = find_header(rows, verdicts, file)) return {*header, true};
  }
  const size_t first = count_titles(rows, verdicts);
  const Row& row = rows[first];
  const bool could_be_names = std::ranges::all_of(row.cells, [](const Cell& cell) {
    return cell.text.size() < 200 && !parse_number(cell.text) && !cell.text.ends_with('.');
  });
  if (!options.header && verdicts[first].score == 0 && count_filled(row) > 1 && could_be_names) {
    throw UnclearStart(file, row.line,
                       fmt::format("the row that starts with {} may be a header or data. Say which "
                                   "with --header yes or --header no.",
                                   excerpt(row.cells[0].text)));
  }
  return {first, options.header == "yes"};
}

}  // namespace leanwatt::data
