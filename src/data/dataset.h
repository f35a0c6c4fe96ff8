#pragma once

#include "data/classes.h"
#include "data/images/image_set.h"
#include "data/roles.h"

namespace leanwatt::data {

/// One row of a table, or one image.
struct Item {
  /// Its position, from 0.
  size_t index = 0;
  /// Empty for an image, and for a row without a text.
  std::string text;
  /// Empty if it has none. Valid until the next item.
  std::string_view label;
  Part part = Part::training;
};

/// Whatever a user gave as data: a table of texts, or images.
class Dataset {
 public:
  /// Throws UsageError for data that cannot be read, but not for unclear columns.
  Dataset(const std::filesystem::path& path, const TableOptions& options);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] size_t size() const { return images_ ? images_->entries.size() : table_.rows; }
  [[nodiscard]] const std::string& format() const {
    return images_ ? images_->format : table_.format;
  }
  [[nodiscard]] const std::vector<std::string>& notes() const {
    return images_ ? images_->notes : table_.notes;
  }

  /// Null for a table.
  [[nodiscard]] const std::shared_ptr<const ImageSet>& images() const { return images_; }
  /// Empty for images.
  [[nodiscard]] const Table& table() const { return table_; }
  /// Only for a table.
  [[nodiscard]] const Roles& roles() const { return *roles_; }

  /// Takes the text from the columns that held it in another table, whose columns had `names`, if
  /// this one has them too and `options` name none.
  void follow(const TableOptions& options, std::span<const std::string> names,
              std::span<const size_t> text_columns);
  /// Throws UsageError for a table whose text column is not clear.
  void require_text() const;

  /// Every item in order, one in memory at a time.
  void each(const std::function<void(Item&)>& visit) const;
  /// Counts `item`'s label. Throws UsageError past the limit on classes.
  void count_label(const Item& item, ClassCounter& counter) const;

 private:
  std::filesystem::path path_;
  std::shared_ptr<const ImageSet> images_;
  Table table_;
  std::optional<Roles> roles_;
};

}  // namespace leanwatt::data
