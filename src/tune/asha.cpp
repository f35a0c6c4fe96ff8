// Asynchronous successive halving (Li et al., 2020). Trials that can pause wait at each rung for
// promotion; those that cannot are stopped there unless they rank among the best so far.

#include <algorithm>
#include <functional>
#include <queue>
#include <ranges>
#include <vector>

#include "tune/judge.h"
#include "tune/search.h"

namespace leanwatt::tune {
namespace {

using BestFirst = std::priority_queue<Entry, std::vector<Entry>, std::greater<>>;

/// The results at one epoch, split into the best 1/eta and the rest.
struct Rung {
  Judge judge;
  std::priority_queue<Entry> top;
  BestFirst rest;
  /// Trials that may still be waiting here.
  BestFirst waiting;

  void add(Entry entry, size_t eta) {
    top.push(entry);
    rest.push(top.top());
    top.pop();
    if (top.size() < (top.size() + rest.size()) / eta) {
      top.push(rest.top());
      rest.pop();
    }
  }

  [[nodiscard]] bool in_top(Entry entry) const { return !top.empty() && entry <= top.top(); }
};

class Asha final : public Scheduler {
 public:
  Asha(History& history, std::unique_ptr<Sampler> sampler)
      : history_(history), sampler_(std::move(sampler)) {
    const Options& options = history.options();
    for (int64_t epoch = options.min_epochs; epoch < history.horizon(); epoch *= options.eta) {
      rungs_.push_back({Judge(static_cast<int>(epoch))});
    }
    rungs_.push_back({Judge(history.horizon())});
  }

  std::optional<Job> next(Random& random) override {
    if (history_.options().pausing != Pausing::never) {
      for (size_t level = rungs_.size() - 1; level-- > 0;) {
        if (const auto trial = promotable(level)) {
          return resumed_trial(history_, *trial, epoch_of(level + 1));
        }
      }
    }
    return new_trial(history_, *sampler_, random, epoch_of(0));
  }

  std::optional<int> extend(TrialId trial, Random& /*random*/) override {
    const Place& place = places_[trial];
    if (place.passed == 0) return epoch_of(0);
    const Rung& rung = rungs_[place.passed - 1];
    const Entry entry{place.rank, trial};
    // Until a rung has eta results, the best so far goes on.
    const bool good = rung.top.empty() ? entry <= rung.rest.top() : rung.in_top(entry);
    return good ? std::optional(epoch_of(place.passed)) : std::nullopt;
  }

  int started(const Job& job) override {
    places_.resize(history_.next_id());
    return std::max(job.until, epoch_of(places_[job.trial].passed));
  }

  void observe(TrialId trial) override {
    Place& place = places_[trial];
    while (place.passed < rungs_.size() && rungs_[place.passed].judge.ready(history_, trial)) {
      // A trial that ended early competes at the rung that it was heading for, and no further.
      if (place.passed > 0 && history_.reached(trial) <= epoch_of(place.passed - 1) &&
          history_.over(trial)) {
        break;
      }
      Rung& rung = rungs_[place.passed++];
      place.rank = rung.judge.rank(history_, trial);
      if (place.rank != Judge::failure) {
        rung.add({place.rank, trial}, history_.options().eta);
        rung.waiting.emplace(place.rank, trial);
      }
      sampler_->learn(trial, rung.judge.epoch(), place.rank);
    }
  }

 private:
  struct Place {
    /// How many rungs the trial has results at, and its rank at the last of them.
    size_t passed = 0;
    double rank = 0;
  };

  [[nodiscard]] int epoch_of(size_t level) const {
    return level < rungs_.size() ? rungs_[level].judge.epoch() : Job::open_end;
  }

  std::optional<TrialId> promotable(size_t level) {
    Rung& rung = rungs_[level];
    for (; !rung.waiting.empty(); rung.waiting.pop()) {
      const TrialId trial = rung.waiting.top().second;
      const bool moved_on = places_[trial].passed != level + 1 || history_.over(trial) ||
                            history_.progress(trial).due > epoch_of(level);
      if (moved_on) continue;
      const bool resting = history_.trial(trial).state != Trial::State::running;
      return resting && rung.in_top(rung.waiting.top()) ? std::optional(trial) : std::nullopt;
    }
    return std::nullopt;
  }

  const History& history_;
  std::unique_ptr<Sampler> sampler_;
  std::vector<Rung> rungs_;
  std::vector<Place> places_;
};

}  // namespace

std::unique_ptr<Scheduler> asha_scheduler(History& history, std::unique_ptr<Sampler> sampler) {
  return std::make_unique<Asha>(history, std::move(sampler));
}

}  // namespace leanwatt::tune
