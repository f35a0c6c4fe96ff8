#pragma once

#include <string>
#include <vector>

#include "core/budget.h"
#include "core/json.h"
#include "energy/energy.h"

namespace leanwatt::jobs {

/// What a job cost.
struct Bill {
  energy::Energy energy;
  Seconds time;
  /// Intensity x PUE x energy.
  Grams carbon;
  /// Where the intensity came from, for people: "world average, 2025".
  std::string grid;
  /// The whole machine's energy in the same time, others' load and idling included.
  Joules machine;
  /// The time in which a sensor failed, and the model stood in.
  Seconds gap;
  /// What a reader should know before citing the figures, as sentences.
  std::vector<std::string> notes;
  /// The CPU and the GPUs that did the work, for people.
  std::string hardware;
  /// The grid's country as an ISO 3166 alpha-3 code, or "".
  std::string country;

  [[nodiscard]] Spending spending() const { return {energy.total(), carbon, time}; }
  /// The plausible range of the energy. Only its estimated part widens it.
  [[nodiscard]] Joules low() const { return energy.sum().measured + energy.sum().low; }
  [[nodiscard]] Joules high() const { return energy.sum().measured + energy.sum().high; }
  Bill& operator+=(const Bill& other);
};

/// The keys that every command writes: energy_wh, co2e_g, seconds, cpu_seconds and source; then
/// energy_range_wh, components, machine_wh, gap_seconds, grid and notes.
Json to_json(const Bill& bill);

/// For people: energy, whether it was measured, carbon and time.
std::string summary(const Bill& bill);

/// The `co2_eq_emissions` block of a Hugging Face model card's front matter. `training_type` may be
/// empty.
std::string model_card_block(const Bill& bill, std::string_view training_type);

}  // namespace leanwatt::jobs
