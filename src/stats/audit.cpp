#include "stats/audit.h"

#include <algorithm>
#include <array>
#include <cmath>

// Intervals of sums are recovered from those of their parts: each part's distance to its own limit
// stands in for its standard error, which keeps the skew of small counts.

namespace leanwatt::stats {
namespace {

constexpr double z = 1.959964;
constexpr Estimate any_share{0, 0, 1};

double square(double x) { return x * x; }

/// The squared distances from a sum to its limits.
struct Spread {
  double below = 0;
  double above = 0;

  void add(const Estimate& part, double factor) {
    (factor < 0 ? above : below) += square(factor * (part.value - part.low));
    (factor < 0 ? below : above) += square(factor * (part.high - part.value));
  }
};

/// A weighted share.
struct Tally {
  double hits = 0;
  double total = 0;
  double squares = 0;

  void add(bool is_hit, double weight) {
    hits += is_hit ? weight : 0;
    total += weight;
    squares += square(weight);
  }

  /// `worth` scales the effective size of the sample.
  [[nodiscard]] Estimate estimate(double worth, double if_empty) const {
    if (squares == 0) return {if_empty, any_share.low, any_share.high};
    const double size = worth * square(total) / squares;
    return proportion(size * (hits / total), size);
  }
};

struct Outcomes {
  double right = 0;
  /// Missed, or wrongly given this class.
  double wrong = 0;

  [[nodiscard]] double size() const { return 2 * right + wrong; }
  [[nodiscard]] double f1() const { return 2 * right / size(); }
};

/// The variance of the sum of the classes' F1, over the sum of their variances. A mistake lowers
/// the F1 of two classes at once, so it lies from 1 to 2.
double coupling(std::span<const Verdict> verdicts, std::span<const Outcomes> classes) {
  double apart = 0;
  double together = 0;
  for (const auto& [truth, predicted] : verdicts) {
    const Outcomes& one = classes[truth];
    const Outcomes& other = classes[predicted];
    if (truth == predicted) {
      apart += square(2 * (1 - one.f1()) / one.size());
    } else {
      apart += square(one.f1() / one.size()) + square(other.f1() / other.size());
      together += 2 * one.f1() / one.size() * other.f1() / other.size();
    }
  }
  return apart > 0 ? 1 + together / apart : 2;
}

}  // namespace

Estimate proportion(double hits, double trials) {
  if (trials <= 0) return any_share;
  const double share = hits / trials;
  const double centre = (hits + z * z / 2) / (trials + z * z);
  const double reach = z * std::sqrt(hits * (1 - share) + z * z / 4) / (trials + z * z);
  return {share, std::clamp(centre - reach, 0.0, share), std::clamp(centre + reach, share, 1.0)};
}

Estimate macro_f1(std::span<const Verdict> verdicts, const std::vector<bool>& known) {
  std::vector<Outcomes> classes(known.size());
  for (const auto& [truth, predicted] : verdicts) {
    ++(truth == predicted ? classes[truth].right : classes[truth].wrong);
    if (truth != predicted) ++classes[predicted].wrong;
  }
  double seen = 0;
  double unseen = 0;
  double sum = 0;
  // What the sum falls short by on average, which adds up over many small classes.
  double bias = 0;
  Spread spread;
  for (size_t i = 0; i < classes.size(); ++i) {
    if (classes[i].size() == 0) {
      unseen += known[i] ? 1 : 0;
      continue;
    }
    // F1 is a rising, concave function of the share of a class's outcomes that are right.
    const auto f1 = [](double share) { return 2 * share / (1 + share); };
    const double outcomes = classes[i].right + classes[i].wrong;
    const auto [share, low, high] = proportion(classes[i].right, outcomes);
    const double variance = share * (1 - share) / outcomes;
    // A sum is less skewed than its parts, so neither side is shorter than a normal interval's.
    const double normal = z * std::sqrt(variance) * 2 / square(1 + share);
    spread.below += square(std::max(f1(share) - f1(low), normal));
    spread.above += square(std::max(f1(high) - f1(share), normal));
    bias += 2 * variance / std::pow(1 + share, 3);
    sum += f1(share);
    ++seen;
  }
  if (seen == 0) return any_share;
  const double factor = coupling(verdicts, classes);
  const double low = std::clamp(sum + bias - std::sqrt(factor * spread.below), 0.0, sum);
  const double high = std::min(sum + bias + std::sqrt(factor * spread.above), seen);
  return {sum / seen, low / (seen + unseen), (high + unseen) / (seen + unseen)};
}

double draw_lot(double uniform, double rows) { return -std::log1p(-uniform) / rows; }

std::vector<Estimate> class_shares(std::span<const Draw> draws, size_t classes, double rows) {
  double last_labelled = 0;
  double last = 0;
  double rest = rows;
  for (const Draw& draw : draws) {
    last = std::max(last, draw.lot);
    if (!draw.truth) continue;
    last_labelled = std::max(last_labelled, draw.lot);
    rest -= draw.rows;
  }
  // The rows of labelled texts are known. Each draw stands for those of the rest by its odds of
  // having been left among them, which are about even for all but texts with many copies.
  std::vector<double> weights;
  for (const Draw& draw : draws) {
    const double x =
        std::max(draw.rows * (draw.truth ? last_labelled : last - last_labelled), 1e-9);
    weights.push_back(draw.truth ? x / std::expm1(std::min(x, 100.0)) : -x / std::expm1(-x));
  }
  // The rest is a finite sample too, and adds its own chance.
  const double worth = std::exp(-last_labelled);

  std::vector<Estimate> shares;
  std::vector<double> known(classes);
  double sum = 0;
  for (size_t c = 0; c < classes; ++c) {
    Tally named;
    std::array<Tally, 2> true_if_named;
    for (size_t i = 0; i < draws.size(); ++i) {
      named.add(draws[i].predicted == c, weights[i]);
      if (!draws[i].truth) continue;
      true_if_named[draws[i].predicted == c ? 1 : 0].add(draws[i].truth == c, weights[i]);
      if (draws[i].truth == c) known[c] += draws[i].rows;
    }
    const Estimate q = named.estimate(worth, 0);
    const Estimate kept = true_if_named[1].estimate(worth, 0.5);
    const Estimate missed = true_if_named[0].estimate(worth, 0.5);
    Spread spread;
    spread.add(q, kept.value - missed.value);
    spread.add(kept, q.value);
    spread.add(missed, 1 - q.value);
    const double value = q.value * kept.value + (1 - q.value) * missed.value;
    shares.push_back({value, value - std::sqrt(spread.below), value + std::sqrt(spread.above)});
    sum += value;
  }
  for (size_t c = 0; c < classes; ++c) {
    const auto whole = [&](double share) {
      return (known[c] + rest * std::clamp(share, 0.0, 1.0)) / rows;
    };
    const auto [value, low, high] = shares[c];
    shares[c] = {whole(value / sum), whole(std::min(low, value / sum)),
                 whole(std::max(high, value / sum))};
  }
  return shares;
}

}  // namespace leanwatt::stats
