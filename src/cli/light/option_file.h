#pragma once

#include <string>
#include <vector>

#include "cli/common/command.h"

namespace leanwatt::cli {

/// Replaces an argument that names a .toml file by the options in it. A key is an option's name;
/// `command` is what follows `--`, and the table `params` holds `--param` by name. What the
/// arguments themselves say takes precedence. Throws UsageError.
void expand_option_file(const Flags& flags, std::vector<std::string>& arguments);

}  // namespace leanwatt::cli
