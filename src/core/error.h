#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace leanwatt {

/// A failure that is not the user's mistake. The command line exits with status 1.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> message, Args&&... args)
      : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)) {}
};

/// The user's mistake: the message gives the value, the rule and the way out.
/// The command line exits with status 2, and Python raises ValueError.
class UsageError : public std::invalid_argument {
 public:
  template <typename... Args>
  explicit UsageError(fmt::format_string<Args...> message, Args&&... args)
      : std::invalid_argument(fmt::format(message, std::forward<Args>(args)...)) {}
};

}  // namespace leanwatt
