#include "models/bilstm/packed.h"

#include <algorithm>
#include <functional>
#include <numeric>

namespace leanwatt::models::bilstm {

Packed::Packed(const std::vector<std::vector<int32_t>>& texts, int64_t vocabulary_size)
    : order(texts.size()) {
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, std::greater{}, [&](int64_t i) { return texts[i].size(); });
  for (const int64_t i : order) lengths.push_back(std::ssize(texts[i]));

  std::vector<int32_t> indices(vocabulary_size, -1);
  for (int64_t step = 0; step < lengths.front(); ++step) {
    starts.push_back(std::ssize(slots));
    for (size_t text = 0; text < order.size() && step < lengths[text]; ++text) {
      const int32_t word = texts[order[text]][step];
      if (indices[word] < 0) {
        indices[word] = static_cast<int32_t>(words.size());
        words.push_back(word);
      }
      slots.push_back(indices[word]);
    }
  }
  starts.push_back(std::ssize(slots));
}

}  // namespace leanwatt::models::bilstm
