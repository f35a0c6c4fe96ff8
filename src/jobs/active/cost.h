#pragma once

#include "jobs/measure/meter.h"

namespace leanwatt::jobs {

/// A stretch of a meter's bill, before PUE.
struct Cost {
  Joules measured;
  Joules estimated;
  Seconds cpu_time;
  Seconds time;

  [[nodiscard]] Joules energy() const { return measured + estimated; }
  [[nodiscard]] energy::Source source() const { return energy::Part{measured, estimated}.source(); }
  Cost& operator+=(const Cost& other);
  friend Cost operator+(Cost one, const Cost& other) { return one += other; }
  [[nodiscard]] Cost operator*(double factor) const;
};

Cost cost_so_far(Meter& meter);

/// Does `work`, and gives what it cost.
Cost cost_of(Meter& meter, auto&& work) {
  const Cost before = cost_so_far(meter);
  work();
  return cost_so_far(meter) + before * -1;
}

/// At the intensity and PUE of `run`.
Spending priced(const Cost& cost, const Run& run);

Json to_json(const Cost& cost);
Cost cost_from(const Json& stored);

}  // namespace leanwatt::jobs
