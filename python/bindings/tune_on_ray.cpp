#include "tune_on_ray.h"

#include <nanobind/stl/string.h>

#include <cmath>

#include "core/error.h"
#include "energy/process_info.h"
#include "without_gil.h"

namespace leanwatt::python {
namespace {

namespace nb = nanobind;

constexpr Seconds between_checks{0.05};

template <typename T>
std::optional<T> take(nb::dict& keywords, const char* name) {
  const nb::object value = keywords.attr("pop")(name, nb::none());
  if (value.is_none()) return std::nullopt;
  if (T number{}; nb::try_cast(value, number)) return number;
  throw UsageError("{} must be a {}number, not {}.", name, std::is_integral_v<T> ? "whole " : "",
                   nb::repr(value).c_str());
}

/// A space of lists and text, which can be pickled, and which turns a Config into the same params.
nb::dict portable(const SearchSpace& space) {
  nb::dict result;
  const auto parameters = space.space().parameters();
  for (size_t i = 0; i < parameters.size(); ++i) {
    tune::Parameter parameter = parameters[i];
    const nb::str name(parameter.name.c_str());
    parameter.when.reset();
    parameter.name = "x";
    nb::list choices;
    tune::Config config(parameters.size(), NAN);
    for (size_t choice = 0; choice < parameter.choices.size(); ++choice) {
      config[i] = static_cast<double>(choice);
      choices.append(nb::object(space.params(config)[name]));
    }
    result[name] = choices.empty() ? nb::cast(to_string(parameter).substr(2)) : choices;
  }
  return result;
}

}  // namespace

std::optional<jobs::Cluster> take_cluster(nb::handle link, const SearchSpace& space,
                                          nb::dict& keywords) {
  const auto cpus = take<double>(keywords, "cpus_per_trial");
  const auto gpus = take<double>(keywords, "gpus_per_trial");
  if (link.is_none()) {
    if (cpus || gpus) throw UsageError("cpus_per_trial= and gpus_per_trial= are for ray=.");
    return std::nullopt;
  }
  jobs::Cluster cluster{"auto", take<int>(keywords, "workers")};
  cluster.cpus = cpus.value_or(cluster.cpus);
  cluster.gpus = gpus.value_or(cluster.gpus);
  cluster.open = [link, &space] {
    const WithGil gil;
    return nb::cast<int>(call(link.attr("open"), portable(space)));
  };
  check(cluster);
  return cluster;
}

bool Signals::interrupted() {
  if (raised_ || energy::steady_now() - checked_at_ < between_checks) return raised_;
  const WithGil gil;
  checked_at_ = energy::steady_now();
  raised_ = PyErr_CheckSignals() != 0;
  if (!raised_) return false;
  const nb::python_error error;
  if (!error.matches(PyExc_KeyboardInterrupt)) other_ = std::make_exception_ptr(error);
  return true;
}

void Signals::rethrow() const {
  if (other_) std::rethrow_exception(other_);
}

}  // namespace leanwatt::python
