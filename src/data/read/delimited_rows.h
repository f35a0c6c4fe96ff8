#pragma once

#include "data/read/text_file.h"
#include "data/row.h"

namespace leanwatt::data {

enum class Quoting {
  standard,   ///< RFC 4180.
  single,     ///< The same, with apostrophes.
  backslash,  ///< As standard, but a quote within a cell is written \".
  loose,      ///< Quotes count only where they enclose a whole cell on one line.
  none,
};

struct Dialect {
  /// A space splits a line once only, as in "label the text". Empty for one column.
  std::optional<char> separator;
  Quoting quoting = Quoting::standard;
  /// Lines to pass over.
  size_t skip = 0;
  /// The separator is a guess, so a row ends at the most columns rather than being refused: it may
  /// be one long text.
  bool is_guess = false;
};

/// How a file used quotes, which tells whether they were meant.
struct QuoteCounts {
  size_t quoted_cells = 0;
  size_t escaped_quotes = 0;
  /// Cells that hold a quote, but are not quoted.
  size_t bare_cells = 0;
  size_t multiline_cells = 0;
};

/// Every line of a delimited file as cells, be it a title, a header or empty. Throws Malformed.
class DelimitedRows : public RowSource {
 public:
  DelimitedRows(const std::filesystem::path& file, const std::optional<std::string>& encoding,
                const Dialect& dialect, std::shared_ptr<QuoteCounts> counts);
  bool next(Row& row) override;

 private:
  void read_cell(Cell& cell, size_t index, size_t line);
  void read_quoted(std::string& text, size_t line);
  bool read_loosely(std::string& text, std::string_view inside);
  /// `text` from its first separator on, if only spaces come before that or the line's end.
  [[nodiscard]] std::optional<std::string_view> at_cell_end(std::string_view text) const;

  TextFile file_;
  Dialect dialect_;
  char quote_;
  std::shared_ptr<QuoteCounts> counts_;
  /// What is left of the line.
  std::string_view rest_;
};

}  // namespace leanwatt::data
