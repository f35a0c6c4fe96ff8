#pragma once

#include <string>

namespace leanwatt::ledger {

/// Starts a scribe for the process `owner`, and gives the socket to it. The scribe is not our
/// child, so the user's own wait() and SIGCHLD never see it. Throws std::system_error.
int launch_scribe(const std::string& owner);

}  // namespace leanwatt::ledger
