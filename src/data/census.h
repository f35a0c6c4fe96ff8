#pragma once

#include "data/dataset.h"

namespace leanwatt::data {

/// What a data set holds.
struct Census {
  std::vector<Class> classes;
  /// 0 for images, and where the text column is not clear. These rows count nowhere else.
  size_t without_text = 0;
  size_t without_label = 0;
  size_t for_validation = 0;
};

/// `options` are those that opened `dataset`.
Census take_census(const Dataset& dataset, const TableOptions& options);

}  // namespace leanwatt::data
