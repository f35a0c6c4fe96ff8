#pragma once

#include "jobs/labelling/board.h"

namespace leanwatt::jobs::labelling {

/// How far the labelling is: counts, each class, the estimates, the advice, agreement and cost.
/// docs/labelling.md lists the keys. Hold the board's lock.
Json overview(Board& board);

}  // namespace leanwatt::jobs::labelling
