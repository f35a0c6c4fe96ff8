#include "data/read/json_escapes.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

namespace leanwatt::data {
namespace {

/// Takes \uXXXX from the start of `rest`.
std::optional<uint32_t> take_unit(std::string_view& rest) {
  if (rest.size() < 6 || !rest.starts_with("\\u")) return std::nullopt;
  uint32_t unit = 0;
  if (std::from_chars(&rest[2], rest.data() + 6, unit, 16).ptr != rest.data() + 6) return {};
  rest.remove_prefix(6);
  return unit;
}

/// Takes one escape, or a surrogate pair of them.
std::optional<uint32_t> take_escape(std::string_view& rest) {
  constexpr std::string_view letters = "\"\\/bfnrt";
  constexpr std::string_view meanings = "\"\\/\b\f\n\r\t";
  if (const size_t at = rest.size() > 1 ? letters.find(rest[1]) : rest.npos; at != rest.npos) {
    rest.remove_prefix(2);
    return meanings[at];
  }
  const auto first = take_unit(rest);
  if (!first || !U16_IS_SURROGATE(*first)) return first;
  const auto second = take_unit(rest);
  if (!second || !U16_IS_LEAD(*first) || !U16_IS_TRAIL(*second)) return std::nullopt;
  return U16_GET_SUPPLEMENTARY(*first, *second);
}

}  // namespace

bool unescape_json(std::string& text) {
  // In place, since no character is longer than its escape.
  size_t size = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const size_t plain = std::min(rest.find('\\'), rest.size());
    std::memmove(&text[size], &rest.front(), plain);
    size += plain;
    rest.remove_prefix(plain);
    if (rest.empty()) break;
    const auto code = take_escape(rest);
    if (!code) return false;
    U8_APPEND_UNSAFE(text, size, *code);
  }
  text.resize(size);
  return true;
}

}  // namespace leanwatt::data
