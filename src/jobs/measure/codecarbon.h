#pragma once

#include <filesystem>

#include "jobs/measure/run.h"

namespace leanwatt::jobs {

/// The columns of CodeCarbon 3's emissions.csv, whose energies are in kWh and include the PUE.
/// `facts` describes the run's hardware.
Json codecarbon_row(const Run& run, const Json& facts);

/// Whether `file` has rows that codecarbon_row() did not make. CodeCarbon appends to its file, so
/// that may be the only record of earlier work.
bool holds_other_emissions(const std::filesystem::path& file);

}  // namespace leanwatt::jobs
