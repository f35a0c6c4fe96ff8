#include "data/unicode.h"

#include <arrow/util/utf8.h>
#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "core/text.h"

namespace leanwatt::data {
namespace {

bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
bool continues(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80; }
const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

}  // namespace

std::string_view strip(std::string_view text) {
  constexpr std::array<std::string_view, 6> spaces = {"\u00a0", "\u2009", "\u200b",
                                                      "\u202f", "\u3000", "\ufeff"};
  const auto is_plain = [](char c) { return c > ' ' && is_ascii(c); };
  if (text.empty() || (is_plain(text.front()) && is_plain(text.back()))) return text;
  for (size_t before = 0; before != text.size();) {
    text = trim(text);
    before = text.size();
    if (text.empty() || (is_ascii(text.front()) && is_ascii(text.back()))) break;
    for (const auto space : spaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string fold(std::string_view text) {
  text = strip(text);
  if (std::ranges::all_of(text, is_ascii)) return lower(text);
  utf8proc_uint8_t* folded = nullptr;
  const auto size = utf8proc_map(bytes_of(text), std::ssize(text), &folded,
                                 utf8proc_option_t(UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD));
  const std::unique_ptr<void, void (*)(void*)> owner(folded, std::free);
  return size < 0 ? lower(text) : std::string(folded, folded + size);
}

size_t count_words(std::string_view text) {
  size_t words = 0;
  size_t unspaced = 0;
  bool in_word = false;
  for (const unsigned char c : text) {
    words += c > ' ' && !in_word;
    in_word = c > ' ';
    unspaced += c >= 0xE3 && c <= 0xE9;  // the first byte of kana and Chinese characters
  }
  // Thai, Khmer and others: one long run of bytes beyond ASCII is more than a word.
  const size_t foreign = text.size() - std::ranges::count_if(text, is_ascii);
  return std::max({words, unspaced / 2, foreign / 20});
}

size_t utf16_length(std::string_view text) {
  const auto is_astral = [](unsigned char c) { return c >= 0xF0; };
  return text.size() - std::ranges::count_if(text, continues) +
         std::ranges::count_if(text, is_astral);
}

bool is_utf8(std::string_view bytes) {
  arrow::util::InitializeUTF8();
  return arrow::util::ValidateUTF8(bytes);
}

std::string excerpt(std::string_view text, size_t most_bytes) {
  size_t size = std::min(text.size(), most_bytes);
  while (size > 0 && size < text.size() && continues(text[size])) --size;
  std::string shown(text.substr(0, size));
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return fmt::format("'{}{}'", shown, size < text.size() ? "..." : "");
}

std::string counted(size_t count, std::string_view noun) {
  const std::string_view plural = noun.ends_with('s') ? "es" : "s";
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : plural);
}

}  // namespace leanwatt::data
