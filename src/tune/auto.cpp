// The search behind `auto`: whichever trial, new or resting, promises the most improvement for the
// energy that it still needs is trained a little further.

#include <algorithm>
#include <cmath>
#include <deque>
#include <functional>

#include "tune/pace.h"
#include "tune/prospects.h"
#include "tune/search.h"

namespace leanwatt::tune {
namespace {

/// Stopping loses the state of a trial that cannot pause, so its worth is raised by this.
constexpr double benefit_of_the_doubt = 0.7;
/// Once no trial may start, a resting one is trained on only with this chance of a record.
constexpr double least_chance = 0.05;
/// Thinking halves its effort above the first share of the energy spent, and above the second it
/// gives way to the last plan.
constexpr double modest_share = 0.02;
constexpr double thinking_share = 0.15;
/// New trials of one plan lie at least this far apart on some axis.
constexpr double least_distance = 0.15;
/// One more result matters less in a long study: a plan serves another job for so many trials.
constexpr int trials_a_job = 256;

class Auto final : public Scheduler {
 public:
  Auto(History& history, std::unique_ptr<Sampler> sampler)
      : history_(history),
        opening_(std::move(sampler)),
        evidence_(history),
        process_(history.cube().axes(), 1.0 * history.horizon() / evidence_.first_look()) {}

  std::optional<Job> next(Random& random) override {
    if (history_.has_room() && (history_.next_start() || pace_.opening())) {
      return new_trial(history_, *opening_, random, pace_.opening_look());
    }
    if (evidence_.trials().empty()) return std::nullopt;
    if (hurried()) {
      if (auto job = planned_job()) return job;
    }
    deliberate(random);
    return planned_job();
  }

  std::optional<int> extend(TrialId trial, Random& random) override {
    if (pace_.opening() || hurried() || !history_.has_room()) return pace_.extend_by_rank(trial);
    deliberate(random);
    const auto own = std::ranges::find(plan_, trial, &Prospect::trial);
    if (own == plan_.end() || own->worth + benefit_of_the_doubt < plan_.front().worth) {
      fresh_ = true;
      return std::nullopt;
    }
    return pace_.next_look(trial, own->price);
  }

  int started(const Job& job) override {
    fresh_ = false;
    return job.until;
  }

  void observe(TrialId trial) override {
    for (const TrialId dropped : evidence_.observe(trial)) {
      const bool idle = history_.trial(dropped).state == Trial::State::paused &&
                        history_.reached(dropped) >= history_.progress(dropped).due;
      if (idle) history_.set_state(dropped, Trial::State::stopped);
    }
  }

 private:
  [[nodiscard]] bool hurried() const {
    return fresh_ || history_.thinking() > thinking_share * history_.spent() ||
           history_.jobs() - planned_at_ <= history_.next_id() / trials_a_job;
  }

  [[nodiscard]] bool open(const Prospect& prospect) const {
    if (prospect.trial >= planned_trials_) {
      return history_.has_room() && history_.allows(prospect.config);
    }
    return !history_.over(prospect.trial) && !history_.running().contains(prospect.trial) &&
           (history_.has_room() || prospect.chance >= least_chance);
  }

  /// Puts the favourite first, once another job would leave too little of the budget to finish it.
  void finish_in_time(std::span<Prospect> prospects, double energy_left) const {
    const auto favourite = std::ranges::max_element(prospects, {}, [&](const Prospect& prospect) {
      return prospect.trial < planned_trials_ ? prospect.outlook : -INFINITY;
    });
    if (favourite == prospects.end() || favourite->trial >= planned_trials_) return;
    const Price& other = prospects.front().price;
    const double other_job = other.first + other.epoch * history_.horizon() / 8;
    if (favourite->chance < 2 * least_chance || favourite->cost + other_job < energy_left) return;
    favourite->worth = INFINITY;
    std::ranges::rotate(prospects.begin(), favourite, favourite + 1);
  }

  void deliberate(Random& random) {
    pace_.count_plan();
    const bool thorough = history_.thinking() <= modest_share * history_.spent();
    // The kernel's settings start far from the best, and later only follow them.
    const int64_t plans = pace_.plans();
    const int steps = plans == 1 ? 6 : (plans < 12 ? 2 : thorough || plans % 2 == 0);
    const Appraiser appraiser(history_, evidence_, process_, steps);
    std::vector<Prospect> prospects = appraiser.started();
    if (history_.has_room()) {
      prospects.append_range(appraiser.untried(prospects, thorough ? 2 : 1, random));
    }
    planned_at_ = history_.jobs();
    planned_trials_ = history_.next_id();
    std::erase_if(prospects, [&](const Prospect& prospect) { return !open(prospect); });
    std::ranges::stable_sort(prospects, std::greater{}, &Prospect::worth);
    finish_in_time(prospects, appraiser.energy_left());
    given_.clear();
    plan_.assign(std::move_iterator(prospects.begin()), std::move_iterator(prospects.end()));
  }

  std::optional<Job> planned_job() {
    while (!plan_.empty()) {
      const Prospect prospect = std::move(plan_.front());
      plan_.pop_front();
      if (!open(prospect)) continue;
      if (prospect.trial < planned_trials_) {
        return resumed_trial(history_, prospect.trial,
                             pace_.next_look(prospect.trial, prospect.price));
      }
      const auto twin = [&](const Point& other) {
        const auto apart = [](double a, double b) { return std::abs(a - b) >= least_distance; };
        return std::ranges::equal(prospect.point, other, std::not_fn(apart));
      };
      if (std::ranges::any_of(given_, twin)) continue;
      given_.push_back(prospect.point);
      return Job{history_.next_id(), prospect.config, 0, pace_.first_look(prospect.price)};
    }
    return std::nullopt;
  }

  History& history_;
  std::unique_ptr<Sampler> opening_;
  Evidence evidence_;
  Pace pace_{history_, evidence_};
  GaussianProcess process_;
  /// What the last deliberation found, the worthiest first. It is a cache: a replay has none.
  std::deque<Prospect> plan_;
  std::vector<Point> given_;
  int64_t planned_at_ = 0;
  TrialId planned_trials_ = 0;
  /// The plan was made to stop a trial, and holds what is to follow.
  bool fresh_ = false;
};

}  // namespace

std::unique_ptr<Scheduler> auto_scheduler(History& history, std::unique_ptr<Sampler> sampler) {
  return std::make_unique<Auto>(history, std::move(sampler));
}

}  // namespace leanwatt::tune
