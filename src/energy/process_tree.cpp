#include "energy/process_tree.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "core/text.h"
#include "energy/kernel_files.h"

namespace leanwatt::energy {
namespace {

/// A review looks at every process, idle or not. Reviews take at most this share of a core.
constexpr double review_share = 2e-4;
constexpr Seconds shortest_review_gap{2};
constexpr Seconds memory_lifetime{0.005};
constexpr Seconds listing_lifetime{0.1};

Seconds seconds(timeval time) {
  return Seconds{static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) * 1e-6};
}

bool has_children() {
  siginfo_t info{};
  return waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) == 0;
}

/// While this stays the same, no process has been started anywhere.
std::optional<double> newest_pid() {
  const std::string text = read_text("/proc/loadavg", 1).value_or("");
  return parse_number(text.substr(text.rfind(' ') + 1));
}

}  // namespace

ProcessTree::ProcessTree() : members_{{.pid = getpid()}} {}

ProcessTree::Member* ProcessTree::find(pid_t pid) {
  const auto found = std::ranges::find_if(
      members_, [&](const Member& member) { return member.pid == pid && !member.gone; });
  return found == members_.end() ? nullptr : &*found;
}

void ProcessTree::adopt(pid_t pid, Group group, double parent_bytes) {
  Member member{.pid = pid, .group = group, .inherited = parent_bytes};
  if (find(pid) == nullptr && clock_getcpuclockid(pid, &member.clock) == 0) {
    members_.push_back(std::move(member));
  }
}

void ProcessTree::adopt_children(size_t index) {
  if (newest_pid_ && std::exchange(members_[index].listed, newest_pid_) == newest_pid_) return;
  for (const pid_t child : children(members_[index].pid)) {
    adopt(child, members_[index].group, members_[index].memory.anonymous_bytes);
  }
}

void ProcessTree::update_self(Growth& growth, Seconds now) {
  Member& self = members_.front();
  const Seconds own = *read_clock(CLOCK_PROCESS_CPUTIME_ID);
  growth.own += own - std::exchange(self.own, own);
  rusage waited{};
  getrusage(RUSAGE_CHILDREN, &waited);
  const Seconds reaped = seconds(waited.ru_utime) + seconds(waited.ru_stime);
  growth.reaped += reaped - std::exchange(self.status.reaped, reaped);
  if (now - memory_read_ < memory_lifetime) return;
  memory_read_ = now;
  self.memory = residence(self.pid);
  struct sigaction action{};
  sigaction(SIGCHLD, nullptr, &action);
  self.status.discards_children = action.sa_handler == SIG_IGN;
}

/// Says whether it was looked at closely, and so may have new children.
bool ProcessTree::update(Member& member, Growth& growth, bool review) {
  const auto own = read_clock(member.clock);
  const bool known = member.status.birth != 0;
  if (own == member.own && known && !review) return false;
  const auto status = own ? process_status(member.pid) : std::nullopt;
  if (!status || (known && status->birth != member.status.birth)) {
    depart(member);
    return false;
  }
  growth.own += *own - std::exchange(member.own, *own);
  growth.reaped += status->reaped - member.status.reaped;
  member.status = *status;
  member.memory = residence(member.pid);
  member.inherited = status->forked ? std::min(member.inherited, member.memory.anonymous_bytes) : 0;
  return true;
}

void ProcessTree::depart(Member& member) {
  member.gone = true;
  member.memory = {};
  member.inherited = 0;
  departed_[member.pid] = member.group;
  const auto parent = std::ranges::find(members_, member.status.parent, &Member::pid);
  if (parent == members_.end() || parent->status.discards_children) return;
  Debt& debt = debts_[parent->group];
  debt.owed += member.own + member.status.reaped;
  debt.recent += member.own + member.status.reaped;
}

/// One forked process in each review, because this is slow.
void ProcessTree::measure_sharing() {
  for (size_t tried = 0; tried < members_.size(); ++tried) {
    Member& member = members_[++sharing_turn_ % members_.size()];
    if (!member.status.forked) continue;
    const auto own = private_bytes(member.pid);
    if (own) member.inherited = std::max(member.memory.anonymous_bytes - *own, 0.0);
    return;
  }
}

std::map<Group, ProcessTree::Use> ProcessTree::sample() {
  const Seconds now = steady_now();
  const bool review = now >= next_review_;
  const Seconds spent = review ? *read_clock(CLOCK_THREAD_CPUTIME_ID) : Seconds{};
  std::map<Group, Growth> growths;
  update_self(growths[rest], now);
  if (members_.size() > 1 || has_children()) {
    newest_pid_ = newest_pid();
    // Orphans change parents without any new pid, and some sandboxes give none.
    if (now - listed_at_ > listing_lifetime) {
      listed_at_ = now;
      for (Member& member : members_) member.listed.reset();
    }
    adopt_children(0);
  }
  // Parents first: a child that is reaped in between is then counted late, and never twice.
  for (size_t index = 0; index < members_.size(); ++index) {
    Growth& growth = growths[members_[index].group];
    if (index > 0 && update(members_[index], growth, review)) adopt_children(index);
    const Member& member = members_[index];
    growth.anonymous += member.memory.anonymous_bytes - member.inherited;
    growth.mapped = std::max(growth.mapped, member.memory.mapped_bytes);
  }
  std::erase_if(members_, [](const Member& member) { return member.gone; });

  std::map<Group, Use> uses;
  double mapped = 0;
  for (const auto& [group, growth] : growths) {
    Debt& debt = debts_[group];
    const Seconds repaid = std::min(debt.owed, growth.reaped);
    debt.owed -= repaid;
    // What is still owed a review later, beyond /proc's rounding, was reaped outside the tree.
    if (review) {
      debt.owed = std::min(debt.owed, std::exchange(debt.recent, {}) + Seconds{4 * clock_tick()});
    }
    // Trials map the same libraries, so a group pays only for what it maps beyond the others.
    const double added = std::max(growth.mapped - mapped, 0.0);
    mapped += added;
    uses[group] = {growth.own + growth.reaped - repaid, growth.anonymous + added};
  }
  if (review) {
    measure_sharing();
    const Seconds cost = *read_clock(CLOCK_THREAD_CPUTIME_ID) - spent;
    next_review_ = now + std::max(shortest_review_gap, cost / review_share);
  }
  return uses;
}

void ProcessTree::follow(pid_t root) {
  adopt(root, root, 0);
  // Parents come first, so one pass reaches all that it has already started.
  for (Member& member : members_) {
    const Member* parent = find(member.status.parent);
    if (member.pid == root || (parent != nullptr && parent->group == root)) member.group = root;
  }
}

void ProcessTree::release(pid_t root) {
  for (Member& member : members_) {
    if (member.group == root) member.group = rest;
  }
  debts_[rest].owed += debts_[root].owed;
  debts_[rest].recent += debts_[root].owed;
  debts_.erase(root);
}

std::optional<Group> ProcessTree::group_of(pid_t pid) const {
  const auto member = std::ranges::find(members_, pid, &Member::pid);
  if (member != members_.end()) return member->group;
  const auto departed = departed_.find(pid);
  return departed == departed_.end() ? std::nullopt : std::optional(departed->second);
}

std::vector<pid_t> ProcessTree::pids() const {
  std::vector<pid_t> all(members_.size());
  std::ranges::transform(members_, all.begin(), &Member::pid);
  return all;
}

bool ProcessTree::loses_children() const {
  return std::ranges::any_of(members_,
                             [](const Member& member) { return member.status.discards_children; });
}

}  // namespace leanwatt::energy
