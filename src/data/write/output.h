#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "core/files.h"

struct gzFile_s;

namespace leanwatt::data {

/// A file that is written under a temporary name, and appears whole or not at all.
class PendingFile {
 public:
  /// Makes missing folders. Throws UsageError if `target` cannot be written.
  explicit PendingFile(const std::filesystem::path& target);

  /// Where to write.
  [[nodiscard]] const std::filesystem::path& path() const { return draft_.path(); }
  /// Puts the closed file on disk, under its real name.
  void commit();

 private:
  std::filesystem::path target_;
  Draft draft_;
};

/// Waits until what was written to `file` is on disk.
void sync_file(const std::filesystem::path& file);

/// Bytes into a file, buffered. Throws Error if they cannot be written.
class ByteSink {
 public:
  ByteSink(const std::filesystem::path& file, bool gzip);
  void write(std::string_view bytes);
  void close();

 private:
  std::string folder_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
};

}  // namespace leanwatt::data
