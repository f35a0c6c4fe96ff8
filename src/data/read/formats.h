#pragma once

#include "data/table.h"

namespace leanwatt::data {

// open_table, for each format.
Table open_delimited(const std::filesystem::path& file, const TableOptions& options);
Table open_json(const std::filesystem::path& file, const TableOptions& options);
Table open_parquet(const std::filesystem::path& file);
Table open_xlsx(const std::filesystem::path& file, const TableOptions& options);

}  // namespace leanwatt::data
