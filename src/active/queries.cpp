// How a Selector chooses.

#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>
#include <ranges>

#include "active/selector.h"
#include "core/random.h"

namespace leanwatt::active {
namespace {

/// A larger batch is filled in parts of this size.
constexpr size_t part = 100;

size_t usual_scan(const Pool& pool, std::span<const size_t> order) {
  constexpr size_t most_bytes = 2'500'000;
  size_t texts = 0;
  size_t bytes = 1;
  for (const size_t item : order | std::views::take(1000)) {
    ++texts;
    bytes += pool.text(item).size();
  }
  return std::clamp<size_t>(most_bytes * texts / bytes, most_compared, 10'000);
}

}  // namespace

std::vector<size_t> Selector::sample(size_t count, size_t reach, std::span<const size_t> beside) {
  reach = std::min(reach, order_.size());
  boost::unordered_flat_set<size_t> looks;
  for (const size_t item : beside) looks.insert(pool_->look_alike(item));
  std::vector<size_t> items;
  // The order is random, so any stretch of it is a sample.
  const size_t start = Random(options_.seed, history_.size()).below(reach);
  for (size_t i = 0; i < reach && items.size() < count; ++i) {
    const size_t item = order_[(start + i) % reach];
    if (is_fresh(item) && looks.insert(pool_->look_alike(item)).second) items.push_back(item);
  }
  return items;
}

std::vector<Doubt> Selector::rank(size_t count) {
  const size_t usual = options_.scan.value_or(usual_scan(*pool_, order_));
  const size_t scan = std::max({usual, count, remembered_.size()});
  std::vector<size_t> items = remembered_;
  std::erase_if(items, [&](size_t item) { return !is_fresh(item); });
  items.append_range(sample(scan - items.size(), reach_, items));
  std::vector<Doubt> ranked = doubts(items);
  std::ranges::stable_sort(ranked, std::greater{}, &Doubt::uncertainty);
  if (options_.remembers) {
    remembered_.assign_range(ranked | std::views::take(usual / 2) |
                             std::views::transform(&Doubt::item));
  }
  return ranked;
}

void Selector::give(std::span<const size_t> items, size_t count, std::vector<size_t>& batch) {
  for (const size_t item : items | std::views::take(count - batch.size())) {
    set_state(item, given);
    batch.push_back(item);
  }
}

void Selector::explore(size_t count, std::vector<size_t>& batch) {
  while (batch.size() < count) {
    const auto items = sample(most_compared, reach_);
    if (items.empty()) return;
    give(typical(*pool_, items, history_, std::min(count - batch.size(), part)), count, batch);
  }
}

void Selector::exploit(std::vector<Doubt> ranked, size_t count, std::vector<size_t>& batch) {
  while (batch.size() < count) {
    std::erase_if(ranked, [&](const Doubt& doubt) { return !is_fresh(doubt.item); });
    if (ranked.empty()) return;
    give(varied(*pool_, ranked, std::min(count - batch.size(), part)), count, batch);
  }
}

void Selector::fill(size_t count, std::vector<size_t>& batch) {
  if (batch.size() < count) give(sample(count - batch.size(), SIZE_MAX), count, batch);
  for (auto item = order_.begin(); item != order_.end() && batch.size() < count; ++item) {
    if (states_[*item] == untouched) give({item, 1}, count, batch);
  }
}

std::vector<size_t> Selector::draw(size_t count) {
  catch_up();
  std::vector<size_t> batch;
  fill(count, batch);
  return batch;
}

std::vector<size_t> Selector::query(size_t count) {
  if (options_.strategy == Strategy::random || count == 0) return draw(count);
  catch_up();
  std::vector<size_t> batch;
  if (!can_learn()) {
    explore(count, batch);
  } else if (options_.strategy == Strategy::diverse) {
    // A class that nobody has named may be missing too, so some texts always explore.
    const double share = std::ranges::contains(counts_, 0) ? 0.5 : 0.1;
    const double luck = Random(~options_.seed, history_.size()).uniform();
    const auto exploring = static_cast<size_t>(share * static_cast<double>(count) + luck);
    exploit(rank(count), count - exploring, batch);
    explore(count, batch);
  } else {
    give(rank(count) | std::views::transform(&Doubt::item) | std::ranges::to<std::vector>(), count,
         batch);
  }
  fill(count, batch);
  return batch;
}

std::vector<size_t> Selector::sift(std::span<const size_t> items, double share) {
  constexpr size_t memory = 500;
  catch_up();
  const bool is_informed = can_learn() && options_.strategy != Strategy::random;
  // To fit for each new label would take time that grows with the square of the stream.
  if (is_informed && examples_.size() > fitted_ + fitted_ / 50) fit();
  const std::vector<Doubt> scores = is_informed ? score(items) : std::vector<Doubt>{};
  std::vector<size_t> batch;
  for (size_t i = 0; i < items.size(); ++i) {
    const size_t item = pool_->original(items[i]);
    if (!is_fresh(item) || pool_->is_blank(item)) continue;
    // The share of recent texts that were more uncertain, with ties broken by luck.
    double place = Random(options_.seed + 1, item).uniform();
    if (is_informed) {
      const float own = scores[i].uncertainty;
      if (recent_.size() == memory) recent_.erase(recent_.begin());
      recent_.push_back(own);
      const auto above = std::ranges::count_if(recent_, [&](float other) { return other > own; });
      place = (above + place * std::ranges::count(recent_, own)) / std::ssize(recent_);
    }
    // Uncertainty drifts as the model learns, so the bar moves to keep to the share.
    owed_ += share;
    if (place >= share * (1 + (owed_ - share) / 5)) continue;
    owed_ -= 1;
    give({&item, 1}, SIZE_MAX >> 1U, batch);
  }
  return batch;
}

}  // namespace leanwatt::active
