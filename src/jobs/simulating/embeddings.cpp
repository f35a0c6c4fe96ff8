#include "jobs/simulating/embeddings.h"

#include <fmt/format.h>

#include <cstring>
#include <ranges>

#include "core/digest.h"
#include "models/weights/files.h"

namespace leanwatt::jobs {
namespace {

namespace fs = std::filesystem;

/// In a file, each is followed by its vector. The file is named by its digest, so a damaged one is
/// passed over.
struct Record {
  uint64_t item;
  Cost cost;
};

std::string name_of(std::string_view bytes) { return fmt::format("{:016x}", digest(bytes)); }

}  // namespace

Embeddings::Embeddings(const Bench& bench)
    : bench_(bench), folder_(bench.cache / ("vectors-" + name_of(bench.embedder_key))) {
  loading_ = cost_of(bench.meter, [&] {
    embedder_ = models::load_embedder(*bench.options.embedder, {bench.options.device});
  });
  fs::create_directories(folder_);
  for (const fs::path& file : fs::directory_iterator(folder_)) read(file);
}

void Embeddings::read(const fs::path& file) {
  const models::MappedFile mapped(file);
  if (file.filename() != name_of(mapped.text())) return;
  const size_t width = embedder_->dimensions() * sizeof(float);
  for (const auto bytes : mapped.bytes() | std::views::chunk(sizeof(Record) + width)) {
    Record record{};
    std::memcpy(&record, bytes.data(), sizeof record);
    Entry& entry =
        entries_[record.item] = {record.cost, std::vector<float>(embedder_->dimensions())};
    std::memcpy(entry.vector.data(), bytes.data() + sizeof record, width);
  }
}

void Embeddings::make(std::span<const size_t> items) {
  constexpr size_t at_once = 512;
  const auto missing = items |
                       std::views::filter([&](size_t item) { return !entries_.contains(item); }) |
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
    std::string bytes;
    for (const auto [item, vector] :
         std::views::zip(some, vectors | std::views::chunk(embedder_->dimensions()))) {
      const Record record{item, each};
      bytes.append(reinterpret_cast<const char*>(&record), sizeof record);
      bytes.append(reinterpret_cast<const char*>(vector.data()), vector.size() * sizeof(float));
      entries_[item] = {each, {std::from_range, vector}};
    }
    models::replace_file(folder_ / name_of(bytes), std::array<std::string_view, 1>{bytes});
    bench_.watcher.progress("embedding",
                            static_cast<double>(done += some.size()) / std::ssize(missing));
  }
}

Cost Embeddings::embed(std::span<const size_t> items, active::Pool& pool) {
  make(items);
  Cost cost;
  for (const size_t item : items) {
    const Entry& entry = entries_.at(item);
    pool.embed(item, entry.vector);
    cost += entry.cost;
  }
  return cost;
}

std::vector<float> Embeddings::of_test_sample() {
  const size_t first = bench_.split.pool.size();
  const std::vector items(std::from_range,
                          std::views::iota(first, first + bench_.test_sample().size()));
  make(items);
  std::vector<float> rows;
  for (const size_t item : items) rows.append_range(entries_.at(item).vector);
  return rows;
}

}  // namespace leanwatt::jobs
