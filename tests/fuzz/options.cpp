// A study's option file, or the meter's configuration.

#include <cstdlib>

#include "cli/light/option_file.h"
#include "fuzz.h"

// CLI11 takes long to compile, so these two stand in for it.
class CLI::App {};

auto leanwatt::cli::Flags::arity(const std::string& name) const -> Arity {
  if (name == "--param" || name == "--start") return Arity::many;
  if (name == "--minimize") return Arity::none;
  return name == "--budget" || name == "--max-epochs" ? Arity::one : Arity::unknown;
}

void leanwatt::fuzz::run(Input input) {
  const bool is_study = input.pick({true, false});
  const std::string file = save("t.toml", input.rest());
  if (is_study) {
    CLI::App app;
    std::vector<std::string> arguments{file, "--param", "x=1,2"};
    cli::expand_option_file(cli::Flags(app), arguments);
  } else {
    setenv("LEANWATT_CONFIG", file.c_str(), 1);
    expect(jobs::complete({}).dir->is_absolute(), "the ledger's folder is absolute");
  }
}
