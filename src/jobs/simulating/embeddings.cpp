#include "jobs/simulating/embeddings.h"

#include <cstring>
#include <ranges>

#include "core/digest.h"

namespace leanwatt::jobs {

Embeddings::Embeddings(const Bench& bench)
    : bench_(bench),
      loading_(cost_of(bench.meter,
                       [&] {
                         embedder_ =
                             models::load_embedder(*bench.options.embedder, {bench.options.device});
                       })),
      shelf_(bench.cache / ("vectors-" + format_id(digest(bench.embedder_key))),
             sizeof(Cost) + embedder_->dimensions() * sizeof(float)) {}

Cost Embeddings::take(size_t item, std::span<float> vector) const {
  const std::string_view record = shelf_.find(item);
  Cost cost;
  std::memcpy(&cost, record.data(), sizeof cost);
  std::memcpy(vector.data(), record.data() + sizeof cost, vector.size_bytes());
  return cost;
}

void Embeddings::make(std::span<const size_t> items) {
  constexpr size_t at_once = 512;
  const auto missing = items |
                       std::views::filter([&](size_t item) { return shelf_.find(item).empty(); }) |
                       std::ranges::to<std::vector>();
  const Split& split = bench_.split;
  for (size_t done = 0; const auto some : missing | std::views::chunk(at_once)) {
    std::vector<std::string> texts;
    for (const size_t item : some) {
      texts.push_back(item < split.pool.size() ? split.pool.texts[item]
                                               : split.test.texts[item - split.pool.size()]);
    }
    std::vector<float> vectors;
    const Cost each = cost_of(bench_.meter, [&] { vectors = embedder_->embed(texts); }) *
                      (1. / std::ssize(texts));
    for (const auto [item, vector] :
         std::views::zip(some, vectors | std::views::chunk(embedder_->dimensions()))) {
      std::string record(reinterpret_cast<const char*>(&each), sizeof each);
      record.append(reinterpret_cast<const char*>(vector.data()), vector.size() * sizeof(float));
      shelf_.add(item, record);
    }
    shelf_.save();
    bench_.watcher.progress("embedding",
                            static_cast<double>(done += some.size()) / std::ssize(missing));
  }
}

Cost Embeddings::embed(std::span<const size_t> items, active::Pool& pool) {
  make(items);
  Cost cost;
  std::vector<float> vector(embedder_->dimensions());
  for (const size_t item : items) {
    cost += take(item, vector);
    pool.embed(item, vector);
  }
  return cost;
}

std::vector<float> Embeddings::of_test_sample() {
  const size_t first = bench_.split.pool.size();
  const std::vector items(std::from_range,
                          std::views::iota(first, first + bench_.test_sample().size()));
  make(items);
  const size_t width = embedder_->dimensions();
  std::vector<float> rows(items.size() * width);
  for (const auto [item, row] : std::views::zip(items, rows | std::views::chunk(width)))
    take(item, row);
  return rows;
}

}  // namespace leanwatt::jobs
