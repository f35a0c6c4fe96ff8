#include "cli/light/commands.h"

namespace leanwatt::cli {

std::vector<Entry> tune_commands() { return {}; }

}  // namespace leanwatt::cli
