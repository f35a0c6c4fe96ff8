#include "data/names.h"

#include <algorithm>
#include <cctype>
#include <vector>

#include "core/text.h"
#include "data/unicode.h"

namespace leanwatt::data {
namespace {

constexpr std::string_view text_names =
    " text texts sentence sentences review reviews tweet tweets comment comments content message "
    "body document abstract utterance statement question query headline description post phrase "
    "sms article feedback response prompt texte texto testo tekst teks satz frase kommentar "
    "commentaire comentario текст 文本 内容 评论 テキスト 本文 텍스트 النص نص ";
constexpr std::string_view label_names =
    " label labels class classes category sentiment target topic intent emotion polarity tag y "
    "stance rating klasse kategorie classe catégorie categoria categoría clase etiqueta étiquette "
    "etichetta sentimen sentimiento метка класс 标签 类别 ラベル 레이블 التصنيف ";
constexpr std::string_view other_names =
    " id idx index no nr number date time timestamp year month day user username author name url "
    "source split fold set lang language title length count confidence file filename ";

/// "reviewText" and "Review_text2" both give "review" and "text".
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words(1);
  unsigned char before = 0;
  for (const unsigned char c : name) {
    const bool is_letter = c >= 0x80 || std::isalpha(c) != 0;
    const bool turns_upper = std::isupper(c) != 0 && std::islower(before) != 0;
    if ((!is_letter || turns_upper) && !words.back().empty()) words.emplace_back();
    if (is_letter) words.back() += static_cast<char>(c);
    before = c;
  }
  return words;
}

}  // namespace

std::string name_key(std::string_view name) {
  std::string key = fold(name);
  std::erase_if(key, [](char c) { return c == ' ' || c == '_' || c == '-'; });
  return key;
}

Meaning meaning_of_whole(std::string_view name) {
  if (name.size() > 40) return Meaning::unknown;
  const std::string word = ' ' + name_key(name) + ' ';
  if (text_names.contains(word)) return Meaning::text;
  if (label_names.contains(word)) return Meaning::label;
  return other_names.contains(word) ? Meaning::other : Meaning::unknown;
}

Meaning meaning_of(std::string_view name) {
  Meaning meaning = meaning_of_whole(name);
  if (meaning != Meaning::unknown) return meaning;
  // "label_text" is a label, and "label_confidence" neither: the later meanings outrank the
  // earlier.
  for (const std::string& word : words_of(name)) {
    meaning = std::max(meaning, meaning_of_whole(word));
  }
  return meaning;
}

}  // namespace leanwatt::data
