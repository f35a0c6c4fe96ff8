#include "cli/light/option_file.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/tokenizer.hpp>
#include <cstring>
#include <map>
#include <ranges>
#include <set>

#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

#include "core/error.h"
#include "core/limits.h"
#include "core/text.h"
#include "energy/kernel_files.h"
#include "tune/space.h"

namespace leanwatt::cli {
namespace {

using Arguments = std::vector<std::string>;

std::string text_of(std::string_view key, const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
  if (const auto* real = node.as_floating_point()) return fmt::format("{:#}", real->get());
  if (const auto* truth = node.as_boolean()) return truth->get() ? "true" : "false";
  Arguments items;
  if (const auto* array = node.as_array()) {
    for (const toml::node& item : *array) items.push_back(text_of(key, item));
  } else if (const auto* table = node.as_table(); table != nullptr && key == "start") {
    for (const auto& [name, item] : *table)
      items.push_back(fmt::format("{}={}", name.str(), text_of(key, item)));
  } else {
    throw UsageError("line {}: {} takes text, a number or a list.", node.source().begin.line, key);
  }
  if (key == "start") return fmt::to_string(fmt::join(items, ","));
  tune::Parameter list{.kind = tune::Parameter::Kind::choice};
  for (const std::string& item : items) list.choices.push_back({item});
  return to_string(list).substr(1);  // what follows "NAME="
}

Arguments values_of(std::string_view key, const toml::node& node) {
  Arguments values;
  if (const auto* array = node.as_array()) {
    for (const toml::node& item : *array) values.push_back(text_of(key, item));
  } else if (const auto* table = node.as_table(); table != nullptr && key == "param") {
    // In the file's order, on which conditions depend.
    std::map<toml::source_position, std::string> declarations;
    for (const auto& [name, item] : *table) {
      declarations[item.source().begin] =
          fmt::format("{}={}", name.str(), text_of(name.str(), item));
    }
    values.append_range(std::views::values(declarations));
  } else {
    values.push_back(text_of(key, node));
  }
  return values;
}

Arguments command_of(const toml::node& node) {
  if (!node.is_string()) return values_of("command", node);
  const std::string& line = node.as_string()->get();
  if (line.contains('"') && line.contains('\'')) {
    throw UsageError("line {}: write a command with nested quotes as a list of arguments.",
                     node.source().begin.line);
  }
  const boost::escaped_list_separator<char> words("", " \t\n", "\"'");
  const boost::tokenizer tokens(line, words);
  Arguments command(tokens.begin(), tokens.end());
  std::erase(command, "");
  return command;
}

/// The options among `arguments`, and each --param by its name too.
std::set<std::string> given_in(std::span<const std::string> arguments) {
  std::set<std::string> given;
  const auto name_of = [](std::string_view text) { return text.substr(0, text.find('=')); };
  std::string_view previous;
  for (const std::string_view argument : arguments) {
    if (argument.starts_with("--") || previous == "--param") given.emplace(name_of(argument));
    if (argument.starts_with("--param=")) given.emplace(name_of(argument.substr(8)));
    previous = argument;
  }
  if (given.contains("--minimize") || given.contains("--maximize")) {
    given.insert({"--minimize", "--maximize"});
  }
  return given;
}

Arguments options_in(const toml::table& file, const Flags& flags,
                     const std::set<std::string>& given) {
  Arguments options;
  for (const auto& [written, node] : file) {
    std::string key = lower(written.str());
    std::ranges::replace(key, '_', '-');
    if (key == "params") key = "param";
    const std::string flag = "--" + key;
    if (key == "command" || (given.contains(flag) && key != "param")) continue;
    const Flags::Arity arity = flags.arity(flag);
    if (arity == Flags::Arity::unknown) {
      throw UsageError("line {}: '{}' is no option of this command. See its --help.",
                       node.source().begin.line, written.str());
    }
    if (arity == Flags::Arity::none) {
      options.push_back(flag + "=" + text_of(key, node));
      continue;
    }
    for (const std::string& value : values_of(key, node)) {
      if (key == "param" && given.contains(value.substr(0, value.find('=')))) continue;
      options.append_range(Arguments{flag, value});
    }
  }
  return options;
}

}  // namespace

void expand_option_file(const Flags& flags, Arguments& arguments) {
  auto file = arguments.begin();
  while (file != arguments.end() && file->starts_with("--") && *file != "--") {
    const bool has_value = flags.arity(*file) > Flags::Arity::none && file + 1 != arguments.end();
    file += has_value ? 2 : 1;
  }
  if (file == arguments.end() || !lower(*file).ends_with(".toml")) return;
  const std::string path = *file;
  arguments.erase(file);
  const auto dashes = std::ranges::find(arguments, "--");
  const bool has_command = dashes != arguments.end();
  const std::optional<std::string> text = energy::read_text(path, max_toml_bytes + 1);
  if (!text) throw UsageError("{} cannot be read: {}.", path, std::strerror(errno));
  check_toml(*text, path);
  try {
    const toml::table table = toml::parse(*text);
    arguments.insert_range(arguments.begin(),
                           options_in(table, flags, given_in({arguments.begin(), dashes})));
    const auto command = std::ranges::find_if(
        table, [](const auto& entry) { return lower(entry.first.str()) == "command"; });
    if (has_command || command == table.end()) return;
    arguments.emplace_back("--");
    arguments.append_range(command_of(command->second));
  } catch (const toml::parse_error& error) {
    throw UsageError("{}, line {}: {}", path, error.source().begin.line, error.description());
  } catch (const UsageError& error) {
    throw UsageError("{}, {}", path, error.what());
  }
}

}  // namespace leanwatt::cli
