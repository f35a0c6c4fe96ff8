#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ledger/wire.h"

namespace leanwatt::jobs {

/// A Ray cluster, and what to ask of it.
struct Cluster {
  static constexpr int most_workers = 10'000;

  /// "auto", or HOST:PORT.
  std::string address;
  /// Without it, as many as the cluster has room for.
  std::optional<int> workers;
  /// More than this would have nothing to do.
  int useful_workers = most_workers;
  /// For each worker.
  double cpus = 1;
  double gpus = 0;
  /// Relative paths, which are copied to the workers that lack them.
  std::vector<std::filesystem::path> files;
  /// Gives a socket that leanwatt._ray serves. Without it, that module is run as a process.
  std::function<int()> open;
};

/// Throws UsageError for a value out of its range.
void check(const Cluster& cluster);

/// The way to leanwatt._ray, which keeps a Ray actor for each worker and carries its messages.
/// Destroying it ends the workers.
///
///     to the relay                  from it
///     ["connect", request]          ["room", workers]
///     ["call", worker, bytes]       ["reply", worker, bytes] or ["died", worker]
///     ["dismiss", worker]
///
/// At any time it may send ["note", text], or end with ["refused", why] or ["failed", why].
class Relay {
 public:
  explicit Relay(const Cluster& cluster);
  ~Relay();
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;

  void send(const Json& message);
  /// Empty if nothing arrives in time. Throws UsageError or Error once the relay has ended.
  std::optional<Json> receive(int milliseconds);

 private:
  int spawn();

  pid_t process_ = 0;
  std::optional<ledger::Wire> wire_;
  bool answered_ = false;
  bool stuck_ = false;
};

}  // namespace leanwatt::jobs
