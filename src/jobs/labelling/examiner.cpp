#include "jobs/labelling/examiner.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ranges>

#include "active/settling.h"

namespace leanwatt::jobs::labelling {
namespace {

/// More labels have stopped helping if doubling them has gained less F1 than this,
constexpr double least_gain = 0.01;
/// and the predictions agree this well with those before the latest quarter of the labels.
constexpr double least_kappa = 0.9;

using Predictions = std::unordered_map<size_t, int>;

std::vector<stats::Verdict> verdicts(const Snapshot& snapshot, const Predictions& predicted) {
  std::vector<stats::Verdict> all;
  for (const Audit::Drawn& drawn : snapshot.audit) {
    if (drawn.is_held_out) all.emplace_back(*drawn.label, predicted.at(drawn.text));
  }
  return all;
}

double agreement(const Predictions& before, const Predictions& now) {
  std::vector<int> first;
  std::vector<int> second;
  for (const auto& [text, label] : before) {
    if (!now.contains(text)) continue;
    first.push_back(label);
    second.push_back(now.at(text));
  }
  return active::kappa(first, second);
}

std::vector<Findings::Class> judge_classes(const Snapshot& snapshot, const Predictions& predicted,
                                           size_t rows, const Corpus& corpus) {
  std::vector<stats::Draw> draws;
  draws.reserve(snapshot.audit.size());
  for (const Audit::Drawn& drawn : snapshot.audit) {
    draws.emplace_back(drawn.lot, corpus[drawn.text].rows, predicted.at(drawn.text), drawn.label);
  }
  const size_t count = snapshot.offered.size();
  const auto shares = stats::class_shares(draws, count, static_cast<double>(rows));
  std::vector<Findings::Class> classes(count);
  std::vector<double> found(count);
  for (const auto& [truth, answer] : verdicts(snapshot, predicted)) {
    ++classes[truth].audited;
    found[truth] += truth == answer ? 1 : 0;
  }
  for (size_t i = 0; i < count; ++i) {
    classes[i].share = shares[i];
    if (classes[i].audited < Findings::fewest_to_judge) continue;
    classes[i].recall = stats::proportion(found[i], static_cast<double>(classes[i].audited));
  }
  return classes;
}

}  // namespace

bool Examiner::can_examine(const Snapshot& snapshot) {
  const size_t audited = std::ranges::count(snapshot.audit, true, &Audit::Drawn::is_held_out);
  return !snapshot.training.empty() &&
         audited >= stats::fewest_verdicts(std::ranges::count(snapshot.known, true));
}

const Examiner::Stage& Examiner::stage(const Snapshot& snapshot, size_t labels, Stage& kept,
                                       bool predicts_all) {
  const auto training = std::span(snapshot.training).first(labels);
  const auto is_same = [](const active::Example& a, const active::Example& b) {
    return a.item == b.item && a.label == b.label;
  };
  const auto is_covered = [&](const Audit::Drawn& drawn) {
    return (!drawn.is_held_out && !predicts_all) || kept.predicted.contains(drawn.text);
  };
  if (std::ranges::equal(training, kept.training, is_same) &&
      std::ranges::all_of(snapshot.audit, is_covered)) {
    return kept;
  }
  const std::vector<size_t> texts(std::from_range,
                                  snapshot.audit | std::views::transform(&Audit::Drawn::text));
  const std::vector<int> predicted = bench_->predict(training, texts);
  kept = {{training.begin(), training.end()}};
  for (size_t i = 0; i < texts.size(); ++i) kept.predicted[texts[i]] = predicted[i];
  return kept;
}

Findings Examiner::examine(const Snapshot& snapshot) {
  if (!can_examine(snapshot)) return {};
  const size_t labels = snapshot.training.size();
  const Predictions& now = stage(snapshot, labels, present_, true).predicted;
  const auto f1_of = [&](const Predictions& predicted) {
    return stats::macro_f1(verdicts(snapshot, predicted), snapshot.known);
  };
  Findings findings{.audited = verdicts(snapshot, now).size(),
                    .classes = judge_classes(snapshot, now, rows_, bench_->corpus())};
  std::optional<double> at_half;
  double kappa = 0;
  for (int power = 0;; ++power) {
    const auto size = static_cast<size_t>(std::lround(8 * std::pow(std::numbers::sqrt2, power)));
    if (size >= labels) break;
    const Predictions& then = stage(snapshot, size, earlier_[size], false).predicted;
    findings.curve.push_back({size, f1_of(then)});
    if (2 * size <= labels) at_half = findings.curve.back().f1.value;
    if (4 * size <= 3 * labels) kappa = agreement(then, now);
  }
  findings.curve.push_back({labels, f1_of(now)});
  findings.has_levelled =
      at_half && findings.curve.back().f1.value - *at_half < least_gain && kappa >= least_kappa;
  return findings;
}

}  // namespace leanwatt::jobs::labelling
