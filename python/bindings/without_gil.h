#pragma once

#include <nanobind/nanobind.h>
#include <unistd.h>

namespace leanwatt::python {

/// Lets other Python threads run while it lives, and works as a call_guard too.
///
/// Python ends a daemon thread that asks for the GIL during exit by unwinding its stack, which
/// under nanobind's gil_scoped_release aborts the process. Here that thread waits for the exit.
class WithoutGil {
 public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;

  ~WithoutGil() {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      for (;;) pause();
    }
  }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

}  // namespace leanwatt::python
