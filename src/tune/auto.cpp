// The search behind `auto`: whichever trial, new or resting, promises the most improvement for the
// energy that it still needs is trained a little further.

#include <algorithm>
#include <cmath>
#include <deque>
#include <functional>

#include "tune/costs.h"
#include "tune/prospects.h"
#include "tune/search.h"
#include "tune/stopping.h"

namespace leanwatt::tune {
namespace {

constexpr int fewest_opening = 4;
constexpr int most_opening = 8;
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
    if (history_.has_room() && (history_.next_start() || opening())) {
      return new_trial(history_, *opening_, random, opening_look());
    }
    if (evidence_.trials().empty()) return std::nullopt;
    if (hurried()) {
      if (auto job = planned_job()) return job;
    }
    deliberate(random);
    return planned_job();
  }

  std::optional<int> extend(TrialId trial, Random& random) override {
    if (opening() || hurried() || !history_.has_room()) return extend_by_rank(trial);
    deliberate(random);
    const auto own = std::ranges::find(plan_, trial, &Prospect::trial);
    if (own == plan_.end() || own->worth + benefit_of_the_doubt < plan_.front().worth) {
      fresh_ = true;
      return std::nullopt;
    }
    return next_look(trial, own->price);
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
  /// The first trials are spread out, not chosen: more of them where a first look is a small part
  /// of a training.
  [[nodiscard]] bool opening() const {
    const int trials = history_.next_id();
    if (evidence_.trials().size() < 2) return true;
    if (trials >= most_opening) return false;
    if (3 * history_.spent() > budget_of(history_).value_or(Joules{INFINITY})) return false;
    if (trials < fewest_opening) return true;
    return trials < history_.horizon() / evidence_.first_look() / 6 &&
           history_.spent().value <= 2 * training_cost(history_).value_or(0);
  }

  [[nodiscard]] bool hurried() const {
    return fresh_ || history_.thinking() > thinking_share * history_.spent() ||
           history_.jobs() - planned_at_ <= history_.next_id() / trials_a_job;
  }

  /// The fewest epochs that are worth the overhead of a job.
  [[nodiscard]] double least_epochs(const Price& price) const {
    double overhead = plans_ > 1 ? 2 * (history_.thinking() - unplanned_).value / plans_ : 0;
    if (history_.options().pausing == Pausing::restart)
      overhead += typical_costs(history_).resume / 2;
    return overhead / price.epoch;
  }

  /// Near the last epoch, it goes all the way.
  [[nodiscard]] int look_at(double epoch) const {
    return epoch > 0.75 * history_.horizon() ? Job::open_end : static_cast<int>(epoch);
  }

  [[nodiscard]] int first_look(const Price& price) const {
    return look_at(std::max<double>(evidence_.first_look(), least_epochs(price)));
  }

  [[nodiscard]] int next_look(TrialId trial, const Price& price) const {
    const double reached = history_.reached(trial);
    return look_at(std::max(2 * reached, reached + least_epochs(price)));
  }

  /// The first two trials run a second epoch, which tells start-up and training apart.
  [[nodiscard]] int opening_look() const {
    const int least = history_.next_id() < 2 ? 2 : 1;
    const Costs costs = typical_costs(history_);
    const bool priced = costs.known && costs.epoch > 0;
    return std::max(least, priced ? first_look({.epoch = costs.epoch}) : evidence_.first_look());
  }

  /// Without the model: a trial goes on while few others did better at its epoch.
  [[nodiscard]] std::optional<int> extend_by_rank(TrialId trial) const {
    const int epoch = history_.reached(trial);
    const double merit = history_.progress(trial).merits.back();
    const Costs costs = typical_costs(history_);
    int peers = 0;
    int better = 0;
    for (const TrialId other : evidence_.trials()) {
      if (other == trial || history_.reached(other) < epoch) continue;
      ++peers;
      if (history_.progress(other).merits[history_.report_at(other, epoch)] >= merit) ++better;
    }
    const bool cheap = 2 * epoch * costs.epoch < costs.startup / 2;
    const bool good = better <= peers / 4 && (!opening() || epoch * costs.epoch < costs.startup);
    return cheap || good ? std::optional(look_at(2.0 * epoch)) : std::nullopt;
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
    if (plans_++ == 0) unplanned_ = history_.thinking();
    const bool thorough = history_.thinking() <= modest_share * history_.spent();
    // The kernel's settings start far from the best, and later only follow them.
    const int steps = plans_ == 1 ? 6 : (plans_ < 12 ? 2 : thorough || plans_ % 2 == 0);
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
        return resumed_trial(history_, prospect.trial, next_look(prospect.trial, prospect.price));
      }
      const auto twin = [&](const Point& other) {
        const auto apart = [](double a, double b) { return std::abs(a - b) >= least_distance; };
        return std::ranges::equal(prospect.point, other, std::not_fn(apart));
      };
      if (std::ranges::any_of(given_, twin)) continue;
      given_.push_back(prospect.point);
      return Job{history_.next_id(), prospect.config, 0, first_look(prospect.price)};
    }
    return std::nullopt;
  }

  History& history_;
  std::unique_ptr<Sampler> opening_;
  Evidence evidence_;
  GaussianProcess process_;
  /// What the last deliberation found, the worthiest first. It is a cache: a replay has none.
  std::deque<Prospect> plan_;
  std::vector<Point> given_;
  int64_t planned_at_ = 0;
  TrialId planned_trials_ = 0;
  /// The plan was made to stop a trial, and holds what is to follow.
  bool fresh_ = false;
  /// How many deliberations there have been, and the thinking that came before the first.
  int64_t plans_ = 0;
  Joules unplanned_;
};

}  // namespace

std::unique_ptr<Scheduler> auto_scheduler(History& history, std::unique_ptr<Sampler> sampler) {
  return std::make_unique<Auto>(history, std::move(sampler));
}

}  // namespace leanwatt::tune
