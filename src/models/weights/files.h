#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string_view>

#include "core/json.h"

namespace leanwatt::models {

/// A whole file in memory, read only as far as it is touched. Writing to it changes this process's
/// copy alone.
class MappedFile {
 public:
  /// Throws UsageError if `path` cannot be read.
  explicit MappedFile(const std::filesystem::path& path);
  ~MappedFile();
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;

  [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }
  [[nodiscard]] std::string_view text() const;

  /// Copies the file's own bytes of `part` without touching the mapping, so they take no memory.
  void copy(std::span<const std::byte> part, std::byte* to) const;

 private:
  int file_ = -1;
  std::span<std::byte> bytes_;
};

/// Gives the memory under part of a MappedFile back to the system. Reading that part again gives
/// the file's bytes, so call this only for what was never written to.
void release_pages(std::span<const std::byte> part);

/// The object in a JSON file, such as a model's config.json. Throws UsageError.
Json read_json_object(const std::filesystem::path& path);
void write_json(const std::filesystem::path& path, const Json& value);

}  // namespace leanwatt::models
