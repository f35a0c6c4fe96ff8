#include "active/language.h"

#include <algorithm>
#include <unordered_set>

#include "active/words.h"

namespace leanwatt::active {
namespace {

std::unordered_set<uint64_t> word_set(std::string_view list) {
  std::vector<Word> words;
  split_words(list, SIZE_MAX, words);
  std::unordered_set<uint64_t> hashes;
  for (const Word& word : words) hashes.insert(word.hash);
  return hashes;
}

bool is_foreign(std::span<const Word> words) {
  // Common words that are rare in the other list's languages.
  static const auto english = word_set(
      "the of and to that for with you it this are be have has had not but they he she his from at "
      "by were would what which there their about been can my your our its who how just if or");
  static const auto others = word_set(
      "der das und ist nicht ich ein eine mit sie auf den zu sehr aber de la el los las que por "
      "con "
      "una es muy para le les des et est un une pas je du il che di non della molto em um uma com "
      "muito het een van niet ik och det att som ikke og er nie jest na ja ei bir ve bu yang dan "
      "tidak ini saya ang ng sa kwa ni hai nahi");
  size_t count = 0;
  size_t for_english = 0;
  size_t against = 0;
  for (const Word& word : words) {
    count += word.kind != Word::Kind::mark;
    for_english += english.contains(word.hash);
    against += word.kind == Word::Kind::other || others.contains(word.hash);
  }
  return against > for_english && against * 20 >= count;
}

}  // namespace

bool is_english(std::span<const std::string> texts) {
  constexpr size_t most_words = 100;
  const size_t sampled = std::min<size_t>(texts.size(), 1000);
  size_t foreign = 0;
  std::vector<Word> words;
  for (size_t i = 0; i < sampled; ++i) {
    split_words(texts[i * texts.size() / sampled], most_words, words);
    foreign += is_foreign(words);
  }
  return foreign * 10 <= sampled;
}

}  // namespace leanwatt::active
