#pragma once

#include <string>
#include <vector>

#include "core/json.h"
#include "energy/model.h"
#include "energy/sensor.h"

namespace leanwatt::jobs {

/// What a run was metered on, and how. Many runs share one row of the ledger for it.
struct Hardware {
  Hardware(const energy::Model& model, const energy::Sensors& sensors);

  std::string id;
  /// JSON, as docs/ledger.md describes it.
  std::string description;
  std::string cpu;
  std::string gpus;
};

/// For people: "AMD EPYC", and with `gpus` "AMD EPYC, 2 x NVIDIA H100".
std::string hardware_text(const std::string& cpu, const std::string& gpus);

}  // namespace leanwatt::jobs
