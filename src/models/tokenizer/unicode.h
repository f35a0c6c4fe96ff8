#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

struct pcre2_real_code_8;

// Characters, classed as Hugging Face's tokenizers class them. Texts are valid UTF-8.

namespace leanwatt::models::tokenizer {

/// With U+FFFD in place of bytes that are not UTF-8.
std::string valid_utf8(std::string_view text);
bool is_ascii(std::string_view text);

/// How many bytes the character has that begins with `lead`.
constexpr size_t character_size(char lead) {
  const auto byte = static_cast<unsigned char>(lead);
  return byte < 0xC0 ? 1 : byte < 0xE0 ? 2 : byte < 0xF0 ? 3 : 4;
}

constexpr bool is_continuation(char byte) { return (byte & 0xC0) == 0x80; }

/// The character that begins at `at`, which moves past it.
inline char32_t next_character(std::string_view text, size_t& at) {
  const size_t size = character_size(text[at]);
  char32_t c = static_cast<unsigned char>(text[at++]);
  if (size == 1) return c;
  c &= 0x7FU >> size;
  for (size_t i = 1; i < size; ++i) c = c << 6U | (text[at++] & 0x3FU);
  return c;
}

/// The character that ends at `end`, which moves to its start.
char32_t previous_character(std::string_view text, size_t& end);
void append(std::string& text, char32_t c);

bool is_space(char32_t c);
bool is_control(char32_t c);
bool is_punctuation(char32_t c);
bool is_accent(char32_t c);
bool is_chinese(char32_t c);
bool is_word_character(char32_t c);

std::string_view without_leading_space(std::string_view text);
std::string_view without_trailing_space(std::string_view text);

/// Character by character, so a final sigma is like any other.
std::string lowercase(std::string_view text);
/// `form` is NFC, NFD, NFKC or NFKD.
std::string normal_form(std::string_view text, std::string_view form);

/// Copies share the compiled pattern, and several threads may use it.
class Regex {
 public:
  Regex(std::string_view pattern, bool literal);
  /// Visits the matches that are not empty, until `visit` gives false. Gives false if it did.
  bool for_each_match(std::string_view text,
                      const std::function<bool(std::string_view)>& visit) const;

 private:
  std::shared_ptr<pcre2_real_code_8> code_;
};

}  // namespace leanwatt::models::tokenizer
