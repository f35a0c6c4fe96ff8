#pragma once

#include "cli/common/command.h"
#include "jobs/measure/settings.h"

namespace leanwatt::cli {

/// The options that say how to meter and price energy.
void declare_meter_flags(Flags& flags, jobs::MeterSettings& settings);

}  // namespace leanwatt::cli
