#pragma once

#include <optional>
#include <span>
#include <vector>

namespace leanwatt::stats {

/// Krippendorff's alpha for nominal classes: 1 if people always agree, and 0 if they do no better
/// than chance. Each unit lists the classes that it was given; those given fewer than two do not
/// count. Empty if no two answers differ anywhere, since chance alone then agrees too.
std::optional<double> krippendorff_alpha(std::span<const std::vector<size_t>> units);

}  // namespace leanwatt::stats
