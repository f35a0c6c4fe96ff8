#pragma once

#include "data/write/writer.h"

namespace leanwatt::data {

// create_table, for each format.
std::unique_ptr<TableWriter> create_delimited(const std::filesystem::path& file,
                                              const std::vector<Column>& columns, char separator,
                                              bool marked);
std::unique_ptr<TableWriter> create_json(const std::filesystem::path& file,
                                         const std::vector<Column>& columns);
std::unique_ptr<TableWriter> create_parquet(const std::filesystem::path& file,
                                            const std::vector<Column>& columns);
std::unique_ptr<TableWriter> create_xlsx(const std::filesystem::path& file,
                                         const std::vector<Column>& columns, size_t rows);

/// The columns' names as a row.
Row header_row(const std::vector<Column>& columns);

bool is_named_gzip(const std::filesystem::path& file);

}  // namespace leanwatt::data
