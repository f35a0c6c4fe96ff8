#pragma once

#include <nanobind/nanobind.h>

#include <vector>

#include "tune/space.h"

namespace leanwatt::python {

/// A dict of lw.Float, lw.Int and lw.Choice, with the Python objects that its choices stand for.
/// Copy, use and destroy it only while holding the GIL.
class SearchSpace {
 public:
  /// A list stands for a Choice, and text for what follows `--param NAME=`. Throws UsageError.
  explicit SearchSpace(nanobind::handle space);

  [[nodiscard]] const tune::Space& space() const { return space_; }

  /// {name: value} of the active parameters, with the user's own objects for choices.
  [[nodiscard]] nanobind::dict params(const tune::Config& config) const;

  /// The reverse, for a starting point. Throws UsageError.
  [[nodiscard]] tune::Config config(nanobind::handle params) const;

 private:
  std::vector<tune::Parameter> read(nanobind::handle space);

  std::vector<nanobind::str> names_;
  /// For each parameter, its choices, if it has any.
  std::vector<nanobind::list> choices_;
  tune::Space space_;
};

/// Declares Float, Int and Choice.
void bind_space(nanobind::module_& module);

}  // namespace leanwatt::python
