#pragma once

#include <string>
#include <string_view>

namespace leanwatt::data {

/// Without white space at either end, be it no-break, zero-width or ideographic.
std::string_view strip(std::string_view text);

/// Stripped, case-folded and composed: equal for texts that people would call the same.
std::string fold(std::string_view text);

/// Words between spaces. In scripts that have no spaces, two characters count as a word.
size_t count_words(std::string_view text);

size_t utf16_length(std::string_view text);

bool is_utf8(std::string_view bytes);

/// The start of `text` on one line, in quotes, safe to print on a terminal.
std::string excerpt(std::string_view text, size_t most_bytes = 40);

/// "1 row", "2 rows".
std::string counted(size_t count, std::string_view noun);

}  // namespace leanwatt::data
