// Budgets and durations, with their units.

#include "core/budget.h"

#include <cmath>

#include "fuzz.h"

void leanwatt::fuzz::run(Input input) {
  const Budget budget =
      input.pick({true, false}) ? parse_budget(input.rest()) : parse_duration(input.rest());
  const double amount = std::visit([](auto size) { return size.value; }, budget);
  expect(amount > 0 && std::isfinite(amount), "an amount is finite and above 0");
  expect(!to_string(budget).empty(), "it can be shown");
}
