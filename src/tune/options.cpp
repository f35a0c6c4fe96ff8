#include "tune/options.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.h"
#include "core/text.h"

namespace leanwatt::tune {
namespace {

using namespace std::string_view_literals;

// Each in the order of its enumeration.
constexpr std::array algorithms{"auto"sv, "asha"sv,   "hyperband"sv, "bohb"sv,
                                "pbt"sv,  "random"sv, "grid"sv};
constexpr std::array goals{"lean"sv, "red"sv, "green"sv};
constexpr std::array scores{"last"sv, "best"sv, "mean"sv};
constexpr std::array directions{"maximize"sv, "minimize"sv};
constexpr std::array pausings{"free"sv, "restart"sv, "never"sv};

template <typename Enum>
Enum parse(std::string_view what, std::span<const std::string_view> names, std::string_view name) {
  const auto found = std::ranges::find(names, lower(trim(name)));
  if (found == names.end()) {
    throw UsageError("there is no {} '{}'. Use one of: {}.", what, name, fmt::join(names, ", "));
  }
  return static_cast<Enum>(found - names.begin());
}

void check_range(std::string_view name, int value, int least, int most) {
  if (value < least) throw UsageError("{} must be at least {}, not {}.", name, least, value);
  if (value > most) throw UsageError("{} must be at most {}, not {}.", name, most, value);
}

}  // namespace

Algorithm parse_algorithm(std::string_view name) {
  return parse<Algorithm>("algorithm", algorithms, name);
}
Goal parse_goal(std::string_view name) { return parse<Goal>("goal", goals, name); }
Score parse_score(std::string_view name) { return parse<Score>("score", scores, name); }
Direction parse_direction(std::string_view name) {
  return parse<Direction>("direction", directions, name);
}
Pausing parse_pausing(std::string_view name) { return parse<Pausing>("pausing", pausings, name); }

std::string_view to_string(Algorithm algorithm) { return algorithms.at(size_t(algorithm)); }
std::string_view to_string(Goal goal) { return goals.at(size_t(goal)); }
std::string_view to_string(Score score) { return scores.at(size_t(score)); }

void check(const Options& options) {
  constexpr int many = Options::epoch_limit;
  if (options.max_epochs != 0) check_range("max_epochs", options.max_epochs, 1, many);
  check_range("min_epochs", options.min_epochs, 1, many);
  check_range("eta", options.eta, 2, 1000);
  check_range("population", options.population, 2, 10'000);
  check_range("workers", options.workers, 1, many);
  if (options.trials) check_range("trials", *options.trials, 1, many);
  if (options.max_epochs > 0 && options.min_epochs > options.max_epochs) {
    throw UsageError("min_epochs ({}) is above max_epochs ({}). Lower it.", options.min_epochs,
                     options.max_epochs);
  }
  if (options.budget && !(options.budget->value > 0)) {
    throw UsageError("the budget must be above 0 J, not {} J.", options.budget->value);
  }
  if (options.target && !std::isfinite(*options.target)) {
    throw UsageError("the target must be a finite score, not {}.", *options.target);
  }
  if (!(options.tolerance >= 0) || options.tolerance >= 1) {
    throw UsageError("the tolerance is a share from 0 to below 1, not {}. For 1%, use 0.01.",
                     options.tolerance);
  }
}

}  // namespace leanwatt::tune
