#include "data/read/survey.h"

#include <algorithm>
#include <unordered_set>

#include "core/text.h"
#include "data/read/limits.h"
#include "data/unicode.h"

namespace leanwatt::data {
namespace {

class Profiler {
 public:
  Profiler() { profile_.counts.emplace(); }

  void add(const Cell& cell) {
    if (cell.kind != kind_ && cell.kind != Kind::null) widen(cell.kind);
    const std::string_view text = strip(cell.text);
    if (text.empty()) return;
    if (profile_.filled++ == 0) profile_.example = excerpt(text);
    if (profile_.filled <= words_sampled) words_ += count_words(text);
    const bool ends_as_word = text.back() > '9' && text.size() > 3;  // "NaN" and "inf" are numbers
    profile_.numbers += !ends_as_word && text.size() < 32 && parse_number(text);
    if (const size_t bytes = cell.text.size(); bytes > profile_.longest) {
      profile_.longest =
          std::max(profile_.longest, bytes < 10'000 ? bytes : utf16_length(cell.text));
    }
    if (!count(text) && profile_.distinct < Profile::most_distinct) {
      seen_.insert(std::hash<std::string>{}(fold(text.substr(0, 200))));
      profile_.distinct = seen_.size();
      if (profile_.distinct == Profile::most_distinct) std::unordered_set<size_t>().swap(seen_);
    }
  }

  void describe(Column& column) const {
    column.kind = kind_ == Kind::null ? Kind::text : kind_;
    column.profile = profile_;
    column.profile.mean_words =
        static_cast<double>(words_) / std::clamp<double>(profile_.filled, 1, words_sampled);
  }

 private:
  static constexpr size_t words_sampled = 1000;

  /// True if `text` is known to have come before.
  bool count(std::string_view text) {
    constexpr size_t most_counted = 256;
    constexpr size_t longest_counted = 100;
    auto& counts = profile_.counts;
    if (!counts) return false;
    if (const auto found = counts->find(text); found != counts->end()) return ++found->second > 1;
    counts->emplace(text, 1);
    if (counts->size() > most_counted || text.size() > longest_counted) counts.reset();
    return false;
  }

  void widen(Kind other) {
    const auto is_number = [](Kind kind) { return kind == Kind::integer || kind == Kind::real; };
    kind_ = kind_ == Kind::null                    ? other
            : is_number(kind_) && is_number(other) ? Kind::real
                                                   : Kind::text;
  }

  Kind kind_ = Kind::null;
  Profile profile_;
  size_t words_ = 0;
  std::unordered_set<size_t> seen_;
};

/// Gives every row the same columns.
class Cropped : public RowSource {
 public:
  Cropped(std::unique_ptr<RowSource> rows, size_t first, size_t width)
      : rows_(std::move(rows)), first_(first), width_(width) {}

  bool next(Row& row) override {
    if (!rows_->next(row)) return false;
    row.cells.resize(first_ + width_);
    row.cells.erase(row.cells.begin(), row.cells.begin() + first_);
    return true;
  }

 private:
  std::unique_ptr<RowSource> rows_;
  size_t first_;
  size_t width_;
};

}  // namespace

Table survey(const std::filesystem::path& file, std::string format, const OpenRows& open,
             bool trim_left) {
  Table table{.file = file, .format = std::move(format)};
  const auto source = open();
  std::vector<Profiler> profilers;
  // Parquet and xlsx store a repeated text once, so only their rows show all that they hold.
  const size_t most_bytes = max_unpacked_bytes(file);
  size_t all_bytes = 0;
  for (Row row; source->next(row); ++table.rows) {
    size_t bytes = 0;
    for (const Cell& cell : row.cells) bytes += cell.text.size();
    if (bytes > max_row_bytes) refuse_long_row(file.string(), row.line);
    all_bytes += bytes;
    if (all_bytes > most_bytes) refuse_unpacked(file.string());
    if (row.cells.size() > profilers.size()) profilers.resize(row.cells.size());
    for (size_t i = 0; i < row.cells.size(); ++i) profilers[i].add(row.cells[i]);
  }
  table.notes = source->notes();
  std::vector<Column>& columns = table.columns = source->columns();
  columns.resize(std::max(columns.size(), profilers.size()));
  for (size_t i = 0; i < profilers.size(); ++i) profilers[i].describe(columns[i]);

  const auto is_unused = [](const Column& column) {
    return column.profile.filled == 0 && strip(column.name).empty() && !column.stored;
  };
  while (!columns.empty() && is_unused(columns.back())) columns.pop_back();
  const auto kept = trim_left ? std::ranges::find_if_not(columns, is_unused) : columns.begin();
  const size_t first = kept - columns.begin();
  columns.erase(columns.begin(), kept);
  table.read = [open, first, width = columns.size()] {
    return std::make_unique<Cropped>(open(), first, width);
  };
  return table;
}

}  // namespace leanwatt::data
