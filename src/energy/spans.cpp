#include "energy/spans.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <ranges>
#include <utility>

namespace leanwatt::energy {
namespace {

/// A thread that waits, as for a GPU or a child process, counts as this busy.
constexpr double least_load = 0.01;

/// The clock's id is the one that pthread_getcpuclockid makes, which needs a living pthread_t.
std::optional<Seconds> thread_time(pid_t thread) {
  return read_clock(static_cast<clockid_t>(~static_cast<unsigned>(thread) << 3U | 6U));
}

std::shared_ptr<Span> nearest_open(std::shared_ptr<Span> span) {
  while (span && !span->open) span = span->parent;
  return span;
}

}  // namespace

Spans::Spans() : main_(getpid()) { lanes_[main_].clock = thread_time(main_).value_or(Seconds{}); }

void Spans::open(const std::shared_ptr<Span>& span, std::shared_ptr<Span> within) {
  span->thread = static_cast<pid_t>(syscall(SYS_gettid));
  within = nearest_open(std::move(within));
  // Such as the meter of a job in C++, which does not know what Python has opened around it.
  const bool takes_any = !span->scoped && !within;
  const auto latest = std::views::reverse(open_);
  auto parent = std::ranges::find_if(latest, [&](const auto& other) {
    return other == within || ((takes_any || !other->scoped) && other->thread == span->thread);
  });
  if (parent == latest.end() && span->thread != main_) {
    parent = std::ranges::find(latest, main_, &Span::thread);
  }
  if (parent != latest.end()) span->parent = *parent;
  span->open = true;
  open_.push_back(span);
  if (!lanes_.contains(span->thread)) {
    lanes_[span->thread].clock = thread_time(span->thread).value_or(Seconds{});
  }
}

void Spans::close(Span& span) {
  span.open = false;
  for (const auto& other : open_) {
    if (other->parent.get() == &span) other->parent = span.parent;
  }
  const pid_t thread = span.thread;
  std::erase_if(open_, [](const auto& other) { return !other->open; });
  if (thread != main_ && !std::ranges::contains(open_, thread, &Span::thread)) lanes_.erase(thread);
}

void Spans::survey() {
  for (auto& [thread, lane] : lanes_) {
    const Seconds clock = std::max(thread_time(thread).value_or(Seconds{}), lane.clock);
    lane = {.clock = clock, .own = clock - lane.clock};
  }
  // Children come after their parents.
  for (const auto& span : std::views::reverse(open_)) {
    Lane& lane = lanes_[span->thread];
    if (!span->has_child_on_thread) ++lane.tips;
    if (!span->has_child) lane.working = true;
    if (!span->parent) continue;
    span->parent->has_child = true;
    if (span->parent->thread == span->thread) span->parent->has_child_on_thread = true;
  }
}

void Spans::share(const Usage& usage, Seconds time, bool lost_children) {
  survey();
  Seconds owned;
  double weights = 0;
  for (auto& [thread, lane] : lanes_) {
    owned += lane.own;
    if (lane.tips > 0) lane.weight = lane.own.value + (lane.working ? least_load * time.value : 0);
    weights += lane.weight;
  }
  // The threads' clocks are read a moment after the process's, and can be ahead of it.
  const double scale = owned > usage.cpu ? usage.cpu / owned : 1;
  Usage common = usage;
  common.cpu = std::max(usage.cpu - owned, Seconds{});
  for (const auto& span : std::views::reverse(open_)) {
    Usage received = std::exchange(span->received, {});
    span->has_child = false;
    if (!std::exchange(span->has_child_on_thread, false) && weights > 0) {
      const Lane& lane = lanes_[span->thread];
      Usage of_lane = common * (lane.weight / weights);
      of_lane.cpu += lane.own * scale;
      received += of_lane * (1.0 / lane.tips);
    }
    span->account.add(received, time, lost_children);
    if (span->parent) span->parent->received += received;
  }
}

}  // namespace leanwatt::energy
