// Population-based training (Jaderberg et al., 2017), in generations of `min_epochs` epochs.

#include <algorithm>
#include <cmath>
#include <vector>

#include "tune/judge.h"
#include "tune/search.h"

namespace leanwatt::tune {
namespace {

constexpr double exchanged_share = 0.2;
constexpr double resample_chance = 0.25;
constexpr int attempts = 64;

/// A fifth more or less, a level at the least, and never out of range.
double nudge(const Parameter& parameter, const Axis& axis, double value, bool up) {
  const double sign = up ? 1 : -1;
  // A product cannot leave 0 or cross it, so there the range sets the stride.
  const bool additive = value == 0 || (parameter.low < 0 && parameter.high > 0);
  const double stride = additive ? 0.1 * (parameter.high - parameter.low) : 0.2 * std::abs(value);
  const double moved = std::clamp(value + sign * stride, parameter.low, parameter.high);
  if (axis.levels() == 0) return axis.value(axis.position(moved));
  const int64_t from = axis.level(value);
  int64_t to = parameter.kind == Parameter::Kind::choice ? from : axis.level(moved);
  if (to == from) to += up ? 1 : -1;
  return axis.value_of_level(std::clamp<int64_t>(to, 0, axis.levels() - 1));
}

Config perturb(const History& history, Config config, Random& random) {
  const auto parameters = history.space().parameters();
  for (size_t i = 0; i < config.size(); ++i) {
    const Axis& axis = history.cube().axes()[i];
    const bool inactive = std::isnan(config[i]);
    if (!inactive && (parameters[i].shape || parameters[i].epochs)) continue;
    if (inactive || random.uniform() < resample_chance) {
      config[i] = axis.value(random.uniform());
    } else if (axis.ordered()) {
      config[i] = nudge(parameters[i], axis, config[i], random.uniform() < 0.5);
    }
  }
  history.space().apply_conditions(config);
  return config;
}

/// A changed parent can switch a shape parameter on or off.
bool same_shape(const Space& space, const Config& a, const Config& b) {
  for (size_t i = 0; i < a.size(); ++i) {
    if (space.parameters()[i].shape && std::isnan(a[i]) != std::isnan(b[i])) return false;
  }
  return true;
}

class Pbt final : public Scheduler {
 public:
  Pbt(History& history, std::unique_ptr<Sampler> sampler)
      : history_(history), sampler_(std::move(sampler)), judge_(interval()) {}

  std::optional<Job> next(Random& random) override {
    if (!closed_) {
      if (auto job = new_trial(history_, *sampler_, random, judge_.epoch())) return job;
      if (members_.empty()) return std::nullopt;
      close();
      if (!closed_) return std::nullopt;
    }
    // Copies go first, while their donors' states are at rest.
    for (const Exchange& exchange : exchanges_) {
      if (auto job = copy_of(exchange.donor, random)) return job;
    }
    for (const TrialId trial : members_) {
      if (history_.trial(trial).state != Trial::State::running && !judge_.ready(history_, trial)) {
        return resumed_trial(history_, trial, judge_.epoch());
      }
    }
    return std::nullopt;
  }

  std::optional<int> extend(TrialId /*trial*/, Random& /*random*/) override {
    return Job::open_end;
  }

  int started(const Job& job) override {
    const bool is_new = job.trial == known_;
    known_ += is_new ? 1 : 0;
    if (is_new && !job.parent) {
      members_.push_back(job.trial);
      closed_ = std::ssize(members_) >= history_.options().population;
      return judge_.epoch();
    }
    // Only a replay goes past the first generation of a population that was closed short.
    if (!closed_ && !members_.empty() && job.until > judge_.epoch()) close();
    if (is_new) {
      admit_copy(job);
    } else {
      exchanges_.clear();
    }
    return std::max(job.until, judge_.epoch());
  }

  void observe(TrialId trial) override {
    if (judge_.ready(history_, trial)) settle();
  }

 private:
  struct Exchange {
    TrialId loser = 0;
    TrialId donor = 0;
  };

  [[nodiscard]] int interval() const { return history_.options().min_epochs; }

  std::optional<Job> copy_of(TrialId donor, Random& random) const {
    const Trial& source = history_.trial(donor);
    if (source.state != Trial::State::paused || !history_.has_room()) return std::nullopt;
    for (int attempt = 0; attempt < attempts; ++attempt) {
      Config config = perturb(history_, source.config, random);
      if (history_.allows(config) && same_shape(history_.space(), config, source.config)) {
        return Job{history_.next_id(), std::move(config), 0, judge_.epoch(), donor};
      }
    }
    return std::nullopt;
  }

  void admit_copy(const Job& job) {
    const auto exchange = std::ranges::find(exchanges_, *job.parent, &Exchange::donor);
    if (exchange != exchanges_.end()) {
      if (history_.trial(exchange->loser).state == Trial::State::paused) {
        history_.set_state(exchange->loser, Trial::State::stopped);
      }
      std::erase(members_, exchange->loser);
      exchanges_.erase(exchange);
    }
    members_.push_back(job.trial);
  }

  void close() {
    closed_ = true;
    settle();
  }

  /// Once the whole population has reached the generation's end, plans the next one.
  void settle() {
    const auto ready = [&](TrialId trial) { return judge_.ready(history_, trial); };
    if (!closed_ || !std::ranges::all_of(members_, ready)) return;
    exchanges_.clear();
    int slowest = Job::open_end;
    for (const TrialId trial : members_) {
      if (!history_.over(trial)) slowest = std::min(slowest, history_.reached(trial));
    }
    if (slowest == Job::open_end) {
      members_.clear();
      closed_ = false;
      judge_ = Judge(interval());
      return;
    }
    plan_exchanges();
    judge_ = Judge((slowest / interval() + 1) * interval());
  }

  void plan_exchanges() {
    for (const TrialId trial : members_) judge_.note(history_, trial);
    std::vector<Entry> order;
    for (const TrialId trial : members_) {
      if (history_.trial(trial).state == Trial::State::done) continue;
      order.emplace_back(judge_.rank(history_, trial), trial);
    }
    if (order.size() < 2) return;
    std::ranges::sort(order);
    const size_t share = std::max<size_t>(std::lround(exchanged_share * order.size()), 1);
    const size_t failed = std::ranges::count(order, Judge::failure, &Entry::first);
    const size_t donors = std::min(share, order.size() - failed);
    Random random(history_.options().seed, ~static_cast<uint64_t>(history_.jobs()));
    for (size_t i = 1; i <= std::max(share, failed); ++i) {
      exchanges_.push_back({order[order.size() - i].second, order[random.below(donors)].second});
    }
  }

  History& history_;
  std::unique_ptr<Sampler> sampler_;
  Judge judge_;
  std::vector<TrialId> members_;
  /// The population takes no more founders.
  bool closed_ = false;
  std::vector<Exchange> exchanges_;
  TrialId known_ = 0;
};

}  // namespace

std::unique_ptr<Scheduler> pbt_scheduler(History& history, std::unique_ptr<Sampler> sampler) {
  return std::make_unique<Pbt>(history, std::move(sampler));
}

}  // namespace leanwatt::tune
