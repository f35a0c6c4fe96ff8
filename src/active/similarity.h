#pragma once

#include "active/pool.h"

namespace leanwatt::active {

/// How alike each of some items is to each of some others, from 0 to 1. It goes by embeddings if
/// all of them have one, and else by their rarer terms.
class Similarity {
 public:
  Similarity(Pool& pool, std::span<const size_t> rows, std::span<const size_t> columns);

  [[nodiscard]] std::span<const float> operator[](size_t row) const {
    return std::span(values_).subspan(row * width_, width_);
  }

 private:
  size_t width_;
  std::vector<float> values_;
};

}  // namespace leanwatt::active
