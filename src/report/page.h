#pragma once

#include <filesystem>

#include "core/json.h"

namespace leanwatt::report {

/// Writes what jobs::make_report() gave as one HTML file that needs nothing else. Throws
/// UsageError if the file cannot be written.
void write_page(const Json& report, const std::filesystem::path& file);

/// Whether `file` holds anything but a report.
bool holds_other_work(const std::filesystem::path& file);

}  // namespace leanwatt::report
