#include "models/efficientnet/pixels.h"

#include <ATen/ops/empty.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "models/common/parallel.h"

namespace leanwatt::models::efficientnet {
namespace {

int64_t bytes_an_image(const data::Images& images) { return 3L * images.side() * images.side(); }

/// Calls `visit(position in the batch, bytes)`, on several threads.
void for_images(const data::Images& images, const Batch& batch, const auto& visit) {
  for_ranges(std::ssize(batch), bytes_an_image(images), [&](int64_t first, int64_t end) {
    std::vector<uint8_t> bytes(bytes_an_image(images));
    for (int64_t i = first; i < end; ++i) {
      images.copy(batch[i], bytes);
      visit(i, bytes);
    }
  });
}

}  // namespace

Colours measure_colours(const data::Images& images, const Batch& sample) {
  struct Sums {
    std::array<int64_t, 3> values{}, squares{};
  };
  std::vector<Sums> all(sample.size());
  for_images(images, sample, [&](int64_t position, const std::vector<uint8_t>& bytes) {
    for (size_t i = 0; i < bytes.size(); ++i) {
      all[position].values[i % 3] += bytes[i];
      all[position].squares[i % 3] += bytes[i] * bytes[i];
    }
  });
  const double pixels = static_cast<double>(sample.size()) * images.side() * images.side();
  Colours colours;
  for (size_t c = 0; c < 3; ++c) {
    double mean = 0, square = 0;
    for (const Sums& sums : all) {
      mean += static_cast<double>(sums.values[c]) / pixels;
      square += static_cast<double>(sums.squares[c]) / pixels;
    }
    colours.mean[c] = mean / 255;
    // A colour that never varies must not be divided by 0.
    colours.deviation[c] = std::sqrt(std::max(square - mean * mean, 1.0)) / 255;
  }
  return colours;
}

at::Tensor normalised(const data::Images& images, const Batch& batch, const Colours& colours) {
  std::array<std::array<float, 256>, 3> table{};
  for (size_t c = 0; c < 3; ++c) {
    for (int byte = 0; byte < 256; ++byte) {
      table[c][byte] = static_cast<float>((byte / 255.0 - colours.mean[c]) / colours.deviation[c]);
    }
  }
  at::Tensor all = at::empty({std::ssize(batch), images.side(), images.side(), 3}, at::kFloat);
  float* floats = all.data_ptr<float>();
  for_images(images, batch, [&](int64_t position, const std::vector<uint8_t>& bytes) {
    float* image = floats + position * bytes.size();
    for (size_t i = 0; i < bytes.size(); i += 3) {
      for (size_t c = 0; c < 3; ++c) image[i + c] = table[c][bytes[i + c]];
    }
  });
  return all;
}

}  // namespace leanwatt::models::efficientnet
