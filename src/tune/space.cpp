#include "tune/space.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <set>

#include "core/error.h"
#include "core/text.h"
#include "tune/axis.h"
#include "tune/options.h"

namespace leanwatt::tune {
namespace {

using Kind = Parameter::Kind;

/// Whole numbers up to here are exact in a double, with room for half steps.
constexpr double max_whole = 1e15;
constexpr double max_real = 1e300;

bool is_whole(double number) {
  return number == std::round(number) && std::abs(number) <= max_whole;
}

void check_choices(const Parameter& p) {
  if (p.choices.empty() || p.choices.size() > Space::max_choices) {
    throw UsageError("{}: a list needs from 1 to {} choices, not {}.", p.name, Space::max_choices,
                     p.choices.size());
  }
  std::set<std::string_view> seen;
  for (const Choice& choice : p.choices) {
    if (!seen.insert(choice.text).second) {
      throw UsageError("{}: '{}' is listed twice. Remove one.", p.name, choice.text);
    }
  }
}

void check_range(const Parameter& p) {
  for (const double number : {p.low, p.high, p.step}) {
    if (!(std::abs(number) <= max_real)) {
      throw UsageError("{}: a range needs finite numbers up to {}, not {}.", p.name, max_real,
                       number);
    }
    if (p.kind == Kind::integer && !is_whole(number)) {
      throw UsageError(
          "{}: an integer range needs whole numbers up to {:g}, not {}. Use a float range instead.",
          p.name, max_whole, number);
    }
  }
  if (p.low > p.high) {
    throw UsageError("{}: the range runs from {} down to {}. Put the lower end first.", p.name,
                     p.low, p.high);
  }
  if (p.log && p.low <= 0) {
    throw UsageError("{}: a log range must start above 0, not at {}. Use {}:{}:{} instead.", p.name,
                     p.low, p.kind == Kind::integer ? "int" : "float", p.low, p.high);
  }
  if (p.step < 0) throw UsageError("{}: a step must be above 0, not {}.", p.name, p.step);
  if (p.step > p.high - p.low + 1e-9 * p.step && p.low < p.high) {
    throw UsageError("{}: the step {} is wider than the range {} to {}. Use a smaller one.", p.name,
                     p.step, p.low, p.high);
  }
  if (p.kind == Kind::real && p.step > 0 &&
      p.step < 1e-12 * std::max(std::abs(p.low), std::abs(p.high))) {
    throw UsageError("{}: the step {} is too fine for this range. Leave it out.", p.name, p.step);
  }
}

bool can_count_epochs(const Parameter& p) {
  const auto fits = [](double n) { return is_whole(n) && n >= 1 && n <= Options::epoch_limit; };
  if (p.when) return false;
  if (p.kind != Kind::choice) return p.kind == Kind::integer && fits(p.low) && fits(p.high);
  return std::ranges::all_of(p.choices,
                             [&](const Choice& c) { return fits(c.number.value_or(0)); });
}

/// The value that `text` names. Throws UsageError where the parameter has no such value.
double read_value(const Parameter& p, std::string_view text) {
  const auto number = parse_number(text);
  if (p.kind == Kind::choice) {
    auto found = std::ranges::find(p.choices, text, &Choice::text);
    if (found == p.choices.end() && number) {
      found = std::ranges::find(p.choices, number, &Choice::number);
    }
    if (found != p.choices.end()) return static_cast<double>(found - p.choices.begin());
  } else if (number && *number >= p.low && *number <= p.high) {
    const Axis axis(p);
    if (axis.levels() == 0) return *number;
    const double nearest = axis.value_of_level(axis.level(*number));
    if (std::abs(nearest - *number) <= 1e-9 * p.step) return nearest;
  }
  throw UsageError("'{}' is not a value of {}. Use one that is.", text, to_string(p));
}

Json json_of(const Choice& choice) {
  if (!choice.number) return choice.text;
  const bool whole = is_whole(*choice.number) && !choice.text.contains('.');
  return whole ? Json(static_cast<int64_t>(*choice.number)) : Json(*choice.number);
}

}  // namespace

Space::Space(std::vector<Parameter> parameters) : parameters_(std::move(parameters)) {
  if (parameters_.empty()) {
    throw UsageError("there is nothing to tune. Declare a parameter, such as lr=log:1e-4:1e-1.");
  }
  if (parameters_.size() > max_parameters) {
    throw UsageError("a space may have {} parameters, not {}. Fix some of them.", max_parameters,
                     parameters_.size());
  }
  std::set<std::string_view> names;
  for (size_t i = 0; i < parameters_.size(); ++i) {
    const Parameter& p = parameters_[i];
    // A stored study would come back with other names than these.
    if (p.name.empty() || trim(p.name) != p.name || p.name.find_first_of("={}\\") != p.name.npos) {
      throw UsageError(
          "'{}' cannot name a parameter. Use a word without =, {{, }}, \\ or outer spaces.",
          p.name);
    }
    if (!names.insert(p.name).second) throw UsageError("{} is declared twice. Remove one.", p.name);
    p.kind == Kind::choice ? check_choices(p) : check_range(p);
    if (p.when) add_gate(i);
  }
  find_epochs_parameter();
}

void Space::add_gate(size_t child) {
  const Parameter& p = parameters_[child];
  const auto earlier = parameters().first(child);
  const auto parent = std::ranges::find(earlier, p.when->parent, &Parameter::name);
  if (parent == earlier.end()) {
    throw UsageError("{0}: its condition names '{1}'. Declare {1} before {0}.", p.name,
                     p.when->parent);
  }
  if (Axis(*parent).levels() == 0 || p.when->values.empty()) {
    throw UsageError("{}: a condition needs values of a list or of a range with steps, unlike {}.",
                     p.name, to_string(*parent));
  }
  Gate gate{.child = child, .parent = static_cast<size_t>(parent - earlier.begin())};
  for (const std::string& value : p.when->values) gate.values.push_back(read_value(*parent, value));
  gates_.push_back(std::move(gate));
}

void Space::find_epochs_parameter() {
  const bool marked = std::ranges::any_of(parameters_, &Parameter::epochs);
  for (size_t i = 0; i < parameters_.size(); ++i) {
    Parameter& p = parameters_[i];
    if (!marked && p.name == "epochs") p.epochs = can_count_epochs(p);
    if (!p.epochs) continue;
    if (epochs_) {
      throw UsageError("{} and {} both count epochs. Mark only one.", parameters_[*epochs_].name,
                       p.name);
    }
    if (!can_count_epochs(p)) {
      throw UsageError("{}: epochs are whole numbers from 1 to {}, with no condition.", p.name,
                       Options::epoch_limit);
    }
    epochs_ = i;
  }
}

void Space::apply_conditions(Config& config) const {
  for (const Gate& gate : gates_) {
    if (!std::ranges::contains(gate.values, config[gate.parent])) {
      config[gate.child] = std::numeric_limits<double>::quiet_NaN();
    }
  }
}

std::optional<std::string> Space::text(const Config& config, size_t parameter) const {
  const Parameter& p = parameters_.at(parameter);
  const double value = config.at(parameter);
  if (std::isnan(value)) return std::nullopt;
  if (p.kind == Kind::choice) return p.choices.at(static_cast<size_t>(value)).text;
  if (p.kind == Kind::integer) return std::to_string(static_cast<int64_t>(value));
  // "1.0", for commands that tell a count from a share by the point.
  return is_whole(value) ? fmt::format("{:.1f}", value) : fmt::format("{}", value);
}

Json Space::to_json(const Config& config) const {
  Json values = Json::object();
  for (size_t i = 0; i < parameters_.size(); ++i) {
    const Parameter& p = parameters_[i];
    const double value = config.at(i);
    if (std::isnan(value)) continue;
    if (p.kind == Kind::choice) {
      values[p.name] = json_of(p.choices.at(static_cast<size_t>(value)));
    } else {
      values[p.name] = p.kind == Kind::integer ? Json(static_cast<int64_t>(value)) : Json(value);
    }
  }
  return values;
}

Config Space::from_json(const Json& values) const {
  if (!values.is_object()) {
    throw UsageError("a starting point is a table of names and values, not {}.", values.dump());
  }
  Config config;
  for (const Parameter& p : parameters_) config.push_back(Axis(p).value(0.5));
  for (const auto& [name, value] : values.items()) {
    const auto found = std::ranges::find(parameters_, name, &Parameter::name);
    if (found == parameters_.end()) {
      throw UsageError("a starting point names '{}', which is not a parameter. Remove it.", name);
    }
    config[found - parameters_.begin()] =
        read_value(*found, value.is_string() ? value.get<std::string>() : value.dump());
  }
  apply_conditions(config);
  return config;
}

}  // namespace leanwatt::tune
