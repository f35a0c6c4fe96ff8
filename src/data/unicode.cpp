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

struct Character {
  /// In bytes. 0 if they are not UTF-8.
  size_t size = 0;
  /// It may compose with the one before it, or swap places with it.
  bool joins = false;
  /// It has another case, or parts.
  bool changes = false;
};

Character first_character(std::string_view text) {
  if (is_ascii(text[0])) return {1};
  utf8proc_int32_t code = 0;
  const auto size = utf8proc_iterate(bytes_of(text), std::ssize(text), &code);
  if (size < 0) return {};
  const utf8proc_property_t& facts = *utf8proc_get_property(code);
  const bool is_jamo = code >= 0x1160 && code < 0x1200;
  const bool is_mark =
      facts.category == UTF8PROC_CATEGORY_MN || facts.category == UTF8PROC_CATEGORY_MC;
  return {static_cast<size_t>(size), is_jamo || is_mark || facts.comb_issecond,
          facts.casefold_seqindex != UINT16_MAX || facts.decomp_seqindex != UINT16_MAX};
}

void append_folded(std::string& to, std::string_view text) {
  utf8proc_uint8_t* folded = nullptr;
  const auto size = utf8proc_map(bytes_of(text), std::ssize(text), &folded,
                                 utf8proc_option_t(UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD));
  const std::unique_ptr<void, void (*)(void*)> owner(folded, std::free);
  if (size < 0) throw std::bad_alloc();
  to.append(reinterpret_cast<const char*>(folded), size);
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
  // Most characters fold to themselves, and utf8proc is slow, so it sees the others alone.
  std::string folded;
  folded.reserve(text.size());
  for (std::string_view rest = text; !rest.empty();) {
    const Character first = first_character(rest);
    if (first.size == 0) return lower(text);
    size_t end = first.size;
    while (end < rest.size() && !is_ascii(rest[end])) {
      const Character next = first_character(rest.substr(end));
      if (!next.joins) break;
      end += next.size;
    }
    if (end == 1) {
      folded += static_cast<char>(rest[0] >= 'A' && rest[0] <= 'Z' ? rest[0] + 32 : rest[0]);
    } else if (end == first.size && !first.changes) {
      folded += rest.substr(0, end);
    } else {
      append_folded(folded, rest.substr(0, end));
    }
    rest.remove_prefix(end);
  }
  return folded;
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
