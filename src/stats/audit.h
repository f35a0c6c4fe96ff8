#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "stats/summary.h"

// What a random sample of labelled texts, the audit, says of a model and of the whole file.

namespace leanwatt::stats {

/// `hits` of `trials`, with Wilson's interval. Both may be weighted.
Estimate proportion(double hits, double trials);

/// A model's answer to a text that it did not learn from.
struct Verdict {
  size_t truth = 0;
  size_t predicted = 0;
};

/// With fewer verdicts than this, the interval of macro_f1() does not hold.
constexpr size_t fewest_verdicts(size_t classes) { return 5 * std::max<size_t>(classes, 2); }

/// The mean F1 of the classes that are `known` to exist, or that a verdict names. A known class
/// that no verdict names is left out of the value, and may have any F1 in the interval.
Estimate macro_f1(std::span<const Verdict> verdicts, const std::vector<bool>& known);

/// A text's place in the random order of the audit, for a `uniform` number in [0, 1). A text
/// that fills many rows tends to come as early as the first of them would.
double draw_lot(double uniform, double rows);

/// One of the texts with the lowest lots.
struct Draw {
  double lot = 0;
  double rows = 1;
  size_t predicted = 0;
  /// Only the lowest lots are labelled.
  std::optional<size_t> truth;
};

/// How many rows each class has among `rows`, as a share: the model's shares in all of `draws`,
/// corrected by its mistakes on those that are labelled. The values add up to 1. One draw at least
/// must be labelled.
std::vector<Estimate> class_shares(std::span<const Draw> draws, size_t classes, double rows);

}  // namespace leanwatt::stats
