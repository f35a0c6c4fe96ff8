#include "energy/account.h"

#include <algorithm>

namespace leanwatt::energy {

Cost& Cost::operator+=(const Cost& other) {
  energy += other.energy;
  time += other.time;
  machine += other.machine;
  gap += other.gap;
  gb_seconds += other.gb_seconds;
  shared_gpu = shared_gpu || other.shared_gpu;
  lost_children = lost_children || other.lost_children;
  return *this;
}

void Account::add(const Usage& usage, Seconds time, bool lost_children) {
  usage_ += usage;
  time_ += time;
  settled_.lost_children = settled_.lost_children || lost_children;
}

Cost Account::pending(const Window& window, std::optional<Group> group) const {
  const Energy energy = window.price(usage_, *model_, group);
  const auto shared = [](const Window::Board& board) { return !board.share.certain; };
  return {.energy = energy,
          .time = time_,
          .machine = std::max(window.machine_power(*model_) * time_, energy.total()),
          .gap = window.gap ? time_ : Seconds{},
          .gb_seconds = usage_.gb_seconds,
          .shared_gpu = std::ranges::any_of(window.gpus, shared)};
}

Cost Account::estimate(const Window& last) const {
  Cost cost = pending(last, std::nullopt);
  cost.gap = {};
  for (Part& part : cost.energy.parts) {
    // No sensor has seen this stretch yet, and its power may differ from the last one's.
    part = {.estimated = part.total(),
            .low = part.low + part.measured * 0.5,
            .high = part.high + part.measured * 2};
  }
  return cost;
}

void Account::book(const Cost& cost) {
  const Seconds now = calendar_now();
  timeline_.add(now - time_, now, cost.energy.total());
  trace_.add(time_, cost.energy);
  settled_ += cost;
  usage_ = {};
  time_ = {};
}

void Account::settle(const Window& window) { book(pending(window, group_)); }

void Account::settle_early(const Window& last) { book(estimate(last)); }

Cost Account::cost(const Window& last) const { return estimate(last) += settled_; }

}  // namespace leanwatt::energy
