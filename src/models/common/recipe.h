#pragma once

#include <string_view>

#include "models/classifier.h"

namespace leanwatt::models {

/// `given`, with its empty fields taken from `defaults`. A field that is empty in `defaults` does
/// not apply to `model`; an empty string there allows `weights`. Throws UsageError for a field that
/// does not apply or is out of range.
Recipe complete_recipe(const Recipe& given, const Recipe& defaults, std::string_view model);

enum class Input { texts, images };

/// Throws UsageError unless `examples`, if there are any, are what `model` takes.
void check_input(const data::Examples& examples, Input input, std::string_view model);

/// The same, and there must be examples, two classes or more, and a label for each example.
void check_task(const Task& task, Input input, std::string_view model);

}  // namespace leanwatt::models
