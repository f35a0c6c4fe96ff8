#pragma once

#include <vector>

#include "cli/common/command.h"

namespace leanwatt::cli {

/// run, runs, export and doctor.
std::vector<Entry> measure_commands();
/// tune.
std::vector<Entry> tune_commands();
/// report and compare.
std::vector<Entry> report_commands();

}  // namespace leanwatt::cli
