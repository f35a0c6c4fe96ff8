#include "jobs/labelling/claim.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cstring>
#include <fstream>

#include "core/error.h"
#include "jobs/labelling/corpus.h"

namespace leanwatt::jobs::labelling {

Claim::Claim(const std::filesystem::path& folder, const std::string& name) {
  // Names that differ in letter case alone are different labellings.
  const auto id_of = [](std::string_view text) { return format_id(hash_bytes(text)); };
  id_ = id_of((folder / "").string() + name);
  file_ = folder / fmt::format("label-{}.lock", id_of(name));
  std::error_code ignored;
  std::filesystem::create_directories(folder, ignored);
  lock_ = process::Descriptor(
      open(file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR));
  if (lock_.get() < 0) {
    throw UsageError("Labels cannot be kept in {}: {}. Choose another folder with --dir.",
                     folder.string(), std::strerror(errno));
  }
  if (flock(lock_.get(), LOCK_EX | LOCK_NB) == 0) return;
  if (errno != EWOULDBLOCK) {
    throw Error("{} cannot be locked: {}.", file_.string(), std::strerror(errno));
  }
  throw UsageError("Another leanwatt has {} open. Use its page, or end it with Ctrl-C first.",
                   name);
}

Claim::Address Claim::address() const {
  Address address;
  std::ifstream(file_) >> address.port >> address.token;
  return address;
}

void Claim::remember(const Address& address) {
  std::ofstream(file_) << address.port << ' ' << address.token << '\n';
}

}  // namespace leanwatt::jobs::labelling
