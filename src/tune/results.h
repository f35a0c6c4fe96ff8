#pragma once

#include <optional>
#include <vector>

#include "tune/history.h"

namespace leanwatt::tune {

// What a history amounts to. Study documents the functions that it shares a name with.

std::optional<Outcome> outcome(const History& history, TrialId trial);
/// The outcomes that can be compared: the highest score first, then the cheapest. A mean over some
/// of the folds does not compare with a mean over all.
std::vector<Outcome> ranking(const History& history);
std::optional<Outcome> top(const History& history);
std::optional<Outcome> best(const History& history);
std::vector<Outcome> pareto(const History& history);
std::vector<Stage> schedule(const History& history, TrialId trial);
std::vector<TrialId> expendable(const History& history);

/// A score as a merit, of which more is better, and the reverse.
double oriented(const Options& options, double value);
/// The lowest merit that is within the tolerance of `merit`.
double tolerated(const Options& options, double merit);

}  // namespace leanwatt::tune
