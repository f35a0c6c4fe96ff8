#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>

#include "process/descriptor.h"

namespace leanwatt::process {

/// Keeps other processes out of some work in a ledger's folder for as long as the result is open.
/// Empty if another has it. `file` is made with `mode`, and its folders too. On a filesystem that
/// has no locks, it keeps nobody out. Throws UsageError.
std::optional<Descriptor> try_lock(const std::filesystem::path& file, mode_t mode);

}  // namespace leanwatt::process
