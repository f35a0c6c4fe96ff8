#pragma once

#include <sys/types.h>

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "process/descriptor.h"

namespace leanwatt::process {

using Environment = std::map<std::string, std::string>;

/// A command and everything that it starts, under a keeper. It reads /dev/null. Its stdout is a
/// terminal, so that a program in any language writes each line at once.
class Child {
 public:
  enum Stream { out, err };

  /// Starts the keeper, with `variables` set on top of our environment.
  explicit Child(const Environment& variables);
  /// Kills the whole tree, frozen or not, and waits until it is gone.
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  /// Starts the command. No shell sees the arguments. With `grace_seconds`, the tree gets SIGTERM
  /// and that long to exit before it is killed.
  void run(std::span<const std::string> arguments, int grace_seconds);

  /// The root of the tree.
  [[nodiscard]] pid_t keeper() const { return keeper_; }

  /// Stops all processes of the tree but keepers and those named `spared`.
  void freeze(std::string_view spared) const;
  void thaw() const;
  /// Keeps every thread of the tree to these CPUs.
  void pin(std::span<const int> cpus) const;

  /// For poll(): they become readable with output, and when the command ends.
  [[nodiscard]] int descriptor(Stream stream) const { return streams_[stream].get(); }
  [[nodiscard]] int status_descriptor() const { return socket_.get(); }

  /// Output that is waiting, up to a megabyte. Never blocks.
  std::string read(Stream stream);
  /// The wait status, once the command has ended. Throws UsageError if it could not be started.
  std::optional<int> status();

 private:
  pid_t keeper_ = 0;
  std::string program_;
  Descriptor socket_;
  std::array<Descriptor, 2> streams_;
  std::optional<int> status_;
};

/// For a program whose main() is not ours, such as Python: the command that calls keep().
void set_keeper_command(std::vector<std::string> command);

/// A wait status in words: "exited with status 3", "ended by signal 9 (Killed)".
std::string describe_status(int status);

}  // namespace leanwatt::process
