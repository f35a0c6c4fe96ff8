#include "jobs/measure/export.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "core/error.h"
#include "core/json_dump.h"
#include "core/text.h"
#include "energy/countries.h"
#include "jobs/measure/records.h"
#include "jobs/measure/setup.h"

namespace leanwatt::jobs {
namespace {

using energy::Component;

std::string csv_cell(const Json& value) {
  if (value.is_null()) return "";
  if (value.is_number()) return value.dump();
  std::string text = value.is_string() ? value.get<std::string>() : value.dump();
  // A spreadsheet would run these as formulas.
  if (trim(text).find_first_of("=+-@") == 0) text.insert(0, "'");
  if (text.find_first_of("\",;\t\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

/// `row_of` gives the same keys for every run.
std::string csv(const std::vector<Run>& runs, const auto& row_of) {
  std::string text;
  const Json header = row_of(Run{});
  for (const auto& cell : header.items()) text += cell.key() + ',';
  text.back() = '\n';
  for (const Run& run : runs) {
    for (const Json& value : row_of(run)) text += csv_cell(value) + ',';
    text.back() = '\n';
  }
  return text;
}

Json flat_row(const Run& run) {
  Json row = Json::object();
  const Json nested = to_json(run);
  for (const auto& [key, value] : nested.items()) {
    if (key == "energy_range_wh") {
      row["energy_low_wh"] = value[0];
      row["energy_high_wh"] = value[1];
    } else if (key == "components") {
      for (const auto& [name, part] : value.items()) {
        row[name + "_wh"] = part["energy_wh"];
        row[name + "_source"] = part["source"];
      }
    } else {
      row[key] = value.is_array() && value.empty() ? Json() : value;
    }
  }
  return row;
}

/// The columns of CodeCarbon 3's emissions.csv. Its energies are in kWh and include the PUE.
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

void drop_included(std::vector<Run>& runs, const std::vector<Run>& all) {
  std::map<std::string, std::string> parents;
  for (const Run& run : all) parents[run.id] = run.parent;
  std::set<std::string> chosen;
  for (const Run& run : runs) chosen.insert(run.id);
  std::erase_if(runs, [&](const Run& run) {
    std::string above = run.parent;
    for (size_t depth = 0; depth < all.size() && !above.empty(); ++depth, above = parents[above]) {
      if (chosen.contains(above)) return true;
    }
    return false;
  });
}

}  // namespace

ExportFormat export_format(const std::optional<std::string>& name,
                           const std::optional<std::filesystem::path>& file) {
  if (name == "csv") return ExportFormat::csv;
  if (name == "json") return ExportFormat::json;
  if (name == "codecarbon") return ExportFormat::codecarbon;
  if (name == "model-card") return ExportFormat::model_card;
  if (name)
    throw UsageError("'{}' is not a format. Give csv, json, codecarbon or model-card.", *name);
  const std::string named = lower(file.value_or("").filename().string());
  if (named == "emissions.csv") return ExportFormat::codecarbon;
  if (named.ends_with(".json")) return ExportFormat::json;
  const bool card = named.ends_with(".yaml") || named.ends_with(".yml") || named.ends_with(".md");
  return card ? ExportFormat::model_card : ExportFormat::csv;
}

Exported export_runs(const ExportRequest& request, const MeterSettings& settings) {
  const Setup again(settings);
  std::vector<Run> runs = recorded_runs(settings, request.names);
  if (runs.empty()) {
    throw UsageError("there are no runs in {}. Give the ledger's folder with --dir.",
                     ledger_folder(settings).string());
  }
  for (Run& run : runs) {
    if (settings.pue) run.set_pue(again.pue);
    if (settings.country || settings.intensity) run.price(again.grid);
  }
  if (request.format == ExportFormat::csv) return {csv(runs, flat_row), runs};
  if (request.format == ExportFormat::json) {
    return {dump(to_json(runs), {.indent = 2}) + '\n', runs};
  }
  drop_included(runs, request.names.empty() ? runs : recorded_runs(settings));
  if (request.format == ExportFormat::codecarbon) {
    const Json hardware = recorded_hardware(settings);
    const auto row_of = [&](const Run& run) {
      return codecarbon_row(run, hardware.value(run.hardware, Json::object()));
    };
    return {csv(runs, row_of), runs};
  }
  Bill total;
  for (const Run& run : runs) total += run.bill;
  return {model_card_block(total, request.training_type), runs};
}

Json to_json(const std::vector<Run>& runs) {
  Json list = Json::array();
  for (const Run& run : runs) list.push_back(to_json(run));
  return list;
}

}  // namespace leanwatt::jobs
