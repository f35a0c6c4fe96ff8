#include "core/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>

#include "core/error.h"

namespace leanwatt {
namespace {

namespace fs = std::filesystem;

/// The descriptor that holds the lock, or -1 if another process may hold it.
int take_lock(const fs::path& file, const fs::path& target) {
  int lock = open(file.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  const bool is_new = lock >= 0;
  if (!is_new && errno != EEXIST) fail_to_write(target, errno);
  if (!is_new) lock = open(file.c_str(), O_RDWR | O_NOFOLLOW | O_CLOEXEC);
  if (lock < 0) return -1;
  // On a filesystem without locks, only the one who made the file can be sure of it.
  const bool is_ours = flock(lock, LOCK_EX | LOCK_NB) == 0 || (is_new && errno != EWOULDBLOCK);
  struct stat facts{};
  if (is_ours && fstat(lock, &facts) == 0 && facts.st_nlink > 0) return lock;
  close(lock);
  return -1;
}

void fill(std::ofstream out, std::span<const std::string_view> pieces, const fs::path& name) {
  if (!out) fail_to_write(name, errno);
  for (const std::string_view piece : pieces) out << piece;
  out.close();
  if (!out) fail_to_write(name, errno);
}

}  // namespace

Draft::Draft(const fs::path& target) {
  for (auto number = static_cast<uint32_t>(fs::hash_value(target.filename()));; ++number) {
    path_ = target.parent_path() / fmt::format(".leanwatt-{:08x}.partial", number);
    lock_file_ = fs::path(path_).replace_extension("lock");
    lock_ = take_lock(lock_file_, target);
    if (lock_ < 0) continue;
    std::error_code not_ours;
    fs::remove_all(path_, not_ours);
    if (!not_ours) return;
    close(lock_);
  }
}

Draft::~Draft() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  fs::remove(lock_file_, ignored);
  close(lock_);
}

void write_file(const fs::path& file, std::span<const std::string_view> pieces) {
  std::error_code failure;
  const fs::file_status old = fs::symlink_status(file, failure);
  const bool can_replace = fs::is_regular_file(old) && access(file.c_str(), W_OK) == 0 &&
                           access(fs::absolute(file).parent_path().c_str(), W_OK) == 0;
  if (can_replace || !fs::exists(old)) {
    const Draft draft(file);
    std::ofstream out(draft.path(), std::ios::binary | std::ios::noreplace);
    if (out && can_replace) fs::permissions(draft.path(), old.permissions(), failure);
    fill(std::move(out), pieces, file);
    fs::rename(draft.path(), file, failure);
    if (!failure) return;
  }
  fill(std::ofstream(file, std::ios::binary), pieces, file);
}

void write_file(const fs::path& file, std::string_view text) { write_file(file, std::array{text}); }

bool is_lack_of_room(int error) { return error == ENOSPC || error == EDQUOT; }

bool is_disk_full(const fs::path& folder) {
  constexpr uintmax_t next_to_nothing = 128 << 10;
  std::error_code unknown;
  const fs::space_info space = fs::space(folder, unknown);
  return !unknown && space.capacity > 0 && space.available < next_to_nothing;
}

void fail_to_write(const fs::path& file, int error) {
  const std::string fault =
      fmt::format("{} cannot be written: {}.", file.string(), std::strerror(error));
  constexpr std::array mistakes{EACCES, EPERM, EROFS, ENOENT, ENOTDIR, EISDIR, ENAMETOOLONG};
  if (std::ranges::contains(mistakes, error)) throw UsageError("{} Choose another place.", fault);
  throw Error("{}{}", fault, is_lack_of_room(error) ? " Make room, and try again." : "");
}

std::string name_alone(const fs::path& path) {
  const fs::path whole = (fs::current_path() / path).lexically_normal();
  return (whole.has_filename() ? whole : whole.parent_path()).filename();
}

}  // namespace leanwatt
