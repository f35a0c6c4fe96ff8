#include <linux/fcntl.h>
#include <linux/magic.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved names.
extern "C" int statfs(const char* /*path*/, struct statfs* filesystem) noexcept {
  *filesystem = {.f_type = NFS_SUPER_MAGIC};
  return 0;
}

/// With FAKE_NFS_WITHOUT_LOCKS, as when the server's lock manager cannot be reached.
extern "C" int fcntl(int file, int command, void* argument) {
  const bool is_lock = command == F_GETLK || command == F_SETLK || command == F_SETLKW;
  if (is_lock && std::getenv("FAKE_NFS_WITHOUT_LOCKS") != nullptr) {
    errno = ENOLCK;
    return -1;
  }
  return static_cast<int>(syscall(SYS_fcntl, file, command, argument));
}

extern "C" int fcntl64(int file, int command, void* argument) {
  return fcntl(file, command, argument);
}
