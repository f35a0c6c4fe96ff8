#include "data/census.h"

namespace leanwatt::data {
namespace {

/// Saves a pass over the file, where what opening it found is enough.
std::optional<Census> from_profiles(const Table& table, const Roles& roles) {
  const std::vector<size_t>& texts = roles.text_columns();
  if (texts.size() > 1) return std::nullopt;
  Census census{.without_label = table.rows};
  if (!texts.empty()) census.without_text = table.rows - table.columns[texts[0]].profile.filled;
  if (!roles.label_column()) return census;
  const Profile& labels = table.columns[*roles.label_column()].profile;
  if (!labels.counts || census.without_text > 0) return std::nullopt;
  ClassCounter counter;
  for (const auto& [label, times] : *labels.counts) std::ignore = counter.add(label, times);
  census.classes = counter.classes();
  census.without_label -= labels.filled;
  return census;
}

}  // namespace

Census take_census(const Dataset& dataset, const TableOptions& options) {
  if (!dataset.images() && options.missing.empty()) {
    if (const auto census = from_profiles(dataset.table(), dataset.roles())) return *census;
  }
  Census census;
  ClassCounter counter;
  const bool has_texts = !dataset.images() && !dataset.roles().text_columns().empty();
  dataset.each([&](const Item& item) {
    if (has_texts && item.text.empty()) {
      ++census.without_text;
      return;
    }
    dataset.count_label(item, counter);
    census.without_label += item.label.empty();
    census.for_validation += item.part == Part::validation;
  });
  census.classes = counter.classes();
  return census;
}

}  // namespace leanwatt::data
