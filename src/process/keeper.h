#pragma once

#include <cstdint>
#include <string_view>

namespace leanwatt::process {

/// A keeper stands between us and one command, so that nothing of the command outlives us, even
/// after kill -9. It is this executable, started again under this name in a session of its own.
inline constexpr std::string_view keeper_name = "lw-keeper";

struct Order {
  /// The bytes of the arguments that follow, each ended by a zero byte.
  size_t size = 0;
  /// Above 0, the command first gets SIGTERM and this long to exit.
  int64_t grace_seconds = 0;
};

/// The keeper's socket. It reads one Order, and answers with one int: the command's wait status, or
/// minus the errno that kept it from starting. When the socket closes, it kills everything below it
/// and exits.
inline constexpr int keeper_socket = 3;

/// The keeper's main(). An executable that uses Child calls it when argv[0] is `keeper_name`.
int keep();

}  // namespace leanwatt::process
