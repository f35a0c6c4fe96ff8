#pragma once

#include "active/pool.h"

// Ways to fill a batch. Each gives up to `count` of the candidates, the best first, and looks only
// at the first `most_compared` of them.

namespace leanwatt::active {

inline constexpr size_t most_compared = 600;

/// What a learner makes of an item.
struct Doubt {
  size_t item;
  float uncertainty;
  int likeliest;
};

/// The texts that stand for most of those which are unlike anything `known`.
std::vector<size_t> typical(Pool& pool, std::span<const size_t> candidates,
                            std::span<const size_t> known, size_t count);

/// Uncertain texts that are unlike each other. `candidates` has the most uncertain first.
std::vector<size_t> varied(Pool& pool, std::span<const Doubt> candidates, size_t count);

}  // namespace leanwatt::active
