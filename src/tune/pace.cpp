#include "tune/pace.h"

#include <algorithm>
#include <cmath>

#include "tune/costs.h"
#include "tune/stopping.h"

namespace leanwatt::tune {
namespace {

constexpr int fewest_opening = 4;
constexpr int most_opening = 8;

}  // namespace

bool Pace::opening() const {
  const int trials = history_.next_id();
  if (evidence_.trials().size() < 2) return true;
  if (trials >= most_opening) return false;
  if (3 * history_.spent() > budget_of(history_).value_or(Joules{INFINITY})) return false;
  if (trials < fewest_opening) return true;
  return trials < history_.horizon() / evidence_.first_look() / 6 &&
         history_.spent().value <= 2 * training_cost(history_).value_or(0);
}

double Pace::least_epochs(const Price& price) const {
  double overhead = plans_ > 1 ? 2 * (history_.thinking() - unplanned_).value / plans_ : 0;
  if (history_.options().pausing == Pausing::restart)
    overhead += typical_costs(history_).resume / 2;
  return overhead / price.epoch;
}

int Pace::look_at(double epoch) const {
  return epoch > 0.75 * history_.horizon() ? Job::open_end : static_cast<int>(epoch);
}

int Pace::first_look(const Price& price) const {
  return look_at(std::max<double>(evidence_.first_look(), least_epochs(price)));
}

int Pace::next_look(TrialId trial, const Price& price) const {
  const double reached = history_.reached(trial);
  return look_at(std::max(2 * reached, reached + least_epochs(price)));
}

int Pace::opening_look() const {
  const int least = history_.next_id() < 2 ? 2 : 1;
  const Costs costs = typical_costs(history_);
  const bool priced = costs.known && costs.epoch > 0;
  return std::max(least, priced ? first_look({.epoch = costs.epoch}) : evidence_.first_look());
}

std::optional<int> Pace::extend_by_rank(TrialId trial) const {
  const int epoch = history_.reached(trial);
  const double merit = history_.progress(trial).merits.back();
  const Costs costs = typical_costs(history_);
  int peers = 0;
  int better = 0;
  for (const TrialId other : evidence_.trials()) {
    if (other == trial || history_.reached(other) < epoch) continue;
    ++peers;
    if (history_.progress(other).merits[history_.report_at(other, epoch)] >= merit) ++better;
  }
  const bool cheap = 2 * epoch * costs.epoch < costs.startup / 2;
  const bool good = better <= peers / 4 && (!opening() || epoch * costs.epoch < costs.startup);
  return cheap || good ? std::optional(look_at(2.0 * epoch)) : std::nullopt;
}

}  // namespace leanwatt::tune
