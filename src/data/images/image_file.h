#pragma once

#include <filesystem>
#include <string>

#include "data/images/picture.h"

namespace leanwatt::data {

inline constexpr size_t max_pixels = 128'000'000;
inline constexpr size_t max_image_bytes = 512 << 20;

/// A PNG or a JPEG, whatever its name says. Throws UsageError for one that is neither, is damaged,
/// or is past a limit.
class ImageFile {
 public:
  explicit ImageFile(const std::filesystem::path& file);

  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  /// From its header alone.
  [[nodiscard]] int shorter_side() const;
  /// On white where it is transparent. A JPEG may come smaller than it is, but not under twice
  /// `side`.
  [[nodiscard]] Picture decode(int side) const;

 private:
  /// Without pixels if `side` is 0.
  [[nodiscard]] Picture read_png(int side) const;
  [[nodiscard]] Picture read_jpeg(int side) const;
  void check_size(size_t width, size_t height) const;
  [[noreturn]] void fail(std::string_view why) const;

  std::string name_;
  std::string bytes_;
};

}  // namespace leanwatt::data
