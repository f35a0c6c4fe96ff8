#include "active/batch.h"

#include <algorithm>
#include <queue>

#include "active/similarity.h"

namespace leanwatt::active {

std::vector<size_t> typical(Pool& pool, std::span<const size_t> candidates,
                            std::span<const size_t> known, size_t count) {
  candidates = candidates.first(std::min(candidates.size(), most_compared));
  std::vector<size_t> rows(std::from_range, candidates);
  rows.append_range(known.last(std::min(known.size(), most_compared)));
  const Similarity alike(pool, rows, candidates);
  std::vector<float> covered(candidates.size());
  const auto cover = [&](size_t row) {
    std::ranges::transform(covered, alike[row], covered.begin(), std::ranges::max);
  };
  for (size_t row = candidates.size(); row < rows.size(); ++row) cover(row);
  const auto gain = [&](size_t row) {
    float sum = 0;
    for (size_t other = 0; other < covered.size(); ++other) {
      sum += std::max(alike[row][other] - covered[other], 0.F);
    }
    return sum;
  };

  // Gains only fall, so one that is still the highest when worked out anew is the highest.
  std::priority_queue<std::pair<float, size_t>> gains;
  for (size_t row = 0; row < candidates.size(); ++row) gains.emplace(gain(row), row);
  std::vector<size_t> chosen;
  while (chosen.size() < count && !gains.empty()) {
    const size_t row = gains.top().second;
    gains.pop();
    if (const float now = gain(row); !gains.empty() && now < gains.top().first) {
      gains.emplace(now, row);
    } else {
      chosen.push_back(candidates[row]);
      cover(row);
    }
  }
  return chosen;
}

std::vector<size_t> varied(Pool& pool, std::span<const Doubt> candidates, size_t count) {
  const size_t breadth = std::max<size_t>(10 * count, 50);
  candidates = candidates.first(std::min({candidates.size(), breadth, most_compared}));
  std::vector<size_t> items;
  std::vector<float> worth;
  for (const Doubt& doubt : candidates) {
    items.push_back(doubt.item);
    worth.push_back(doubt.uncertainty);
  }
  const Similarity alike(pool, items, items);
  std::vector<size_t> chosen;
  while (chosen.size() < std::min(count, items.size())) {
    const size_t best = std::ranges::max_element(worth) - worth.begin();
    chosen.push_back(items[best]);
    for (size_t other = 0; other < items.size(); ++other) {
      if (worth[other] > 0) worth[other] *= 1 - alike[best][other];
    }
    worth[best] = -1;
  }
  return chosen;
}

}  // namespace leanwatt::active
