#include "data/write/output.h"

#include <fcntl.h>
#include <unistd.h>
#include <zlib-ng.h>

#include <cstring>
#include <fstream>

#include "core/error.h"

namespace leanwatt::data {

namespace fs = std::filesystem;

namespace {

/// With its links followed and its folders made.
fs::path place_for(const fs::path& target) {
  fs::path place = fs::weakly_canonical(fs::absolute(target));
  if (fs::exists(place) && (!fs::is_regular_file(place) || access(place.c_str(), W_OK) != 0)) {
    throw UsageError("{} is read-only or not a plain file. Choose another name.", target.string());
  }
  std::error_code failure;
  fs::create_directories(place.parent_path(), failure);
  if (failure) fail_to_write(target, failure.value());
  return place;
}

}  // namespace

void sync_file(const fs::path& file) {
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  const int error = descriptor < 0 || fsync(descriptor) != 0 ? errno : 0;
  if (descriptor >= 0) close(descriptor);
  if (error != 0) fail_to_write(file, error);
}

PendingFile::PendingFile(const fs::path& target) : target_(place_for(target)), draft_(target_) {
  if (!std::ofstream(path(), std::ios::noreplace)) fail_to_write(target, errno);
  std::error_code ignored;
  if (fs::exists(target_)) fs::permissions(path(), fs::status(target_).permissions(), ignored);
}

void PendingFile::commit() {
  sync_file(path());
  fs::rename(path(), target_);
}

ByteSink::ByteSink(const fs::path& file, bool gzip)
    : folder_(file.parent_path().string()),
      file_(zng_gzopen(file.c_str(), gzip ? "wb4e" : "wbTe"), zng_gzclose) {
  if (!file_) throw Error("Writing in {} failed: {}.", folder_, std::strerror(errno));
  zng_gzbuffer(file_.get(), 1U << 16U);
}

void ByteSink::write(std::string_view bytes) {
  if (zng_gzfwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) {
    throw Error("Writing in {} failed: {}.", folder_, std::strerror(errno));
  }
}

void ByteSink::close() {
  if (zng_gzclose(file_.release()) != Z_OK) {
    throw Error("Writing in {} failed: {}.", folder_, std::strerror(errno));
  }
}

}  // namespace leanwatt::data
