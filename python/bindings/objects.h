#pragma once

#include <nanobind/nanobind.h>

#include <string>

#include "core/error.h"

namespace leanwatt::python {

inline std::string shown(nanobind::handle object) { return nanobind::repr(object).c_str(); }

inline bool is_list(nanobind::handle object) {
  return nanobind::isinstance<nanobind::list>(object) ||
         nanobind::isinstance<nanobind::tuple>(object) || PyRange_Check(object.ptr());
}

template <typename T>
T read_as(nanobind::handle name, nanobind::handle value, const char* expected) {
  T result{};
  if (!nanobind::try_cast(value, result)) {
    throw UsageError("{} must be {}, not {}.", nanobind::str(name).c_str(), expected, shown(value));
  }
  return result;
}

}  // namespace leanwatt::python
