#pragma once

#include <string>

namespace leanwatt::data {

/// Turns what stands between a JSON string's quotes into its text. False for a bad escape.
/// It is several times faster than a general parser, which takes the string byte by byte.
[[nodiscard]] bool unescape_json(std::string& text);

}  // namespace leanwatt::data
