#pragma once

namespace leanwatt::process {

/// From now on Ctrl-C, SIGTERM and a hang-up set interrupted() instead of ending this process.
/// A second signal of the same kind does end it.
void catch_interrupts();

[[nodiscard]] bool interrupted();

}  // namespace leanwatt::process
