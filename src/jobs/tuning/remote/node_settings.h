#pragma once

#include <filesystem>

#include "core/json.h"
#include "jobs/measure/settings.h"

namespace leanwatt::jobs {

/// The driver's settings, with the content of its intensity file, for its workers.
Json pack_settings(const MeterSettings& settings);

/// Sets this process's environment so that it and its trials meter into a ledger in `scratch`, and
/// under the driver's settings wherever this node has none of its own.
void adopt_settings(const Json& packed, const std::filesystem::path& scratch);

}  // namespace leanwatt::jobs
