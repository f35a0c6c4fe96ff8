#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "jobs/active/simulations.h"
#include "jobs/reporting/sections.h"

namespace leanwatt::jobs {
namespace {

/// "reviews" for /data/reviews.csv.gz, and for /data/reviews/train.csv.
std::string data_set_name(const std::filesystem::path& file) {
  const std::string name = file.filename().string();
  const std::string stem = name.substr(0, name.find('.', 1));
  const std::string folder = file.parent_path().filename().string();
  const bool says_little = stem == "train" || stem == "test" || stem == "data";
  return says_little && !folder.empty() && !folder.starts_with('.') ? folder : stem;
}

std::string answer_of(const Json& simulation, const Bill& bill, RunState state) {
  const Json& arms = simulation.at("arms");
  const std::string data = simulation.at("data");
  if (!arms.contains("active")) {
    return fmt::format("The simulation on {} has no result yet, after {}{}.", data, cost_text(bill),
                       state_remark(state));
  }
  const Json& active = arms.at("active");
  const double wh = active.at("energy_wh");
  std::string text = fmt::format(
      "On {}, active learning reached macro F1 {:.3f} with {:.0f} labels, for {} and {} ({})", data,
      active.at("f1").get<double>(), active.at("labels").get<double>(), to_string(watt_hour * wh),
      to_string(Grams{active.at("co2e_g").get<double>()}), active.at("source").get<std::string>());
  if (arms.contains("full")) {
    const Json& full = arms.at("full");
    text += fmt::format(
        ". That is {:.3g} times the energy of training on all {:.0f} labels, which reached {:.3f}",
        wh / full.at("energy_wh").get<double>(), full.at("labels").get<double>(),
        full.at("f1").get<double>());
  }
  return text + (simulation.at("finished").get<bool>() ? "." : ". The simulation is not finished.");
}

}  // namespace

Json simulation_section(std::span<const Run* const> runs, const MeterSettings& settings) {
  const Run& last = *runs.back();
  const Json recorded = recorded_simulation(settings, last.name);
  if (recorded.is_null()) return nullptr;
  Json section{{"type", "simulation"}, {"state", to_string(last.state)}};
  for (const char* key : {"name", "recipe", "strategy", "step", "pool_share", "int8", "pool",
                          "test", "repeats", "finished", "break_even_reuses", "arms"}) {
    section[key] = recorded.value(key, Json());
  }
  section["data"] = data_set_name(recorded.at("data").get<std::string>());
  std::string model = recorded.at("model");
  while (model.ends_with('/')) model.pop_back();
  section["model"] = std::filesystem::path(model).filename().string();
  if (settings.country || settings.intensity || settings.pue) {
    for (Json& arm : section["arms"]) {
      arm["co2e_g"] = arm.at("energy_wh").get<double>() / 1000 * last.intensity * last.pue;
    }
  }
  Bill bill;
  for (const Run* run : runs) bill += run->bill;
  section["bill"] = to_json(bill);
  std::string answer = answer_of(section, bill, last.state);
  section["answer"] = std::move(answer);
  return section;
}

}  // namespace leanwatt::jobs
