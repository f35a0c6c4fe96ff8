#pragma once

#include "jobs/labelling/board.h"

namespace leanwatt::jobs::labelling {

/// The quick model's work: it chooses texts for the dealer, embeds, and examines. It runs until the
/// board is closed, and sleeps whenever no label has come. Give it a thread of its own, whose
/// priority it lowers.
void coach(Board& board);

/// Makes this thread, and those that it starts, give way to the ones that answer pages.
void give_way();

}  // namespace leanwatt::jobs::labelling
