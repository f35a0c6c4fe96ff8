#include "data/images/picture.h"

#include <algorithm>
#include <cmath>

namespace leanwatt::data {
namespace {

/// The source pixels that make one target pixel, along one axis.
struct Taps {
  size_t first = 0;
  std::vector<float> weights;
};

std::vector<Taps> make_taps(int length, int square, int side) {
  const double scale = static_cast<double>(square) / side;
  const double reach = std::max(scale, 1.0);
  const int margin = (length - square) / 2;
  std::vector<Taps> all(side);
  for (int i = 0; i < side; ++i) {
    const double centre = margin + (i + 0.5) * scale;
    const int first = std::max(0, static_cast<int>(std::lround(centre - reach)));
    const int last = std::min(length, static_cast<int>(std::lround(centre + reach)));
    float sum = 0;
    for (int at = first; at < last; ++at) {
      sum += all[i].weights.emplace_back(std::max(0.0, 1 - std::abs(at + 0.5 - centre) / reach));
    }
    for (float& weight : all[i].weights) weight /= sum;
    all[i].first = first;
  }
  return all;
}

/// Where the stored pixel (x, y) of a square belongs.
size_t upright(int x, int y, int side, int orientation) {
  if (orientation >= 5) std::swap(x, y);
  if (orientation == 2 || orientation == 3 || orientation == 6 || orientation == 7) {
    x = side - 1 - x;
  }
  if (orientation == 3 || orientation == 4 || orientation >= 7) y = side - 1 - y;
  return (static_cast<size_t>(y) * side + x) * 3;
}

}  // namespace

void fit_square(const Picture& picture, int side, std::span<uint8_t> out) {
  if (picture.width == side && picture.height == side && picture.orientation == 1) {
    std::ranges::copy(picture.pixels, out.begin());
    return;
  }
  const int square = std::min(picture.width, picture.height);
  const std::vector<Taps> across = make_taps(picture.width, square, side);
  const std::vector<Taps> down = make_taps(picture.height, square, side);
  const size_t left = across.front().first;
  std::vector<float> line((across.back().first + across.back().weights.size() - left) * 3);
  for (int y = 0; y < side; ++y) {
    std::ranges::fill(line, 0.0F);
    for (size_t row = down[y].first; const float weight : down[y].weights) {
      const uint8_t* from = &picture.pixels[(row++ * picture.width + left) * 3];
      for (size_t i = 0; i < line.size(); ++i) line[i] += weight * static_cast<float>(from[i]);
    }
    for (int x = 0; x < side; ++x) {
      const float* from = &line[(across[x].first - left) * 3];
      uint8_t* to = &out[upright(x, y, side, picture.orientation)];
      for (size_t channel = 0; channel < 3; ++channel) {
        float value = 0.5F;
        for (size_t i = 0; i < across[x].weights.size(); ++i) {
          value += across[x].weights[i] * from[i * 3 + channel];
        }
        to[channel] = static_cast<uint8_t>(std::min(value, 255.0F));
      }
    }
  }
}

}  // namespace leanwatt::data
