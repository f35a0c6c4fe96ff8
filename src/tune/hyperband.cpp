// HyperBand (Li et al., 2018): brackets of successive halving, from the boldest to the most
// careful.

#include <algorithm>
#include <deque>
#include <map>
#include <utility>
#include <vector>

#include "tune/judge.h"
#include "tune/search.h"

namespace leanwatt::tune {
namespace {

struct Bracket {
  /// How many trials it starts with.
  int64_t size = 0;
  /// How many halvings are still to come.
  int halvings = 0;
  Judge judge{0};
  /// It takes no more trials.
  bool closed = false;
  /// The trials on the current rung: how many, those with a result, and those yet to be resumed.
  int64_t members = 0;
  std::vector<Entry> results;
  std::deque<TrialId> promoted;
};

class Hyperband final : public Scheduler {
 public:
  Hyperband(History& history, std::unique_ptr<Sampler> sampler)
      : history_(history),
        sampler_(std::move(sampler)),
        eta_(history.options().eta),
        horizon_(history.horizon()) {
    while (history.options().min_epochs * power(most_halvings_ + 1) <= horizon_) ++most_halvings_;
  }

  std::optional<Job> next(Random& random) override {
    if (auto job = promotion()) return job;
    const int first_rung = filling() ? filling()->judge.epoch() : rung(halvings_of(opened_));
    if (auto job = new_trial(history_, *sampler_, random, first_rung)) return job;
    if (!filling()) return std::nullopt;
    close(opened_ - 1);
    return promotion();
  }

  int started(const Job& job) override {
    if (job.trial == std::ssize(places_)) enrol();
    const Place& place = places_[job.trial];
    // Only a replay resumes a trial of a bracket that is still filling: it was closed short.
    if (place.judged && filling() && place.bracket == opened_ - 1) close(place.bracket);
    if (place.judged) return job.until;
    Bracket& bracket = brackets_.at(place.bracket);
    if (const auto found = std::ranges::find(bracket.promoted, job.trial);
        found != bracket.promoted.end()) {
      bracket.promoted.erase(found);
    }
    return bracket.judge.epoch();
  }

  void observe(TrialId trial) override {
    if (places_[trial].judged) return;
    judge(trial);
    settle(places_[trial].bracket);
  }

 private:
  struct Place {
    int bracket = 0;
    /// It has its result at the bracket's current rung, or has dropped out.
    bool judged = false;
  };

  [[nodiscard]] int64_t power(int exponent) const {
    int64_t result = 1;
    while (exponent-- > 0) result *= eta_;
    return result;
  }

  [[nodiscard]] int halvings_of(int bracket) const {
    return most_halvings_ - bracket % (most_halvings_ + 1);
  }

  /// R / eta^halvings, to the nearest epoch.
  [[nodiscard]] int rung(int halvings) const {
    return static_cast<int>((horizon_ + power(halvings) / 2) / power(halvings));
  }

  Bracket* filling() {
    const auto newest = brackets_.find(opened_ - 1);
    return newest != brackets_.end() && !newest->second.closed ? &newest->second : nullptr;
  }

  [[nodiscard]] std::optional<Job> promotion() const {
    for (const auto& [number, bracket] : brackets_) {
      for (const TrialId trial : bracket.promoted) {
        if (history_.trial(trial).state == Trial::State::running) continue;
        return resumed_trial(history_, trial, bracket.judge.epoch());
      }
    }
    return std::nullopt;
  }

  void enrol() {
    if (!filling()) {
      const int s = halvings_of(opened_);
      const int64_t size = ((most_halvings_ + 1) * power(s) + s) / (s + 1);
      brackets_[opened_++] = {.size = size, .halvings = s, .judge = Judge(rung(s))};
    }
    Bracket& bracket = *filling();
    bracket.closed = ++bracket.members == bracket.size;
    places_.push_back({.bracket = opened_ - 1});
  }

  void close(int number) {
    brackets_.at(number).closed = true;
    settle(number);
  }

  /// Takes the trial's result at its rung, if it has one.
  void judge(TrialId trial) {
    Bracket& bracket = brackets_.at(places_[trial].bracket);
    if (!bracket.judge.ready(history_, trial)) return;
    places_[trial].judged = true;
    std::erase(bracket.promoted, trial);
    bracket.results.emplace_back(bracket.judge.rank(history_, trial), trial);
    sampler_->learn(trial, bracket.judge.epoch(), bracket.results.back().first);
  }

  /// Halves the bracket for as long as its rung is complete.
  void settle(int number) {
    Bracket& bracket = brackets_.at(number);
    while (bracket.closed && std::ssize(bracket.results) == bracket.members) {
      if (bracket.halvings == 0 || bracket.members == 0) {
        brackets_.erase(number);
        return;
      }
      halve(bracket);
    }
  }

  void halve(Bracket& bracket) {
    std::vector<Entry> results = std::exchange(bracket.results, {});
    for (auto& [rank, trial] : results) rank = bracket.judge.rank(history_, trial);
    std::ranges::sort(results);
    const int64_t places = std::max<int64_t>(bracket.members / eta_, 1);
    bracket.judge = Judge(rung(--bracket.halvings));
    bracket.members = 0;
    for (const auto& [rank, trial] : results) {
      if (bracket.members < places && rank != Judge::failure) {
        ++bracket.members;
        places_[trial].judged = false;
        bracket.promoted.push_back(trial);
        judge(trial);
      } else if (history_.trial(trial).state == Trial::State::paused) {
        history_.set_state(trial, Trial::State::stopped);
      }
    }
  }

  History& history_;
  std::unique_ptr<Sampler> sampler_;
  int64_t eta_;
  int horizon_;
  int most_halvings_ = 0;
  /// The brackets under way, by number, and how many there have been.
  std::map<int, Bracket> brackets_;
  int opened_ = 0;
  std::vector<Place> places_;
};

}  // namespace

std::unique_ptr<Scheduler> hyperband_scheduler(History& history, std::unique_ptr<Sampler> sampler) {
  return std::make_unique<Hyperband>(history, std::move(sampler));
}

}  // namespace leanwatt::tune
