#include "jobs/measure/export.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "core/csv.h"
#include "core/error.h"
#include "core/json_dump.h"
#include "core/text.h"
#include "jobs/measure/codecarbon.h"
#include "jobs/measure/records.h"
#include "jobs/measure/repricing.h"

namespace leanwatt::jobs {
namespace {

std::string csv_cell(const Json& value) {
  if (value.is_null()) return "";
  if (value.is_number()) return value.dump();
  const std::string text = value.is_string() ? value.get<std::string>() : value.dump();
  std::string cell;
  append_csv_cell(cell, text, ',');
  return cell;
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

using Parents = std::map<std::string, std::string>;

Parents parents_of(const std::vector<Run>& runs) {
  Parents parents;
  for (const Run& run : runs) parents[run.id] = run.parent;
  return parents;
}

void drop_included(std::vector<Run>& runs, Parents parents) {
  const size_t deepest = parents.size();
  std::set<std::string> chosen;
  for (const Run& run : runs) chosen.insert(run.id);
  std::erase_if(runs, [&](const Run& run) {
    std::string above = run.parent;
    for (size_t depth = 0; depth < deepest && !above.empty(); ++depth, above = parents[above]) {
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
  std::vector<Run> runs = recorded_runs(settings, request.names);
  if (runs.empty()) {
    throw UsageError("there are no runs in {}. Give the ledger's folder with --dir.",
                     ledger_folder(settings).string());
  }
  reprice(runs, settings);
  if (request.format == ExportFormat::csv) return {csv(runs, flat_row), std::move(runs)};
  if (request.format == ExportFormat::json) return {json_text(runs), std::move(runs)};
  drop_included(runs,
                request.names.empty() ? parents_of(runs) : parents_of(recorded_runs(settings)));
  if (request.format == ExportFormat::codecarbon) {
    const Json hardware = recorded_hardware(settings);
    const auto row_of = [&](const Run& run) {
      return codecarbon_row(run, hardware.value(run.hardware, Json::object()));
    };
    return {csv(runs, row_of), std::move(runs)};
  }
  Bill total;
  for (const Run& run : runs) total += run.bill;
  return {model_card_block(total, request.training_type), std::move(runs)};
}

std::string json_text(const std::vector<Run>& runs) {
  std::string text = "[";
  for (const Run& run : runs) (text += text.size() > 1 ? ",\n" : "\n") += dump(to_json(run));
  text += "\n]\n";
  return text;
}

Json to_json(const std::vector<Run>& runs) {
  Json list = Json::array();
  for (const Run& run : runs) list.push_back(to_json(run));
  return list;
}

}  // namespace leanwatt::jobs
