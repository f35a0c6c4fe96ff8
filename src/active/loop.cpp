#include "active/loop.h"

#include <algorithm>
#include <array>

namespace leanwatt::active {

std::string_view to_string(Ending ending) {
  return std::array{"labels", "budget", "settled", "pool"}.at(static_cast<size_t>(ending));
}

size_t Loop::step() const {
  const size_t labels = selector_->examples().size();
  const size_t step = labels == 0 && plan_.random_start > 0
                          ? plan_.random_start
                          : plan_.step.value_or(std::max<size_t>(labels / 10, 10));
  return std::min(step, plan_.labels - std::min(labels, plan_.labels));
}

std::vector<size_t> Loop::read_stream(size_t count) {
  std::vector<size_t> batch;
  const std::span<const size_t> order = selector_->order();
  while (batch.size() < count && streamed_ < order.size()) {
    const auto some =
        order.subspan(streamed_, std::min(count - batch.size(), order.size() - streamed_));
    batch.append_range(selector_->sift(some, *plan_.stream_share));
    streamed_ += some.size();
  }
  return batch;
}

std::vector<size_t> Loop::next(bool has_budget) {
  const size_t count = step();
  if (plan_.until_settled && count > 0 && has_budget) settling_.observe(*selector_);
  if (count == 0 || !has_budget || settling_.has_settled()) {
    ending_ = count == 0 ? Ending::labels : has_budget ? Ending::settled : Ending::budget;
    return {};
  }
  const bool starts_at_random = selector_->examples().empty() && plan_.random_start > 0;
  std::vector<size_t> batch = plan_.stream_share ? read_stream(count)
                              : starts_at_random ? selector_->draw(count)
                                                 : selector_->query(count);
  if (batch.empty()) ending_ = Ending::pool;
  return batch;
}

}  // namespace leanwatt::active
