#include "jobs/tuning/progress.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace leanwatt::jobs {
namespace {

constexpr Seconds between_looks{1};
constexpr Seconds between_lines{30};

}  // namespace

std::string params_text(const tune::Space& space, const tune::Config& config,
                        std::optional<int> digits) {
  std::vector<std::string> pairs;
  for (size_t i = 0; i < config.size(); ++i) {
    const tune::Parameter& parameter = space.parameters()[i];
    std::optional<std::string> text = space.text(config, i);
    if (!text) continue;
    if (digits && parameter.kind == tune::Parameter::Kind::real) {
      text = fmt::format("{:.{}g}", config[i], *digits);
    }
    pairs.push_back(parameter.name + "=" + *text);
  }
  return fmt::to_string(fmt::join(pairs, " "));
}

std::string trial_text(const tune::Study& study, tune::TrialId trial) {
  const std::optional<tune::Outcome> outcome = study.outcome(trial);
  const std::string score =
      outcome ? fmt::format("{:.5g} at epoch {}", outcome->value, outcome->epochs) : "starting";
  return fmt::format("trial {}: {}  {}", trial, score,
                     params_text(study.space(), study.trials()[trial].config, 3));
}

std::string status_text(const tune::Study& study, const Bill& bill,
                        const std::optional<Budget>& budget) {
  const auto trials = study.trials();
  const auto failed = std::ranges::count(trials, tune::Trial::State::failed, &tune::Trial::state);
  return fmt::format("{} {}{} in {}, {} trial{}{}", to_string(bill.energy.total()),
                     to_string(bill.energy.source()),
                     budget ? " (budget " + to_string(*budget) + ")" : "", to_string(bill.time),
                     trials.size(), trials.size() == 1 ? "" : "s",
                     failed > 0 ? fmt::format(", {} failed", failed) : "");
}

std::optional<std::string> ProgressLines::next(const tune::Study& study, const Bill& bill) {
  if (bill.time < looked_at_) *this = ProgressLines(budget_);  // the next repeat has begun
  const Seconds interval = std::clamp(printed_at_ / 2, between_looks, between_lines);
  if (bill.time - looked_at_ < interval) return std::nullopt;
  looked_at_ = bill.time;
  const std::optional<tune::Outcome> top = study.top();
  const bool news = top && top->value != top_;
  if (!news && bill.time - printed_at_ < between_lines) return std::nullopt;
  printed_at_ = bill.time;
  std::string status = status_text(study, bill, budget_);
  if (!top) return status;
  top_ = top->value;
  return fmt::format("{}. Top is {}", status, trial_text(study, top->trial));
}

}  // namespace leanwatt::jobs
