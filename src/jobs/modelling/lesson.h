#pragma once

#include "data/dataset.h"
#include "jobs/modelling/watcher.h"

namespace leanwatt::jobs {

/// What to train, on what, and how.
struct TrainOptions {
  /// A table or images.
  std::filesystem::path data;
  /// Empty for the usual model for that kind of data.
  std::optional<std::string> model;
  data::TableOptions table;
  /// Data of the same kind to validate on. Without it or a share, the data's own validation part
  /// is used if it has one, and else usual_holdout().
  std::optional<std::filesystem::path> validation;
  std::optional<double> validation_share;
  /// Empty for the images' own size, within 32 to 224 pixels.
  std::optional<int> image_size;
  models::Recipe recipe;
};

/// A model's name and its examples, ready to train on.
struct Lesson {
  std::string model;
  std::vector<std::string> classes;
  data::Examples training;
  /// May be empty.
  data::Examples validation;
  /// The names of the table's columns, and which of them were the text. Empty for images.
  std::vector<std::string> columns;
  std::vector<size_t> text_columns;
  /// For an encoder: see start_head_first().
  bool fits_head_first = false;
  /// If set, the saved model keeps it, so that its maker can know it again.
  std::string origin;

  [[nodiscard]] models::Task task() const { return {&training, classes}; }
};

/// Reads the data and splits it. Tells `watcher` of every row that is left out. Throws UsageError.
Lesson prepare_lesson(const TrainOptions& options, Watcher& watcher);

}  // namespace leanwatt::jobs
