#include "meter_settings.h"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>

#include <type_traits>

#include "core/error.h"

namespace leanwatt::python {
namespace {

namespace nb = nanobind;

template <typename T>
void assign(std::optional<T>& field, nb::handle value, const char* name) {
  if (value.is_none()) return;
  if constexpr (std::is_same_v<T, std::string>) {
    field = nb::cast<std::string>(nb::str(value));  // an intensity is a number or a path
  } else if (!nb::try_cast(value, field.emplace())) {
    const char* kind = std::is_integral_v<T> ? "whole number"
                       : std::is_class_v<T>  ? "path"
                                             : "number";
    throw UsageError("{}={} must be a {}.", name, nb::repr(value).c_str(), kind);
  }
}

}  // namespace

jobs::MeterSettings take_meter_settings(nb::dict& keywords) {
  jobs::MeterSettings settings;
  jobs::for_each_setting([&](jobs::Setting setting, auto field) {
    if (keywords.empty()) return;
    assign(settings.*field, keywords.attr("pop")(setting.name, nb::none()), setting.name);
  });
  return settings;
}

jobs::MeterSettings all_meter_settings(const nb::dict& keywords) {
  auto left = nb::steal<nb::dict>(PyDict_Copy(keywords.ptr()));
  jobs::MeterSettings settings = take_meter_settings(left);
  if (left.empty()) return settings;
  std::string message = nb::repr((*left.begin()).first).c_str();
  const char* separator = " is not a setting. There are ";
  jobs::for_each_setting([&](jobs::Setting setting, auto /*field*/) {
    (message += std::exchange(separator, ", ")) += setting.name;
  });
  throw nb::type_error((message + '.').c_str());
}

}  // namespace leanwatt::python
