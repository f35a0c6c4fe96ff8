#pragma once

#include <string>

#include "core/json.h"

namespace leanwatt {

struct JsonStyle {
  /// Spaces a level, or -1 for all on one line.
  int indent = -1;
  /// Whether to escape all that is not ASCII.
  bool ascii = false;
};

/// As JSON text. Bytes that are not UTF-8 become U+FFFD, where Json::dump would throw.
std::string dump(const Json& value, JsonStyle style = {});

}  // namespace leanwatt
