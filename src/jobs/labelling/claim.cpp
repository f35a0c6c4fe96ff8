#include "jobs/labelling/claim.h"

#include <sys/stat.h>

#include <fstream>

#include "core/digest.h"
#include "core/error.h"
#include "jobs/labelling/corpus.h"
#include "process/file_lock.h"

namespace leanwatt::jobs::labelling {

Claim::Claim(const std::filesystem::path& folder, const std::string& name)
    : id_(format_id(digest((folder / "").string() + name))),
      file_(folder / fmt::format("label-{}.lock", format_id(digest(name)))) {
  auto lock = process::try_lock(file_, S_IRUSR | S_IWUSR);
  if (!lock) {
    throw UsageError("Another leanwatt has {} open. Use its page, or end it with Ctrl-C first.",
                     name);
  }
  lock_ = *std::move(lock);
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
