#include "energy/accountant.h"

#include <utility>

namespace leanwatt::energy {
namespace {

constexpr Seconds shortest_window{0.1};

}  // namespace

Accountant::Accountant(std::string root)
    : machine_(std::move(root)),
      uses_(tree_.sample()),
      last_(machine_.unread()),
      observed_(steady_now()),
      settled_(observed_) {}

void Accountant::observe() {
  const auto earlier = std::exchange(uses_, tree_.sample());
  const Seconds now = steady_now();
  const Seconds time = now - std::exchange(observed_, now);
  const bool lost = tree_.loses_children();
  Usage all{.presence = time};
  for (const auto& [group, use] : uses_) all.cpu += use.cpu;
  for (const auto& [group, use] : uses_) {
    const double before = earlier.contains(group) ? earlier.at(group).bytes : use.bytes;
    const Usage usage{.cpu = use.cpu,
                      .gb_seconds = (before + use.bytes) / 2e9 * time.value,
                      .presence = use.cpu > Seconds{} ? time * (use.cpu / all.cpu) : Seconds{}};
    all.gb_seconds += usage.gb_seconds;
    if (groups_.contains(group)) groups_.at(group).add(usage, time, lost);
  }
  cpu_ += all.cpu;
  spans_.share(all, time, lost);
}

void Accountant::settle() {
  if (observed_ <= settled_) return;
  const Seconds length = observed_ - std::exchange(settled_, observed_);
  last_ = machine_.read(length, std::exchange(cpu_, {}), tree_);
  tree_.forget_departed();
  for (const auto& span : spans_.all()) span->account.settle(last_);
  for (auto& [group, account] : groups_) account.settle(last_);
}

void Accountant::update() {
  observe();
  if (observed_ - settled_ >= shortest_window) settle();
}

void Accountant::open(const std::shared_ptr<Span>& span, std::shared_ptr<Span> within) {
  update();
  spans_.open(span, std::move(within));
}

void Accountant::close(Span& span) {
  update();
  if (cost(span).time >= shortest_window) settle();
  span.account.settle_early(last_);
  spans_.close(span);
}

void Accountant::add_start_up(Span& span) const {
  const Seconds cpu = *read_clock(CLOCK_PROCESS_CPUTIME_ID);
  span.account.add({.cpu = cpu}, cpu, false);
  span.account.settle_early(last_);
}

void Accountant::follow(pid_t root, std::shared_ptr<const Model> model) {
  tree_.follow(root);
  groups_.insert_or_assign(root, Account(std::move(model), root));
}

void Accountant::release(pid_t root) {
  tree_.release(root);
  groups_.erase(root);
}

}  // namespace leanwatt::energy
