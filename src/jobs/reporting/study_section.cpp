#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "jobs/reporting/drivers.h"
#include "jobs/reporting/milestones.h"
#include "jobs/reporting/sections.h"

namespace leanwatt::jobs {
namespace {

constexpr size_t most_curves = 300;
constexpr size_t most_points_a_curve = 200;
constexpr size_t most_milestones = 1000;

/// At most `most` of the numbers below `count`, evenly spread, with the first and the last.
std::vector<size_t> spread(size_t count, size_t most) {
  std::vector<size_t> places(std::min(count, most));
  for (size_t i = 1; i < places.size(); ++i) places[i] = i * (count - 1) / (places.size() - 1);
  return places;
}

/// The trials that have a score, the best first.
std::vector<tune::Outcome> ranked(const tune::Study& study) {
  std::vector<tune::Outcome> outcomes;
  for (const tune::Trial& trial : study.trials()) {
    if (const auto outcome = study.outcome(trial.id)) outcomes.push_back(*outcome);
  }
  const double sign = study.options().direction == tune::Direction::minimize ? 1 : -1;
  std::ranges::stable_sort(outcomes, {}, [&](const auto& outcome) { return sign * outcome.value; });
  return outcomes;
}

/// The picks, the best trials, and an even sample of the rest.
Json curves_json(const tune::Study& study) {
  const std::vector<tune::Outcome> order = ranked(study);
  if (order.empty()) return Json::array();
  std::vector<tune::TrialId> ids{study.best()->trial, study.top()->trial};
  const size_t leading = std::min(order.size(), most_curves / 3);
  for (size_t i = 0; i < leading; ++i) ids.push_back(order[i].trial);
  for (const size_t i : spread(order.size() - leading, most_curves - leading)) {
    ids.push_back(order[leading + i].trial);
  }
  Json curves = Json::array();
  std::set<tune::TrialId> drawn;
  for (const tune::TrialId id : ids) {
    if (!drawn.insert(id).second) continue;
    const std::vector<tune::Report>& reports = study.trials()[id].reports;
    Json& curve = curves.emplace_back(Json{{"trial", id}});
    for (const size_t i : spread(reports.size(), most_points_a_curve)) {
      curve["epochs"].push_back(reports[i].epoch);
      curve["values"].push_back(reports[i].value);
    }
  }
  return curves;
}

Json outcome_json(const std::optional<tune::Outcome>& outcome) {
  if (!outcome) return nullptr;
  return {{"trial", outcome->trial},
          {"value", outcome->value},
          {"epochs", outcome->epochs},
          {"energy_wh", outcome->energy / watt_hour}};
}

/// A row for each trial: state, epochs, score, its own energy, the energy that reaching its score
/// took, and its configuration.
Json trials_json(const PastStudy& past) {
  Json rows = Json::array();
  for (const tune::Trial& trial : past.study.trials()) {
    const std::optional<tune::Outcome> outcome = past.study.outcome(trial.id);
    const bool cut = trial.state == tune::Trial::State::running && past.state != RunState::running;
    rows.push_back(Json::array({cut ? "interrupted" : to_string(trial.state),
                                trial.reports.empty() ? 0 : trial.reports.back().epoch,
                                outcome ? outcome->value : NAN, trial.energy / watt_hour,
                                outcome ? outcome->energy / watt_hour : NAN, trial.config}));
  }
  return rows;
}

std::string answer_of(const PastStudy& past) {
  const std::optional<tune::Outcome> best = past.study.best();
  const size_t trials = past.study.trials().size();
  return fmt::format(
      "{} reached {} in {} trial{}, for {}{}.", past.name,
      best ? fmt::format("{} {:.4g}", past.metric, best->value) : std::string("no score"), trials,
      trials == 1 ? "" : "s", cost_text(past.bill), state_remark(past.state));
}

Json study_json(const PastStudy& past) {
  const tune::Study& study = past.study;
  const std::optional<Drivers> drivers = drivers_of(study);
  Json json{{"name", past.name},
            {"answer", answer_of(past)},
            {"state", to_string(past.state)},
            {"metric", past.metric},
            {"algorithm", to_string(study.options().algorithm)},
            {"goal", to_string(study.options().goal)},
            {"minimize", study.options().direction == tune::Direction::minimize},
            {"folds", study.options().score == tune::Score::mean},
            {"tolerance", study.options().tolerance},
            {"bill", to_json(past.bill)},
            {"best", outcome_json(study.best())},
            {"top", outcome_json(study.top())},
            {"pareto", Json::array()}};
  for (const tune::Outcome& outcome : study.pareto()) json["pareto"].push_back(outcome.trial);
  for (const tune::Parameter& parameter : study.space().parameters()) {
    Json& entry =
        json["params"].emplace_back(Json{{"name", parameter.name},
                                         {"log", parameter.log},
                                         {"whole", parameter.kind != tune::Parameter::Kind::real},
                                         {"low", parameter.low},
                                         {"high", parameter.high}});
    for (const tune::Choice& choice : parameter.choices) entry["choices"].push_back(choice.text);
  }
  if (drivers) json["drivers"] = {{"score", drivers->score}, {"energy", drivers->energy}};
  json["progress"] = progress_json(past);
  json["curves"] = curves_json(study);
  json["trials"] = trials_json(past);
  return json;
}

}  // namespace

Json progress_json(const PastStudy& past) {
  Json points = Json::array();
  for (const size_t i : spread(past.milestones.size(), most_milestones)) {
    points.push_back(Json::array({past.milestones[i].spent / watt_hour, past.milestones[i].top}));
  }
  if (points.empty()) return points;
  const Joules all = std::max(past.bill.energy.total(), past.study.spent());
  points.push_back(Json::array({all / watt_hour, past.milestones.back().top}));
  return points;
}

Json study_section(const Group& group) {
  Json studies = Json::array();
  Bill bill;
  std::vector<double> scores;
  const PastStudy* last = nullptr;
  for (const Sample& sample : group.samples) {
    if (sample.study == nullptr) continue;
    last = sample.study;
    studies.push_back(study_json(*last));
    bill += last->bill;
    if (const auto best = last->study.best()) scores.push_back(best->value);
  }
  const std::string reached = scores.empty() ? "no score"
                                             : fmt::format("a mean {} of {:.4g}", last->metric,
                                                           stats::summarize(scores).mean);
  const std::string answer =
      studies.size() == 1 ? answer_of(*last)
                          : fmt::format("The {} studies of {} reached {}, for {} in all.",
                                        studies.size(), group.name, reached, cost_text(bill));
  return {
      {"type", "study"}, {"name", group.name}, {"answer", answer}, {"studies", std::move(studies)}};
}

}  // namespace leanwatt::jobs
