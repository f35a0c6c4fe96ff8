#pragma once

#include <nanobind/nanobind.h>

#include <array>
#include <cstdint>

namespace leanwatt::python {

/// The global random generators of `random`, NumPy and PyTorch, where they have been imported.
/// Trials that take turns in one process each keep their own, so that pausing changes no result.
class RandomState {
 public:
  static RandomState capture();
  static void seed(uint32_t seed);
  void restore() const;

 private:
  std::array<nanobind::object, 4> states_;
};

}  // namespace leanwatt::python
