#include "jobs/measure/records.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "jobs/measure/session.h"

namespace leanwatt::jobs {
namespace {

std::vector<Run> runs_matching(const MeterSettings& settings, const Json& match) {
  const Json hardware = recorded_hardware(settings);
  std::vector<Run> runs;
  for (const Json& row : recorded_rows(settings, "runs", match)) {
    Run& run = runs.emplace_back(from_row(row));
    const auto facts = hardware.find(run.hardware);
    if (facts == hardware.end()) continue;
    const bool used_gpu = run.bill.energy[energy::Component::gpu].total() > Joules{};
    run.bill.hardware = hardware_text(facts->at("cpu"), used_gpu ? facts->at("gpus") : "");
  }
  return runs;
}

}  // namespace

std::vector<Json> recorded_rows(const MeterSettings& settings, std::string_view table,
                                const Json& match) {
  return Session::Lock()->scribe().rows(ledger_folder(settings), table, match);
}

Bill recorded_bill(const MeterSettings& settings, std::string_view run_id) {
  const std::vector<Run> runs = runs_matching(settings, {{"id", run_id}});
  return runs.empty() ? Bill{} : runs.front().bill;
}

std::vector<Run> recorded_runs(const MeterSettings& settings,
                               const std::vector<std::string>& names) {
  std::vector<Run> runs = runs_matching(settings, Json::object());
  for (const std::string& name : names) {
    if (std::ranges::contains(runs, name, &Run::name)) continue;
    if (std::ranges::contains(runs, name, &Run::id)) continue;
    throw UsageError("no run in {} has the name or id '{}'. `leanwatt runs` lists them.",
                     ledger_folder(settings).string(), name);
  }
  std::erase_if(runs, [&](const Run& run) {
    return !names.empty() && !std::ranges::contains(names, run.name) &&
           !std::ranges::contains(names, run.id);
  });
  std::ranges::sort(runs, {}, &Run::started);
  return runs;
}

Json recorded_hardware(const MeterSettings& settings) {
  Json all = Json::object();
  for (const Json& row : recorded_rows(settings, "hardware", Json::object())) {
    all[row.at("id").get<std::string>()] = Json::parse(row.at("description").get<std::string>());
  }
  return all;
}

void flush_records() { Session::Lock()->scribe().sync(); }

}  // namespace leanwatt::jobs
