// The text form of a parameter.

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "tune/space.h"

namespace leanwatt::tune {
namespace {

using Kind = Parameter::Kind;

constexpr std::string_view condition_mark = " if ";

// While a declaration is taken apart, each escaped character hides behind a control character.
constexpr std::string_view special = ",: \\";
constexpr std::string_view stand_ins = "\x1c\x1d\x1e\x1f";

std::string hide_escapes(std::string_view text) {
  std::string hidden;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\' && i + 1 < text.size() && special.contains(text[i + 1])) {
      hidden += stand_ins[special.find(text[++i])];
    } else {
      hidden += text[i];
    }
  }
  return hidden;
}

std::string reveal(std::string_view hidden) {
  std::string text(hidden);
  for (char& c : text) {
    if (stand_ins.contains(c)) c = special[stand_ins.find(c)];
  }
  return text;
}

void append_item(std::string& list, std::string_view item, bool first) {
  if (!first) list += ',';
  for (const char c : item) {
    if (special.contains(c)) list += '\\';
    list += c;
  }
}

bool is_switch(std::string_view item) { return item.starts_with('-') && !parse_number(item); }

std::vector<std::string> read_list(std::string_view name, std::string_view list) {
  std::vector<std::string> items;
  for (const std::string_view item : split(list, ',')) items.push_back(reveal(trim(item)));
  // "--nesterov," is a switch of the command, or its absence.
  const bool switches = std::ranges::all_of(
      items, [](const std::string& item) { return item.empty() || is_switch(item); });
  if (items.empty() || std::ranges::count(items, "") > (switches && items.size() > 1 ? 1 : 0)) {
    throw UsageError(
        "{}: the list '{}' has an empty value. Write it as a,b,c, or as --switch, to try a command "
        "with and without one.",
        name, reveal(list));
  }
  return items;
}

Condition read_condition(std::string_view name, std::string_view text) {
  const size_t equals = text.find('=');
  if (equals == std::string_view::npos) {
    throw UsageError("{}: '{}' is not a condition. Write it as: if opt=sgd,rmsprop", name,
                     reveal(text));
  }
  return {std::string(trim(text.substr(0, equals))), read_list(name, text.substr(equals + 1))};
}

bool take_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

/// False where `text` is no range, and so a list.
bool read_range(std::string_view text, Parameter& parameter) {
  const auto fields = split(text, ':');
  if (fields.size() < 2) return false;
  const std::string kind = lower(trim(fields[0]));
  const auto is_number = [](std::string_view field) { return parse_number(field).has_value(); };
  const bool known = kind == "float" || kind == "log" || kind == "int" || kind == "logint";
  const bool numbers = std::all_of(fields.begin() + 1, fields.end(), is_number);
  const bool meant_as_range = numbers && (fields.size() > 2 || is_number(fields[0]));
  if (!known && !meant_as_range) return false;
  if (!known || !numbers || fields.size() < 3 || fields.size() > 4) {
    throw UsageError(
        "{}: '{}' is not a range. Use float:LO:HI, log:LO:HI, int:LO:HI or logint:LO:HI, with "
        ":STEP after it if you like, or a list such as a,b,c.",
        parameter.name, reveal(text));
  }
  parameter.kind = kind.ends_with("int") ? Kind::integer : Kind::real;
  parameter.log = kind.starts_with("log");
  parameter.low = *parse_number(fields[1]);
  parameter.high = *parse_number(fields[2]);
  if (fields.size() == 4) {
    parameter.step = *parse_number(fields[3]);
    if (parameter.step == 0) throw UsageError("{}: a step must be above 0.", parameter.name);
  }
  return true;
}

}  // namespace

Choice parse_choice(std::string_view text) {
  const auto number = parse_number(text);
  return {std::string(text), number && std::isfinite(*number) ? number : std::nullopt};
}

Parameter parse_parameter(std::string_view declaration) {
  const std::string hidden = hide_escapes(declaration);
  const size_t equals = hidden.find('=');
  if (equals == std::string::npos) {
    throw UsageError("'{}' is not a parameter. Write NAME=RANGE, as in lr=log:1e-4:1e-1.",
                     declaration);
  }
  Parameter parameter{.name = reveal(trim(std::string_view(hidden).substr(0, equals)))};
  std::string_view rest = trim(std::string_view(hidden).substr(equals + 1));
  if (const size_t mark = rest.find(condition_mark); mark != std::string_view::npos) {
    parameter.when = read_condition(parameter.name, rest.substr(mark + condition_mark.size()));
    rest = trim(rest.substr(0, mark));
  }
  parameter.epochs = take_suffix(rest, ":epochs");
  parameter.shape = take_suffix(rest, ":shape");
  parameter.epochs |= take_suffix(rest, ":epochs");
  if (!read_range(rest, parameter)) {
    parameter.kind = Kind::choice;
    for (const std::string& item : read_list(parameter.name, rest)) {
      parameter.choices.push_back(parse_choice(item));
    }
  }
  return parameter;
}

std::string to_string(const Parameter& parameter) {
  std::string text = parameter.name + '=';
  if (parameter.kind == Kind::choice) {
    for (const Choice& choice : parameter.choices) {
      append_item(text, choice.text, &choice == parameter.choices.data());
    }
  } else {
    const char* whole = parameter.log ? "logint" : "int";
    const char* real = parameter.log ? "log" : "float";
    text += fmt::format("{}:{}:{}", parameter.kind == Kind::integer ? whole : real, parameter.low,
                        parameter.high);
    if (parameter.step != 0) text += fmt::format(":{}", parameter.step);
  }
  if (parameter.shape) text += ":shape";
  if (parameter.epochs) text += ":epochs";
  if (parameter.when) {
    text += fmt::format("{}{}=", condition_mark, parameter.when->parent);
    for (const std::string& value : parameter.when->values) {
      append_item(text, value, &value == parameter.when->values.data());
    }
  }
  return text;
}

}  // namespace leanwatt::tune
