#include "data/dataset.h"

#include <algorithm>

#include "core/error.h"

namespace leanwatt::data {

Dataset::Dataset(const std::filesystem::path& path, const TableOptions& options) : path_(path) {
  if (holds_images(path)) {
    if (!options.text.empty() || options.label) {
      throw UsageError("{} holds images, which have no columns. Leave out --text and --label.",
                       path.string());
    }
    images_ = open_images(path);
  } else {
    table_ = open_table(path, options);
    roles_.emplace(table_, options);
  }
}

void Dataset::follow(const TableOptions& options, std::span<const std::string> names,
                     std::span<const size_t> text_columns) {
  if (images_ || !options.text.empty()) return;
  const bool is_alike = std::ranges::equal(table_.columns, names, {}, &Column::name);
  TableOptions same = options;
  for (const size_t earlier : text_columns) {
    if (earlier >= names.size()) return;
    const auto column = is_alike ? earlier : find_named_column(table_, names[earlier]);
    if (!column || (options.label && column == roles_->label_column())) return;
    same.text.push_back(std::to_string(*column + 1));
  }
  roles_.emplace(table_, same);
}

void Dataset::require_text() const {
  if (!images_ && roles_->text_columns().empty()) throw UsageError("{}", roles_->why_no_text());
}

void Dataset::each(const std::function<void(Item&)>& visit) const {
  size_t index = 0;
  if (images_) {
    for (const ImageSet::Entry& entry : images_->entries) {
      Item item{.index = index++, .label = entry.label, .part = entry.part};
      visit(item);
    }
    return;
  }
  const auto source = table_.read();
  for (Row row; source->next(row);) {
    Item item{index++, roles_->text(row), roles_->label(row)};
    visit(item);
  }
}

void Dataset::count_label(const Item& item, ClassCounter& counter) const {
  if (item.label.empty() || counter.add(item.label)) return;
  throw UsageError(
      "{} has more than {} classes, which is the most. {}", path_.string(), max_classes,
      images_ ? "Each subfolder is a class." : "Name the column of the labels with --label.");
}

}  // namespace leanwatt::data
