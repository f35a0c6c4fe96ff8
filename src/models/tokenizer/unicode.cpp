#include "models/tokenizer/unicode.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uniset.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>

#include "core/error.h"

namespace leanwatt::models::tokenizer {
namespace {

constexpr char32_t ascii_end = 0x80;

/// The tables behind Hugging Face's BERT tokenizer stop at Unicode 8, and those behind its normal
/// forms at Unicode 9. To them, a later character is in no class.
icu::UnicodeSet frozen(const char16_t* pattern) {
  UErrorCode status = U_ZERO_ERROR;
  icu::UnicodeSet set(icu::UnicodeString(pattern), status);
  if (U_FAILURE(status) != 0) throw Error("ICU cannot be used: {}.", u_errorName(status));
  set.freeze();
  return set;
}

bool has(const icu::UnicodeSet& set, char32_t c) {
  return set.contains(static_cast<UChar32>(c)) != 0;
}

}  // namespace

std::string valid_utf8(std::string_view text) {
  if (is_ascii(text)) return std::string(text);
  std::string valid;
  icu::UnicodeString::fromUTF8(text).toUTF8String(valid);
  return valid;
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < ascii_end; });
}

char32_t previous_character(std::string_view text, size_t& end) {
  do {
    --end;
  } while (is_continuation(text[end]));
  size_t at = end;
  return next_character(text, at);
}

void append(std::string& text, char32_t c) {
  if (c < ascii_end) return text.push_back(static_cast<char>(c));
  std::array<char, U8_MAX_LENGTH> bytes{};
  size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, c);
  text.append(bytes.data(), size);
}

bool is_space(char32_t c) {
  if (c < ascii_end) return c == ' ' || (c >= '\t' && c <= '\r');
  return u_isUWhiteSpace(static_cast<UChar32>(c)) != 0;
}

bool is_control(char32_t c) {
  if (c < ascii_end) return (c < ' ' && c != '\t' && c != '\n' && c != '\r') || c == 0x7F;
  static const auto controls = frozen(u"[[[:Cc:][:Cf:][:Co:]]&[:age=8.0:]]");
  return has(controls, c);
}

bool is_punctuation(char32_t c) {
  if (c < ascii_end) return c > ' ' && c < 0x7F && (c == '_' || !is_word_character(c));
  static const auto punctuation = frozen(u"[[:P:]&[:age=8.0:]]");
  return has(punctuation, c);
}

bool is_accent(char32_t c) {
  if (c < ascii_end) return false;
  static const auto accents = frozen(u"[[:Mn:]&[:age=8.0:]]");
  return has(accents, c);
}

bool is_chinese(char32_t c) {
  const auto within = [c](char32_t first, char32_t last) { return c >= first && c <= last; };
  return c >= 0x3400 &&
         (within(0x3400, 0x4DBF) || within(0x4E00, 0x9FFF) || within(0xF900, 0xFAFF) ||
          within(0x20000, 0x2A6DF) || within(0x2A700, 0x2B81F) || within(0x2B920, 0x2CEAF) ||
          within(0x2F800, 0x2FA1F));
}

bool is_word_character(char32_t c) {
  if (c < ascii_end) return (c | 0x20U) - 'a' < 26 || c - '0' < 10 || c == '_';
  static const auto word = frozen(u"[[:Alphabetic:][:M:][:Nd:][:Pc:][:Join_Control:]]");
  return has(word, c);
}

std::string_view without_leading_space(std::string_view text) {
  for (size_t at = 0; !text.empty() && is_space(next_character(text, at)); at = 0) {
    text.remove_prefix(at);
  }
  return text;
}

std::string_view without_trailing_space(std::string_view text) {
  for (size_t end = text.size(); end > 0 && is_space(previous_character(text, end));) {
    text = text.substr(0, end);
  }
  return text;
}

std::string lowercase(std::string_view text) {
  std::string lower;
  lower.reserve(text.size());
  for (size_t at = 0; at < text.size();) {
    const char32_t c = next_character(text, at);
    if (c < ascii_end) {
      lower += static_cast<char>(c - 'A' < 26 ? c | 0x20U : c);
    } else if (c == U'\u0130') {
      lower += "i\u0307";  // the only capital that becomes two characters
    } else {
      append(lower, u_tolower(static_cast<UChar32>(c)));
    }
  }
  return lower;
}

std::string normal_form(std::string_view text, std::string_view form) {
  if (is_ascii(text)) return std::string(text);
  static const auto known = frozen(u"[:age=9.0:]");
  UErrorCode status = U_ZERO_ERROR;
  const auto* normalizer = icu::Normalizer2::getInstance(
      nullptr, form.contains('K') ? "nfkc" : "nfc",
      form.ends_with('D') ? UNORM2_DECOMPOSE : UNORM2_COMPOSE, status);
  if (U_FAILURE(status) != 0) throw Error("ICU cannot be used: {}.", u_errorName(status));
  std::string normal;
  icu::StringByteSink<std::string> sink(&normal);
  icu::FilteredNormalizer2(*normalizer, known).normalizeUTF8(0, text, sink, nullptr, status);
  return normal;
}

Regex::Regex(std::string_view pattern, bool literal) {
  int error = 0;
  PCRE2_SIZE where = 0;
  code_.reset(
      pcre2_compile(reinterpret_cast<PCRE2_SPTR>(pattern.data()), pattern.size(),
                    PCRE2_UTF | (literal ? PCRE2_LITERAL : PCRE2_UCP | PCRE2_NEVER_BACKSLASH_C),
                    &error, &where, nullptr),
      pcre2_code_free);
  if (!code_) throw UsageError("the pattern '{}' is not supported", pattern);
  pcre2_jit_compile(code_.get(), PCRE2_JIT_COMPLETE);
}

bool Regex::for_each_match(std::string_view text,
                           const std::function<bool(std::string_view)>& visit) const {
  const std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> match(
      pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
  const PCRE2_SIZE* span = pcre2_get_ovector_pointer(match.get());
  for (size_t at = 0; at < text.size(); at = span[1]) {
    const int found =
        pcre2_match(code_.get(), reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(), at,
                    PCRE2_NO_UTF_CHECK | PCRE2_NOTEMPTY, match.get(), nullptr);
    if (found == PCRE2_ERROR_NOMATCH) break;
    if (found < 0) throw Error("the tokenizer's pattern failed with PCRE2's error {}.", found);
    if (!visit(text.substr(span[0], span[1] - span[0]))) return false;
  }
  return true;
}

}  // namespace leanwatt::models::tokenizer
