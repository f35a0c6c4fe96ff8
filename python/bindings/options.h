#pragma once

#include "space.h"
#include "tune/options.h"

namespace leanwatt::python {

/// Reads algorithm, goal, direction, score, seed, eta, min_epochs, population, tolerance, target,
/// trials, starts, allow_duplicates, max_epochs, workers and pausing. None stands for the default.
/// Any other keyword raises TypeError, so take yours out first.
tune::Options read_options(const SearchSpace& space, const nanobind::dict& keywords);

}  // namespace leanwatt::python
