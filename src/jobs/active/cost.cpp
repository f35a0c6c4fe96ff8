#include "jobs/active/cost.h"

#include <nlohmann/json.hpp>

namespace leanwatt::jobs {

Cost& Cost::operator+=(const Cost& other) {
  measured += other.measured;
  estimated += other.estimated;
  cpu_time += other.cpu_time;
  time += other.time;
  return *this;
}

Cost Cost::operator*(double factor) const {
  return {measured * factor, estimated * factor, cpu_time * factor, time * factor};
}

Cost cost_so_far(Meter& meter) {
  const Bill bill = meter.read();
  const energy::Part all = bill.energy.sum();
  return {all.measured, all.estimated, bill.energy.cpu_time, bill.time};
}

Spending priced(const Cost& cost, const Run& run) {
  return {cost.energy(), Grams{cost.energy() / kilowatt_hour * run.intensity * run.pue}, cost.time};
}

Json to_json(const Cost& cost) {
  return {{"measured_joules", cost.measured.value},
          {"estimated_joules", cost.estimated.value},
          {"cpu_seconds", cost.cpu_time.value},
          {"seconds", cost.time.value}};
}

Cost cost_from(const Json& stored) {
  const auto number = [&](const char* key) { return stored.at(key).get<double>(); };
  return {Joules{number("measured_joules")}, Joules{number("estimated_joules")},
          Seconds{number("cpu_seconds")}, Seconds{number("seconds")}};
}

}  // namespace leanwatt::jobs
