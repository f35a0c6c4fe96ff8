#include "jobs/measure/meter.h"

#include <nanobind/stl/string.h>

#include <nlohmann/json.hpp>

#include "bindings.h"
#include "core/json_dump.h"
#include "jobs/measure/export.h"
#include "jobs/measure/records.h"
#include "meter_settings.h"
#include "without_gil.h"

namespace leanwatt::python {
namespace {

namespace nb = nanobind;
using namespace nb::literals;

/// One that Python collects before it was stopped, as at exit, did not reach its end.
struct Span : jobs::Meter {
  using Meter::Meter;
  ~Span() { stop(jobs::RunState::interrupted); }
};

}  // namespace

// A span keeps the GIL. Its calls take microseconds, and getting the GIL back from a busy thread
// takes milliseconds.
void bind_meter(nb::module_& module) {
  nb::enum_<jobs::RunState>(module, "RunState")
      .value("done", jobs::RunState::done)
      .value("failed", jobs::RunState::failed)
      .value("interrupted", jobs::RunState::interrupted);
  nb::class_<Span>(module, "Span")
      .def(
          "__init__",
          [](Span* self, const nb::bytes& name, const nb::dict& keywords, bool scoped,
             const Span* within) {
            new (self) Span({name.c_str(), name.size()}, "meter", all_meter_settings(keywords),
                            {.scoped = scoped, .within = within});
          },
          "name"_a, "keywords"_a, "scoped"_a, "within"_a.none())
      .def("stop", [](Span& self, jobs::RunState state) { self.stop(state); })
      .def("json", [](Span& self) { return dump(to_json(self.run())); })
      .def("summary", [](Span& self) { return summary(self.read()); });
  module.def("runs_json", [](const nb::dict& keywords) {
    const jobs::MeterSettings settings = all_meter_settings(keywords);
    const WithoutGil released;
    return jobs::json_text(jobs::recorded_runs(settings));
  });
  module.def("flush", jobs::flush_records, nb::call_guard<WithoutGil>());
  // A span may be open in a daemon thread or a context variable at exit, which is no fault.
  nb::set_leak_warnings(false);
}

}  // namespace leanwatt::python
