#pragma once

#include <string>

#include "jobs/tuning/tune_command.h"

namespace leanwatt::cli {

/// What `leanwatt tune` ends with: the pick, the command that trains it, and the cost.
std::string tune_summary(const jobs::TunedCommand& tuned);

}  // namespace leanwatt::cli
