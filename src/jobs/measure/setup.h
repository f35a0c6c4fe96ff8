#pragma once

#include <filesystem>
#include <memory>

#include "energy/grid.h"
#include "energy/model.h"
#include "jobs/measure/settings.h"

namespace leanwatt::jobs {

/// Settings, checked and put into effect.
struct Setup {
  /// `completed` comes from complete(). Throws UsageError.
  explicit Setup(MeterSettings completed);

  MeterSettings settings;
  double pue;
  energy::Grid grid;
  std::shared_ptr<const energy::Model> model;

  [[nodiscard]] const std::filesystem::path& folder() const { return *settings.dir; }
};

}  // namespace leanwatt::jobs
