#include <linux/magic.h>
#include <sys/vfs.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved names.
extern "C" int statfs(const char* /*path*/, struct statfs* filesystem) noexcept {
  *filesystem = {.f_type = NFS_SUPER_MAGIC};
  return 0;
}
