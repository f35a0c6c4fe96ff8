#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace leanwatt {

/// One of leanwatt's own executables, as an absolute path. It is looked for beside the library or
/// executable that holds this code, in ../libexec/leanwatt from there, and last on PATH.
std::optional<std::filesystem::path> find_program(std::string_view name);

/// An executable of the heavy half. Throws UsageError, which says how to get it.
std::filesystem::path heavy_executable(std::string_view name = "leanwatt-models");

}  // namespace leanwatt
