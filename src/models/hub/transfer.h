#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "models/hub/settings.h"

// HTTP for the hub. Both calls follow redirects, send the token to the endpoint's own host alone,
// try again after a passing fault, and then throw Error.

namespace leanwatt::models {

/// What the hub says of a file.
struct RemoteFile {
  long status = 0;
  /// Such as "EntryNotFound" or "GatedRepo". Mirrors may leave it empty.
  std::string error_code;
  std::string commit;
  /// Names the content.
  std::string etag;
  uint64_t size = 0;
};

RemoteFile ask_about(const HubSettings& settings, const std::string& url);

/// Appends to `partial` until it has `size` bytes. `title` names the file to the user.
void download(const HubSettings& settings, const std::string& url, uint64_t size,
              const std::filesystem::path& partial, const std::string& title);

}  // namespace leanwatt::models
