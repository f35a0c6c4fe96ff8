#include "process/file_lock.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cstring>

#include "core/error.h"

namespace leanwatt::process {

std::optional<Descriptor> try_lock(const std::filesystem::path& file, mode_t mode) {
  std::error_code unmade;
  std::filesystem::create_directories(file.parent_path(), unmade);
  Descriptor lock(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, mode));
  if (lock.get() < 0) {
    throw UsageError("{} cannot be written: {}. Choose another folder with --dir.",
                     file.parent_path().string(), std::strerror(unmade ? unmade.value() : errno));
  }
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return std::nullopt;
  return lock;
}

}  // namespace leanwatt::process
