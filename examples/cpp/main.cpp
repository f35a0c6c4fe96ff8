// Tunes a logistic regression under an energy budget, and records what that cost in the ledger.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <span>
#include <vector>

#include "jobs/measure/meter.h"
#include "tune/study.h"

namespace {

using Vector = std::array<double, 32>;

struct Example {
  Vector features;
  bool label = false;
};

double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

std::vector<Example> make_examples(size_t count, unsigned seed) {
  std::mt19937 random(seed);
  std::normal_distribution normal;
  std::vector<Example> examples(count);
  for (auto& [features, label] : examples) {
    for (double& feature : features) feature = normal(random);
    label = features[0] - features[1] + 0.3 * normal(random) > 0;
  }
  return examples;
}

void train_one_epoch(Vector& weights, std::span<const Example> examples, double rate,
                     double decay) {
  for (const auto& [features, label] : examples) {
    const double error = 1 / (1 + std::exp(-dot(weights, features))) - (label ? 1 : 0);
    for (size_t i = 0; i < weights.size(); ++i) {
      weights[i] -= rate * (error * features[i] + decay * weights[i]);
    }
  }
}

double accuracy(const Vector& weights, std::span<const Example> examples) {
  double right = 0;
  for (const auto& [features, label] : examples) right += (dot(weights, features) > 0) == label;
  return right / static_cast<double>(examples.size());
}

}  // namespace

int main() {
  using namespace leanwatt;
  const std::vector<Example> examples = make_examples(6000, 1);
  const auto training = std::span(examples).first(5000);
  const auto validation = std::span(examples).last(1000);

  jobs::Meter meter("logistic", "tune_from_cpp", {.country = "DE"});
  const tune::Space space(
      {tune::parse_parameter("rate=log:1e-4:1"), tune::parse_parameter("decay=log:1e-6:1e-1")});
  tune::Study study(space, {.max_epochs = 10, .budget = Joules{20}, .trials = 12});

  std::map<tune::TrialId, Vector> models;
  Joules billed;
  const auto newly_spent = [&] {
    const Joules before = billed;
    return (billed = std::max(billed, meter.read().energy.total())) - before;
  };
  while (const auto job = study.ask()) {
    study.thought(newly_spent());
    Vector& weights = models[job->trial];
    for (int epoch = job->start + 1; epoch <= job->until; ++epoch) {
      train_one_epoch(weights, training, job->config[0], job->config[1]);
      const double score = accuracy(weights, validation);
      study.tell(job->trial, epoch, score, newly_spent());
    }
    for (const tune::TrialId trial : study.take_released()) models.erase(trial);
  }

  const tune::Outcome best = study.best().value();
  const tune::Config& config = study.trials()[best.trial].config;
  fmt::println("accuracy {:.3f} with rate {:.2g} and decay {:.2g}, after {} epochs", best.value,
               config[0], config[1], best.epochs);
  fmt::println("{}", summary(meter.stop()));
}
