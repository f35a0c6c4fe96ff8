#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace leanwatt::data {

/// Rows of RGB pixels.
struct Picture {
  int width = 0;
  int height = 0;
  std::vector<uint8_t> pixels;
  /// How to turn it upright, as EXIF numbers it: 1 to 8.
  int orientation = 1;
};

/// Writes the upright picture's central square, scaled to side x side x 3 bytes with the
/// anti-aliased bilinear filter that Pillow and torchvision use.
void fit_square(const Picture& picture, int side, std::span<uint8_t> out);

}  // namespace leanwatt::data
