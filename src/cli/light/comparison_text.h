#pragma once

#include <string>

#include "jobs/reporting/comparison.h"

namespace leanwatt::cli {

/// What `leanwatt compare` prints: the answer, the cautions, and a table for each level.
std::string comparison_text(const jobs::Comparison& comparison);

/// `text` in lines that fit a terminal, those after the first indented by `indent`.
std::string paragraph(std::string_view text, size_t indent = 0);

}  // namespace leanwatt::cli
