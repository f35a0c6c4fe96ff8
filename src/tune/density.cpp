// BOHB's sampler (Falkner et al., 2018), with the model and defaults of HpBandSter: one kernel
// density for the good configurations at a rung, and one for the rest.

#include <Eigen/Core>
#include <algorithm>
#include <boost/random/normal_distribution.hpp>
#include <cmath>
#include <map>
#include <numbers>
#include <ranges>

#include "tune/judge.h"
#include "tune/search.h"

namespace leanwatt::tune {
namespace {

constexpr size_t good_percent = 15;
constexpr int candidates = 64;
constexpr double random_fraction = 1.0 / 3;
constexpr double bandwidth_factor = 3;
constexpr double least_bandwidth = 1e-3;
constexpr double least_density = 1e-32;
/// A rung keeps so many results, so that a proposal takes no longer in a long study.
constexpr size_t most_results = 256;

/// Our stream as a standard engine.
struct Engine {
  using result_type = uint64_t;
  static constexpr uint64_t min() { return 0; }
  static constexpr uint64_t max() { return UINT64_MAX; }
  uint64_t operator()() const { return random->bits(); }
  Random* random;
};

/// A product of Gaussian kernels for ranges and Aitchison-Aitken kernels for unordered choices.
/// Those are given by their number, and ranges by their position.
class Density {
 public:
  Density(std::span<const Axis> axes, std::vector<Point> points)
      : axes_(axes), points_(std::move(points)) {
    const auto count = static_cast<double>(points_.size());
    const double reference = 1.06 * std::pow(count, -1.0 / (4.0 + axes.size()));
    for (size_t i = 0; i < axes.size(); ++i) {
      double sum = 0;
      double squares = 0;
      for (const Point& point : points_) {
        sum += point[i];
        squares += point[i] * point[i];
      }
      const double deviation = std::sqrt(std::max(squares - sum * sum / count, 0.0) / count);
      double width = std::max(reference * deviation, least_bandwidth);
      if (axes[i].ordered()) {
        weights_.push_back(0.5 / (width * width));
        log_peak_ -= std::log(width * std::sqrt(2 * std::numbers::pi));
      } else {
        const double others = std::max<double>(axes[i].levels() - 1, 1);
        width = std::min(width, others / (others + 1));  // there, every choice is as likely
        weights_.push_back(std::log((1 - width) * others / width));
        log_peak_ += std::log(1 - width);
      }
      widths_.push_back(width);
    }
    for (const auto chunk : points_ | std::views::chunk(Block::SizeAtCompileTime)) {
      for (size_t i = 0; i < axes.size(); ++i) {
        std::ranges::transform(chunk, blocks_.emplace_back(Block::Zero()).begin(),
                               [i](const Point& point) { return point[i]; });
      }
    }
  }

  /// Once the density is known to exceed `enough`, it may give any value above that.
  [[nodiscard]] double at(const Point& point, double enough = INFINITY) const {
    const auto count = static_cast<Eigen::Index>(points_.size());
    double sum = 0;
    auto block = blocks_.begin();
    for (Eigen::Index left = count; left > 0 && sum <= enough; left -= Block::SizeAtCompileTime) {
      Block falls = Block::Zero();
      for (size_t i = 0; i < point.size(); ++i) {
        falls += weights_[i] * (*block++ - static_cast<float>(point[i])).square().min(1.F);
      }
      falls.tail(std::max<Eigen::Index>(falls.size() - left, 0)) = INFINITY;
      const float least = falls.minCoeff();
      sum += std::exp(log_peak_ - least) * (least - falls).max(negligible).exp().sum() / count;
    }
    return std::max(sum, least_density);
  }

  [[nodiscard]] Point draw(Random& random) const {
    Engine engine{&random};
    boost::random::normal_distribution normal;  // a ziggurat, several times as fast as our own
    Point point = points_[random.below(points_.size())];
    for (size_t i = 0; i < point.size(); ++i) {
      if (!axes_[i].ordered()) {
        if (random.uniform() < widths_[i]) point[i] = random.below(axes_[i].levels());
        continue;
      }
      const double centre = point[i];
      do {
        point[i] = centre + bandwidth_factor * widths_[i] * normal(engine);
      } while (point[i] < 0 || point[i] > 1);
    }
    return point;
  }

 private:
  /// One coordinate of so many points as fit the registers.
  using Block = Eigen::Array<float, 16, 1>;
  /// An exponent this far below the largest does not show in a sum.
  static constexpr float negligible = -30;

  std::span<const Axis> axes_;
  std::vector<Point> points_;
  std::vector<Block> blocks_;
  std::vector<double> widths_;
  std::vector<float> weights_;
  double log_peak_ = 0;
};

class DensitySampler final : public Sampler {
 public:
  explicit DensitySampler(const History& history)
      : history_(history), axes_(history.cube().axes()) {}

  std::optional<Config> propose(Random& random) override {
    if (modelled_ == 0 || random.uniform() < random_fraction) return history_.draw(random);
    if (!good_) fit();
    std::optional<Config> best;
    double lowest = INFINITY;
    for (int i = 0; i < candidates; ++i) {
      Point point = good_->draw(random);
      const double good = good_->at(point);
      const double ratio = bad_->at(point, lowest * good) / good;
      if (!(ratio < lowest)) continue;
      for (size_t k = 0; k < point.size(); ++k) {
        if (!axes_[k].ordered()) point[k] = (point[k] + 0.5) / axes_[k].levels();
      }
      Config config = history_.cube().config(std::move(point));
      if (!history_.allows(config)) continue;
      best = std::move(config);
      lowest = ratio;
    }
    return best ? best : history_.draw(random);
  }

  void learn(TrialId trial, int epoch, double rank) override {
    auto& results = rungs_[epoch];
    results.emplace_back(rank, trial);
    if (results.size() > std::max(most_results, 4 * least_points())) {
      results.erase(results.begin() + (std::ranges::min_element(results) == results.begin()));
    }
    if (results.size() < 2 * least_points() || epoch < modelled_) return;
    modelled_ = epoch;
    good_.reset();
  }

 private:
  [[nodiscard]] size_t least_points() const { return axes_.size() + 1; }

  void fit() {
    std::vector<Entry> results = rungs_[modelled_];
    std::ranges::sort(results);
    const size_t good = std::max(least_points(), good_percent * results.size() / 100);
    const size_t bad = std::max(least_points(), (100 - good_percent) * results.size() / 100);
    Random random(history_.options().seed, ~results.size());
    good_.emplace(axes_, points(std::span(results).first(good), random));
    bad_.emplace(axes_, points(std::span(results).subspan(good) | std::views::take(bad), random));
  }

  /// An inactive parameter borrows its value from another row, or else is drawn.
  [[nodiscard]] std::vector<Point> points(std::span<const Entry> results, Random& random) const {
    std::vector<Point> rows;
    for (const auto& [rank, trial] : results) {
      rows.push_back(history_.cube().point(history_.trial(trial).config));
    }
    for (size_t i = 0; i < axes_.size(); ++i) {
      std::vector<double> known;
      for (const Point& row : rows) {
        if (!std::isnan(row[i])) known.push_back(row[i]);
      }
      for (Point& row : rows) {
        if (std::isnan(row[i])) {
          row[i] = known.empty() ? random.uniform() : known[random.below(known.size())];
        }
        if (!axes_[i].ordered()) row[i] = std::floor(row[i] * axes_[i].levels());
      }
    }
    return rows;
  }

  const History& history_;
  std::span<const Axis> axes_;
  /// The results at each rung's epoch, and the largest epoch that has enough for a model.
  std::map<int, std::vector<Entry>> rungs_;
  int modelled_ = 0;
  std::optional<Density> good_;
  std::optional<Density> bad_;
};

}  // namespace

std::unique_ptr<Sampler> density_sampler(const History& history) {
  return std::make_unique<DensitySampler>(history);
}

}  // namespace leanwatt::tune
