#pragma once

#include <fmt/format.h>

#include <cstdio>
#include <new>
#include <string>
#include <utility>

namespace leanwatt {

/// As fmt::print, but what cannot be written is dropped: a log on a full disk must not end the job.
template <typename... Args>
void print_to_stderr(fmt::format_string<Args...> message, Args&&... args) {
  const std::string text = fmt::format(message, std::forward<Args>(args)...);
  std::fwrite(text.data(), 1, text.size(), stderr);
}

/// What to tell the user of a failure.
inline std::string message_of(const std::exception& failure) {
  const bool lacks_memory = dynamic_cast<const std::bad_alloc*>(&failure) != nullptr;
  return lacks_memory ? "there is not enough memory for this job." : failure.what();
}

}  // namespace leanwatt
