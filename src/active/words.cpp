#include "active/words.h"

#include <boost/nowide/utf/utf.hpp>
#include <locale>
#include <utility>

namespace leanwatt::active {
namespace {

using Letters = std::ctype<wchar_t>;

const Letters& unicode() {
  static const std::locale locale(std::locale::classic(), "C.UTF-8", std::locale::ctype);
  static const auto& letters = std::use_facet<Letters>(locale);
  return letters;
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
  constexpr char32_t end_of_latin = 0x250;
  const auto code = static_cast<wchar_t>(boost::nowide::utf::utf_traits<char>::decode(at, end));
  if (code == L'\u00a0' || code == L'\u200b' || code == L'\ufeff' ||
      unicode().is(Letters::space, code)) {
    return {0, mark};
  }
  const auto lower = static_cast<char32_t>(unicode().tolower(code));
  if (!unicode().is(Letters::alnum, code)) return {lower, mark};
  return {lower, lower < end_of_latin ? accented : other_script};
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
