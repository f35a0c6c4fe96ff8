#pragma once

#include "cli/common/command.h"
#include "data/table.h"

namespace leanwatt::cli {

/// The options that say how to read a table.
void declare_table_flags(Flags& flags, data::TableOptions& options);

}  // namespace leanwatt::cli
