#pragma once

#include <string>
#include <string_view>
#include <variant>

#include "core/units.h"

namespace leanwatt {

/// The most that a job may spend: energy before PUE, carbon, or wall-clock time.
using Budget = std::variant<Joules, Grams, Seconds>;

/// What a job has spent, in every unit that a budget can have.
struct Spending {
  Joules energy;
  Grams carbon;
  Seconds time;
};

/// Reads "50Wh", "2 kWh", "900J", "10gCO2e" or "30min". Throws UsageError.
Budget parse_budget(std::string_view text);

/// Reads "90s", "30min" or "2h". A bare number is seconds. Throws UsageError.
Seconds parse_duration(std::string_view text);

/// How much of `budget` is gone: 1 when it is just spent.
double share_spent(const Budget& budget, const Spending& spent);

std::string to_string(const Budget& budget);

}  // namespace leanwatt
