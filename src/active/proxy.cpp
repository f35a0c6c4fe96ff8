#include "active/proxy.h"

namespace leanwatt::active {

void Proxy::fit(std::span<const Example> examples, size_t classes) {
  std::vector<Features> features;
  std::vector<int> labels;
  for (const auto& [item, label] : examples) {
    features.push_back(pool_->features(item));
    labels.push_back(label);
  }
  // Rare classes count for more, so that their boundaries are found.
  head_.emplace(features, labels, classes, true);
}

std::vector<float> Proxy::probabilities(std::span<const size_t> items) {
  std::vector<Features> features;
  for (const size_t item : items) features.push_back(pool_->features(item));
  return head_.value().probabilities(features);
}

std::vector<float> Proxy::predict(std::span<const std::string> texts,
                                  std::span<const float> vectors) const {
  const size_t width = vectors.empty() ? 0 : pool_->dimensions();
  std::vector<float> all;
  for (size_t i = 0; i < texts.size(); ++i) {
    const std::vector<Term> terms = pool_->ngrams().terms(texts[i]);
    const Features features{terms, vectors.subspan(i * width, width)};
    all.append_range(head_.value().probabilities({&features, 1}));
  }
  return all;
}

}  // namespace leanwatt::active
