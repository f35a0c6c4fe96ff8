#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace leanwatt::data {

/// Images that may be more than memory holds. Safe to read from several threads.
class Images {
 public:
  virtual ~Images() = default;
  [[nodiscard]] virtual size_t size() const = 0;
  /// Every image is given as a square with this many pixels a side.
  [[nodiscard]] virtual int side() const = 0;
  /// Writes side x side x 3 bytes: rows of RGB pixels.
  virtual void copy(size_t index, std::span<uint8_t> pixels) const = 0;
};

/// What a model trains on or predicts: texts in UTF-8, or images.
struct Examples {
  std::vector<std::string> texts;
  std::shared_ptr<const Images> images;
  /// Indices into the model's classes. Empty for prediction.
  std::vector<int> labels;

  [[nodiscard]] size_t size() const { return images ? images->size() : texts.size(); }
};

}  // namespace leanwatt::data
