#include "jobs/measure/records.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "jobs/measure/session.h"

namespace leanwatt::jobs {
namespace {

LatestRuns runs_matching(const MeterSettings& settings, const Json& match,
                         std::optional<size_t> latest = std::nullopt) {
  const Json hardware = recorded_hardware(settings);
  LatestRuns found;
  const auto add = [&](const Json& row) {
    Run& run = found.runs.emplace_back(from_row(row));
    const auto facts = hardware.find(run.hardware);
    if (facts == hardware.end()) return;
    const bool used_gpu = run.bill.energy[energy::Component::gpu].total() > Joules{};
    run.bill.hardware = hardware_text(facts->at("cpu"), used_gpu ? facts->at("gpus") : "");
  };
  found.count = Session::Lock()->scribe().read(ledger_folder(settings), "runs", match, add, latest);
  return found;
}

void put_oldest_first(std::vector<Run>& runs) {
  // Moving runs is slow, and one process's ids are in this order already.
  if (!std::ranges::is_sorted(runs, {}, &Run::started)) std::ranges::sort(runs, {}, &Run::started);
}

std::vector<Run> named_runs(const MeterSettings& settings, const std::vector<std::string>& names) {
  std::vector<Run> runs = runs_matching(settings, {{"name", names}}).runs;
  for (Run& run : runs_matching(settings, {{"id", names}}).runs) {
    if (!std::ranges::contains(names, run.name)) runs.push_back(std::move(run));
  }
  for (const std::string& name : names) {
    if (std::ranges::contains(runs, name, &Run::name)) continue;
    if (std::ranges::contains(runs, name, &Run::id)) continue;
    throw UsageError("no run in {} has the name or id '{}'. `leanwatt runs` lists them.",
                     ledger_folder(settings).string(), name);
  }
  return runs;
}

}  // namespace

std::vector<Json> recorded_rows(const MeterSettings& settings, std::string_view table,
                                const Json& match) {
  return Session::Lock()->scribe().rows(ledger_folder(settings), table, match);
}

Bill recorded_bill(const MeterSettings& settings, std::string_view run_id) {
  const std::vector<Run> runs = runs_matching(settings, {{"id", run_id}}).runs;
  return runs.empty() ? Bill{} : runs.front().bill;
}

std::vector<Run> recorded_runs(const MeterSettings& settings,
                               const std::vector<std::string>& names) {
  std::vector<Run> runs =
      names.empty() ? runs_matching(settings, Json::object()).runs : named_runs(settings, names);
  put_oldest_first(runs);
  return runs;
}

LatestRuns latest_runs(const MeterSettings& settings, size_t most) {
  LatestRuns latest = runs_matching(settings, Json::object(), most);
  put_oldest_first(latest.runs);
  return latest;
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
