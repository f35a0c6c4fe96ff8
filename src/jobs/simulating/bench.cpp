#include "jobs/simulating/bench.h"

#include <ranges>

namespace leanwatt::jobs {

models::Recipe Bench::usual_recipe(uint64_t seed) const {
  return {.epochs = 3, .max_length = options.max_length, .seed = seed, .device = options.device};
}

active::Plan Bench::plan() const {
  return {.labels = most_labels(), .step = options.step, .until_settled = options.until_settled};
}

bool Bench::can_afford(const Cost& cost) const {
  return !options.budget || share_spent(*options.budget, priced(cost, meter.run())) <= 1;
}

void Bench::teach(active::Selector& selector, std::span<const size_t> items) const {
  for (const size_t item : items) selector.teach(item, split.pool.labels[item]);
}

data::Examples Bench::labelled(std::span<const active::Example> examples) const {
  return pick(split.pool, examples | std::views::transform(&active::Example::item) |
                              std::ranges::to<std::vector>());
}

std::span<const std::string> Bench::test_sample() const {
  return std::span(split.test.texts).first(std::min<size_t>(split.test.size(), 1000));
}

void Bench::score(Round& round, std::span<const float> probabilities) const {
  stats::Scorer scores(split.classes.size());
  for (const auto row : probabilities | std::views::chunk(split.classes.size())) {
    scores.add(split.test.labels[scores.examples()], likeliest(row));
  }
  round.f1 = scores.macro_f1();
  round.weighted_f1 = scores.weighted_f1();
}

std::vector<float> Bench::predict(
    std::span<const std::string> texts, std::string_view stage,
    const std::function<std::vector<float>(const data::Examples&)>& model) const {
  constexpr size_t at_once = 1024;
  std::vector<float> all;
  for (size_t done = 0; const auto some : texts | std::views::chunk(at_once)) {
    all.append_range(model({.texts{std::from_range, some}}));
    watcher.progress(stage, static_cast<double>(done += some.size()) / std::ssize(texts));
  }
  return all;
}

void Bench::evaluate(Round& round, models::Predictor& model) const {
  const std::span<const std::string> texts =
      round.ending.empty() ? test_sample() : split.test.texts;
  round.model = "encoder";
  round.evaluation += cost_of(meter, [&] {
    score(round, predict(texts, "testing", [&](const auto& some) { return model.predict(some); }));
  });
}

}  // namespace leanwatt::jobs
