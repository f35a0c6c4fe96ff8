#pragma once

#include <optional>
#include <span>
#include <string>

namespace leanwatt::jobs {

/// For a command that is only a client, such as `srun` or `docker run`: a sentence that says that
/// its work is out of the meter's sight, and how to meter it. Empty for any other command.
std::optional<std::string> remote_work_note(std::span<const std::string> command);

}  // namespace leanwatt::jobs
