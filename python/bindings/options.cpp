#include "options.h"

#include <nanobind/stl/string.h>

#include "core/error.h"
#include "objects.h"

namespace leanwatt::python {

namespace nb = nanobind;

tune::Options read_options(const SearchSpace& space, const nb::dict& keywords) {
  tune::Options options;
  for (const auto [name, value] : keywords) {
    if (value.is_none()) continue;
    const auto is = [key = nb::cast<std::string>(name)](const char* word) { return key == word; };
    const auto text = [&] { return read_as<std::string>(name, value, "text"); };
    const auto whole = [&] { return read_as<int>(name, value, "a whole number below 2**31"); };
    const auto number = [&] { return read_as<double>(name, value, "a number"); };
    // clang-format off
    if (is("algorithm")) options.algorithm = tune::parse_algorithm(text());
    else if (is("goal")) options.goal = tune::parse_goal(text());
    else if (is("direction")) options.direction = tune::parse_direction(text());
    else if (is("score")) options.score = tune::parse_score(text());
    else if (is("pausing")) options.pausing = tune::parse_pausing(text());
    else if (is("seed")) options.seed = read_as<uint64_t>(name, value, "a whole number from 0 up");
    else if (is("eta")) options.eta = whole();
    else if (is("min_epochs")) options.min_epochs = whole();
    else if (is("max_epochs")) options.max_epochs = whole();
    else if (is("population")) options.population = whole();
    else if (is("workers")) options.workers = whole();
    else if (is("trials")) options.trials = whole();
    else if (is("tolerance")) options.tolerance = number();
    else if (is("target")) options.target = number();
    else if (is("allow_duplicates")) options.allow_duplicates = read_as<bool>(name, value, "a bool");
    else if (is("starts") && !is_list(value)) options.starts = {space.config(value)};
    else if (is("starts")) for (const nb::handle start : value) options.starts.push_back(space.config(start));
    else throw nb::type_error(fmt::format("there is no option {}. The usual ones are max_epochs, trials, budget and direction, and lw.TuneOptions and lw.StudyOptions have all.", shown(name)).c_str());
    // clang-format on
  }
  return options;
}

}  // namespace leanwatt::python
