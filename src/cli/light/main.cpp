#include "cli/light/commands.h"

int main(int argc, char** argv) {
  using namespace leanwatt::cli;
  std::vector<Entry> commands = measure_commands();
  commands.append_range(tune_commands());
  return dispatch(commands, argc, argv);
}
