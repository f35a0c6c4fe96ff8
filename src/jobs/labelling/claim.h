#pragma once

#include <filesystem>
#include <string>

#include "process/descriptor.h"

namespace leanwatt::jobs::labelling {

/// Keeps other processes out of a labelling, and remembers where its page was served. The file
/// behind it, in the ledger's folder, is for this user alone.
class Claim {
 public:
  struct Address {
    int port = 0;
    std::string token;
  };

  /// Throws UsageError if another process has it.
  Claim(const std::filesystem::path& folder, const std::string& name);

  /// The same for a labelling every time, and different for others.
  [[nodiscard]] const std::string& id() const { return id_; }
  /// What was last remembered, if anything.
  [[nodiscard]] Address address() const;
  void remember(const Address& address);

 private:
  std::string id_;
  std::filesystem::path file_;
  process::Descriptor lock_;
};

}  // namespace leanwatt::jobs::labelling
