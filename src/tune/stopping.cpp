#include "tune/stopping.h"

#include "tune/costs.h"
#include "tune/results.h"

namespace leanwatt::tune {
namespace {

/// A study has converged when this many full trainings' worth has brought no new record...
constexpr double patience = 8;
/// ...and this many trials are within the tolerance of the top score.
constexpr size_t witnesses = 3;

bool has_default_budget(const Options& options) {
  return !options.budget && !options.trials && options.algorithm != Algorithm::grid;
}

/// How many full trainings the work since `mark` is worth: by energy, or by epochs where the
/// reports carry none.
double trainings_since(const History& history, const Stretch& mark) {
  const auto training = training_cost(history);
  if (training.value_or(0) > 0) return (history.spent().value - mark.energy) / *training;
  return history.horizon() > 0 ? (history.epochs() - mark.epochs) / history.horizon() : 0;
}

bool on_plateau(const History& history) {
  const Options& options = history.options();
  const auto order = ranking(history);
  return order.size() >= witnesses && oriented(options, order[witnesses - 1].value) >=
                                          tolerated(options, oriented(options, order[0].value));
}

}  // namespace

std::optional<Joules> budget_of(const History& history) {
  if (!has_default_budget(history.options())) return history.options().budget;
  const double training = training_cost(history).value_or(0);
  return training > 0 ? std::optional(Joules{Options::default_trainings * training}) : std::nullopt;
}

void Stopping::observe(const History& history, TrialId trial) {
  const Options& options = history.options();
  const auto& merits = history.progress(trial).merits;
  const Trial::State state = history.trial(trial).state;
  if (merits.empty() || state == Trial::State::failed) return;
  if (options.score == Score::mean && state != Trial::State::done) return;
  on_target_ |= options.target && merits.back() >= oriented(options, *options.target);
  if (tolerated(options, merits.back()) > record_) {
    record_ = merits.back();
    at_record_ = {history.spent().value, static_cast<double>(history.epochs())};
  }
}

std::optional<Study::End> Stopping::reached(const History& history) const {
  const Options& options = history.options();
  if (on_target_) return Study::End::target;
  if (options.budget && history.spent() >= *options.budget) return Study::End::budget;
  if (!has_default_budget(options)) return std::nullopt;
  // Trials that all fail price nothing, and must not go on for ever.
  const bool in_vain = history.epochs() == 0 && history.running().empty() &&
                       history.next_id() >= Options::default_trainings;
  if (in_vain || trainings_since(history, {}) >= Options::default_trainings) {
    return Study::End::budget;
  }
  if (!options.target && trainings_since(history, at_record_) >= patience && on_plateau(history)) {
    return Study::End::converged;
  }
  return std::nullopt;
}

}  // namespace leanwatt::tune
