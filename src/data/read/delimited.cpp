// Opens a delimited file. Whether its quotes are meant can show on its last line, so each way of
// quoting is tried on the whole file, the likeliest first.

#include <algorithm>
#include <array>

#include "data/read/formats.h"
#include "data/read/grid.h"
#include "data/read/malformed.h"
#include "data/read/sample.h"
#include "data/read/separator.h"
#include "data/read/survey.h"
#include "data/unicode.h"

namespace leanwatt::data {
namespace {

struct QuotingName {
  std::string_view option;
  std::string_view described;
};

/// In the order of Quoting.
constexpr auto quoting_names = std::to_array<QuotingName>({
    {"double", ""},
    {"single", ", quoted with apostrophes"},
    {"backslash", ", with \\\" for a quote"},
    {"loose", ", with stray quotes as plain text"},
    {"none", ", with quotes as plain text"},
});

Quoting parse_quoting(std::string_view said) {
  if (said == "\"") return Quoting::standard;
  if (said == "'") return Quoting::single;
  const auto found = std::ranges::find(quoting_names, said, &QuotingName::option);
  if (found == quoting_names.end()) {
    throw UsageError("--quote {}: it must be one of double, single, backslash, loose, none.", said);
  }
  return static_cast<Quoting>(found - quoting_names.begin());
}

std::string describe(const Dialect& dialect, bool has_header) {
  const std::string_view header = has_header ? "with a header" : "without a header";
  if (!dialect.separator) return fmt::format("one text a line, {}", header);
  const char separator = *dialect.separator;
  return fmt::format("separated by {}, {}{}",
                     separator == ','    ? "commas"
                     : separator == ';'  ? "semicolons"
                     : separator == '\t' ? "tabs"
                     : separator == ' '  ? "the first space"
                                         : fmt::format("{:?}", separator),
                     header, quoting_names[static_cast<size_t>(dialect.quoting)].described);
}

/// The number of different values in the column that has the fewest, constant ones aside.
size_t fewest_values(const Table& table) {
  size_t fewest = Profile::most_distinct;
  for (const Column& column : table.columns) {
    if (column.profile.distinct > 1) fewest = std::min(fewest, column.profile.distinct);
  }
  return fewest;
}

struct Reading {
  Table table;
  QuoteCounts quotes;
  Quoting quoting;
};

class Opener {
 public:
  Opener(const std::filesystem::path& file, const TableOptions& options)
      : file_(file), options_(options), dialect_(find_separator(file, options)) {}

  Table open() {
    if (options_.quote) return read(parse_quoting(*options_.quote), ragged()).table;
    if (is_plain_lines() || dialect_.separator == ' ') return read(Quoting::none, ragged()).table;
    std::optional<Malformed> furthest;
    for (const Quoting quoting : likeliest_first()) {
      try {
        Reading reading = read(quoting, ragged());
        return without_stray_quotes(reading).value_or(std::move(reading.table));
      } catch (const UnclearStart&) {
        throw;
      } catch (const Malformed& fault) {
        if (!furthest || fault.line > furthest->line) furthest = fault;
      }
    }
    throw Malformed(*furthest);
  }

 private:
  [[nodiscard]] bool is_plain_lines() const {
    return !dialect_.separator && !is_named_as_table(file_);
  }

  [[nodiscard]] Ragged ragged() const {
    return !options_.ragged           ? Ragged::refuse
           : options_.ragged == "pad" ? Ragged::pad
                                      : Ragged::join;
  }

  [[nodiscard]] Reading read(Quoting quoting, Ragged ragged, bool full_rows = false) const {
    Dialect dialect = dialect_;
    dialect.quoting = quoting;
    const auto counts = std::make_shared<QuoteCounts>();
    const auto raw = [file = file_, encoding = options_.encoding, dialect, counts] {
      *counts = {};
      return std::make_unique<DelimitedRows>(file, encoding, dialect, counts);
    };
    Layout layout = find_layout(
        *raw(),
        {.file = file_.string(), .ragged = ragged, .separator = dialect.separator.value_or(',')},
        options_, is_plain_lines());
    if (full_rows) layout.least_width = layout.width;
    Table table = survey(file_, describe(dialect, layout.has_header),
                         [raw, layout] { return grid_rows(raw(), layout); });
    return {std::move(table), *counts, quoting};
  }

  /// Whether no row leaves out its last cells.
  [[nodiscard]] bool has_full_rows(Quoting quoting) const {
    try {
      std::ignore = read(quoting, Ragged::refuse, true);
      return true;
    } catch (const Malformed&) {
      return false;
    }
  }

  /// Whether most of the first rows have a cell between these quotes.
  [[nodiscard]] bool mostly_quoted(Quoting quoting) const {
    const auto counts = std::make_shared<QuoteCounts>();
    DelimitedRows rows(file_, options_.encoding, {dialect_.separator, quoting, dialect_.skip},
                       counts);
    try {
      const size_t sampled = sample_rows(rows, 100).size();
      return counts->quoted_cells * 2 > sampled;
    } catch (const Malformed&) {
      return false;
    }
  }

  [[nodiscard]] std::vector<Quoting> likeliest_first() const {
    using enum Quoting;
    if (mostly_quoted(loose)) return {standard, backslash, loose};
    if (mostly_quoted(single)) return {single, standard, none};
    if (dialect_.separator == '\t') return {standard, none, backslash, single, loose};
    return {standard, backslash, loose, none, single};
  }

  /// Two stray quotes can pass for one quoted cell, and swallow the rows between them. Then the
  /// file is a sound table with its quotes as plain text too, and has no more classes for it.
  [[nodiscard]] std::optional<Table> without_stray_quotes(const Reading& quoted) const {
    const QuoteCounts& quotes = quoted.quotes;
    const bool is_plain_tsv = dialect_.separator == '\t' && quotes.escaped_quotes == 0;
    const bool is_mixed = is_plain_tsv && quotes.bare_cells > 0 && quotes.quoted_cells > 0;
    if (!dialect_.separator || (quotes.multiline_cells == 0 && !is_mixed)) return std::nullopt;
    try {
      Table plain = read(Quoting::none, Ragged::refuse).table;
      const size_t values = fewest_values(plain);
      const bool no_more_classes = values < plain.rows && values < Profile::most_distinct &&
                                   values <= fewest_values(quoted.table);
      const bool is_written_quoted = quotes.quoted_cells > quoted.table.rows ||
                                     (quotes.escaped_quotes > 0 && quotes.bare_cells == 0);
      if (is_written_quoted || !(is_plain_tsv || no_more_classes)) return std::nullopt;
      // The lines of a real multi-line cell can pass for rows whose last cells are left out.
      if (!has_full_rows(Quoting::none) && has_full_rows(quoted.quoting)) return std::nullopt;
      return plain;
    } catch (const Malformed&) {
      return std::nullopt;
    }
  }

  std::filesystem::path file_;
  TableOptions options_;
  Dialect dialect_;
};

}  // namespace

Table open_delimited(const std::filesystem::path& file, const TableOptions& options) {
  return Opener(file, options).open();
}

}  // namespace leanwatt::data
