#pragma once

#include <memory>
#include <span>
#include <vector>

#include "tune/axis.h"
#include "tune/trial.h"

namespace leanwatt::tune {

/// A place on a learning curve.
struct Site {
  Point point;
  /// From 0 at a trial's first result to 1 at the last epoch.
  double maturity = 0;
  /// Sites of one trial share its luck. A trial that has not started has a number of its own.
  TrialId trial = 0;
};

struct Belief {
  double mean = 0;
  double deviation = 0;
};

/// A Gaussian process over configurations and epochs, for values of about unit spread: a Matern
/// kernel with a length scale for each parameter, trends, each trial's own luck, and noise.
class GaussianProcess {
 public:
  /// A whole training is `epochs` times as long as the first look at a trial.
  GaussianProcess(std::span<const Axis> axes, double epochs);
  ~GaussianProcess();

  /// Conditions on `values` at the first sites. Any further sites have results on their way: they
  /// narrow beliefs without moving them. Before that, the kernel's own settings take `steps` steps
  /// towards the most probable ones, from where the last call left them.
  void fit(std::span<const Site> sites, std::span<const double> values, int steps);

  [[nodiscard]] std::vector<Belief> predict(std::span<const Site> sites) const;

 private:
  struct Model;
  std::unique_ptr<Model> model_;
};

}  // namespace leanwatt::tune
