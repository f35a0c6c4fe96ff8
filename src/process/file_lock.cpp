#include "process/file_lock.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cstring>
#include <map>
#include <mutex>

#include "core/error.h"

namespace leanwatt::process {
namespace {

std::pair<dev_t, ino_t> file_of(int descriptor) {
  struct stat facts{};
  fstat(descriptor, &facts);
  return {facts.st_dev, facts.st_ino};
}

/// A fork shares its parent's locks, so a pool that a trial leaves running would keep them.
void keep_from_forks(int lock) {
  static std::mutex mutex;
  // Some have been closed since. It is never destroyed, as a process may fork while it exits.
  static auto& locks = *new std::map<int, std::pair<dev_t, ino_t>>;
  const auto let_go = [] {
    for (const auto& [descriptor, file] : locks) {
      if (file_of(descriptor) != file) continue;
      dup3(Descriptor(open("/dev/null", O_RDONLY)).get(), descriptor, O_CLOEXEC);
    }
    mutex.unlock();
  };
  [[maybe_unused]] static const int hooked =
      pthread_atfork([] { mutex.lock(); }, [] { mutex.unlock(); }, let_go);
  const std::scoped_lock guard(mutex);
  locks[lock] = file_of(lock);
}

}  // namespace

std::optional<Descriptor> try_lock(const std::filesystem::path& file, mode_t mode) {
  std::error_code unmade;
  std::filesystem::create_directories(file.parent_path(), unmade);
  Descriptor lock(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, mode));
  if (lock.get() < 0) {
    throw UsageError("{} cannot be written: {}. Choose another folder with --dir.",
                     file.parent_path().string(), std::strerror(unmade ? unmade.value() : errno));
  }
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return std::nullopt;
  keep_from_forks(lock.get());
  return lock;
}

}  // namespace leanwatt::process
