#include "core/limits.h"

#include "core/error.h"

namespace leanwatt {
namespace {

/// Visits the characters that stand outside strings. A string ends with its line at the latest.
void each_unquoted(std::string_view text, auto visit) {
  char quote = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (quote == 0 && (c == '"' || c == '\'')) {
      quote = c;
    } else if (quote == 0 || c == '\n') {
      quote = 0;
      visit(c);
    } else if (c == quote) {
      quote = 0;
    } else if (c == '\\' && quote == '"') {
      ++at;
    }
  }
}

}  // namespace

void check_size(size_t bytes, size_t most, std::string_view what) {
  if (bytes <= most) return;
  throw UsageError("{} is over {} MiB, which is the most. Check that it is the right one.", what,
                   most >> 20U);
}

void check_nesting(size_t depth, std::string_view what) {
  if (depth <= max_nesting) return;
  throw UsageError("{} is nested more than {} levels deep, which is the most. Flatten it.", what,
                   max_nesting);
}

void check_json(std::string_view text, size_t most_bytes, std::string_view what) {
  check_size(text.size(), most_bytes, what);
  size_t depth = 0;
  each_unquoted(text, [&](char c) {
    if (c == '[' || c == '{') check_nesting(++depth, what);
    if ((c == ']' || c == '}') && depth > 0) --depth;
  });
}

void check_toml(std::string_view text, std::string_view what) {
  check_size(text.size(), max_toml_bytes, what);
  size_t depth = 1;
  bool in_comment = false;
  each_unquoted(text, [&](char c) {
    in_comment = c == '#' || (in_comment && c != '\n');
    if (c == '.' && !in_comment) check_nesting(++depth, what);
    if (c == '\n' || c == '=' || c == ',') depth = 1;
  });
}

}  // namespace leanwatt
