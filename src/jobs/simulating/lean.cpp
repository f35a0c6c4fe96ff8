#include <algorithm>

#include "active/proxy.h"
#include "core/error.h"
#include "jobs/modelling/head_first.h"
#include "jobs/simulating/arms.h"
#include "jobs/simulating/embeddings.h"
#include "jobs/simulating/fine_tuning.h"

namespace leanwatt::jobs {
namespace {

/// The texts that are looked at, for each label.
constexpr size_t choice = 10;
/// An epoch on a text costs about as much as embedding it this many times.
constexpr double passes_an_epoch = 6;

/// Above 2, no more than make a third of the full arm's work.
int epochs_for(size_t labels, size_t pool) {
  return std::min(head_first_epochs(labels), std::max(static_cast<int>(pool / labels), 2));
}

/// A course's proxy, with the embeddings that it has been charged for.
struct Selection {
  const Bench& bench;
  active::Pool pool;
  active::Proxy proxy{pool};
  active::Selector selector;
  std::optional<Embeddings> embeddings;
  size_t embedded = 0;

  Selection(const Bench& shared, uint64_t seed)
      : bench(shared),
        pool(shared.split.pool.texts),
        selector(pool, proxy, shared.split.classes.size(),
                 {.strategy = *shared.options.strategy, .seed = seed}) {}

  Cost look_at(size_t count) {
    count = std::clamp(count, embedded, selector.order().size());
    selector.set_reach(count);
    const auto items = std::span(selector.order()).first(count).subspan(embedded);
    embedded = count;
    return embed(items);
  }

  Cost embed(std::span<const size_t> items) {
    if (items.empty() || bench.options.embedder == "none") return {};
    const Cost loading = embeddings ? Cost{} : embeddings.emplace(bench).loading();
    return loading + embeddings->embed(items, pool);
  }

  /// Labels the round's texts.
  void learn(Round& round) {
    bench.teach(selector, round.chosen);
    round.labels = selector.examples().size();
    round.model = "proxy";
    if (selector.can_learn()) selector.fit();
    bench.watcher.progress("labelling", static_cast<double>(round.labels) / bench.most_labels());
  }

  void score(Round& round) {
    if (!selector.can_learn()) return;
    const auto vectors = embeddings ? embeddings->of_test_sample() : std::vector<float>();
    bench.score(round, proxy.predict(bench.test_sample(), vectors));
  }

  void finish(std::string_view ending, uint64_t seed, Round round, Course& course) const {
    round.labels = selector.examples().size();
    round.ending = ending;
    models::Recipe recipe = bench.usual_recipe(seed);
    recipe.epochs = epochs_for(round.labels, pool.size());
    FineTuning tuning(bench, bench.labelled(selector.examples()), {recipe, true, course.key});
    round.train = tuning.cost();
    bench.evaluate(round, tuning.model());
    course.add(bench.meter, std::move(round));
    tuning.forget();
  }
};

/// What it costs the encoder to read a text once, by a sample.
Cost reading_cost(const Bench& bench) {
  const auto& texts = bench.split.pool.texts;
  const auto sample = std::span(texts).first(std::min<size_t>(texts.size(), 32));
  const auto embedder = models::load_embedder(*bench.options.model, {bench.options.device});
  return cost_of(bench.meter, [&] { embedder->embed(sample); }) * (1. / std::ssize(sample));
}

}  // namespace

void run_lean_active(const Bench& bench, uint64_t seed, Course& course) {
  const SimulateOptions& options = bench.options;
  // Choosing again costs little, and gives the same texts.
  course.rounds.clear();
  std::optional<Selection> selection;
  Cost reading;
  Round round{.query = cost_of(bench.meter, [&] {
                selection.emplace(bench, seed);
                if (options.budget) reading = reading_cost(bench);
              })};
  active::Plan plan = bench.plan();
  const size_t distinct = selection->selector.order().size();
  const size_t most_seen = options.pool ? options.pool->of(bench.split.pool.size())
                                        : std::max<size_t>(choice * plan.labels, 1000);
  if (options.stream) {
    plan.stream_share = static_cast<double>(plan.labels) / std::min(most_seen, distinct);
  }
  active::Loop loop(selection->selector, plan);
  const bool may_stop_early = options.budget || options.until_settled;
  for (Cost spent;;) {
    const size_t labels = selection->selector.examples().size() + loop.step();
    const size_t seen =
        std::min({most_seen, distinct, may_stop_early ? choice * labels : SIZE_MAX});
    const double passes = static_cast<double>(seen - std::min(seen, selection->embedded)) +
                          (1 + passes_an_epoch * epochs_for(labels, distinct)) * labels;
    const bool affordable = course.rounds.empty() || bench.can_afford(spent + reading * passes);
    if (affordable) round.query += selection->look_at(seen);
    round.query += cost_of(bench.meter, [&] { round.chosen = loop.next(affordable); });
    if (round.chosen.empty()) break;
    // A stream, or a pool that has run out, goes past what was looked at.
    std::vector<size_t> unseen = round.chosen;
    std::erase_if(unseen,
                  [&](size_t item) { return !selection->pool.features(item).vector.empty(); });
    round.query += selection->embed(unseen);
    round.query += cost_of(bench.meter, [&] { selection->learn(round); });
    round.evaluation = cost_of(bench.meter, [&] { selection->score(round); });
    spent += round.query;
    course.add(bench.meter, std::exchange(round, {}));
  }
  selection->finish(to_string(*loop.ending()), seed, round, course);
}

void run_lean_random(const Bench& bench, uint64_t seed, const Course& active, Course& course) {
  course.rounds.clear();
  Selection selection(bench, seed);
  for (const Round& other : active.rounds) {
    if (other.chosen.empty()) continue;
    Round round{.chosen = selection.selector.draw(other.chosen.size())};
    round.evaluation = cost_of(bench.meter, [&] {
      selection.embed(round.chosen);
      selection.learn(round);
      selection.score(round);
    });
    course.add(bench.meter, std::move(round));
  }
  selection.finish(to_string(active::Ending::labels), seed, {}, course);
}

}  // namespace leanwatt::jobs
