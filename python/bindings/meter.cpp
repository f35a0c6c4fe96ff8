#include "bindings.h"

namespace leanwatt::python {

void bind_meter(nanobind::module_& /*module*/) {}

}  // namespace leanwatt::python
