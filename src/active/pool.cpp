#include "active/pool.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "active/words.h"
#include "core/error.h"

namespace leanwatt::active {

Pool::Pool(std::vector<std::string> texts) : texts_(std::move(texts)) {
  entries_.reserve(size());
  originals_.reserve(size());
  looks_.reserve(size());
  for (size_t item = 0; item < size(); ++item) enter(item);
  const size_t sampled = std::min(size(), Ngrams::most_counted);
  for (size_t i = 0; i < sampled; ++i) ngrams_.count(texts_[i * size() / sampled]);
}

void Pool::enter(size_t item) {
  const auto [exact, look] = fingerprint(texts_[item]);
  entries_.push_back({originals_.try_emplace(exact, item).first->second,
                      looks_.try_emplace(look, item).first->second, exact == 0});
}

size_t Pool::add(std::string text) {
  texts_.push_back(std::move(text));
  enter(size() - 1);
  ngrams_.count(texts_.back());
  // The weights of terms are worked out anew each time that the counts behind them have doubled.
  if (std::has_single_bit(ngrams_.counted())) {
    for (Entry& entry : entries_) entry.terms.clear();
  }
  return size() - 1;
}

void Pool::embed(size_t item, std::span<const float> vector) {
  if (dimensions_ == 0) dimensions_ = vector.size();
  if (vector.size() != dimensions_) {
    throw UsageError("an embedding has {} numbers, and the others {}. Use one encoder for all.",
                     vector.size(), dimensions_);
  }
  if (is_blank(item)) return;
  if (!std::ranges::all_of(vector, [](float value) { return std::isfinite(value); })) {
    throw UsageError("the embedding of text {} holds a value that is not a finite number.", item);
  }
  entries_[original(item)].vector.assign_range(vector);
}

Features Pool::features(size_t item) {
  Entry& entry = entries_[original(item)];
  if (entry.terms.empty()) entry.terms = ngrams_.terms(texts_[item]);
  return {entry.terms, entry.vector};
}

}  // namespace leanwatt::active
