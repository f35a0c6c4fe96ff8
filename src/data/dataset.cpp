#include "data/dataset.h"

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
