// An argument of a trial's command, and then what follows each --param.

#include <cmath>
#include <nlohmann/json.hpp>

#include "fuzz.h"
#include "jobs/tuning/command_template.h"
#include "tune/axis.h"

void leanwatt::fuzz::run(Input input) {
  using namespace tune;
  const std::string argument(input.piece());
  std::vector<Parameter> parameters;
  while (!input.rest().empty()) parameters.push_back(parse_parameter(input.piece()));
  const Space space(parameters);
  const Cube cube(space);
  const jobs::CommandTemplate command({"train", "-x", argument}, space);

  // A stored study is opened again from these declarations.
  for (const Parameter& parameter : parameters) {
    const std::string declared = to_string(parameter);
    try {
      expect(to_string(parse_parameter(declared)) == declared, "a declaration is read back");
    } catch (const UsageError& error) {
      expect(false, error.what());
    }
  }
  for (const double position : {0.0, 0.37, 1.0}) {
    const Config config = cube.config(Point(parameters.size(), position));
    const Point point = cube.point(config);
    for (size_t i = 0; i < parameters.size(); ++i) {
      const Parameter& parameter = parameters[i];
      if (parameter.when && std::isnan(config[i])) continue;
      expect(std::isfinite(point[i]), "a value has a position");
      if (parameter.kind == Parameter::Kind::choice) continue;
      expect(config[i] >= parameter.low && config[i] <= parameter.high, "a value is in its range");
    }
    std::ignore = space.to_json(config);
    jobs::shell_line(command.fill({.job = {.config = config}}, "checkpoint"));
  }
}
