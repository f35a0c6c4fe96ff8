#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "models/weights/files.h"

// The safetensors format. models/weights/tensors.h joins it to LibTorch.

namespace leanwatt::models {

enum class Dtype { f64, f32, f16, bf16, i64, i32, i16, i8, u8, boolean };

/// A tensor's bytes, in row-major order. It does not own them, and they may be unaligned.
struct TensorView {
  Dtype dtype = Dtype::f32;
  std::vector<int64_t> shape;
  std::span<std::byte> bytes;
};

using Metadata = std::map<std::string, std::string>;

/// A mapped file of tensors: opening reads the header alone. Copies share the mapping, and the
/// views are valid while one of them lives.
class Safetensors {
 public:
  /// Throws UsageError for a file that is missing, cut short or malformed.
  explicit Safetensors(const std::filesystem::path& path);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const std::map<std::string, TensorView>& tensors() const { return tensors_; }
  [[nodiscard]] const Metadata& metadata() const { return metadata_; }
  [[nodiscard]] const std::shared_ptr<const MappedFile>& mapping() const { return file_; }

  [[nodiscard]] bool contains(const std::string& name) const { return tensors_.contains(name); }
  /// Throws UsageError if there is no such tensor.
  [[nodiscard]] const TensorView& at(const std::string& name) const;
  /// Also throws UsageError if its shape is another.
  [[nodiscard]] const TensorView& at(const std::string& name, std::span<const int64_t> shape) const;

 private:
  std::filesystem::path path_;
  std::shared_ptr<const MappedFile> file_;
  std::map<std::string, TensorView> tensors_;
  Metadata metadata_;
};

/// Replaces `path` in one step, so it may be the file that the views point into. The metadata gains
/// "format": "pt", which transformers asks for.
void write_safetensors(const std::filesystem::path& path,
                       const std::map<std::string, TensorView>& tensors,
                       const Metadata& metadata = {});

}  // namespace leanwatt::models
