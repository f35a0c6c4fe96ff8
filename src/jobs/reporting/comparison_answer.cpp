#include <fmt/format.h>

#include <algorithm>

#include "jobs/reporting/comparison.h"

namespace leanwatt::jobs {
namespace {

/// Null if the groups do not share the column, or if one has no value in it.
const Contrast* find(std::span<const Contrast> contrasts, std::string_view column) {
  const auto found = std::ranges::find(contrasts, column, &Contrast::column);
  const bool usable = found != contrasts.end() &&
                      !std::ranges::contains(found->summaries, size_t{0}, &stats::Summary::count);
  return usable ? &*found : nullptr;
}

/// "28.7% less CO2e (95% interval -35.0% to -20.1%)".
std::string saving(const stats::Estimate& percent, std::string_view what) {
  std::string text = fmt::format("{:.1f}% {} {}", std::abs(percent.value),
                                 percent.value < 0 ? "less" : "more", what);
  if (std::isnan(percent.low)) return text;
  return text + fmt::format(" (95% interval {:+.1f}% to {:+.1f}%)", percent.low, percent.high);
}

}  // namespace

std::string answer_of(const Comparison& comparison) {
  const std::vector<Group>& groups = comparison.groups;
  // Single files are told by the trial, as the papers that print them do.
  const bool by_trial = std::ranges::all_of(groups, [](const Group& group) {
    return group.samples.size() == 1 && group.samples.front().study == nullptr;
  });
  const auto& contrasts = by_trial ? comparison.per_trial : comparison.per_study;
  const Contrast* energy = find(contrasts, energy_column);
  const Contrast* carbon = find(contrasts, carbon_column);
  const Contrast* score = find(contrasts, comparison.score);
  const Contrast* cost = carbon != nullptr && carbon->summaries[0].mean > 0 ? carbon : energy;
  if (cost == nullptr && score == nullptr) return "The groups share no score, energy or CO2e.";
  size_t chosen = 1;
  for (size_t i = 2; i < groups.size() && cost != nullptr; ++i) {
    if (cost->summaries[i].mean < cost->summaries[chosen].mean) chosen = i;
  }
  const size_t repeats = groups[chosen].samples.size();
  std::string text = by_trial      ? "In the mean trial, "
                     : repeats > 1 ? fmt::format("In the mean of {} studies, ", repeats)
                                   : "";
  text += groups[chosen].name;
  if (groups.size() > 2 && cost != nullptr) {
    text += fmt::format(" (the cheapest of {} contenders)", groups.size() - 1);
  }
  if (score != nullptr) {
    text += fmt::format(" reached {} {:.4g}", comparison.score, score->summaries[chosen].mean);
  }
  if (energy != nullptr || carbon != nullptr) {
    text += score != nullptr ? " for " : " took ";
    if (energy != nullptr) text += to_string(watt_hour * energy->summaries[chosen].mean);
    if (energy != nullptr && carbon != nullptr) text += " and ";
    if (carbon != nullptr) text += to_string(Grams{carbon->summaries[chosen].mean});
    const std::string source = source_of(groups);
    text += fmt::format(" ({})", source.empty() ? "as given" : source);
  }
  text += fmt::format(". Against {}, that is ", groups.front().name);
  const bool has_cost = cost != nullptr && !std::isnan(cost->changes[chosen].percent.value);
  if (has_cost) text += saving(cost->changes[chosen].percent, cost == carbon ? "CO2e" : "energy");
  if (score != nullptr) {
    const double difference = score->changes[chosen].difference.value;
    if (has_cost) text += " and ";
    text += difference == 0 ? "the same " + comparison.score
                            : fmt::format("{:.3g} {} {}", std::abs(difference),
                                          difference < 0 ? "lower" : "higher", comparison.score);
  }
  if (!has_cost && score == nullptr) text += "no figure";
  const bool unfair = std::ranges::any_of(comparison.cautions, &Caution::unfair);
  return text + (unfair ? ", but the comparison is not like for like." : ".");
}

}  // namespace leanwatt::jobs
