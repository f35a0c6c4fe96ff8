#include "active/selector.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "core/error.h"
#include "core/random.h"

namespace leanwatt::active {

Selector::Selector(Pool& pool, Learner& learner, size_t classes, Options options)
    : pool_(&pool), learner_(&learner), options_(options), counts_(classes) {
  catch_up();
}

void Selector::catch_up() {
  const size_t known = order_.size();
  for (size_t item = states_.size(); item < pool_->size(); ++item) {
    if (pool_->original(item) == item && !pool_->is_blank(item)) order_.push_back(item);
  }
  Random(options_.seed, ~known).shuffle(std::span(order_).subspan(known));
  states_.resize(pool_->size(), untouched);
  touched_.resize(pool_->size());
}

const std::vector<size_t>& Selector::order() {
  catch_up();
  return order_;
}

void Selector::set_state(size_t item, int state) {
  catch_up();
  item = pool_->original(item);
  const int before = std::exchange(states_[item], state);
  if (before == state) return;
  if (before == untouched) {
    ++touched_[pool_->look_alike(item)];
    history_.push_back(item);
  } else if (state == untouched) {
    --touched_[pool_->look_alike(item)];
    std::erase(history_, item);
  }
  if (before >= 0) {
    --counts_[before];
    examples_.erase(std::ranges::find(examples_, item, &Example::item));
  }
  if (state >= 0) {
    set_classes(state + 1);
    ++counts_[state];
    examples_.push_back({item, state});
  }
  if (before >= 0 || (state >= 0 && counts_[state] == 1)) refit();
}

void Selector::teach(size_t item, int label) { set_state(item, label); }
void Selector::skip(size_t item) { set_state(item, given); }
void Selector::forget(size_t item) { set_state(item, untouched); }

void Selector::set_classes(size_t count) {
  if (count <= classes()) return;
  counts_.resize(count);
  refit();
}

std::optional<int> Selector::label(size_t item) const {
  item = pool_->original(item);
  if (item >= states_.size() || states_[item] < 0) return std::nullopt;
  return states_[item];
}

bool Selector::is_fresh(size_t item) const { return touched_[pool_->look_alike(item)] == 0; }

bool Selector::can_learn() const {
  return std::ssize(counts_) - std::ranges::count(counts_, 0) >= 2;
}

void Selector::fit() {
  if (!can_learn()) {
    throw UsageError("a model needs labels of two classes, and {}. Label more texts first.",
                     examples_.empty() ? "there are none yet" : "all are of one so far");
  }
  if (fitted_ == examples_.size()) return;
  refit();  // in case it throws
  learner_->fit(examples_, classes());
  fitted_ = examples_.size();
}

std::vector<Doubt> Selector::doubts(std::span<const size_t> items) {
  fit();
  return score(items);
}

std::vector<Doubt> Selector::score(std::span<const size_t> items) {
  constexpr size_t at_once = 4096;
  std::vector<Doubt> all;
  all.reserve(items.size());
  for (const auto some : items | std::views::chunk(at_once)) {
    const std::vector<float> chances = learner_->probabilities(some);
    if (chances.size() != some.size() * classes() || std::ranges::any_of(chances, [](float chance) {
          return std::isnan(chance) || chance < 0 || chance > 1.001F;
        })) {
      throw UsageError("the model must give each text a probability from 0 to 1 for each class.");
    }
    for (const auto [item, row] : std::views::zip(some, chances | std::views::chunk(classes()))) {
      all.push_back({item, uncertainty(options_.strategy, row),
                     static_cast<int>(std::ranges::max_element(row) - row.begin())});
    }
  }
  return all;
}

}  // namespace leanwatt::active
