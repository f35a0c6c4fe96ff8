#pragma once

#include <nanobind/nanobind.h>

#include <exception>
#include <optional>

#include "jobs/tuning/remote/remote_executor.h"
#include "space.h"

namespace leanwatt::python {

/// The cluster behind a leanwatt._ray.Link, if `link` is not None. Takes workers, cpus_per_trial
/// and gpus_per_trial out of `keywords`. `link` and `space` must outlive it. Throws UsageError.
std::optional<jobs::Cluster> take_cluster(nanobind::handle link, const SearchSpace& space,
                                          nanobind::dict& keywords);

/// Runs Python's signal handlers for a loop that has released the GIL.
class Signals {
 public:
  /// Whether a handler has raised. It takes the GIL only now and then.
  bool interrupted();
  /// Throws what it raised, unless that was KeyboardInterrupt.
  void rethrow() const;

 private:
  Seconds checked_at_;
  bool raised_ = false;
  std::exception_ptr other_;
};

}  // namespace leanwatt::python
