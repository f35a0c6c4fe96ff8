#include "jobs/reporting/archive.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "jobs/measure/records.h"
#include "jobs/measure/repricing.h"

namespace leanwatt::jobs {
namespace {

/// A Ray worker is named after its host, which is not for passing on.
void number_hosts(std::vector<Run>& runs) {
  std::map<std::string, size_t> hosts;
  for (Run& run : runs) {
    if (run.kind != "worker") continue;
    const size_t number = hosts.try_emplace(run.name, hosts.size() + 1).first->second;
    run.name = fmt::format("worker on node {}", number);
  }
}

}  // namespace

Archive::Archive(MeterSettings settings) : settings_(std::move(settings)) {
  // Studies first: one that starts meanwhile is then left out, and not found without its run.
  for (const Json& row : recorded_rows(settings_, "studies", Json::object())) {
    definitions_[row.at("name")] = row.at("definition");
  }
  runs_ = recorded_runs(settings_);
  reprice(runs_, settings_);
  number_hosts(runs_);
  std::set<std::string> listed;
  for (const Run& run : runs_) {
    by_id_[run.id] = &run;
    if (run.kind == "tune" && has_study(run.name) && listed.insert(run.name).second) {
      study_names_.push_back(run.name);
    }
  }
}

const Run* Archive::run(const std::string& id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nullptr : found->second;
}

const PastStudy& Archive::study(const std::string& name) {
  if (!replayed_.contains(name)) {
    replayed_.emplace(name, replay_study(name, definitions_.at(name), runs_, settings_));
  }
  return replayed_.at(name);
}

}  // namespace leanwatt::jobs
