#pragma once

#include <cxxabi.h>
#include <nanobind/nanobind.h>
#include <unistd.h>

namespace leanwatt::python {

/// Does `work`, which runs Python code or asks for the GIL.
///
/// Python ends a daemon thread that asks for the GIL during exit by unwinding its stack, and our
/// destructors would then crash the process. Here that thread waits for the exit instead.
decltype(auto) or_await_exit(auto&& work) {
  try {
    return work();
  } catch (const abi::__forced_unwind&) {
    for (;;) pause();
  }
}

/// Calls a function of Python's in that way.
nanobind::object call(nanobind::handle function, const auto&... arguments) {
  return or_await_exit([&] { return function(arguments...); });
}

/// Lets other Python threads run while it lives, and works as a call_guard too.
class WithoutGil {
 public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;

  ~WithoutGil() {
    or_await_exit([&] { PyEval_RestoreThread(state_); });
  }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

/// Holds the GIL while it lives.
class WithGil {
 public:
  WithGil() = default;
  WithGil(const WithGil&) = delete;
  WithGil& operator=(const WithGil&) = delete;
  ~WithGil() { PyGILState_Release(state_); }

 private:
  PyGILState_STATE state_ = or_await_exit(PyGILState_Ensure);
};

}  // namespace leanwatt::python
