#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "jobs/reporting/comparison.h"

namespace leanwatt::jobs {
namespace {

using Words = std::set<std::string>;

/// Closer than this, two totals or two prices count as equal.
constexpr double equal_totals = 1.1;
constexpr double equal_prices = 1.02;
constexpr size_t enough_repeats = 5;

/// "x in a and b; y in c", where the samples give more than one word between them.
std::optional<std::string> differing(const Comparison& comparison, const auto& words_of) {
  std::map<std::string, Words> groups_with;
  for (const Group& group : comparison.groups) {
    for (const Sample& sample : group.samples) {
      for (const std::string& word : words_of(sample)) groups_with[word].insert(group.name);
    }
  }
  if (groups_with.size() < 2) return std::nullopt;
  std::vector<std::string> parts;
  parts.reserve(groups_with.size());
  for (const auto& [word, names] : groups_with) {
    parts.push_back(fmt::format("{} in {}", word, fmt::join(names, " and ")));
  }
  return fmt::to_string(fmt::join(parts, "; "));
}

/// Grams a kWh, with the PUE.
std::optional<double> price_of(const Sample& sample) {
  const Column* energy = find_column(sample.totals, energy_column);
  const Column* carbon = find_column(sample.totals, carbon_column);
  if (energy == nullptr || carbon == nullptr || energy->values[0] <= 0) return std::nullopt;
  return carbon->values[0] / energy->values[0] * 1000;
}

void note_unfairness(const Comparison& comparison, std::vector<Caution>& cautions) {
  const auto check = [&](fmt::format_string<const std::string&> text, const auto& words_of) {
    if (const auto found = differing(comparison, words_of)) {
      cautions.push_back({fmt::format(text, *found), true});
    }
  };
  check("The hardware differs ({}), which changes the energy by itself.",
        [](const Sample& sample) { return sample.hardware; });
  check("A measurement stands against an estimate ({}). An estimate may be off twofold or more.",
        [](const Sample& sample) { return sample.sources; });
  check("The scores are of different metrics ({}).", [](const Sample& sample) {
    return sample.score.empty() || sample.score == "score" ? Words{} : Words{sample.score};
  });
  check("The scores point in different directions ({}).", [](const Sample& sample) {
    return Words{sample.direction == tune::Direction::minimize ? "minimised" : "maximised"};
  });
  std::optional<double> first;
  check(
      "Carbon was priced differently ({}), so compare the energy, or give all studies one "
      "--intensity and --pue.",
      [&](const Sample& sample) {
        const std::optional<double> price = price_of(sample);
        if (!price) return Words{};
        if (!first) first = price;
        const bool same = std::max(*price, *first) <= std::min(*price, *first) * equal_prices;
        return Words{fmt::format("{:.0f} g/kWh", same ? *first : *price)};
      });
}

void note_budgets(const Comparison& comparison, std::span<const PastStudy* const> studies,
                  std::vector<Caution>& cautions) {
  Words budgets;
  std::set<double> totals;
  size_t ended = 0;
  for (const PastStudy* past : studies) {
    if (!past->spent_budget) continue;
    budgets.insert(*past->spent_budget);
    totals.insert(past->bill.energy.total().value);
    ++ended;
  }
  if (ended == 0) return;
  if (ended == studies.size() && ended >= comparison.groups.size() &&
      (budgets.size() == 1 || *totals.rbegin() <= *totals.begin() * equal_totals)) {
    cautions.push_back({fmt::format(
        "Every study spent an equal budget ({}), so total energy and CO2e are equal by design, "
        "and show no saving. Compare the scores.",
        fmt::join(budgets, ", "))});
    return;
  }
  const auto found = differing(comparison, [](const Sample& sample) {
    return Words{sample.study != nullptr ? sample.study->spent_budget.value_or("no budget")
                                         : "no budget"};
  });
  cautions.push_back({fmt::format("The budgets that ended the studies differ ({}), so the totals "
                                  "show the budgets more than the methods.",
                                  found.value_or("")),
                      true});
}

void note_studies(std::span<const PastStudy* const> studies, std::vector<Caution>& cautions) {
  Words tasks;
  Words unfinished;
  Words twice;
  std::set<const PastStudy*> seen;
  size_t failed = 0;
  for (const PastStudy* past : studies) {
    tasks.insert(past->task);
    if (past->state != RunState::done) unfinished.insert(past->name);
    if (!seen.insert(past).second) twice.insert(past->name);
    failed +=
        std::ranges::count(past->study.trials(), tune::Trial::State::failed, &tune::Trial::state);
  }
  if (tasks.size() > 1) {
    cautions.push_back({"The studies differ in their command, search space or epochs."});
  }
  if (!unfinished.empty()) {
    cautions.push_back(
        {fmt::format("Not finished, so short of their totals: {}.", fmt::join(unfinished, ", ")),
         true});
  }
  if (!twice.empty()) {
    cautions.push_back({fmt::format("In more than one group, so set against themselves: {}.",
                                    fmt::join(twice, ", ")),
                        true});
  }
  if (failed > 0) {
    cautions.push_back(
        {fmt::format("Failed trials ({}) count in energy and CO2e, but have no score.", failed)});
  }
}

void note_missing_columns(const Comparison& comparison, std::vector<Caution>& cautions) {
  Words lacking;
  for (const Group& group : comparison.groups) {
    for (const Sample& sample : group.samples) {
      for (const char* column : {energy_column, carbon_column}) {
        if (find_column(sample.trials, column) == nullptr)
          lacking.insert(fmt::format("{} has no {}", sample.name, column));
      }
      if (sample.score.empty()) lacking.insert(sample.name + " has no score, or needs --metric");
    }
  }
  if (!lacking.empty())
    cautions.push_back(
        {fmt::format("Not every column can be compared: {}.", fmt::join(lacking, "; "))});
}

void note_repeats(const Comparison& comparison, std::vector<Caution>& cautions) {
  size_t fewest = SIZE_MAX;
  Words copied;
  Words mixed;
  for (const Group& group : comparison.groups) {
    fewest = std::min(fewest, group.samples.size());
    Words designs;
    std::set<std::pair<std::string, uint64_t>> draws;
    for (const Sample& sample : group.samples) {
      if (sample.study == nullptr) continue;
      designs.insert(sample.study->design);
      if (!draws.emplace(sample.study->design, sample.study->study.options().seed).second) {
        copied.insert(group.name);
      }
    }
    if (designs.size() > 1) mixed.insert(group.name);
  }
  if (!copied.empty()) {
    cautions.push_back(
        {fmt::format("Studies share a seed, so they are not independent repeats, in: {}.",
                     fmt::join(copied, ", "))});
  }
  if (!mixed.empty()) {
    cautions.push_back(
        {fmt::format("Repeats differ in more than their seed, which widens the spread, in: {}.",
                     fmt::join(mixed, ", "))});
  }
  if (fewest == 1) {
    cautions.push_back(
        {"A group of one study cannot show how far its totals vary by chance. `leanwatt tune "
         "--repeats 5` makes five."});
  } else if (fewest < enough_repeats) {
    cautions.push_back({fmt::format(
        "With only {} studies in a group, the totals' intervals are too narrow, and their tests "
        "weak.",
        fewest)});
  }
}

}  // namespace

std::vector<Caution> cautions_about(const Comparison& comparison) {
  std::vector<const PastStudy*> studies;
  for (const Group& group : comparison.groups) {
    for (const Sample& sample : group.samples) {
      if (sample.study != nullptr) studies.push_back(sample.study);
    }
  }
  std::vector<Caution> cautions;
  note_budgets(comparison, studies, cautions);
  note_unfairness(comparison, cautions);
  note_studies(studies, cautions);
  if (source_of(comparison.groups).empty()) {
    cautions.push_back(
        {"Without the columns `source` and `hardware`, a file does not say whether its energy was "
         "measured, or on what."});
  }
  note_missing_columns(comparison, cautions);
  note_repeats(comparison, cautions);
  return cautions;
}

}  // namespace leanwatt::jobs
