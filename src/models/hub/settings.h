#pragma once

#include <filesystem>
#include <string>

namespace leanwatt::models {

/// What Hugging Face's environment variables say.
struct HubSettings {
  std::string endpoint;
  std::filesystem::path cache;
  /// Empty if there is none.
  std::string token;
  /// Empty for libcurl's own.
  std::string certificates;
  /// The longest wait for an answer, and for the next bytes of a download.
  long answer_seconds = 0;
  long stall_seconds = 0;
  bool offline = false;
  bool progress_bars = true;

  static HubSettings from_environment();
};

}  // namespace leanwatt::models
