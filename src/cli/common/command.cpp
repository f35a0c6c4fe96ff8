#include "cli/common/command.h"

#include <fmt/format.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <nlohmann/json.hpp>
#include <ranges>

#include "cli/common/meter_flags.h"
#include "core/error.h"
#include "core/files.h"
#include "core/json_dump.h"
#include "core/messages.h"

namespace leanwatt::cli {

template <typename T>
void Flags::add(const std::string& names, T& value, const std::string& placeholder,
                const std::string& help) {
  CLI::Option* option = app_->add_option(names, value, help)->type_name(placeholder);
  if (help.empty()) option->group("");
  if (names.starts_with('-') && std::is_same_v<T, std::vector<std::string>>) {
    option->allow_extra_args(false);
  }
}

#define LEANWATT_FLAG_TYPE(T)                                                                      \
  template void Flags::add(const std::string&, std::add_lvalue_reference_t<T>, const std::string&, \
                           const std::string&);                                                    \
  template void Flags::add(const std::string&, std::optional<T>&, const std::string&,              \
                           const std::string&)
LEANWATT_FLAG_TYPE(std::string);
LEANWATT_FLAG_TYPE(std::filesystem::path);
LEANWATT_FLAG_TYPE(int);
LEANWATT_FLAG_TYPE(double);
LEANWATT_FLAG_TYPE(uint64_t);
template void Flags::add(const std::string&, std::vector<std::string>&, const std::string&,
                         const std::string&);

void Flags::add_switch(const std::string& names, bool& value, const std::string& help) {
  app_->add_flag(names, value, help);
}

void Flags::require(const std::string& name) { app_->get_option(name)->required(); }

Flags::Arity Flags::arity(const std::string& name) const {
  const CLI::Option* option = app_->get_option_no_throw(name);
  if (option == nullptr) return Arity::unknown;
  if (option->get_items_expected_max() == 0) return Arity::none;
  return option->get_items_expected_max() == 1 ? Arity::one : Arity::many;
}

void CommonOptions::write_json(const Json& result) const {
  if (json) write_file(*json, dump(result, {.indent = 2}) + '\n');
}

void flush_output() {
  if (std::fflush(stdout) != 0) fail_to_write("the standard output", errno);
}

namespace {

/// Found before the work is done, so that a mistyped folder does not cost its result.
void check_writable(const std::filesystem::path& file) {
  const auto folder = std::filesystem::absolute(file).parent_path();
  const auto& target = std::filesystem::exists(file) ? file : folder;
  if (std::filesystem::is_directory(file)) fail_to_write(file, EISDIR);
  if (access(target.c_str(), W_OK) != 0) fail_to_write(file, errno);
}

/// Whether `text` is a path of `file`. A bare word is taken for one only if that file is there.
bool names(std::string_view text, const std::filesystem::path& file) {
  std::error_code no_path;
  if (std::filesystem::exists(file)) {
    return std::filesystem::is_regular_file(file) &&
           std::filesystem::equivalent(text, file, no_path);
  }
  return file.has_extension() && std::filesystem::absolute(text, no_path).lexically_normal() ==
                                     std::filesystem::absolute(file).lexically_normal();
}

/// Any other file that a command is given is its input or its output, whatever the command.
void check_unshared(const std::filesystem::path& json, std::span<const std::string> arguments) {
  for (size_t at = 1; at < arguments.size(); ++at) {
    const std::string_view argument = arguments[at];
    const std::string_view option = argument.substr(0, argument.find('='));
    if (option == "--json" || option == "--name") {
      if (option == argument) ++at;
      continue;
    }
    const std::string_view value = argument.substr(argument.find('=') + 1);
    const auto is_json = [&](auto text) { return names(std::string_view(text), json); };
    if (is_json(argument) || is_json(value) ||
        std::ranges::any_of(std::views::split(value, ','), is_json)) {
      throw UsageError(
          "--json {}: the command is also given that file, which is never overwritten. Choose "
          "another name.",
          json.string());
    }
  }
}

int parse_and_run(std::span<const Entry> commands, int argc, char** argv) {
  CLI::App app("leanwatt gets you a good model for the least energy, and shows what it cost.",
               "leanwatt");
  app.set_version_flag("--version", "leanwatt " LEANWATT_VERSION);
  app.require_subcommand(0, 1);
  CommonOptions common;
  std::unique_ptr<Command> chosen;
  const std::vector<std::string> typed(argv + 1, argv + argc);
  std::vector<std::string> arguments = typed;
  for (const Entry& entry : commands) {
    CLI::App* sub = app.add_subcommand(entry.name, entry.help);
    if (entry.help.empty()) sub->group("");
    if (argc < 2 || entry.name != argv[1]) continue;
    Flags flags(*sub);
    chosen = entry.make();
    chosen->declare(flags);
    if (entry.metered) declare_meter_flags(flags, common.meter);
    flags.add("--dir", common.meter.dir, "DIR", "The ledger's folder (default .leanwatt)");
    flags.add("--seed", common.seed, "N", "The seed of everything random (default 0)");
    flags.add("--json", common.json, "FILE", "Also write the result there as JSON");
    arguments.erase(arguments.begin());
    chosen->expand(flags, arguments);
    arguments.insert(arguments.begin(), entry.name);
  }
  try {
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (!chosen) {
    print_to_stderr("{}", app.help());
    return 2;
  }
  if (common.json) {
    check_writable(*common.json);
    check_unshared(*common.json, typed);
    check_unshared(*common.json, arguments);
  }
  const int status = chosen->run(common);
  flush_output();
  return status;
}

}  // namespace

int dispatch(std::span<const Entry> commands, int argc, char** argv,
             std::string (*explain)(const std::exception&)) {
  try {
    return parse_and_run(commands, argc, argv);
  } catch (const std::exception& error) {
    print_to_stderr("leanwatt: {}\n", explain(error));
    return dynamic_cast<const UsageError*>(&error) != nullptr ? 2 : 1;
  }
}

}  // namespace leanwatt::cli
