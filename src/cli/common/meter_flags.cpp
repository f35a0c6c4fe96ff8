#include "cli/common/meter_flags.h"

#include <algorithm>

namespace leanwatt::cli {

void declare_meter_flags(Flags& flags, jobs::MeterSettings& settings) {
  jobs::for_each_setting([&](jobs::Setting setting, auto field) {
    std::string flag = std::string("--") + setting.name;
    std::ranges::replace(flag, '_', '-');
    // Every command has --dir, metered or not.
    if (flag != "--dir") flags.add(flag, settings.*field, setting.placeholder, setting.help);
  });
}

}  // namespace leanwatt::cli
