#include "core/budget.h"

#include <array>
#include <charconv>
#include <cmath>
#include <optional>

#include "core/error.h"
#include "core/text.h"

namespace leanwatt {
namespace {

struct Unit {
  std::string_view name;
  Budget size;
};

// Letter case matters only in a leading m (milli) or M (mega) of an energy.
constexpr std::array units = std::to_array<Unit>({
    {"j", Joules{1}},        {"kj", Joules{1e3}},       {"mj", Joules{1e-3}},
    {"Mj", Joules{1e6}},     {"uwh", watt_hour * 1e-6}, {"mwh", watt_hour * 1e-3},
    {"wh", watt_hour},       {"kwh", kilowatt_hour},    {"Mwh", watt_hour * 1e6},
    {"mgco2e", Grams{1e-3}}, {"gco2e", Grams{1}},       {"kgco2e", Grams{1e3}},
    {"mgco2", Grams{1e-3}},  {"gco2", Grams{1}},        {"kgco2", Grams{1e3}},
    {"ms", Seconds{1e-3}},   {"s", Seconds{1}},         {"sec", Seconds{1}},
    {"min", Seconds{60}},    {"h", Seconds{3600}},      {"d", Seconds{86400}},
});

std::optional<Budget> parse_amount(std::string_view text) {
  text = trim(text);
  double amount = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), amount);
  if (error != std::errc{}) return std::nullopt;
  const std::string_view written = trim({end, text.end()});
  std::string name = lower(written);
  std::erase(name, ' ');
  if ((name == "mj" || name == "mwh") && written.starts_with('M')) name[0] = 'M';
  for (const Unit& unit : units) {
    if (unit.name != name) continue;
    const double scaled = amount * std::visit([](auto size) { return size.value; }, unit.size);
    if (!std::isfinite(scaled) || scaled <= 0) return std::nullopt;
    return std::visit([&](auto size) { return Budget{size * amount}; }, unit.size);
  }
  return std::nullopt;
}

}  // namespace

Budget parse_budget(std::string_view text) {
  if (const auto budget = parse_amount(text)) return *budget;
  throw UsageError(
      "'{}' is not a budget. Give an amount above 0 and a unit, such as 50Wh, 2kWh, 900J, 10gCO2e "
      "or 30min.",
      text);
}

Seconds parse_duration(std::string_view text) {
  const auto amount =
      parse_number(text) ? parse_amount(std::string(text) + "s") : parse_amount(text);
  if (amount && std::holds_alternative<Seconds>(*amount)) return std::get<Seconds>(*amount);
  throw UsageError("'{}' is not a duration. Give an amount above 0, such as 90s, 30min or 2h.",
                   text);
}

double share_spent(const Budget& budget, const Spending& spent) {
  if (const auto* energy = std::get_if<Joules>(&budget)) return spent.energy / *energy;
  if (const auto* carbon = std::get_if<Grams>(&budget)) return spent.carbon / *carbon;
  return spent.time / std::get<Seconds>(budget);
}

std::string to_string(const Budget& budget) {
  return std::visit([](auto amount) { return to_string(amount); }, budget);
}

}  // namespace leanwatt
