#pragma once

#include <fmt/format.h>

#include <cstdio>
#include <string>
#include <utility>

namespace leanwatt {

/// As fmt::print, but what cannot be written is dropped: a log on a full disk must not end the job.
template <typename... Args>
void print_to_stderr(fmt::format_string<Args...> message, Args&&... args) {
  const std::string text = fmt::format(message, std::forward<Args>(args)...);
  std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace leanwatt
