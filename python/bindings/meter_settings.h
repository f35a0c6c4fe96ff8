#pragma once

#include <nanobind/nanobind.h>

#include "jobs/measure/settings.h"

namespace leanwatt::python {

/// Takes the keywords that say how to meter out of `keywords`, and leaves the rest.
jobs::MeterSettings take_meter_settings(nanobind::dict& keywords);

}  // namespace leanwatt::python
