#include "active/words.h"

#include <boost/nowide/utf/utf.hpp>
#include <clocale>
#include <cwctype>
#include <utility>

#include "core/error.h"

namespace leanwatt::active {
namespace {

locale_t unicode() {
  static const locale_t locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  if (locale == nullptr)
    throw Error("the locale C.UTF-8 is missing. Install it with the C library.");
  return locale;
}

/// Accents and vowel signs are parts of words, but the variation selectors of emoji are not.
bool is_letter(wint_t code) {
  static const wctype_t combining = wctype_l("combining", unicode());
  return iswalnum_l(code, unicode()) != 0 ||
         (iswctype_l(code, combining, unicode()) != 0 && (code & ~0xfU) != 0xfe00);
}

/// Thai and Lao, Myanmar, Khmer, kana and the ideographs.
bool has_no_spaces(char32_t code) {
  return (code >= 0x0e00 && code < 0x0f00) || (code >= 0x1000 && code < 0x10a0) ||
         (code >= 0x1780 && code < 0x1800) || (code >= 0x3040 && code < 0xa000) ||
         (code >= 0x20000 && code < 0x40000);
}

struct Character {
  /// 0 for white space and control characters.
  char32_t code;
  Word::Kind kind;
};

Character next_character(const char*& at, const char* end) {
  using enum Word::Kind;
  if (const char32_t code = static_cast<unsigned char>(*at); code < 0x80) {
    ++at;
    if ((code | 0x20U) - 'a' < 26) return {code | 0x20U, ascii};
    return {code > ' ' ? code : 0, code - '0' < 10 ? ascii : mark};
  }
  const wint_t code = boost::nowide::utf::utf_traits<char>::decode(at, end);
  if (code == L'\u00a0' || code == L'\u200b' || code == L'\ufeff' ||
      iswspace_l(code, unicode()) != 0) {
    return {0, mark};
  }
  return {towlower_l(code, unicode()), is_letter(code) ? other : mark};
}

/// Calls `visit` for each word, until it gives false.
void for_each_word(std::string_view text, auto visit) {
  constexpr size_t stem_length = 5;
  Word word;
  size_t length = 0;
  const auto finish = [&] {
    return std::exchange(length, 0) == 0 || visit(std::exchange(word, {}));
  };
  for (const char *at = text.data(), *end = at + text.size(); at != end;) {
    const auto [code, kind] = next_character(at, end);
    const bool alone = kind == Word::Kind::mark || has_no_spaces(code);
    if (alone && !finish()) return;
    if (code == 0) continue;
    word.hash = (word.hash ^ code) * 0x9e3779b97f4a7c15 + 1;
    word.kind = std::max(word.kind, kind);
    if (++length <= stem_length) word.stem = word.hash;
    if (alone && !finish()) return;
  }
  finish();
}

}  // namespace

void split_words(std::string_view text, size_t most, std::vector<Word>& words) {
  words.clear();
  for_each_word(text, [&](const Word& word) {
    words.push_back(word);
    return words.size() < most;
  });
}

Fingerprint fingerprint(std::string_view text) {
  Fingerprint print;
  for_each_word(text, [&](const Word& word) {
    print.exact = join(print.exact, word.hash);
    if (word.kind != Word::Kind::mark) print.look = join(print.look, word.hash);
    return true;
  });
  if (print.look == 0) print.look = print.exact;
  return print;
}

}  // namespace leanwatt::active
