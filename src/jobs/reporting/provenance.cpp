#include <nlohmann/json.hpp>

#include "jobs/measure/records.h"
#include "jobs/reporting/sections.h"
#include "jobs/tuning/pattern.h"

namespace leanwatt::jobs {
namespace {

std::string intensity_source(const Bill& bill) {
  static const Pattern place_and_year(R"(, \d{4}\z)");
  if (bill.grid.contains("intensity as given")) return "given by the user";
  const bool is_table = place_and_year.search(bill.grid).has_value();
  if (!is_table) return "weighted by energy, from the file " + bill.grid;
  return bill.grid +
         ", over the life cycle, from Ember and the Energy Institute by way of Our World in Data";
}

}  // namespace

Json provenance(const Contents& contents, const MeterSettings& settings) {
  const Json hardware = recorded_hardware(settings);
  std::map<std::string, size_t> machines;
  struct Priced {
    size_t runs = 0;
    double kwh = 0;
    double weighted = 0;
    double intensity = 0;
  };
  std::map<std::tuple<std::string, double, double>, Priced> grids;
  for (const Run* run : contents.all) ++machines[run->hardware];
  for (const Run* run : contents.outermost) {
    const std::string source = intensity_source(run->bill);
    // Runs that one hourly file priced each have a mean of their own.
    Priced& priced = grids[{source, run->pue, source.starts_with("weighted") ? 0 : run->intensity}];
    ++priced.runs;
    priced.kwh += run->bill.energy.total() / kilowatt_hour;
    priced.weighted += run->intensity * (run->bill.energy.total() / kilowatt_hour);
    priced.intensity = priced.kwh > 0 ? priced.weighted / priced.kwh : run->intensity;
  }
  Json json{{"machines", Json::array()}, {"grids", Json::array()}};
  for (const auto& [id, runs] : machines) {
    if (hardware.contains(id)) json["machines"].emplace_back(hardware.at(id))["runs"] = runs;
  }
  for (const auto& [key, priced] : grids) {
    json["grids"].push_back({{"source", std::get<0>(key)},
                             {"pue", std::get<1>(key)},
                             {"intensity", priced.intensity},
                             {"runs", priced.runs}});
  }
  return json;
}

}  // namespace leanwatt::jobs
