#include "jobs/measure/reached.h"

#include <nlohmann/json.hpp>

#include "jobs/measure/records.h"

namespace leanwatt::jobs {

void record_reached(Meter& meter, const Reached& reached) {
  meter.record("rounds", {{"course", meter.id()},
                          {"number", 0},
                          {"labels", reached.labels},
                          {"f1", reached.f1 ? Json(*reached.f1) : Json()}});
}

std::optional<Reached> recorded_reached(const MeterSettings& settings, const std::string& run_id) {
  const std::vector<Json> rows = recorded_rows(settings, "rounds", {{"course", run_id}});
  if (rows.empty()) return std::nullopt;
  Reached reached{.labels = rows[0].at("labels")};
  if (rows[0].at("f1").is_number()) reached.f1 = rows[0].at("f1");
  return reached;
}

}  // namespace leanwatt::jobs
