#include "jobs/measure/codecarbon.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/csv.h"
#include "energy/countries.h"

namespace leanwatt::jobs {

using energy::Component;

Json codecarbon_row(const Run& run, const Json& facts) {
  const Bill& bill = run.bill;
  const double seconds = std::max(bill.time.value, 1e-9);
  const Joules cpu = bill.energy[Component::cpu].total();
  const Joules gpu = bill.energy[Component::gpu].total() + bill.energy[Component::tpu].total();
  const Joules memory = bill.energy[Component::memory].total();
  const auto kwh = [&](Joules energy) { return energy / kilowatt_hour * run.pue; };
  const auto fact = [&](const char* key) { return facts.value(key, Json()); };
  const double gibibytes = 1e9 / (1U << 30U);
  const double installed = facts.value("memory_gb", 0.0);
  const double used = run.gb_seconds / seconds;
  return {{"timestamp", format_time(run.started + bill.time, "%FT%T", true)},
          {"project_name", run.name},
          {"run_id", run.id},
          {"experiment_id", nullptr},
          {"duration", bill.time.value},
          {"emissions", bill.carbon.value / 1e3},
          {"emissions_rate", bill.carbon.value / 1e3 / seconds},
          {"cpu_power", cpu.value / seconds},
          {"gpu_power", gpu.value / seconds},
          {"ram_power", memory.value / seconds},
          {"cpu_energy", kwh(cpu)},
          {"gpu_energy", kwh(gpu)},
          {"ram_energy", kwh(memory)},
          {"energy_consumed", kwh(bill.energy.total())},
          {"water_consumed", 0},
          {"country_name", bill.country.empty() ? "" : energy::find_country(bill.country).name},
          {"country_iso_code", bill.country},
          {"region", nullptr},
          {"cloud_provider", nullptr},
          {"cloud_region", nullptr},
          {"os", fact("os")},
          {"python_version", nullptr},
          {"codecarbon_version", fmt::format("leanwatt {} ({})", facts.value("leanwatt", ""),
                                             to_string(bill.energy.source()))},
          {"cpu_count", fact("cpu_count")},
          {"cpu_model", fact("cpu")},
          {"gpu_count", fact("gpu_count")},
          {"gpu_model", fact("gpus")},
          {"longitude", nullptr},
          {"latitude", nullptr},
          {"ram_total_size", installed * gibibytes},
          {"tracking_mode", "process"},
          {"cpu_utilization_percent",
           bill.energy.cpu_time.value / seconds / facts.value("cpu_count", 1.0) * 100},
          {"gpu_utilization_percent", nullptr},
          {"ram_utilization_percent", installed > 0 ? Json(used / installed * 100) : Json()},
          {"ram_used_gb", used * gibibytes},
          {"on_cloud", "N"},
          {"pue", run.pue},
          {"wue", 0}};
}

bool holds_other_emissions(const std::filesystem::path& file) {
  constexpr size_t most_megabytes = 1000;
  if (!std::filesystem::is_regular_file(file)) return false;
  const std::string text = read_csv_text(file, most_megabytes);
  CsvReader reader(file.string(), text, ',');
  const std::vector<std::string> names = reader.next().value_or(CsvRow{}).cells;
  const size_t version = std::ranges::find(names, "codecarbon_version") - names.begin();
  if (version == names.size()) return false;
  while (const auto row = reader.next()) {
    if (row->cells.size() <= version || !row->cells[version].starts_with("leanwatt ")) return true;
  }
  return false;
}

}  // namespace leanwatt::jobs
