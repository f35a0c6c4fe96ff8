#pragma once

#include <optional>
#include <vector>

#include "tune/study.h"

namespace leanwatt::jobs {

/// For each parameter, the share that it explains of how the trials' ranks vary.
struct Drivers {
  std::vector<double> score;
  /// In the energy of a whole training, since that of a trial mostly tells when it was stopped.
  std::vector<double> energy;
};

/// Nothing where too few trials have a score.
std::optional<Drivers> drivers_of(const tune::Study& study);

}  // namespace leanwatt::jobs
