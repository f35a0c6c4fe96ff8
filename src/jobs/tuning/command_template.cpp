#include "jobs/tuning/command_template.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/error.h"
#include "jobs/tuning/pattern.h"

namespace leanwatt::jobs {
namespace {

constexpr std::array<std::string_view, 3> reserved{"checkpoint", "until", "max_epochs"};
/// A parameter may take one of these names over.
constexpr std::array<std::string_view, 2> offered{"seed", "trial"};

/// The name in an argument that is nothing but a value: "{lr}", "--lr={lr}" or "model.lr={lr}".
std::optional<std::string_view> sole_placeholder(std::string_view argument) {
  static const Pattern sole(R"(^(?:[\w.+/-]+=)?\{([A-Za-z_][\w.-]*)\}$)");
  const auto match = sole.search(argument);
  return match ? (*match)[1] : std::nullopt;
}

using Values = std::map<std::string, std::optional<std::string>, std::less<>>;

/// One pass, so that braces inside a value stay text.
std::string substitute(std::string_view argument, const Values& values) {
  std::string filled;
  for (size_t at = 0; at < argument.size(); ++at) {
    const size_t close = argument[at] == '{' ? argument.find('}', at) : std::string_view::npos;
    const auto value = close == std::string_view::npos
                           ? values.end()
                           : values.find(argument.substr(at + 1, close - at - 1));
    if (value == values.end()) {
      filled += argument[at];
    } else {
      filled += value->second.value_or("");
      at = close;
    }
  }
  return filled;
}

}  // namespace

CommandTemplate::CommandTemplate(std::vector<std::string> arguments, const tune::Space& space)
    : arguments_(std::move(arguments)), written_(arguments_.size()), space_(&space) {
  std::vector<std::string_view> known;
  for (const tune::Parameter& parameter : space.parameters()) {
    if (std::ranges::contains(reserved, parameter.name)) {
      throw UsageError("{0}: leanwatt fills in {{{0}}} itself. Give the parameter another name.",
                       parameter.name);
    }
    known.emplace_back(parameter.name);
    const bool is_switch = std::ranges::contains(parameter.choices, "", &tune::Choice::text);
    if (is_switch) switches_.insert(parameter.name);
    if (uses(parameter.name) || parameter.epochs) continue;
    if (!is_switch) arguments_.push_back("--" + parameter.name);
    arguments_.push_back("{" + parameter.name + "}");
  }
  known.append_range(reserved);
  known.append_range(offered);
  for (const std::string& argument : arguments_) {
    const auto name = sole_placeholder(argument);
    if (!name || std::ranges::contains(known, *name) || *name == "print") continue;  // awk's
    throw UsageError("the command uses {{{0}}}, but there is no --param {0}=... It may use: {1}.",
                     *name, fmt::join(known, ", "));
  }
}

bool CommandTemplate::uses(std::string_view name) const {
  const std::string placeholder = fmt::format("{{{}}}", name);
  return std::ranges::any_of(
      arguments_, [&](const std::string& argument) { return argument.contains(placeholder); });
}

std::vector<std::string> CommandTemplate::fill(const Assignment& assignment,
                                               const std::filesystem::path& checkpoint) const {
  Values values{{"checkpoint", checkpoint.string()},
                {"until", std::to_string(assignment.job.until)},
                {"max_epochs", std::to_string(assignment.last_epoch)},
                {"seed", std::to_string(assignment.seed)},
                {"trial", std::to_string(assignment.job.trial)}};
  for (size_t i = 0; i < space_->parameters().size(); ++i) {
    values[space_->parameters()[i].name] = space_->text(assignment.job.config, i);
  }
  std::vector<std::string> filled;
  std::string_view previous;
  for (const std::string& argument : arguments_) {
    const auto value = values.find(sole_placeholder(argument).value_or(""));
    const bool is_switch = value != values.end() && switches_.contains(value->first);
    if (value == values.end() || value->second) {
      std::string word = substitute(argument, values);
      if (!word.empty() || !is_switch) filled.push_back(std::move(word));
    } else if (!is_switch && argument.starts_with('{') && previous.starts_with('-') &&
               !previous.contains('=')) {
      filled.pop_back();
    }
    previous = argument;
  }
  return filled;
}

std::string shell_line(std::span<const std::string> arguments) {
  static const Pattern plain(R"(^[\w@%+=:,./-]+\z)");
  std::vector<std::string> words;
  for (const std::string& argument : arguments) {
    std::string quoted = "'";
    for (const char c : argument) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
    words.push_back(plain.search(argument) ? argument : quoted + "'");
  }
  return fmt::to_string(fmt::join(words, " "));
}

}  // namespace leanwatt::jobs
