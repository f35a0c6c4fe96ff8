#include "data/read/separator.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/text.h"
#include "data/names.h"
#include "data/read/malformed.h"
#include "data/read/sample.h"
#include "data/unicode.h"

namespace leanwatt::data {
namespace {

// Among equals the earlier wins.
constexpr std::string_view usual_separators = "\t;,|";
constexpr std::string_view all_separators = "\t;,|@~^\x01\x1f";

/// How much the first rows look like a table when split at one separator.
struct Fit {
  /// The most column names that one row holds.
  size_t names = 0;
  /// The share of rows that have the usual width, in twentieths.
  int evenness = 0;
  bool has_quoted_cells = false;
  bool is_tab = false;
  /// Prose has a space after its commas, and tables do not.
  bool is_tight = false;
  /// The first or the last cells are numbers or labels.
  bool has_edge = false;
  size_t width = 0;

  auto operator<=>(const Fit&) const = default;
};

double share(std::span<const Row> rows, auto&& holds) {
  return static_cast<double>(std::ranges::count_if(rows, holds)) / static_cast<double>(rows.size());
}

bool is_split(const Row& row) { return row.cells.size() > 1; }

/// Prose has such words between its commas too, so they count only in a row that could be a header:
/// the first that splits or one of the usual width, above rows that mostly split.
size_t count_names(std::span<const Row> rows, const TableOptions& options) {
  size_t most = 0;
  bool is_first = true;
  for (size_t r = 0; r < std::min(rows.size(), most_rows_above); ++r) {
    if (!is_split(rows[r])) continue;
    const auto below = rows.subspan(r + 1);
    std::set<std::string> names;
    size_t phrases = 0;
    for (const Cell& cell : rows[r].cells) {
      if (is_column_name(cell.text, options)) names.insert(fold(cell.text));
      phrases += count_words(cell.text) > 3;
    }
    const bool leads = std::exchange(is_first, false) && phrases == 0;
    if (names.size() <= most) continue;
    const bool heads = below.empty() ? leads && (r == 0 || names.size() > 1)
                                     : share(below, is_split) >= 0.5 &&
                                           (leads || rows[r].cells.size() == usual_width(below));
    if (heads) most = names.size();
  }
  return most;
}

bool is_edge(std::span<const Row> rows, bool last, size_t most_words) {
  std::set<std::string_view> values;
  size_t numbers = 0;
  const double brief = share(rows, [&](const Row& row) {
    const std::string_view text = strip(last ? row.cells.back().text : row.cells.front().text);
    if (row.cells.size() < 2 || text.empty() || count_words(text) > most_words) return false;
    values.insert(text);
    numbers += parse_number(text).has_value();
    return true;
  });
  const bool repeats = values.size() >= 2 && values.size() * 2 <= rows.size();
  return brief >= 0.9 && (repeats || numbers * 10 >= rows.size() * 9);
}

bool is_tight(std::span<const Row> rows) {
  size_t cells = 0;
  size_t spaced = 0;
  for (const Row& row : rows) {
    for (const Cell& cell : std::span(row.cells).subspan(1)) {
      ++cells;
      spaced += cell.text.starts_with(' ');
    }
  }
  return spaced * 5 < cells * 4;
}

/// Empty if the rows are no table at all.
std::optional<Fit> judge(std::span<const Row> rows, char separator, bool named_as_table,
                         const TableOptions& options) {
  if (std::ranges::none_of(rows, [](const Row& row) { return count_filled(row) > 1; })) return {};
  const bool heads_one_column =
      !is_split(rows[0]) && meaning_of_whole(rows[0].cells[0].text) == Meaning::text;
  const size_t titles = std::ranges::find_if(rows, is_split) - rows.begin();
  Fit fit{.names = count_names(rows, options), .is_tab = separator == '\t'};
  if (titles <= most_rows_above && (titles * 2 < rows.size() || fit.names > 1)) {
    rows = rows.subspan(titles);
  }
  fit.width = usual_width(rows);
  const double even =
      fit.width < 2 ? 0 : share(rows, [&](const Row& r) { return r.cells.size() == fit.width; });
  if (even < 0.5 && fit.names < 2 && share(rows, is_split) < 0.9) fit.names = 0;
  fit.evenness = static_cast<int>(even * 20);
  fit.is_tight = fit.is_tab || is_tight(rows);
  const size_t most_words = fit.is_tight || named_as_table ? 5 : 1;
  fit.has_edge = is_edge(rows, false, most_words) || is_edge(rows, true, most_words);

  const bool is_usual = usual_separators.contains(separator);
  const bool is_plain = is_usual && (fit.is_tight || named_as_table);
  if (!is_usual && even < 0.9) return {};
  if (heads_one_column && fit.names == 0 && !fit.has_edge) return {};
  const bool is_expected = fit.is_tab || (fit.is_tight && named_as_table);
  const bool is_table = fit.names > 1 || (fit.names == 1 && (is_plain || even == 1)) ||
                        (fit.has_edge && (is_plain || even >= 0.9)) ||
                        (is_plain && even >= (is_expected ? 0.6 : 0.95));
  return is_table ? std::optional(fit) : std::nullopt;
}

std::optional<Fit> try_separator(const std::filesystem::path& file, const TableOptions& options,
                                 Dialect dialect) {
  for (const Quoting quoting : {Quoting::standard, Quoting::backslash, Quoting::loose}) {
    dialect.quoting = quoting;
    const auto counts = std::make_shared<QuoteCounts>();
    DelimitedRows source(file, options.encoding, dialect, counts);
    try {
      auto fit =
          judge(sample_rows(source, 300), *dialect.separator, is_named_as_table(file), options);
      if (fit) fit->has_quoted_cells = counts->quoted_cells > 0;
      return fit;
    } catch (const Malformed&) {
      continue;  // to the next way of quoting
    }
  }
  return std::nullopt;
}

std::optional<char> parse_separator(const std::string& said) {
  if (said == "none") return std::nullopt;
  if (said == "tab" || said == "\\t") return '\t';
  if (said == "space") return ' ';
  if (said.size() == 1 && !std::string_view("\"\r\n").contains(said[0])) return said[0];
  throw UsageError("--separator {}: it must be one ASCII character, or tab, space or none.", said);
}

}  // namespace

bool is_named_as_table(const std::filesystem::path& file) {
  const std::string extension = format_extension(file);
  return extension == ".csv" || extension == ".tsv";
}

Dialect find_separator(const std::filesystem::path& file, const TableOptions& options) {
  Dialect dialect{.skip = static_cast<size_t>(options.skip.value_or(0))};
  TextFile text(file, options.encoding);
  const std::string_view start = text.next_chunk();
  std::string_view first = start.substr(0, start.find_first_of("\r\n"));
  if (first.starts_with('"')) first = first.substr(1, first.size() - 2);
  const bool names_separator = first.size() == 5 && lower(first).starts_with("sep=");
  if (names_separator) dialect.skip = std::max<size_t>(dialect.skip, 1);

  if (options.separator) {
    dialect.separator = parse_separator(*options.separator);
  } else if (names_separator) {
    dialect.separator = first.back();
  } else {
    std::optional<Fit> best;
    for (const char separator : all_separators) {
      if (!start.contains(separator) && !usual_separators.contains(separator)) continue;
      const auto fit = try_separator(
          file, options, {.separator = separator, .skip = dialect.skip, .is_guess = true});
      if (fit <= best) continue;
      best = fit;
      dialect.separator = separator;
    }
    const bool is_fasttext = first.starts_with("__label__") && (!best || best->evenness < 20);
    if (is_fasttext) dialect.separator = ' ';
  }
  return dialect;
}

}  // namespace leanwatt::data
