#include "data/row.h"

#include <charconv>

namespace leanwatt::data {

Cell number_cell(std::string_view spelling) {
  int64_t whole = 0;
  const auto [end, error] = std::from_chars(spelling.begin(), spelling.end(), whole);
  if (end != spelling.end()) return {std::string(spelling), Kind::real};
  const std::string_view digits = spelling.substr(spelling.starts_with('-') ? 1 : 0);
  if (digits.size() > 1 && digits[0] == '0') return {std::string(spelling), Kind::text};  // "007"
  return {std::string(spelling), error == std::errc{} ? Kind::integer : Kind::json};
}

}  // namespace leanwatt::data
