#pragma once

#include <nanobind/nanobind.h>

namespace leanwatt::python {

void bind_active(nanobind::module_& module);
void bind_agent(nanobind::module_& module);
void bind_meter(nanobind::module_& module);
void bind_study(nanobind::module_& module);
void bind_tune(nanobind::module_& module);

}  // namespace leanwatt::python
