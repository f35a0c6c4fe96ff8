#include "active/ngrams.h"

#include <cmath>

#include "active/words.h"

namespace leanwatt::active {
namespace {

/// With the weights that they have before rarity counts.
std::vector<Term> distinct_terms(std::string_view text) {
  constexpr float pair_weight = 0.5F;
  thread_local std::vector<Word> words;
  thread_local std::vector<bool> seen(Term::ids);
  split_words(text, Ngrams::most_words, words);
  std::vector<Term> terms;
  terms.reserve(3 * words.size());
  const auto add = [&](uint64_t hash, float weight) {
    const auto id = static_cast<uint32_t>(hash >> 40U) % Term::ids;
    if (!seen[id]) terms.push_back({id, weight});
    seen[id] = true;
  };
  for (uint64_t before = 1; const Word& word : words) {
    add(join(0, word.hash), 1);
    add(join(0, word.stem), 1);
    add(join(before, word.hash), pair_weight);
    before = word.hash;
  }
  for (const Term& term : terms) seen[term.id] = false;
  return terms;
}

}  // namespace

void Ngrams::count(std::string_view text) {
  if (counted_ == most_counted) return;
  ++counted_;
  for (const Term& term : distinct_terms(text)) ++texts_with_[term.id];
}

std::vector<Term> Ngrams::terms(std::string_view text) const {
  std::vector<Term> terms = distinct_terms(text);
  const auto all = static_cast<float>(counted_ + 1);
  float squares = 0;
  for (Term& term : terms) {
    term.weight *= 1 + std::log(all / static_cast<float>(texts_with_[term.id] + 1));
    squares += term.weight * term.weight;
  }
  const float length = std::sqrt(squares);
  for (Term& term : terms) term.weight /= length;
  terms.shrink_to_fit();
  return terms;
}

double Ngrams::share(uint32_t id) const {
  return texts_with_[id] / static_cast<double>(counted_ + 1);
}

}  // namespace leanwatt::active
