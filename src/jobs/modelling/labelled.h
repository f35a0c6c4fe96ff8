#pragma once

#include "data/dataset.h"
#include "jobs/modelling/watcher.h"

namespace leanwatt::jobs {

/// An item that has a label, and a text or an image.
struct Labelled {
  size_t index = 0;
  std::string text;
  std::string label;
  data::Part part = data::Part::training;
};

/// Tells `watcher` of the items that it leaves out. Throws UsageError if the columns are not clear
/// or no item is left.
std::vector<Labelled> read_labelled(const data::Dataset& dataset, Watcher& watcher);

/// Throws UsageError unless there are two or more.
std::vector<std::string> class_names(const data::Dataset& dataset, std::span<const Labelled> items);

/// Equal for copies of a text or an image.
std::vector<uint64_t> fingerprints(const data::Dataset& dataset, std::span<const Labelled> items);

/// The median of the images' shorter sides, within what EfficientNet-B0 is meant for.
int usual_side(const data::ImageSet& images, std::span<const Labelled> items);

/// Every label must be one of `classes`. Images become squares of `side`.
data::Examples to_examples(const data::Dataset& dataset, std::vector<Labelled> items,
                           const data::ClassIndex& classes, int side);

}  // namespace leanwatt::jobs
