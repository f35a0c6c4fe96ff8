#include "meter_settings.h"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

namespace leanwatt::python {

namespace nb = nanobind;

jobs::MeterSettings take_meter_settings(nb::dict& keywords) {
  const auto take = [&](const char* name) { return keywords.attr("pop")(name, nb::none()); };
  jobs::MeterSettings settings;
  settings.dir = nb::cast<std::optional<std::filesystem::path>>(take("dir"));
  settings.country = nb::cast<std::optional<std::string>>(take("country"));
  settings.pue = nb::cast<std::optional<double>>(take("pue"));
  if (const nb::object given = take("intensity"); !given.is_none()) {
    settings.intensity = nb::str(given).c_str();
  }
  return settings;
}

}  // namespace leanwatt::python
