#include "jobs/measure/bill.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/json_dump.h"
#include "energy/countries.h"

namespace leanwatt::jobs {
namespace {

void merge(std::string& list, const std::string& item) {
  if (!list.contains(item)) list += (list.empty() ? "" : "; ") + item;
}

/// A JSON string is a YAML string too, once the characters that YAML reserves are escaped.
std::string yaml_text(std::string_view text) { return dump(text, {.ascii = true}); }

}  // namespace

Bill& Bill::operator+=(const Bill& other) {
  if (grid.empty()) country = other.country;
  if (!other.grid.empty() && country != other.country) country.clear();
  energy += other.energy;
  time += other.time;
  carbon += other.carbon;
  machine += other.machine;
  gap += other.gap;
  merge(grid, other.grid);
  merge(hardware, other.hardware);
  for (const std::string& note : other.notes) {
    if (!std::ranges::contains(notes, note)) notes.push_back(note);
  }
  return *this;
}

Json to_json(const Bill& bill) {
  Json components = Json::object();
  for (const energy::Component component : energy::components) {
    const energy::Part& part = bill.energy[component];
    components[to_string(component)] = {{"energy_wh", part.total() / watt_hour},
                                        {"source", to_string(part.source())}};
  }
  return {{"energy_wh", bill.energy.total() / watt_hour},
          {"co2e_g", bill.carbon.value},
          {"seconds", bill.time.value},
          {"cpu_seconds", bill.energy.cpu_time.value},
          {"source", to_string(bill.energy.source())},
          {"energy_range_wh", {bill.low() / watt_hour, bill.high() / watt_hour}},
          {"components", std::move(components)},
          {"machine_wh", bill.machine / watt_hour},
          {"gap_seconds", bill.gap.value},
          {"grid", bill.grid},
          {"notes", bill.notes}};
}

std::string summary(const Bill& bill) {
  const energy::Part all = bill.energy.sum();
  std::string source(to_string(all.source()));
  if (all.source() == energy::Source::mixed) {
    source += fmt::format(": {:.0f}% measured", std::floor(all.measured / all.total() * 100));
  }
  if (all.source() != energy::Source::measured) {
    source += fmt::format(", {} to {}", to_string(bill.low()), to_string(bill.high()));
  }
  return fmt::format("{} ({}), {} ({}), {}", to_string(all.total()), source, to_string(bill.carbon),
                     bill.grid, to_string(bill.time));
}

std::string model_card_block(const Bill& bill, std::string_view training_type) {
  // Four digits without an exponent, which YAML 1.1 would read as text.
  const double grams = bill.carbon.value;
  const int decimals =
      grams > 0 ? std::max(3 - static_cast<int>(std::floor(std::log10(grams))), 1) : 1;
  std::string block = fmt::format("co2_eq_emissions:\n  emissions: {:.{}f}\n", grams, decimals);
  const auto add = [&](const char* key, std::string_view text) {
    if (!text.empty()) block += fmt::format("  {}: {}\n", key, yaml_text(text));
  };
  add("source",
      fmt::format("leanwatt {}: {}, {}; grid: {}", LEANWATT_VERSION, to_string(bill.energy.total()),
                  to_string(bill.energy.source()), bill.grid));
  add("training_type", training_type);
  if (!bill.country.empty()) add("geographical_location", energy::find_country(bill.country).name);
  add("hardware_used", bill.hardware);
  return block;
}

}  // namespace leanwatt::jobs
