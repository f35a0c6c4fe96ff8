#pragma once

#include <nanobind/nanobind.h>

#include "jobs/measure/settings.h"

namespace leanwatt::python {

/// Takes the keywords that say how to meter out of `keywords`, and leaves the rest.
jobs::MeterSettings take_meter_settings(nanobind::dict& keywords);
/// Raises TypeError if any keyword is left.
jobs::MeterSettings all_meter_settings(const nanobind::dict& keywords);

}  // namespace leanwatt::python
