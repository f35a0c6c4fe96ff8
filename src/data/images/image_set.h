#pragma once

#include <filesystem>

#include "data/examples.h"
#include "data/images/picture.h"

namespace leanwatt::data {

/// What the layout of the data says that an example is for.
enum class Part {
  training,
  validation,
  spare,  ///< In a test folder, where there is a validation folder too.
};

/// A listing of images on disk. Safe to read from several threads. Reading an image throws
/// UsageError if it is damaged.
class ImageSet {
 public:
  struct Entry {
    /// Its path below the folder that was opened; for CIFAR-10, "test_batch.bin:12".
    std::string name;
    /// Empty if it has none.
    std::string label;
    Part part = Part::training;
  };

  struct Facts {
    int shorter_side = 0;
    /// Equal for copies of one image.
    uint64_t fingerprint = 0;
  };

  virtual ~ImageSet() = default;
  /// Reads the image, but does not decode it.
  [[nodiscard]] virtual Facts facts(size_t index) const = 0;
  /// It may come smaller than it is, as long as it can fill a square of `side`.
  [[nodiscard]] virtual Picture decode(size_t index, int side) const = 0;

  /// For people.
  std::string format;
  std::vector<std::string> notes;
  std::vector<Entry> entries;
};

/// Whether `path` is for open_images, and not for open_table.
bool holds_images(const std::filesystem::path& path);

/// Lists a folder of PNG and JPEG files, one such file, a CIFAR-10 folder or one of its batches.
std::shared_ptr<const ImageSet> open_images(const std::filesystem::path& path);

/// open_images, for CIFAR-10's binary version. Null if `path` is something else.
std::shared_ptr<const ImageSet> open_cifar(const std::filesystem::path& path);

inline constexpr size_t image_cache_bytes = 512 << 20;

/// Some of the images, as squares. They are decoded once, now, if they then fit
/// `image_cache_bytes`, and else at every use.
std::shared_ptr<const Images> select_images(std::shared_ptr<const ImageSet> set,
                                            std::vector<size_t> indices, int side);

}  // namespace leanwatt::data
