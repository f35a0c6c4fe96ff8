#pragma once

#include <nlohmann/json.hpp>

#include "data/roles.h"
#include "data/unicode.h"
#include "data/write/json_text.h"
#include "fuzz.h"

namespace leanwatt::fuzz {

/// Opens a table, and holds its rows to what opening it found.
inline void read_whole_table(const std::filesystem::path& file, const data::TableOptions& options) {
  const data::Table table = data::open_table(file, options);
  const data::Roles roles(table, options);
  const auto source = table.read();
  size_t rows = 0;
  for (data::Row row; source->next(row); ++rows) {
    expect(row.cells.size() == table.columns.size(), "a row has one cell a column");
    expect(data::is_utf8(roles.text(row)), "a text is UTF-8");
    for (const data::Cell& cell : row.cells) {
      expect(data::is_utf8(cell.text), "a cell is UTF-8");
      if (cell.kind == data::Kind::text || cell.kind == data::Kind::null) continue;
      std::string written;
      data::append_json(written, cell);
      expect(nlohmann::ordered_json::accept(written), "a cell is written as valid JSON");
    }
  }
  expect(rows == table.rows, "each pass gives the same rows");
}

}  // namespace leanwatt::fuzz
