#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace leanwatt {

/// Without ASCII white space at either end.
std::string_view trim(std::string_view text);

/// With ASCII letters in lower case.
std::string lower(std::string_view text);

/// The pieces between separators, empty ones included. They point into `text`.
std::vector<std::string_view> split(std::string_view text, char separator);

/// The number that all of `text` spells, outer white space aside. "nan" and "inf" are numbers.
std::optional<double> parse_number(std::string_view text);

}  // namespace leanwatt
