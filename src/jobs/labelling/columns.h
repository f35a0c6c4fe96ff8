#pragma once

#include "data/dataset.h"
#include "jobs/labelling/class_list.h"
#include "jobs/labelling/options.h"

namespace leanwatt::jobs::labelling {

/// The column whose labels are the starting set, whose classes join `classes`. One that --label
/// does not name is taken only if its name or its values bear that out: a file that is still to be
/// labelled often has other columns of a few values.
std::optional<size_t> starting_column(const data::Dataset& dataset, const Options& options,
                                      ClassList& classes, std::vector<std::string>& notes);

/// The columns that can be shown beside a text. Throws UsageError.
std::vector<size_t> context_columns(const data::Dataset& dataset, const Options& options,
                                    std::optional<size_t> label_column);

}  // namespace leanwatt::jobs::labelling
