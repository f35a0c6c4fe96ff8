#include "jobs/modelling/labelled.h"

#include <algorithm>

#include "core/error.h"
#include "data/unicode.h"

namespace leanwatt::jobs {

std::vector<Labelled> read_labelled(const data::Dataset& dataset, Watcher& watcher) {
  const std::string name = dataset.path().string();
  const bool has_images = dataset.images() != nullptr;
  if (dataset.size() == 0) throw UsageError("{} has no rows to learn from.", name);
  dataset.require_text();
  if (!has_images && !dataset.roles().label_column()) {
    throw UsageError("{}", dataset.roles().why_no_label());
  }
  for (const std::string& note : dataset.notes()) watcher.note(fmt::format("{}: {}", name, note));
  if (!has_images && dataset.table().columns.size() > 2) {
    watcher.note(
        fmt::format("{}: The texts are in {}, and the labels in {}.", name,
                    data::column_titles(dataset.table(), dataset.roles().text_columns()),
                    data::column_titles(dataset.table(), {*dataset.roles().label_column()})));
  }

  std::vector<Labelled> items;
  size_t without_text = 0;
  dataset.each([&](data::Item& item) {
    if (!has_images && item.text.empty()) {
      ++without_text;
    } else if (!item.label.empty()) {
      items.push_back({item.index, std::move(item.text), std::string(item.label), item.part});
    }
  });
  if (items.empty()) {
    throw UsageError("{} has nothing to learn from: {}", name,
                     has_images ? "put the images in a subfolder for each class."
                                : "no row has both a text and a label. See `leanwatt inspect`.");
  }
  const auto tell = [&](size_t count, std::string_view lack) {
    if (count == 0) return;
    watcher.note(fmt::format("{}: Left out {} without {}.", name,
                             data::counted(count, has_images ? "image" : "row"), lack));
  };
  tell(without_text, "a text");
  tell(dataset.size() - items.size() - without_text, "a label");
  return items;
}

std::vector<std::string> class_names(const data::Dataset& dataset,
                                     std::span<const Labelled> items) {
  data::ClassCounter counter;
  for (const Labelled& item : items) dataset.count_label({.label = item.label}, counter);
  std::vector<std::string> names;
  for (data::Class& found : counter.classes()) names.push_back(std::move(found.name));
  if (names.size() >= 2) return names;
  throw UsageError(
      "Training needs two classes or more, but {} has {}. {}", dataset.path().string(),
      names.empty() ? "none to train on" : "only " + data::excerpt(names[0]),
      dataset.images() ? "Each subfolder is a class." : "Is --label the right column?");
}

std::vector<uint64_t> fingerprints(const data::Dataset& dataset, std::span<const Labelled> items) {
  std::vector<uint64_t> all;
  for (const Labelled& item : items) {
    all.push_back(dataset.images() ? dataset.images()->facts(item.index).fingerprint
                                   : std::hash<std::string>{}(data::fold(item.text)));
  }
  return all;
}

int usual_side(const data::ImageSet& images, std::span<const Labelled> items) {
  const size_t sampled = std::min<size_t>(items.size(), 101);
  std::vector<int> sides(sampled);
  for (size_t i = 0; i < sampled; ++i) {
    sides[i] = images.facts(items[i * items.size() / sampled].index).shorter_side;
  }
  std::ranges::sort(sides);
  return std::clamp(sides[sampled / 2], 32, 224);
}

data::Examples to_examples(const data::Dataset& dataset, std::vector<Labelled> items,
                           const data::ClassIndex& classes, int side) {
  data::Examples examples;
  std::vector<size_t> indices;
  for (Labelled& item : items) {
    examples.labels.push_back(classes.find(item.label));
    indices.push_back(item.index);
    if (!dataset.images()) examples.texts.push_back(std::move(item.text));
  }
  if (dataset.images()) {
    examples.images = data::select_images(dataset.images(), std::move(indices), side);
  }
  return examples;
}

}  // namespace leanwatt::jobs
