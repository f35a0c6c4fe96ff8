#pragma once

#include <span>
#include <string>

#include "jobs/measure/run.h"

namespace leanwatt::cli {

/// With a question mark for each character that a terminal would obey.
std::string printable(std::string text);

/// A header and one line a run. A run that another one includes is indented.
std::string run_table(std::span<const jobs::Run> runs);

}  // namespace leanwatt::cli
