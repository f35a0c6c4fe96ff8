#include "jobs/tuning/results.h"

#include <nlohmann/json.hpp>

#include "core/json_dump.h"
#include "jobs/tuning/executor.h"

namespace leanwatt::jobs {
namespace {

Json outcome_json(const tune::Study& study, const std::optional<tune::Outcome>& outcome) {
  if (!outcome) return nullptr;
  Json json{{"params", study.space().to_json(study.trials()[outcome->trial].config)},
            {"value", outcome->value},
            {"epochs", outcome->epochs},
            {"energy_wh", outcome->energy / watt_hour},
            {"trial", outcome->trial},
            {"seed", trial_seed(study.options().seed, outcome->trial)}};
  if (study.options().algorithm == tune::Algorithm::pbt) {
    for (const tune::Stage& stage : study.schedule(outcome->trial)) {
      json["schedule"].push_back(
          {{"after_epoch", stage.epoch}, {"params", study.space().to_json(stage.config)}});
    }
  }
  return json;
}

Json trial_json(const tune::Study& study, const tune::Trial& trial) {
  const std::optional<tune::Outcome> outcome = study.outcome(trial.id);
  return {{"number", trial.id},
          {"params", study.space().to_json(trial.config)},
          {"state", to_string(trial.state)},
          {"epochs", trial.reports.empty() ? 0 : trial.reports.back().epoch},
          {"value", outcome ? Json(outcome->value) : Json()}};
}

}  // namespace

Json results_json(const tune::Study& study) {
  Json json{{"best", outcome_json(study, study.best())},
            {"top", outcome_json(study, study.top())},
            {"pareto", Json::array()},
            {"trials", Json::array()}};
  for (const tune::Outcome& outcome : study.pareto()) {
    json["pareto"].push_back(outcome_json(study, outcome));
  }
  for (const tune::Trial& trial : study.trials()) {
    json["trials"].emplace_back(trial_json(study, trial))["energy_wh"] = trial.energy / watt_hour;
  }
  return json;
}

Json trial_rows(const tune::Study& study, const std::string& run) {
  Json rows = Json::array();
  for (const tune::Trial& trial : study.trials()) {
    Json& row = rows.emplace_back(trial_json(study, trial));
    row["params"] = dump(row["params"]);
    row["run"] = run;
    row["joules"] = trial.energy.value;
  }
  return rows;
}

std::set<tune::TrialId> contenders(const tune::Study& study) {
  const std::optional<tune::Outcome> best = study.best();
  if (!best) return {};
  std::set<tune::TrialId> trials{best->trial, study.top()->trial};
  if (study.options().goal != tune::Goal::lean) return trials;
  for (const tune::Outcome& outcome : study.pareto()) {
    if (outcome.energy >= best->energy) trials.insert(outcome.trial);
  }
  return trials;
}

}  // namespace leanwatt::jobs
