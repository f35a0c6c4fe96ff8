#include <algorithm>

#include "jobs/simulating/arms.h"
#include "jobs/simulating/fine_tuning.h"

namespace leanwatt::jobs {
namespace {

/// The encoder itself as the learner.
class EncoderLearner final : public active::Learner {
 public:
  EncoderLearner(const Bench& bench, uint64_t seed) : bench_(bench), seed_(seed) {}

  /// Does nothing if it was trained on these examples last.
  void fit(std::span<const active::Example> examples, size_t /*classes*/) override {
    if (std::exchange(labels_, examples.size()) == examples.size()) return;
    tuning_.emplace(bench_, bench_.labelled(examples),
                    FineTuning::Options{bench_.usual_recipe(seed_)});
  }

  std::vector<float> probabilities(std::span<const size_t> items) override {
    return bench_.predict(pick(bench_.split.pool, items).texts, "querying", [&](const auto& some) {
      return bench_.options.int8 ? tuning_->model().predict(some)
                                 : tuning_->model().predict_in_full_precision(some);
    });
  }

  [[nodiscard]] FineTuning& tuning() { return *tuning_; }

 private:
  const Bench& bench_;
  uint64_t seed_;
  size_t labels_ = 0;
  std::optional<FineTuning> tuning_;
};

/// A course's labels and its model, as the ledger left them.
struct Rounds {
  const Bench& bench;
  active::Pool pool;
  EncoderLearner learner;
  active::Selector selector;

  Rounds(const Bench& shared, uint64_t seed, const Course& course)
      : bench(shared),
        pool(shared.split.pool.texts),
        learner(shared, seed),
        selector(pool, learner, shared.split.classes.size(),
                 {*shared.options.strategy, shared.options.pool->of(pool.size()), false, seed}) {
    for (const Round& round : course.rounds) bench.teach(selector, round.chosen);
  }

  void fit() { learner.fit(selector.examples(), selector.classes()); }

  void learn(Round& round) {
    bench.teach(selector, round.chosen);
    round.labels = selector.examples().size();
    fit();
    round.train = learner.tuning().cost();
  }
};

}  // namespace

void run_paper_active(const Bench& bench, uint64_t seed, Course& course) {
  Rounds rounds(bench, seed, course);
  active::Plan plan = bench.plan();
  plan.random_start = std::max<size_t>(bench.split.pool.size() / 100, 2);
  active::Loop loop(rounds.selector, plan);
  Cost spent;
  for (const Round& round : course.rounds) spent += round.train + round.query;
  // The last model before an interruption has been charged already.
  if (!course.rounds.empty()) rounds.fit();
  const auto choose = [&](bool affordable) {
    Round round;
    round.query = cost_of(bench.meter, [&] { round.chosen = loop.next(affordable); });
    return round;
  };
  for (Round round = choose(true); !course.is_finished();) {
    rounds.learn(round);
    spent += round.train + round.query;
    Round next = choose(bench.can_afford(spent + round.train + round.query));
    if (next.chosen.empty()) {
      round.query += next.query;
      round.ending = to_string(*loop.ending());
    }
    bench.evaluate(round, rounds.learner.tuning().model());
    course.add(bench.meter, std::exchange(round, std::move(next)));
  }
}

void run_paper_random(const Bench& bench, uint64_t seed, const Course& active, Course& course) {
  Rounds rounds(bench, seed, course);
  while (!course.is_finished()) {
    const Round& other = active.rounds.at(course.rounds.size());
    Round round{.chosen = rounds.selector.draw(other.chosen.size())};
    if (!other.ending.empty()) round.ending = to_string(active::Ending::labels);
    rounds.learn(round);
    bench.evaluate(round, rounds.learner.tuning().model());
    course.add(bench.meter, std::move(round));
  }
}

}  // namespace leanwatt::jobs
