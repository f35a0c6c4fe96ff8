#include "random_state.h"

#include "without_gil.h"

namespace leanwatt::python {
namespace {

namespace nb = nanobind;

struct Generator {
  const char* module;
  const char* get;
  const char* set;
  const char* seed;
};

constexpr std::array<Generator, 4> generators{{
    {"random", "getstate", "setstate", "seed"},
    {"numpy.random", "get_state", "set_state", "seed"},
    {"torch", "get_rng_state", "set_rng_state", "manual_seed"},
    {"torch.cuda", "get_rng_state_all", "set_rng_state_all", nullptr},  // seeded with torch
}};

/// The generator's module, if it is in use.
nb::object module_of(const Generator& generator) {
  const auto imported = [](const char* name) {
    return nb::borrow(PyDict_GetItemString(PyImport_GetModuleDict(), name));
  };
  // NumPy imports its random module only on first use, which would be after the seeding.
  if (generator.module == generators[1].module && imported("numpy")) {
    return or_await_exit([&] { return nb::module_::import_(generator.module); });
  }
  nb::object module = imported(generator.module);
  if (module && generator.seed == nullptr && !nb::cast<bool>(call(module.attr("is_initialized"))))
    return {};
  return module;
}

}  // namespace

RandomState RandomState::capture() {
  RandomState state;
  for (size_t i = 0; i < generators.size(); ++i) {
    if (const nb::object module = module_of(generators[i]))
      state.states_[i] = call(module.attr(generators[i].get));
  }
  return state;
}

void RandomState::seed(uint32_t seed) {
  for (const Generator& generator : generators) {
    const nb::object module = module_of(generator);
    if (module && generator.seed != nullptr) call(module.attr(generator.seed), seed);
  }
}

void RandomState::restore() const {
  for (size_t i = 0; i < generators.size(); ++i) {
    if (states_[i]) call(module_of(generators[i]).attr(generators[i].set), states_[i]);
  }
}

}  // namespace leanwatt::python
