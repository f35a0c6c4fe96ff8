#include "jobs/labelling/chooser.h"

#include <algorithm>
#include <ranges>

namespace leanwatt::jobs::labelling {

void Chooser::follow(const Snapshot& snapshot) {
  std::vector<int> classes;
  for (int i = 0; i < std::ssize(snapshot.offered); ++i) {
    if (snapshot.offered[i]) classes.push_back(i);
  }
  if (!selector_ || std::ranges::mismatch(classes_, classes).in1 != classes_.end()) {
    selector_.emplace(bench_->pool(), proxy_, 0, active::Selector::Options{.seed = seed_});
    told_.clear();
    reach_ = 0;
  }
  classes_ = std::move(classes);
  selector_->set_classes(classes_.size());

  std::map<size_t, int> wanted;
  for (const size_t text : snapshot.taken) {
    if (bench_->has_item(text)) wanted[bench_->pool().original(bench_->item(text))] = taken;
  }
  for (const auto& [text, label] : snapshot.training) {
    const size_t item = bench_->item(text);
    wanted[bench_->pool().original(item)] =
        static_cast<int>(std::ranges::lower_bound(classes_, label) - classes_.begin());
  }
  for (const size_t item : told_ | std::views::keys) {
    if (!wanted.contains(item)) selector_->forget(item);
  }
  for (const auto& [item, label] : wanted) {
    label == taken ? selector_->skip(item) : selector_->teach(item, label);
  }
  told_ = std::move(wanted);
}

std::vector<size_t> Chooser::choose(const Snapshot& snapshot, size_t count) {
  // Until this many are embedded, words alone over the whole pool choose better.
  constexpr size_t least_reach = 200;
  follow(snapshot);
  selector_->set_reach(reach_ < least_reach ? SIZE_MAX : reach_);
  selector_->refit();
  std::vector<size_t> texts;
  for (const size_t item : selector_->query(count)) {
    told_[item] = taken;
    texts.push_back(bench_->text(item));
  }
  return texts;
}

bool Chooser::widen(size_t labels) {
  constexpr size_t step = 32;
  if (!bench_->embeds()) return false;
  const std::vector<size_t>& order = selector_->order();
  const size_t wanted = std::min({500 + 10 * labels, 10'000UL, order.size()});
  // In whole steps, so that a label does not wake the encoder for a handful of texts.
  while (reach_ + step <= wanted || (wanted == order.size() && reach_ < wanted)) {
    std::vector<size_t> texts;
    for (const size_t item : order | std::views::drop(reach_) | std::views::take(step)) {
      texts.push_back(bench_->text(item));
    }
    if (bench_->embed_some(texts)) return true;
    reach_ += texts.size();
  }
  return false;
}

}  // namespace leanwatt::jobs::labelling
