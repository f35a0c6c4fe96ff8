#include "bindings.h"

namespace leanwatt::python {

void bind_study(nanobind::module_& /*module*/) {}

}  // namespace leanwatt::python
