#include "data/write/output.h"

#include <fcntl.h>
#include <unistd.h>
#include <zlib-ng.h>

#include <cstring>
#include <fstream>
#include <random>

#include "core/error.h"

namespace leanwatt::data {

namespace fs = std::filesystem;

fs::path temporary_beside(const fs::path& target) {
  return target.parent_path() / fmt::format(".leanwatt-{:08x}.partial", std::random_device{}());
}

void sync_file(const fs::path& file) {
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  const int error = descriptor < 0 || fsync(descriptor) != 0 ? errno : 0;
  if (descriptor >= 0) close(descriptor);
  if (error != 0) throw Error("{} could not be written: {}.", file.string(), std::strerror(error));
}

PendingFile::PendingFile(const fs::path& target)
    : target_(fs::weakly_canonical(fs::absolute(target))), temporary_(temporary_beside(target_)) {
  const bool exists = fs::exists(target_);
  if (exists && (!fs::is_regular_file(target_) || access(target_.c_str(), W_OK) != 0)) {
    throw UsageError("{} is read-only or not a plain file. Choose another name.", target.string());
  }
  std::error_code ignored;
  fs::create_directories(target_.parent_path(), ignored);
  if (!std::ofstream(temporary_)) {
    throw UsageError("{} cannot be written: {}. Choose another folder.", target.string(),
                     std::strerror(errno));
  }
  if (exists) fs::permissions(temporary_, fs::status(target_).permissions(), ignored);
}

PendingFile::~PendingFile() {
  std::error_code ignored;
  fs::remove(temporary_, ignored);
}

void PendingFile::commit() {
  sync_file(temporary_);
  fs::rename(temporary_, target_);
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
