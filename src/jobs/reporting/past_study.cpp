#include "jobs/reporting/past_study.h"

#include <algorithm>
#include <map>
#include <set>

#include "jobs/measure/records.h"
#include "jobs/tuning/journal.h"

namespace leanwatt::jobs {
namespace {

/// A study may stop a little short of its budget, where no further job fits.
constexpr double nearly_all = 0.9;

/// The reverse of define_study().
tune::Study defined_study(const Json& definition) {
  std::vector<tune::Parameter> parameters;
  for (const Json& declaration : definition.at("space")) {
    parameters.push_back(tune::parse_parameter(declaration.get<std::string>()));
  }
  tune::Space space(std::move(parameters));
  const auto text = [&](const char* key) { return definition.at(key).get<std::string>(); };
  tune::Options options{.algorithm = tune::parse_algorithm(text("algorithm")),
                        .goal = tune::parse_goal(text("goal")),
                        .score = tune::parse_score(text("score")),
                        .direction = tune::parse_direction(text("direction")),
                        .max_epochs = definition.at("max-epochs"),
                        .tolerance = definition.at("tolerance"),
                        .eta = definition.at("eta"),
                        .min_epochs = definition.at("min-epochs"),
                        .population = definition.at("population"),
                        .allow_duplicates = definition.at("allow-duplicates"),
                        .seed = definition.at("seed")};
  for (const Json& start : definition.at("start")) options.starts.push_back(space.from_json(start));
  return {std::move(space), std::move(options)};
}

/// Follows Study::top() from event to event, without its pass over all trials.
class Leaders {
 public:
  explicit Leaders(const tune::Study& study) : study_(study) {}

  void update(tune::TrialId trial) {
    if (const auto old = keys_.extract(trial)) ranking_.erase(ranking_.find(old.mapped()));
    const std::optional<tune::Outcome> outcome = study_.outcome(trial);
    if (!outcome) return;
    const bool whole = study_.options().score == tune::Score::mean &&
                       study_.trials()[trial].state == tune::Trial::State::done;
    ranking_.insert(keys_[trial] = {whole, sign() * outcome->value});
  }

  [[nodiscard]] std::optional<double> top() const {
    if (ranking_.empty()) return std::nullopt;
    return sign() * ranking_.rbegin()->second;
  }

 private:
  /// Whether it has all its folds, and its merit.
  using Key = std::pair<bool, double>;

  [[nodiscard]] double sign() const {
    return study_.options().direction == tune::Direction::minimize ? -1 : 1;
  }

  const tune::Study& study_;
  std::map<tune::TrialId, Key> keys_;
  std::multiset<Key> ranking_;
};

std::vector<Milestone> replay(tune::Study& study, std::span<const Json> events) {
  Journal journal(study, "");
  Leaders leaders(study);
  std::vector<Milestone> milestones;
  for (const Json& event : events) {
    journal.restore({&event, 1});
    const auto trial = event.at("trial").get<tune::TrialId>();
    if (trial < std::ssize(study.trials())) leaders.update(trial);
    const std::optional<double> top = leaders.top();
    if (top && (milestones.empty() || milestones.back().top != *top)) {
      milestones.push_back({study.spent(), *top});
    }
  }
  return milestones;
}

}  // namespace

PastStudy replay_study(const std::string& name, const std::string& definition,
                       std::span<const Run> runs, const MeterSettings& settings) {
  Json defined = Json::parse(definition);
  const std::vector<Json> events =
      recorded_rows(settings, "events", {{"study", defined.at("events")}});
  PastStudy past{.name = name, .metric = "score", .study = defined_study(defined)};
  past.milestones = replay(past.study, events);
  for (const Json& learnt : remarks(events, "metric")) past.metric = learnt;
  if (defined["metric"].is_string()) past.metric = defined["metric"];
  for (const Json& id : remarks(events, "run")) {
    const auto run = std::ranges::find(runs, id.get<std::string>(), &Run::id);
    if (run == runs.end()) continue;
    past.runs.push_back(*run);
    past.bill += run->bill;
    past.state = run->state;
  }
  for (const Run& run : runs) {
    if (std::ranges::contains(past.runs, run.id, &Run::id) ||
        std::ranges::contains(past.runs, run.parent, &Run::id)) {
      past.hardware.insert(run.bill.hardware);
    }
  }
  const std::vector<Json> ends = remarks(events, "end");
  if (past.state == RunState::done && !ends.empty() && ends.back().at("budget").is_string()) {
    const std::string budget = ends.back().at("budget");
    // A budget under a nanowatt-hour is stored as 0, which parse_budget refuses.
    if (budget.starts_with("0 ") ||
        share_spent(parse_budget(budget), past.bill.spending()) >= nearly_all) {
      past.spent_budget = budget;
    }
  }
  for (const char* key : {"space", "metric", "direction", "score", "max-epochs", "function"}) {
    past.task += defined[key].dump();
  }
  // A built-in model's command holds the seed.
  std::string command = defined.value("command", "");
  const std::string seed = " --seed " + defined["seed"].dump();
  if (const size_t at = command.find(seed); at != std::string::npos) command.erase(at, seed.size());
  past.task += command;
  for (const char* key : {"events", "seed", "command"}) defined.erase(key);
  past.design = defined.dump() + command;
  return past;
}

}  // namespace leanwatt::jobs
