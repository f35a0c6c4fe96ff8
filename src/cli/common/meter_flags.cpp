#include "cli/common/meter_flags.h"

namespace leanwatt::cli {

void declare_meter_flags(Flags& flags, jobs::MeterSettings& settings) {
  flags.add("--country", settings.country, "NAME", "The grid's country, by code or name");
  flags.add("--intensity", settings.intensity, "G_PER_KWH|CSV",
            "The grid's carbon intensity, or an hourly file from Electricity Maps");
  flags.add("--pue", settings.pue, "X", "The data centre's power usage effectiveness");
}

}  // namespace leanwatt::cli
