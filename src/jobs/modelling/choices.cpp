#include "jobs/modelling/choices.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/text.h"

namespace leanwatt::jobs {
namespace {

// In the order of their enums.
using Names = std::array<std::string_view, 3>;
constexpr Names optimizers = {"adam", "rmsprop", "sgd"};
constexpr Names devices = {"auto", "cpu", "cuda"};

size_t position(std::string_view flag, std::string_view name, const Names& names) {
  const auto found = std::ranges::find(names, lower(name));
  if (found != names.end()) return found - names.begin();
  throw UsageError("{} {}: it must be one of {}.", flag, name, fmt::join(names, ", "));
}

}  // namespace

models::OptimizerKind parse_optimizer(std::string_view name) {
  return static_cast<models::OptimizerKind>(position("--optimizer", name, optimizers));
}

std::string optimizer_name(models::OptimizerKind kind) {
  return std::string(optimizers.at(static_cast<size_t>(kind)));
}

models::Device parse_device(std::string_view name) {
  return static_cast<models::Device>(position("--device", name, devices));
}

}  // namespace leanwatt::jobs
