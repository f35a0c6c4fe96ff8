#include "tune/cost_model.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "tune/costs.h"

namespace leanwatt::tune {
namespace {

constexpr size_t most_trials = 40;
/// A longer list's choices share these features.
constexpr int64_t most_choices = 12;
/// How far a parameter's effect on the first epoch may differ from that on later ones.
constexpr double difference = 0.5;
constexpr double noise_variance = 0.05;
/// Large, so that the ridge leaves the intercept free.
constexpr double features_constant = 10;

struct Sample {
  TrialId trial = 0;
  bool later = false;
  Stretch stretch;
};

std::vector<Sample> samples_of(const History& history, std::span<const TrialId> trials) {
  std::vector<Sample> samples;
  for (const bool later : {false, true}) {
    size_t taken = 0;
    for (const TrialId trial : trials | std::views::reverse) {
      const Progress& progress = history.progress(trial);
      const Stretch& stretch = later ? progress.steady : progress.opening;
      // A process's first trial also pays for loading libraries and data.
      if (stretch.epochs == 0 || (trial == 0 && !later && taken > 0)) continue;
      samples.push_back({trial, later, stretch});
      if (++taken == most_trials) break;
    }
  }
  return samples;
}

}  // namespace

CostModel::CostModel(const History& history, std::span<const TrialId> trials) : history_(&history) {
  const auto samples = samples_of(history, trials);
  const Eigen::Index count = std::ssize(samples);
  const Eigen::Index width = std::ssize(features(Point(history.cube().axes().size(), NAN)));
  first_ = later_ = std::vector<double>(width);
  std::vector<double> costs;
  for (const Sample& sample : samples) {
    if (sample.stretch.energy > 0) costs.push_back(sample.stretch.energy / sample.stretch.epochs);
  }
  if (costs.empty()) return;
  const double typical = median(costs);
  floor_ = std::ranges::min(costs) / 2;

  Eigen::MatrixXd x = Eigen::MatrixXd::Zero(2 * width, count);
  Eigen::VectorXd y(count);
  for (Eigen::Index i = 0; i < count; ++i) {
    const auto row = features(history.cube().point(history.trial(samples[i].trial).config));
    x.col(i).head(width) = Eigen::Map<const Eigen::VectorXd>(row.data(), width);
    if (samples[i].later) x.col(i).tail(width) = difference * x.col(i).head(width);
    y[i] = std::log(per_epoch(samples[i].stretch) / typical);
  }
  Eigen::MatrixXd gram = x.transpose() * x;
  gram.diagonal().array() += noise_variance;
  const Eigen::VectorXd weights = x * gram.llt().solve(y);
  for (Eigen::Index i = 0; i < width; ++i) {
    first_[i] = weights[i] + (i == 0 ? std::log(typical) / features_constant : 0);
    later_[i] = first_[i] + difference * weights[width + i];
  }
}

std::vector<double> CostModel::features(const Point& point) const {
  std::vector<double> row{features_constant};
  row.reserve(first_.size());
  const auto axes = history_->cube().axes();
  for (size_t i = 0; i < axes.size(); ++i) {
    const bool active = !std::isnan(point[i]);
    if (axes[i].ordered()) {
      const double x = active ? point[i] - 0.5 : 0;
      row.insert(row.end(), {x, x * x});
      continue;
    }
    const int64_t choice = active ? static_cast<int64_t>(point[i] * axes[i].levels()) : -1;
    for (int64_t k = 0; k < std::min(axes[i].levels(), most_choices); ++k) {
      row.push_back(choice % most_choices == k ? 0.4 : 0);
    }
  }
  return row;
}

double CostModel::per_epoch(const Stretch& stretch) const {
  return std::max(stretch.energy / stretch.epochs, floor_);
}

Price CostModel::price(const Point& point) const {
  const auto row = features(point);
  const auto predict = [&](const std::vector<double>& weights) {
    return std::exp(std::inner_product(row.begin(), row.end(), weights.begin(), 0.0));
  };
  return {predict(first_), predict(later_)};
}

Price CostModel::price(TrialId trial) const {
  const Progress& progress = history_->progress(trial);
  Price result = price(history_->cube().point(history_->trial(trial).config));
  if (progress.steady.epochs > 0) {
    result.epoch = per_epoch(progress.steady);
  } else if (progress.opening.epochs > 0) {
    const double surprise = per_epoch(progress.opening) / result.first;
    result.epoch *= std::pow(surprise, std::min(result.epoch / result.first, 1.0));
  }
  return result;
}

}  // namespace leanwatt::tune
