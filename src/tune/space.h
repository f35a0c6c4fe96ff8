#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/json.h"

namespace leanwatt::tune {

/// One value for each parameter of a Space, in its order: the number itself, the index of a
/// choice, or NaN where the parameter is inactive.
using Config = std::vector<double>;

struct Choice {
  /// As the user wrote it, and as a command receives it.
  std::string text;
  /// Set where the choice is a number. Choices that are all numbers are searched in their order.
  std::optional<double> number;
};

/// A parameter counts only while `parent`, declared before it, has one of `values`.
struct Condition {
  std::string parent;
  std::vector<std::string> values;
};

struct Parameter {
  enum class Kind { real, integer, choice };

  std::string name;
  Kind kind = Kind::real;
  /// Both ends count.
  double low = 0;
  double high = 0;
  bool log = false;
  /// Values lie on low + k * step. With 0, reals are continuous and integers step by 1.
  double step = 0;
  std::vector<Choice> choices;
  std::optional<Condition> when;
  /// It fixes the model's shape, so PBT copies it with the weights and never perturbs it.
  bool shape = false;
  /// It is the number of epochs that the trial trains for. A Space sets this by itself for whole
  /// numbers named "epochs".
  bool epochs = false;
};

/// A choice as text spells it: a number where the text is a finite one.
Choice parse_choice(std::string_view text);

/// Reads what follows `--param`, and throws UsageError:
///
///     lr=log:1e-4:1e-1    opt=adam,sgd    units=int:32:256:32 (in steps of 32)
///     layers=int:1:4:shape    passes=5,10,20:epochs    momentum=float:0:1 if opt=sgd,rmsprop
///
/// A backslash makes the next comma, colon, space or backslash part of a choice.
Parameter parse_parameter(std::string_view declaration);

/// The declaration that parse_parameter reads back. Equal parameters give equal text.
std::string to_string(const Parameter& parameter);

/// The parameters of a study, checked once.
class Space {
 public:
  static constexpr size_t max_parameters = 200;
  static constexpr size_t max_choices = 1000;

  /// Throws UsageError, naming the parameter at fault.
  explicit Space(std::vector<Parameter> parameters);

  [[nodiscard]] std::span<const Parameter> parameters() const { return parameters_; }

  /// Sets the parameters whose condition does not hold to NaN.
  void apply_conditions(Config& config) const;

  /// The parameter that counts epochs.
  [[nodiscard]] std::optional<size_t> epochs_parameter() const { return epochs_; }

  /// A value as a command receives it. Empty where the parameter is inactive.
  [[nodiscard]] std::optional<std::string> text(const Config& config, size_t parameter) const;

  /// {name: value} of the active parameters, numbers as numbers.
  [[nodiscard]] Json to_json(const Config& config) const;

  /// Reads a starting point from {name: value}, where a value may also be its text. Parameters left
  /// out take the middle of their range. Throws UsageError for an unknown name or a stray value.
  [[nodiscard]] Config from_json(const Json& values) const;

 private:
  /// A Condition, in the terms of a Config.
  struct Gate {
    size_t child = 0;
    size_t parent = 0;
    std::vector<double> values;
  };

  void add_gate(size_t child);
  void find_epochs_parameter();

  std::vector<Parameter> parameters_;
  std::vector<Gate> gates_;
  std::optional<size_t> epochs_;
};

}  // namespace leanwatt::tune
