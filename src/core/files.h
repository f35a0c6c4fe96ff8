#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace leanwatt {

/// A hidden name beside `target`, under which a file or a folder is made until it is whole. What a
/// killed process left there is removed by the next draft for the same target.
class Draft {
 public:
  /// Throws as fail_to_write().
  explicit Draft(const std::filesystem::path& target);
  Draft(Draft&&) = delete;
  /// Removes what still has the name.
  ~Draft();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  std::filesystem::path lock_file_;
  int lock_ = -1;
};

/// Writes `pieces` one after another. `file` keeps what it had until all are written, unless it
/// cannot be replaced, as a link, a device or a mount point. Throws as fail_to_write().
void write_file(const std::filesystem::path& file, std::span<const std::string_view> pieces);
void write_file(const std::filesystem::path& file, std::string_view text);

/// Whether this errno means a full disk or quota.
bool is_lack_of_room(int error);

/// Whether next to nothing is free on the disk that holds `folder`.
bool is_disk_full(const std::filesystem::path& folder);

/// Throws UsageError if that errno means a badly chosen `file`, and else Error.
[[noreturn]] void fail_to_write(const std::filesystem::path& file, int error);

/// A file's or folder's own name, for what is passed on to others.
std::string name_alone(const std::filesystem::path& path);

}  // namespace leanwatt
