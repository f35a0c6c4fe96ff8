#pragma once

#include <string_view>

namespace leanwatt::process {

/// A keeper stands between us and one command, so that nothing of the command outlives us, even
/// after kill -9. It is this executable, started again under this name in a session of its own.
inline constexpr std::string_view keeper_name = "lw-keeper";

/// The keeper's socket. It reads the size of the command line as a size_t, then its arguments, each
/// ended by a zero byte. It answers with one int: the command's wait status, or minus the errno
/// that kept it from starting. When the socket closes, it kills everything below it and exits.
inline constexpr int keeper_socket = 3;

/// The keeper's main(). An executable that uses Child calls it when argv[0] is `keeper_name`.
int keep();

}  // namespace leanwatt::process
