#include "tune/lattice.h"

#include <bit>
#include <cmath>

#include "core/random.h"

namespace leanwatt::tune {

uint64_t ConfigSet::digest(const Config& config) {
  uint64_t digest = 0;
  for (uint64_t place = 0; const double value : config) {
    // Adding 0 makes -0 and 0 one value.
    digest += Random(place++, std::isnan(value) ? 1 : std::bit_cast<uint64_t>(value + 0.0)).bits();
  }
  return digest;
}

Lattice::Lattice(const Space& space, const Cube& cube, int64_t points)
    : space_(&space), axes_(cube.axes()), points_(points), levels_(axes_.size()) {
  read();
}

const std::optional<Config>& Lattice::first_outside(const ConfigSet& tried) {
  while (current_ && tried.contains(*current_)) advance();
  return current_;
}

int64_t Lattice::count(size_t axis) const {
  return axes_[axis].levels() > 0 ? axes_[axis].levels() : points_;
}

void Lattice::read() {
  current_.emplace(axes_.size());
  for (size_t i = 0; i < axes_.size(); ++i) {
    (*current_)[i] = axes_[i].levels() > 0 ? axes_[i].value_of_level(levels_[i])
                                           : axes_[i].value(levels_[i] / (points_ - 1.0));
  }
  space_->apply_conditions(*current_);
}

void Lattice::advance() {
  for (size_t i = axes_.size(); i-- > 0;) {
    if (!std::isnan((*current_)[i]) && ++levels_[i] < count(i)) {
      read();
      return;
    }
    levels_[i] = 0;
  }
  current_.reset();
}

}  // namespace leanwatt::tune
