#include "tune/prospects.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numbers>

#include "tune/costs.h"
#include "tune/stopping.h"

namespace leanwatt::tune {
namespace {

/// How many of the best prospects have their neighbourhoods searched.
constexpr size_t centres = 4;
constexpr std::array spreads{0.05, 0.15, 0.4};
constexpr size_t batch_size = 32;
/// A started trial's edge in worth. Without it, slightly better twins keep taking its turn.
constexpr double seniority = 0.1;
/// The power of cost in a worth. It is above 1 because a cheap trial also teaches the model.
constexpr double thrift = 1.2;
/// `green` divides a prospect's worth by this power of its cost for an epoch.
constexpr double green_power = 2;

double normal_cdf(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

/// The logarithm of E[max(z + N(0, 1), 0)], with its asymptote where that would underflow.
double log_improvement(double z) {
  const double log_density = -z * z / 2 - std::log(2 * std::numbers::pi) / 2;
  if (z < -10) return log_density - 2 * std::log(-z);
  return std::log(z * normal_cdf(z) + std::exp(log_density));
}

}  // namespace

Appraiser::Appraiser(const History& history, const Evidence& evidence, GaussianProcess& process,
                     int steps)
    : history_(history),
      evidence_(evidence),
      process_(process),
      costs_(history, evidence.trials()),
      resume_cost_(typical_costs(history).resume),
      energy_left_((budget_of(history).value_or(Joules{INFINITY}) - history.spent()).value) {
  const Evidence::Sample sample = evidence.sample();
  process.fit(sample.sites, sample.values, steps);
  record_ = sample.record;
  // A running job is taken to end as expected.
  for (const Belief& belief :
       process.predict(std::span(sample.sites).subspan(sample.values.size()))) {
    record_ = std::max(record_, belief.mean);
  }
}

void Appraiser::appraise(std::span<Prospect> prospects) const {
  std::vector<Site> sites;
  for (Prospect& prospect : prospects) {
    const bool is_new = prospect.trial == history_.next_id();
    const int held = is_new ? 0 : history_.progress(prospect.trial).held;
    const double entry = held == 0 ? prospect.price.startup() : resume_cost_;
    // What it would come to beyond the budget is of no use.
    const double affordable = held + std::max((energy_left_ - entry) / prospect.price.epoch, 1.0);
    const int last = std::min<double>(history_.last_epoch(prospect.config), affordable);
    sites.push_back({prospect.point, evidence_.maturity(last), prospect.trial});
    prospect.cost = entry + prospect.price.epoch * std::max(last - held, 1);
  }
  const std::vector<Belief> beliefs = process_.predict(sites);
  // A model of many trials that it chose itself is too sure of the places that it passed over.
  const double boldness = std::lerp(0.95, 1.5, std::min(history_.next_id() / 60.0, 1.0));
  for (size_t i = 0; i < prospects.size(); ++i) {
    Prospect& prospect = prospects[i];
    const double deviation = boldness * beliefs[i].deviation;
    const double z = (beliefs[i].mean - record_) / deviation;
    prospect.outlook = beliefs[i].mean;
    prospect.chance = normal_cdf(z);
    prospect.worth = std::log(deviation) + log_improvement(z) - thrift * std::log(prospect.cost);
    if (prospect.trial != history_.next_id()) prospect.worth += seniority;
    if (history_.options().goal == Goal::green) {
      prospect.worth -= green_power * std::log(prospect.price.epoch);
    }
  }
}

std::vector<Prospect> Appraiser::started() const {
  std::vector<Prospect> prospects;
  for (const TrialId id : evidence_.trials()) {
    const Trial& trial = history_.trial(id);
    if (trial.state == Trial::State::failed) continue;
    prospects.push_back({id, trial.config, history_.cube().point(trial.config), costs_.price(id)});
  }
  appraise(prospects);
  std::ranges::stable_sort(prospects, std::greater{}, &Prospect::outlook);
  return prospects;
}

void Appraiser::propose(Point point, std::vector<Prospect>& prospects) const {
  Config config = history_.cube().config(std::move(point));
  if (!history_.allows(config)) return;
  point = history_.cube().point(config);
  const Price price = costs_.price(point);
  prospects.push_back({history_.next_id(), std::move(config), std::move(point), price});
}

Point Appraiser::near(Point point, double spread, Random& random) const {
  const auto axes = history_.cube().axes();
  const double share = std::min(0.5, 8.0 / axes.size());
  for (size_t i = 0; i < point.size(); ++i) {
    if (std::isnan(point[i])) point[i] = random.uniform();
    if (random.uniform() > share) continue;
    if (axes[i].ordered()) {
      const double level = axes[i].levels() > 0 ? 0.5 / axes[i].levels() : 0;
      point[i] += std::max(spread, level) * random.normal();
    } else if (random.uniform() < 0.2 + spread) {
      point[i] = random.uniform();
    }
  }
  return point;
}

std::vector<Prospect> Appraiser::untried(std::span<const Prospect> started, int effort,
                                         Random& random) const {
  std::vector<Prospect> prospects;
  const auto settle = [&](size_t from) {
    appraise(std::span(prospects).subspan(from));
    std::ranges::stable_sort(prospects, std::greater{}, &Prospect::worth);
  };
  const size_t batch = effort * batch_size;
  for (size_t i = 0; i < batch; ++i) {
    propose(history_.cube().point(history_.draw(random)), prospects);
  }
  for (size_t i = 0; i < 2 * batch && !started.empty(); ++i) {
    const Point& centre = started[i % std::min(centres, started.size())].point;
    propose(near(centre, spreads[i % spreads.size()], random), prospects);
  }
  settle(0);
  for (int round = 0; round < 3; ++round) {
    const size_t known = prospects.size();
    for (size_t i = 0; i < batch && known > 0; ++i) {
      const Point& centre = prospects[i % std::min(centres, known)].point;
      propose(near(centre, spreads[i % spreads.size()] * 0.6, random), prospects);
    }
    settle(known);
  }
  return prospects;
}

}  // namespace leanwatt::tune
