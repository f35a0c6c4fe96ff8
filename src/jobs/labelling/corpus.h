#pragma once

#include <unordered_map>

#include "data/dataset.h"
#include "jobs/labelling/class_list.h"
#include "jobs/labelling/options.h"

namespace leanwatt::jobs::labelling {

/// Equal for texts that differ at most in letter case, spacing and how accents are stored. Labels
/// are stored under it, so it must never change.
uint64_t text_id(std::string_view text);

/// The distinct texts of a file, in the order of their first rows. Any thread may read it.
class Corpus {
 public:
  struct Text {
    std::string text;
    uint64_t id = 0;
    size_t rows = 1;
    /// From its first row: a cell for each of context_names().
    std::vector<std::string> context;
    /// The different classes that the file gives it.
    std::vector<int> labels;
  };

  /// The file's labels add to `classes`, and what the user should know to `notes`. Throws
  /// UsageError.
  Corpus(const Options& options, ClassList& classes, std::vector<std::string>& notes);

  [[nodiscard]] size_t size() const { return texts_.size(); }
  [[nodiscard]] const Text& operator[](size_t text) const { return texts_[text]; }
  /// The rows that have a text.
  [[nodiscard]] size_t rows() const { return rows_; }
  [[nodiscard]] std::optional<size_t> find(uint64_t id) const;
  /// The same for what format_id() gave.
  [[nodiscard]] std::optional<size_t> find(std::string_view id) const;
  /// The texts that hold every word of `query`, and every "quoted phrase", in any letter case.
  [[nodiscard]] std::vector<size_t> search(std::string_view query) const;

  [[nodiscard]] const std::vector<std::string>& context_names() const { return context_names_; }
  [[nodiscard]] const std::vector<std::string>& column_names() const { return column_names_; }
  [[nodiscard]] const std::vector<size_t>& text_columns() const { return text_columns_; }
  /// Empty unless the file's labels were taken.
  [[nodiscard]] std::optional<size_t> label_column() const { return label_column_; }

 private:
  void read(const data::Dataset& dataset, std::span<const size_t> context, ClassList& classes);

  std::vector<Text> texts_;
  std::vector<std::string> searchable_;
  std::unordered_map<uint64_t, size_t> by_id_;
  size_t rows_ = 0;
  std::vector<std::string> context_names_;
  std::vector<std::string> column_names_;
  std::vector<size_t> text_columns_;
  std::optional<size_t> label_column_;
};

}  // namespace leanwatt::jobs::labelling
