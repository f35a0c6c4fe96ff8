#include "jobs/simulating/options.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "jobs/modelling/families.h"

namespace leanwatt::jobs {

Amount Amount::parse(std::string_view option, std::string_view text) {
  const bool is_percent = trim(text).ends_with('%');
  const double value =
      parse_number(is_percent ? text.substr(0, text.rfind('%')) : text).value_or(0);
  if (is_percent && value > 0 && value <= 100) return {value / 100, true};
  if (!is_percent && value > 0 && value < 1) return {value, true};
  if (!is_percent && value >= 2 && value == std::floor(value)) return {value, false};
  throw UsageError(
      "{} {}: give 2 or more rows, such as 500, or a share of the pool up to 100%, such as 10%.",
      option, text);
}

size_t Amount::of(size_t pool) const {
  const auto all = static_cast<double>(pool);
  return static_cast<size_t>(std::min(is_share ? value * all + 1e-6 : value, all));
}

ActiveRecipe parse_recipe(std::string_view name) {
  if (lower(name) == "lean") return ActiveRecipe::lean;
  if (lower(name) == "paper") return ActiveRecipe::paper;
  throw UsageError("there is no recipe '{}'. Choose lean or paper.", name);
}

void SimulateOptions::check() const {
  constexpr int most_repeats = 100;
  if (repeats < 1 || repeats > most_repeats) {
    throw UsageError("--repeats is {}, but must be from 1 to {}.", repeats, most_repeats);
  }
  if (step && *step < 1) throw UsageError("--step is {}, but must be 1 or more.", *step);
  if (rows && *rows < 1) throw UsageError("--rows is {}, but must be 1 or more.", *rows);
  if (name && name->empty()) throw UsageError("a simulation's name cannot be empty.");
  if (model && family_of(*model) != Family::encoder) {
    throw UsageError("--model {}: a simulation fine-tunes an encoder, such as {}.", *model,
                     default_encoder);
  }
  if (recipe == ActiveRecipe::paper && (stream || embedder)) {
    throw UsageError("{} belongs to --recipe lean. Leave one of them out.",
                     stream ? "--stream" : "--embedder");
  }
  if (recipe == ActiveRecipe::lean && int8) {
    throw UsageError("--int8 belongs to --recipe paper, as lean always uses int8. Leave it out.");
  }
}

}  // namespace leanwatt::jobs
