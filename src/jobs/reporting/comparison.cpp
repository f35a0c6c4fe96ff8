#include "jobs/reporting/comparison.h"

#include <algorithm>
#include <ranges>

#include "core/error.h"

namespace leanwatt::jobs {
namespace {

using Level = std::vector<Column> Sample::*;

auto all_samples(std::span<const Group> groups) {
  return groups | std::views::transform(&Group::samples) | std::views::join;
}

/// The name that the scores have in common. "score" gives way to a metric's own name.
std::string score_of(std::span<const Group> groups) {
  std::set<std::string> names;
  for (const Sample& sample : all_samples(groups)) names.insert(sample.score);
  if (names.contains("")) return "";
  names.erase("score");
  return names.size() == 1 ? *names.begin() : "score";
}

/// Nothing if a sample lacks the column.
std::optional<Contrast> contrast(const Comparison& comparison, Level level, const std::string& name,
                                 uint64_t seed) {
  Contrast result{name};
  size_t fewest = SIZE_MAX;
  size_t most = 0;
  for (const Group& group : comparison.groups) {
    std::vector<double>& values = result.values.emplace_back();
    for (const Sample& sample : group.samples) {
      const Column* own =
          find_column(sample.*level, name == comparison.score ? sample.score : name);
      if (own == nullptr) return std::nullopt;
      values.append_range(own->values);
    }
    std::erase_if(values, [](double value) { return std::isnan(value); });
    fewest = std::min(fewest, values.size());
    most = std::max(most, values.size());
  }
  for (const std::vector<double>& values : result.values) {
    result.summaries.push_back(stats::summarize(values));
    result.changes.push_back(result.changes.empty()
                                 ? stats::Change{}
                                 : stats::change(result.values.front(), values, Random(seed)));
  }
  if (fewest > 0 && most > 1) {
    result.test = result.values.size() == 2
                      ? stats::mann_whitney(result.values[0], result.values[1])
                      : stats::kruskal_wallis(result.values);
  }
  return result;
}

std::vector<Contrast> contrasts(const Comparison& comparison, Level level, uint64_t seed) {
  std::vector<std::string> names{energy_column, carbon_column, comparison.score};
  const Sample& first = comparison.groups.front().samples.front();
  for (const Column& column : first.*level) {
    if (!comparison.score.empty() && column.name == first.score) continue;
    names.push_back(column.name);
  }
  std::vector<Contrast> found;
  for (const std::string& name : names) {
    if (std::ranges::contains(found, name, &Contrast::column)) continue;
    if (auto one = contrast(comparison, level, name, seed)) found.push_back(*std::move(one));
  }
  return found;
}

}  // namespace

std::string source_of(std::span<const Group> groups) {
  std::set<std::string> sources;
  for (const Sample& sample : all_samples(groups)) {
    if (sample.sources.empty()) return "";
    sources.insert_range(sample.sources);
  }
  return sources.size() == 1 ? *sources.begin() : "mixed";
}

std::vector<Group> named_groups(std::span<const std::string> arguments, Archive& archive,
                                const FileOptions& options) {
  if (arguments.size() < 2) {
    throw UsageError("give two or more studies or CSV files, as in: leanwatt compare red green");
  }
  std::vector<Group> groups;
  for (const std::string& argument : arguments) {
    std::optional<Group> group = find_group(argument, archive, options);
    if (!group) {
      throw UsageError(
          "'{}' names neither files nor studies in {}. `leanwatt runs` lists the studies, as runs "
          "of the kind tune.",
          argument, ledger_folder(archive.settings()).string());
    }
    groups.push_back(*std::move(group));
  }
  return groups;
}

Comparison compare(std::vector<Group> groups, uint64_t seed) {
  tell_apart(groups);
  Comparison comparison{.groups = std::move(groups)};
  comparison.score = score_of(comparison.groups);
  comparison.per_trial = contrasts(comparison, &Sample::trials, seed);
  comparison.per_study = contrasts(comparison, &Sample::totals, seed);
  if (comparison.per_trial.empty()) {
    throw UsageError(
        "they have no column of numbers in common. Give each file energy_wh, co2e_g or a score.");
  }
  comparison.cautions = cautions_about(comparison);
  comparison.answer = answer_of(comparison);
  return comparison;
}

}  // namespace leanwatt::jobs
