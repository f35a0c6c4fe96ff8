#include "cli/light/commands.h"

namespace leanwatt::cli {

std::vector<Entry> measure_commands() { return {}; }

}  // namespace leanwatt::cli
