#include "data/row.h"

#include <charconv>

namespace leanwatt::data {

Cell number_cell(std::string_view spelling) {
  int64_t whole = 0;
  const auto [end, error] = std::from_chars(spelling.begin(), spelling.end(), whole);
  if (end != spelling.end()) return {std::string(spelling), Kind::real};
  return {std::string(spelling), error == std::errc{} ? Kind::integer : Kind::json};
}

}  // namespace leanwatt::data
