#include "jobs/labelling/workbench.h"

#include <algorithm>
#include <cstring>
#include <ranges>

#include "core/digest.h"
#include "jobs/modelling/evaluation.h"

namespace leanwatt::jobs::labelling {
namespace {

std::vector<std::string> bodies(const Corpus& corpus, std::span<const size_t> texts) {
  std::vector<std::string> all;
  all.reserve(texts.size());
  for (const size_t text : texts) all.push_back(corpus[text].text);
  return all;
}

std::string_view bytes_of(std::span<const float> vector) {
  return {reinterpret_cast<const char*>(vector.data()), vector.size_bytes()};
}

}  // namespace

Workbench::Workbench(const Project& project)
    : corpus_(&project.corpus()),
      cache_(ledger_folder(project.options().meter) / "embeddings"),
      texts_(std::from_range, project.audit().unreserved()),
      pool_(bodies(*corpus_, texts_)) {
  items_.reserve(texts_.size());
  for (size_t item = 0; item < texts_.size(); ++item) items_[texts_[item]] = item;
}

size_t Workbench::item(size_t text) {
  const auto [place, is_new] = items_.try_emplace(text, texts_.size());
  if (is_new) {
    texts_.push_back(text);
    pool_.add((*corpus_)[text].text);
    if (vectors_.contains(text)) pool_.embed(place->second, vectors_[text]);
  }
  return place->second;
}

void Workbench::use(std::unique_ptr<models::Embedder> embedder) {
  // Other weights, pooling or precision give another vector, whatever the encoder is called.
  const std::vector<float> sign =
      embedder->embed(std::array{std::string("Which encoder is this?")});
  shelf_.emplace(cache_ / format_id(digest(bytes_of(sign))), bytes_of(sign).size());
  embedder_ = std::move(embedder);
}

void Workbench::give(size_t text, std::span<const float> vector) {
  vectors_[text].assign_range(vector);
  if (has_item(text)) pool_.embed(item(text), vector);
}

bool Workbench::embed_some(std::span<const size_t> texts) {
  constexpr size_t most_bytes = 6000;
  if (!embeds()) return false;
  std::vector<size_t> some;
  size_t bytes = 0;
  for (const size_t text : texts) {
    if (vectors_.contains(text)) continue;
    if (const std::string_view kept = shelf_->find(digest((*corpus_)[text].text)); !kept.empty()) {
      std::vector<float> vector(embedder_->dimensions());
      std::memcpy(vector.data(), kept.data(), kept.size());
      give(text, vector);
      continue;
    }
    some.push_back(text);
    bytes += (*corpus_)[text].text.size() + 20;
    if (bytes > most_bytes) break;
  }
  if (some.empty()) return false;
  const std::vector<float> all = embedder_->embed(bodies(*corpus_, some));
  for (const auto [text, row] :
       std::views::zip(some, all | std::views::chunk(embedder_->dimensions()))) {
    give(text, row);
    shelf_->add(digest((*corpus_)[text].text), bytes_of(row));
  }
  return true;
}

std::vector<int> Workbench::predict(std::span<const active::Example> training,
                                    std::span<const size_t> texts) {
  // Classes that were added since would move the weights a little, even without a label.
  const size_t classes = std::ranges::max(training, {}, &active::Example::label).label + 1;
  std::vector<active::Example> examples;
  examples.reserve(training.size());
  for (const auto& [text, label] : training) examples.push_back({item(text), label});
  active::Proxy proxy(pool_);
  proxy.fit(examples, classes);
  std::vector<float> vectors;
  for (size_t i = 0; embeds() && i < texts.size(); ++i) vectors.append_range(vectors_.at(texts[i]));
  const std::vector<float> chances = proxy.predict(bodies(*corpus_, texts), vectors);
  std::vector<int> predicted;
  predicted.reserve(texts.size());
  for (const auto row : chances | std::views::chunk(classes)) {
    predicted.push_back(static_cast<int>(likeliest(row)));
  }
  return predicted;
}

}  // namespace leanwatt::jobs::labelling
