#pragma once

#include <cstdint>

#include "core/random.h"

namespace leanwatt::models::encoder {

/// A dropout mask that is computed from its seed, so the backward pass needs no copy of it.
struct Dropout {
  double rate = 0;
  uint64_t seed = 0;

  struct Row {
    uint32_t key;
    uint32_t threshold;
    float kept;

    /// Zero with probability `rate`, and 1 on average. A loop over it can be vectorised.
    float operator[](int64_t column) const {
      uint32_t bits = key + static_cast<uint32_t>(column);
      bits = (bits ^ (bits >> 16U)) * 0x85ebca6bU;  // MurmurHash3's finaliser
      bits = (bits ^ (bits >> 13U)) * 0xc2b2ae35U;
      return bits >= threshold ? kept : 0;
    }
  };

  /// An independent mask.
  [[nodiscard]] Dropout part(uint64_t index) const { return {rate, Random(seed, index).bits()}; }

  [[nodiscard]] Row row(uint64_t index) const {
    return {static_cast<uint32_t>(part(index).seed), static_cast<uint32_t>(rate * 0x1p32),
            static_cast<float>(1 / (1 - rate))};
  }
};

}  // namespace leanwatt::models::encoder
