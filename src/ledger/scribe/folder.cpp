#include "ledger/scribe/folder.h"

#include <fcntl.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "core/error.h"
#include "ledger/scribe.h"

namespace leanwatt::ledger {

bool is_read_only(const std::filesystem::path& path) {
  return access(path.c_str(), W_OK) != 0 && errno != ENOENT;
}

std::string uri_of(const std::filesystem::path& folder) {
  const std::string file = ledger_file(folder);
  std::string uri = "file:";
  for (const unsigned char byte : file) uri += fmt::format("%{:02x}", byte);
  const bool is_still = is_read_only(folder) && !std::filesystem::exists(file + "-wal") &&
                        !std::filesystem::exists(file + "-journal");
  return is_still ? uri + "?immutable=1" : uri;
}

bool is_local(const std::filesystem::path& folder) {
  // ext2 to ext4, XFS, Btrfs, tmpfs, overlayfs, ZFS, F2FS and bcachefs, as statfs(2) names them.
  constexpr std::array<uint32_t, 8> local = {0xef53,     0x58465342, 0x9123683e, 0x01021994,
                                             0x794c7630, 0x2fc12fc1, 0xf2f52010, 0xca451a4e};
  struct statfs filesystem{};
  return statfs(folder.c_str(), &filesystem) == 0 &&
         std::ranges::contains(local, static_cast<uint32_t>(filesystem.f_type));
}

void check_locks(const std::filesystem::path& folder) {
  const int file = open(ledger_file(folder).c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, 0644);
  if (file < 0) return;
  flock probe{.l_type = F_RDLCK};
  const bool work = fcntl(file, F_GETLK, &probe) == 0;
  close(file);
  if (work) return;
  throw Error("{} is on a filesystem without working file locks. Choose a local folder with --dir.",
              ledger_file(folder).string());
}

}  // namespace leanwatt::ledger
