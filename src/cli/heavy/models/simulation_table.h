#pragma once

#include <string>

#include "core/json.h"

namespace leanwatt::cli {

/// For people: the curves, the arms and the verdict of a jobs::recorded_simulation().
std::string simulation_table(const Json& simulation);

}  // namespace leanwatt::cli
