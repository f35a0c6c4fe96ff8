#include "jobs/labelling/columns.h"

#include <algorithm>

#include "core/error.h"
#include "data/names.h"
#include "data/unicode.h"

namespace leanwatt::jobs::labelling {
namespace {

/// Empty if there are far too many to be classes.
std::optional<std::vector<data::Class>> classes_in(const data::Dataset& dataset) {
  data::ClassCounter counter;
  bool fits = true;
  if (dataset.table().columns[*dataset.roles().label_column()].profile.filled == 0) {
    return counter.classes();
  }
  dataset.each([&](const data::Item& item) {
    if (fits && !item.text.empty() && !item.label.empty()) fits = counter.add(item.label);
  });
  return fits ? std::optional(counter.classes()) : std::nullopt;
}

}  // namespace

std::optional<size_t> starting_column(const data::Dataset& dataset, const Options& options,
                                      ClassList& classes, std::vector<std::string>& notes) {
  const auto column = dataset.roles().label_column();
  if (!column) return std::nullopt;
  const std::string title = data::column_titles(dataset.table(), {*column});
  const auto found = classes_in(dataset);
  if (options.table.label && (!found || found->size() > ClassList::most)) {
    throw UsageError("{} has more than {} classes, which is the most. Name another with --label.",
                     title, ClassList::most);
  }
  if (!found) return std::nullopt;
  size_t labels = 0;
  size_t familiar = 0;
  for (const auto& [name, count] : *found) {
    labels += count;
    familiar += classes.find(name) ? count : 0;
  }
  const bool is_named =
      data::meaning_of(dataset.table().columns[*column].name) == data::Meaning::label;
  const bool is_borne_out =
      is_named ? familiar > 0 || labels == 0 || classes.size() == 0 : 2 * familiar > labels;
  if (!options.table.label && (!is_borne_out || found->size() > ClassList::most)) {
    notes.push_back(fmt::format("Took no labels from {}. If it holds them, add --label {}.", title,
                                *column + 1));
    return std::nullopt;
  }
  const size_t before = classes.size();
  for (const data::Class& one : *found) classes.admit(one.name);
  if (labels == 0) return column;
  notes.push_back(fmt::format("Took {} from {}.", data::counted(labels, "label"), title));
  if (before > 0 && classes.size() > before) {
    notes.back() += fmt::format(
        " They add to the classes, as with {}. If that means no label, "
        "name it with --missing.",
        data::excerpt(classes.name(static_cast<int>(before))));
  }
  return column;
}

std::vector<size_t> context_columns(const data::Dataset& dataset, const Options& options,
                                    std::optional<size_t> label_column) {
  constexpr size_t most_unasked = 20;
  const data::Table& table = dataset.table();
  std::vector<size_t> columns;
  columns.reserve(options.context.size());
  for (const std::string& said : options.context) {
    columns.push_back(data::named_column(table, "--context", said));
  }
  for (size_t i = 0; options.context.empty() && i < table.columns.size(); ++i) {
    const bool has_role =
        i == label_column || std::ranges::contains(dataset.roles().text_columns(), i);
    if (!has_role && table.columns[i].profile.filled > 0 && columns.size() < most_unasked) {
      columns.push_back(i);
    }
  }
  return columns;
}

}  // namespace leanwatt::jobs::labelling
