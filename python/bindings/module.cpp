#include "bindings.h"

// NOLINTNEXTLINE(performance-unnecessary-value-param): nanobind's macro chooses the signature.
NB_MODULE(_core, module) {
  module.attr("version") = LEANWATT_VERSION;
  leanwatt::python::bind_active(module);
  leanwatt::python::bind_meter(module);
  leanwatt::python::bind_study(module);
  leanwatt::python::bind_tune(module);
  leanwatt::python::bind_agent(module);
}
