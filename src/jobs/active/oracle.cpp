#include "jobs/active/oracle.h"

#include <utility>

#include "core/error.h"
#include "jobs/measure/meter.h"

namespace leanwatt::jobs {

std::pair<active::Ending, Bill> consult(active::Selector& selector, const active::Plan& plan,
                                        const std::optional<Budget>& budget, const Oracle& oracle,
                                        const std::string& name, const MeterSettings& settings) {
  if (plan.labels == SIZE_MAX && !budget && !plan.until_settled) {
    throw UsageError("say when to stop: give labels, a budget or until_settled.");
  }
  Meter meter(name, "active", settings);
  active::Loop loop(selector, plan);
  for (double before = 0; !loop.ending();) {
    const double spent = budget ? share_spent(*budget, meter.read().spending()) : 0;
    const std::vector<size_t> items = loop.next(2 * spent - std::exchange(before, spent) <= 1);
    if (!items.empty()) oracle(items);
  }
  if (selector.can_learn()) selector.fit();
  const bool is_spent = loop.ending() == active::Ending::budget;
  return {*loop.ending(), meter.stop(is_spent ? RunState::stopped : RunState::done)};
}

}  // namespace leanwatt::jobs
