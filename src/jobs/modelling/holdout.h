#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace leanwatt::jobs {

/// How many of `examples` to keep for validation when the user has not said.
size_t usual_holdout(size_t examples);

/// Marks about `wanted` examples for validation, from each class in proportion. Every class keeps
/// an example for training. Copies, which have equal fingerprints, stay on one side, unless most
/// examples are copies.
std::vector<bool> hold_out(std::span<const int> labels, std::span<const uint64_t> fingerprints,
                           size_t wanted, uint64_t seed);

}  // namespace leanwatt::jobs
