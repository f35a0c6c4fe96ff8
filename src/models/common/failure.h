#pragma once

#include <exception>
#include <string>

namespace leanwatt::models {

/// As message_of(). LibTorch's own messages carry a backtrace, and name no way out.
std::string describe_failure(const std::exception& failure);

}  // namespace leanwatt::models
