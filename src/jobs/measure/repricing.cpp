#include "jobs/measure/repricing.h"

#include "jobs/measure/setup.h"

namespace leanwatt::jobs {

void reprice(std::span<Run> runs, const MeterSettings& settings) {
  const Setup again(settings);
  for (Run& run : runs) {
    if (settings.pue) run.set_pue(again.pue);
    if (settings.country || settings.intensity) run.price(again.grid);
  }
}

}  // namespace leanwatt::jobs
