#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/json.h"
#include "core/messages.h"
#include "jobs/measure/settings.h"

namespace CLI {
class App;
}

namespace leanwatt::cli {

/// The options of one command, each bound to the variable that it sets. This is the only place that
/// includes CLI11, which is slow to compile.
class Flags {
 public:
  explicit Flags(CLI::App& app) : app_(&app) {}

  /// `names` is "--name" or "-n,--name" for an option, and a bare word for a positional argument.
  /// `value` is a string, a path, an int, a double or a uint64_t; an optional one of them; or a
  /// vector of strings, for an option that may be repeated or a positional that takes the rest.
  /// An empty `help` hides it from the help.
  template <typename T>
  void add(const std::string& names, T& value, const std::string& placeholder,
           const std::string& help);
  void add_switch(const std::string& names, bool& value, const std::string& help);
  void require(const std::string& name);

  enum class Arity { unknown, none, one, many };
  /// How many values the option `name`, such as "--seed", takes.
  [[nodiscard]] Arity arity(const std::string& name) const;

 private:
  CLI::App* app_;
};

/// The options that every command takes.
struct CommonOptions {
  jobs::MeterSettings meter;
  std::optional<uint64_t> seed;
  std::optional<std::filesystem::path> json;

  /// Writes `result` where --json asked for it.
  void write_json(const Json& result) const;
};

/// The exit status of a command that Ctrl-C or SIGTERM ended.
inline constexpr int interrupted_status = 130;

/// Throws if what was printed cannot be written.
void flush_output();

/// One subcommand of an executable.
class Command {
 public:
  virtual ~Command() = default;
  virtual void declare(Flags& flags) = 0;
  /// May rewrite the arguments after the command's name before they are parsed.
  virtual void expand(const Flags& /*flags*/, std::vector<std::string>& /*arguments*/) {}
  /// Gives the exit status. UsageError becomes status 2, and any other exception 1.
  virtual int run(const CommonOptions& common) = 0;
};

struct Entry {
  std::string name;
  /// Empty hides the command from the help.
  std::string help;
  std::unique_ptr<Command> (*make)();
  /// Whether it takes the options that price energy, such as --country.
  bool metered = true;
};

/// Parses the arguments, runs the command that they name, and prints any error.
int dispatch(std::span<const Entry> commands, int argc, char** argv,
             std::string (*explain)(const std::exception&) = message_of);

}  // namespace leanwatt::cli
