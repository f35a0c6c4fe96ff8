#include "jobs/simulating/split.h"

#include <boost/unordered/unordered_flat_map.hpp>

#include "active/words.h"
#include "core/digest.h"
#include "core/error.h"
#include "core/random.h"
#include "jobs/modelling/holdout.h"
#include "jobs/modelling/labelled.h"

namespace leanwatt::jobs {
namespace {

constexpr size_t fewest_texts = 20;

/// Each group of look-alikes counts as one example, with the label of its first.
std::vector<bool> mark_test(const data::Dataset& dataset, std::span<const Labelled> items,
                            const data::ClassIndex& classes, uint64_t seed) {
  boost::unordered_flat_map<uint64_t, size_t> places;
  std::vector<size_t> groups;
  std::vector<uint64_t> looks;
  std::vector<int> labels;
  for (const Labelled& item : items) {
    const auto [place, is_new] =
        places.try_emplace(active::fingerprint(item.text).look, looks.size());
    groups.push_back(place->second);
    if (!is_new) continue;
    looks.push_back(place->first);
    labels.push_back(classes.find(item.label));
  }
  if (looks.size() < fewest_texts) {
    throw UsageError("a simulation needs {} different labelled texts or more, and has {} of {}.",
                     fewest_texts, looks.size(), dataset.path().string());
  }
  const std::vector<bool> held = hold_out(labels, looks, (looks.size() * 3 + 5) / 10, seed);
  std::vector<bool> is_test;
  is_test.reserve(groups.size());
  for (const size_t group : groups) is_test.push_back(held[group]);
  return is_test;
}

}  // namespace

uint64_t Split::digest() const {
  uint64_t hash = classes.size();
  for (const data::Examples* side : {&pool, &test}) {
    for (size_t i = 0; i < side->size(); ++i) {
      hash = active::join(hash, leanwatt::digest(side->texts[i]) + side->labels[i]);
    }
  }
  return hash;
}

Split split_table(const data::Dataset& dataset, size_t most_rows, uint64_t seed, Watcher& watcher) {
  if (dataset.images()) {
    throw UsageError("{} holds images, and a simulation takes texts. Give it a table.",
                     dataset.path().string());
  }
  std::vector<Labelled> items = read_labelled(dataset, watcher);
  Random(seed, 1).shuffle(items);
  items.resize(std::min(items.size(), most_rows));
  Split split{class_names(dataset, items)};
  const data::ClassIndex classes(split.classes);
  const std::vector<bool> is_test = mark_test(dataset, items, classes, seed);
  for (size_t i = 0; i < items.size(); ++i) {
    data::Examples& side = is_test[i] ? split.test : split.pool;
    side.texts.push_back(std::move(items[i].text));
    side.labels.push_back(classes.find(items[i].label));
    (is_test[i] ? split.test_rows : split.pool_rows).push_back(items[i].index);
  }
  if (split.test.size() == 0) {
    throw UsageError(
        "{}: no class has two texts, so none can be tested. Is --label the right column?",
        dataset.path().string());
  }
  return split;
}

data::Examples pick(const data::Examples& examples, std::span<const size_t> items) {
  data::Examples some;
  for (const size_t item : items) {
    some.texts.push_back(examples.texts[item]);
    if (!examples.labels.empty()) some.labels.push_back(examples.labels[item]);
  }
  return some;
}

}  // namespace leanwatt::jobs
