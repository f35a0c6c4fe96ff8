#include "tune/history.h"

#include <algorithm>
#include <utility>

#include "core/error.h"

namespace leanwatt::tune {
namespace {

using State = Trial::State;

/// So many that no study uses up a continuous range.
constexpr int64_t points_in_a_range = 1 << 20;

}  // namespace

History::History(Space space, Options options)
    : space_(std::move(space)),
      cube_(space_),
      options_(std::move(options)),
      horizon_(options_.max_epochs),
      untried_(space_, cube_, points_in_a_range) {
  check(options_);
  for (const Config& start : options_.starts) {
    if (start.size() != space_.parameters().size()) {
      throw UsageError("a starting point needs {} values, one for each parameter, not {}.",
                       space_.parameters().size(), start.size());
    }
  }
  if (space_.epochs_parameter()) {
    const int longest = epochs_in(cube_.config(Point(cube_.axes().size(), 1.0)));
    horizon_ = horizon_ > 0 ? std::min(horizon_, longest) : longest;
  }
}

int History::reached(TrialId id) const {
  const auto& reports = trials_[id].reports;
  return reports.empty() ? progress_[id].inherited.epoch : reports.back().epoch;
}

bool History::over(TrialId id) const {
  return trials_[id].state == State::done || trials_[id].state == State::failed;
}

size_t History::report_at(TrialId id, int epoch) const {
  const auto& reports = trials_[id].reports;
  const size_t index =
      std::ranges::lower_bound(reports, epoch, {}, &Report::epoch) - reports.begin();
  return std::min(index, reports.size() - 1);
}

bool History::open_ended() const { return options_.max_epochs == 0 && !space_.epochs_parameter(); }

int History::epochs_in(const Config& config) const {
  const size_t index = *space_.epochs_parameter();
  const auto& choices = space_.parameters()[index].choices;
  const double value = config[index];
  return static_cast<int>(choices.empty() ? value : *choices[static_cast<size_t>(value)].number);
}

int History::last_epoch(const Config& config) const {
  return space_.epochs_parameter() ? std::min(horizon_, epochs_in(config)) : horizon_;
}

bool History::allows(const Config& config) const {
  return options_.allow_duplicates || !tried_.contains(config);
}

bool History::has_room() const {
  if (options_.trials && next_id() >= *options_.trials) return false;
  return options_.allow_duplicates || untried_.first_outside(tried_).has_value();
}

std::optional<Config> History::next_start() const {
  if (starts_used_ == options_.starts.size()) return std::nullopt;
  return options_.starts[starts_used_];
}

Config History::draw(Random& random) const {
  for (int attempt = 0; attempt < 64; ++attempt) {
    Config config = cube_.draw(random);
    if (allows(config)) return config;
  }
  return *untried_.first_outside(tried_);
}

void History::start(const Job& job) {
  ++jobs_;
  if (job.trial == next_id()) {
    trials_.push_back({.id = job.trial, .config = job.config, .parent = job.parent});
    Progress& fresh = progress_.emplace_back();
    if (job.parent && !trials_[*job.parent].reports.empty()) {
      fresh.inherited = trials_[*job.parent].reports[report_at(*job.parent, job.start)];
      fresh.inherited.epoch = job.start;
    }
    tried_.insert(job.config);
    const auto& starts = options_.starts;
    if (!job.parent && starts_used_ < starts.size()) ++starts_used_;
    while (starts_used_ < starts.size() && !allows(starts[starts_used_])) ++starts_used_;
  }
  Progress& progress = progress_[job.trial];
  progress.held = job.start;
  progress.until = job.until;
  progress.starting |= job.start == 0 || options_.pausing == Pausing::restart;
  if (std::exchange(progress.released, false)) std::erase(released_, job.trial);
  set_state(job.trial, State::running);
}

void History::time(TrialId id, int epoch, Joules energy) {
  Progress& progress = progress_[id];
  if (epoch <= progress.held) return;
  const auto add_to = [&](Stretch& stretch) {
    stretch.energy += energy.value;
    stretch.epochs += epoch - progress.held;
  };
  if (!std::exchange(progress.starting, false)) {
    if (progress.steady.epochs == 0 && !over(id)) timed_.push_back(id);
    add_to(progress.steady);
  } else if (progress.opening.epochs == 0) {
    add_to(progress.opening);
  } else if (progress.held > 0) {
    add_to(progress.reopening);
    ++progress.reopenings;
  }
  epochs_ += epoch - progress.held;
  progress.held = epoch;
}

void History::report(TrialId id, int epoch, double value, Joules energy) {
  Trial& trial = trials_[id];
  Progress& progress = progress_[id];
  trial.energy += energy;
  spent_ += energy;
  time(id, epoch, energy);
  if (epoch <= reached(id)) return;

  const Report& previous = trial.reports.empty() ? progress.inherited : trial.reports.back();
  trial.reports.push_back({.epoch = epoch, .value = value, .energy = previous.energy + energy});
  double merit = options_.direction == Direction::maximize ? value : -value;
  progress.sum += merit;
  if (options_.score == Score::mean) merit = progress.sum / trial.reports.size();
  if (options_.score == Score::best && !progress.merits.empty()) {
    merit = std::max(merit, progress.merits.back());
  }
  progress.merits.push_back(merit);
}

void History::charge(TrialId id, Joules energy) {
  trials_[id].energy += energy;
  spent_ += energy;
  if (!over(id)) progress_[id].reopening.energy += energy.value;
}

void History::think(Joules energy) {
  thinking_ += energy;
  spent_ += energy;
}

void History::set_state(TrialId id, State state) {
  Progress& progress = progress_[id];
  if (state == State::done && !over(id)) {
    if (progress.steady.epochs == 0) timed_.push_back(id);
    if (open_ended()) horizon_ = std::max(horizon_, reached(id));
  }
  trials_[id].state = state;
  if (state == State::running) {
    running_.insert(id);
    return;
  }
  running_.erase(id);
  if (state == State::stopped) progress.held = 0;
  if (state != State::paused && !std::exchange(progress.released, true)) released_.push_back(id);
}

std::vector<TrialId> History::take_released() { return std::exchange(released_, {}); }

}  // namespace leanwatt::tune
