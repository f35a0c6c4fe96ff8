#include "space.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "objects.h"

namespace leanwatt::python {
namespace {

namespace nb = nanobind;
using namespace nb::literals;
using Kind = tune::Parameter::Kind;

/// A parameter that has no name yet.
struct Domain {
  tune::Parameter parameter;
  nb::list choices;
};
struct Float : Domain {};
struct Int : Domain {};
struct Choice : Domain {};

/// Its text is the same in every process, for functions and classes too.
tune::Choice describe(nb::handle object) {
  if (nb::isinstance<nb::str>(object)) return {nb::cast<std::string>(object)};
  double number = 0;
  if (!nb::isinstance<nb::bool_>(object) && nb::try_cast(object, number) && std::isfinite(number)) {
    return {nb::str(object).c_str(), number};
  }
  if (nb::hasattr(object, "__qualname__")) return {nb::str(object.attr("__qualname__")).c_str()};
  std::string text = shown(object);
  for (size_t at = 0; (at = text.find(" at 0x", at)) != std::string::npos;) {
    text.erase(at, text.find('>', at) - at);
  }
  return {text};
}

tune::Condition read_condition(const nb::dict& when) {
  if (when.size() != 1) {
    throw UsageError("when names one parameter, as in when={{'opt': ['sgd']}}, unlike {}.",
                     shown(when));
  }
  const auto [parent, values] = *when.begin();
  tune::Condition condition{.parent = nb::str(parent).c_str()};
  // A tuple is one value: it is a common choice.
  if (!nb::isinstance<nb::list>(values)) return {condition.parent, {describe(values).text}};
  for (const nb::handle value : values) condition.values.push_back(describe(value).text);
  return condition;
}

Domain range(Kind kind, double low, double high, bool log, std::optional<double> step) {
  if (step == 0) throw UsageError("a step must be above 0. Leave it out to have none.");
  return {{.kind = kind, .low = low, .high = high, .log = log, .step = step.value_or(0)}};
}

Domain listing(nb::handle values) {
  if (nb::isinstance<nb::str>(values) || PyAnySet_Check(values.ptr())) {
    throw UsageError("Choice takes a list, in a fixed order, not {}.", shown(values));
  }
  Domain domain{{.kind = Kind::choice}};
  auto& choices = domain.parameter.choices;
  for (const nb::handle value : values) {
    tune::Choice choice = describe(value);
    // Objects that differ may read alike, as two lambdas do.
    const auto twin = std::ranges::find(choices, choice.text, &tune::Choice::text);
    if (twin != choices.end() && !value.equal(domain.choices[twin - choices.begin()])) {
      choice.text += fmt::format("#{}", choices.size());
    }
    choices.push_back(std::move(choice));
    domain.choices.append(value);
    if (choices.size() > tune::Space::max_choices) break;
  }
  return domain;
}

/// Checks the domain where it is written, before it has a name.
Domain finish(Domain domain, const char* type, const std::optional<nb::dict>& when, bool shape,
              bool epochs) {
  domain.parameter.name = type;
  domain.parameter.shape = shape;
  domain.parameter.epochs = epochs;
  std::ignore = tune::Space({domain.parameter});
  if (when) domain.parameter.when = read_condition(*when);
  return domain;
}

Domain read_domain(const std::string& name, nb::handle value) {
  if (nb::isinstance<Domain>(value)) return nb::cast<const Domain&>(value);
  if (nb::isinstance<nb::list>(value)) return listing(value);
  if (!nb::isinstance<nb::str>(value)) {
    throw UsageError("{}: {} is not a range. Use lw.Float, lw.Int or lw.Choice.", name,
                     shown(value));
  }
  Domain domain{tune::parse_parameter(name + '=' + nb::cast<std::string>(value))};
  for (const tune::Choice& choice : domain.parameter.choices) {
    const nb::str text(choice.text.c_str());
    const bool whole = choice.text.find_first_of(".eE") == std::string::npos;
    if (choice.number) {
      domain.choices.append(whole ? nb::object(nb::int_(text)) : nb::float_(text));
    } else {
      domain.choices.append(text);
    }
  }
  return domain;
}

}  // namespace

SearchSpace::SearchSpace(nb::handle space) : space_(read(space)) {}

std::vector<tune::Parameter> SearchSpace::read(nb::handle space) {
  if (!nb::isinstance<nb::dict>(space)) {
    throw UsageError("a space is a dict such as {{'lr': lw.Float(0, 1)}}, not {}.", shown(space));
  }
  std::vector<tune::Parameter> parameters;
  for (const auto [name, value] : nb::borrow<nb::dict>(space)) {
    const auto text = read_as<std::string>(nb::str("a parameter's name"), name, "text");
    Domain domain = read_domain(text, value);
    domain.parameter.name = text;
    parameters.push_back(std::move(domain.parameter));
    names_.push_back(nb::borrow<nb::str>(name));
    choices_.push_back(std::move(domain.choices));
  }
  return parameters;
}

nb::dict SearchSpace::params(const tune::Config& config) const {
  nb::dict values;
  for (size_t i = 0; i < config.size(); ++i) {
    if (std::isnan(config[i])) continue;
    const Kind kind = space_.parameters()[i].kind;
    if (kind == Kind::real) {
      values[names_[i]] = config[i];
    } else if (kind == Kind::integer) {
      values[names_[i]] = static_cast<int64_t>(config[i]);
    } else {
      values[names_[i]] = nb::object(choices_[i][static_cast<size_t>(config[i])]);
    }
  }
  return values;
}

tune::Config SearchSpace::config(nb::handle params) const {
  if (!nb::isinstance<nb::dict>(params)) {
    throw UsageError("a starting point is a dict of names and values, not {}.", shown(params));
  }
  Json values = Json::object();
  for (const auto [name, value] : nb::borrow<nb::dict>(params)) {
    std::string text = describe(value).text;
    for (size_t i = 0; i < names_.size(); ++i) {
      if (!name.equal(names_[i])) continue;
      for (size_t k = 0; k < choices_[i].size(); ++k) {
        if (value.is(choices_[i][k])) text = space_.parameters()[i].choices[k].text;
      }
    }
    values[nb::str(name).c_str()] = text;
  }
  return space_.from_json(values);
}

void bind_space(nb::module_& module) {
  using When = const std::optional<nb::dict>&;
  nb::class_<Domain>(module, "Domain",
                     "The values of a parameter. With when={'opt': ['sgd']} it counts only for "
                     "those values of an earlier one. PBT never perturbs one that has shape=True.")
      .def("__repr__",
           [](const Domain& self) { return fmt::format("<{}>", to_string(self.parameter)); });
  nb::class_<Float, Domain>(module, "Float", "Real numbers from low to high, both included.")
      .def(
          "__init__",
          [](Float* self, double low, double high, bool log, std::optional<double> step, When when,
             bool shape) {
            new (self)
                Float{finish(range(Kind::real, low, high, log, step), "Float", when, shape, false)};
          },
          "low"_a, "high"_a, nb::kw_only(), "log"_a = false, "step"_a = nb::none(),
          "when"_a = nb::none(), "shape"_a = false);
  nb::class_<Int, Domain>(module, "Int",
                          "Whole numbers from low to high, both included. With epochs=True, the "
                          "number of epochs that a trial trains for.")
      .def(
          "__init__",
          [](Int* self, double low, double high, bool log, std::optional<double> step, When when,
             bool shape, bool epochs) {
            new (self)
                Int{finish(range(Kind::integer, low, high, log, step), "Int", when, shape, epochs)};
          },
          "low"_a, "high"_a, nb::kw_only(), "log"_a = false, "step"_a = nb::none(),
          "when"_a = nb::none(), "shape"_a = false, "epochs"_a = false);
  nb::class_<Choice, Domain>(module, "Choice", "One of a list of any objects.")
      .def(
          "__init__",
          [](Choice* self, const nb::iterable& values, When when, bool shape, bool epochs) {
            new (self) Choice{finish(listing(values), "Choice", when, shape, epochs)};
          },
          "values"_a, nb::kw_only(), "when"_a = nb::none(), "shape"_a = false, "epochs"_a = false);
}

}  // namespace leanwatt::python
