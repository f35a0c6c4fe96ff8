#include <unistd.h>

#include <system_error>

#include "cli/light/commands.h"
#include "core/programs.h"
#include "process/keeper.h"

namespace leanwatt::cli {
namespace {

char** command_line = nullptr;

/// Hands the whole command line to an executable that has Arrow or LibTorch.
[[noreturn]] void become(const char* name) {
  execv(heavy_executable(name).c_str(), command_line);
  throw std::system_error(errno, std::generic_category(), name);
}

std::unique_ptr<Command> table_command() { become("leanwatt-tables"); }
std::unique_ptr<Command> model_command() { become("leanwatt-models"); }

}  // namespace
}  // namespace leanwatt::cli

int main(int argc, char** argv) {
  using namespace leanwatt::cli;
  if (argv[0] == leanwatt::process::keeper_name) return leanwatt::process::keep();
  command_line = argv;
  std::vector<Entry> commands = measure_commands();
  commands.append_range(tune_commands());
  commands.append_range(report_commands());
  commands.append_range(std::vector<Entry>{
      {"inspect", "Show how a table is read: rows, columns and classes", table_command},
      {"train", "Train a built-in model on texts or images", model_command},
      {"predict", "Classify texts or images with a trained model", model_command},
      {"simulate", "Replay labelled texts: active learning against random and full", model_command},
      {"label", "Label texts in the browser, and leave with a classifier", model_command},
      {"embed", "Turn texts into sentence embeddings", model_command}});
  return dispatch(commands, argc, argv);
}
