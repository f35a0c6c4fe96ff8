#include "function_executor.h"

#include <fmt/format.h>
#include <nanobind/stl/string.h>
#include <unistd.h>

#include <cmath>

#include "energy/process_info.h"
#include "energy/resources.h"
#include "without_gil.h"

namespace leanwatt::python {
namespace {

namespace nb = nanobind;
using Kind = jobs::Event::Kind;

constexpr size_t most_paused = 256;
/// A GPU's memory is scarce, and is not ours to see.
constexpr size_t most_paused_on_a_gpu = 4;

uint64_t resident_bytes() {
  const auto [anonymous, mapped] = energy::residence(getpid());
  return static_cast<uint64_t>(anonymous + mapped);
}

double score_of(const nb::object& value) {
  const double score = or_await_exit([&] { return PyFloat_AsDouble(value.ptr()); });
  if (PyErr_Occurred() == nullptr) return score;
  PyErr_Clear();
  PyErr_Format(PyExc_TypeError, "a trial must return or yield a number, not %R", value.ptr());
  throw nb::python_error();
}

/// MemoryError, torch's OutOfMemoryError, and TensorFlow's and JAX's counterparts.
bool is_out_of_memory(const nb::python_error& error) {
  const std::string text = nb::repr(error.value()).c_str();
  return text.contains("MemoryError") || text.contains("ResourceExhausted") ||
         text.contains("RESOURCE_EXHAUSTED");
}

}  // namespace

FunctionExecutor::Live::~Live() {
  or_await_exit([&] { Py_DecRef(epochs.release().ptr()); });  // Closing it runs the user's code.
}

FunctionExecutor::FunctionExecutor(nb::callable function, const SearchSpace& space,
                                   std::optional<uint64_t> memory_cap,
                                   jobs::Checkpoints& checkpoints, jobs::Meter& meter)
    : function_(std::move(function)),
      space_(space),
      memory_cap_(memory_cap),
      checkpoints_(std::make_shared<jobs::Checkpoints*>(&checkpoints)),
      meter_(meter),
      suspect_(checkpoints.trials()),
      room_(most_paused) {}

void FunctionExecutor::start(const jobs::Assignment& assignment) {
  current_ = assignment;
  const tune::Job& job = assignment.job;
  if (job.start == 0) suspect_.erase(job.trial);
  Live& live = live_[job.trial];
  if (live.trial) {
    nb::cast<Trial&>(live.trial).assignment = assignment;
    live.random.restore();
  } else {
    live.trial = nb::cast(Trial{space_.params(job.config), assignment, job.start, checkpoints_});
    live.epoch = job.start;
    const auto evicted = evicted_.extract(job.trial);
    if (evicted && job.start > 0) {
      evicted.mapped().restore();
    } else {
      RandomState::seed(assignment.seed + job.start);
    }
  }
  counted_ = meter_.read().energy.total();
}

jobs::Event FunctionExecutor::event(Kind kind, std::string reason) {
  const Joules total = meter_.read().energy.total();
  return {.kind = kind,
          .trial = current_->job.trial,
          .energy = std::max(total - std::exchange(counted_, total), Joules{}),
          .reason = std::move(reason)};
}

std::vector<jobs::Event> FunctionExecutor::wait() {
  const tune::TrialId trial = current_->job.trial;
  std::vector<jobs::Event> events;
  try {
    if (or_await_exit(PyErr_CheckSignals) != 0) throw nb::python_error();
    step(live_.at(trial), events);
  } catch (const nb::python_error& error) {
    if (error.matches(PyExc_KeyboardInterrupt)) {
      interrupted_ = true;
      return events;
    }
    if (!error.matches(PyExc_Exception)) throw;
    events.push_back(explain(error));
  }
  if (events.back().kind == Kind::report) return events;
  current_.reset();
  if (events.back().kind == Kind::paused) {
    live_.at(trial).random = RandomState::capture();
    weigh();
  } else {
    live_.erase(trial);
  }
  return events;
}

void FunctionExecutor::step(Live& live, std::vector<jobs::Event>& events) {
  const int last_epoch = current_->last_epoch;
  nb::object value;
  if (!live.epochs) {
    value = call(function_, live.trial);
    if (PyIter_Check(value.ptr()) != 0) live.epochs = value;
  }
  if (live.epochs) value = nb::steal(or_await_exit([&] { return PyIter_Next(live.epochs.ptr()); }));
  if (!value) {
    if (PyErr_Occurred() != nullptr) throw nb::python_error();
    events.push_back(live.epoch > 0 ? event(Kind::finished)
                                    : event(Kind::failed, "yielded no score"));
    return;
  }
  suspect_.erase(current_->job.trial);
  const double score = score_of(value);
  if (!std::isfinite(score)) {
    events.push_back(event(Kind::failed, fmt::format("scored {}", score)));
    return;
  }
  // A plain function's score stands for its whole training.
  live.epoch = live.epochs ? live.epoch + 1 : std::max(last_epoch, 1);
  jobs::Event& report = events.emplace_back(event(Kind::report));
  report.epoch = live.epoch;
  report.value = score;
  if (!live.epochs || live.epoch == last_epoch) {
    events.push_back({Kind::finished, current_->job.trial});
  } else if (live.epoch >= current_->job.until) {
    events.push_back({Kind::paused, current_->job.trial});
  }
}

jobs::Event FunctionExecutor::explain(const nb::python_error& error) {
  if (live_.size() > 1 && is_out_of_memory(error)) {
    // The paused trials may have taken what it needed, so it runs again with fewer of them.
    room_ = (live_.size() - 1) / 2;
    return event(Kind::lost);
  }
  // An interruption may have torn the checkpoint that it was to go on from.
  if (suspect_.erase(current_->job.trial) > 0) return event(Kind::lost);
  const nb::module_ traceback = nb::module_::import_("traceback");
  const nb::str trace(
      nb::str("").attr("join")(call(traceback.attr("format_exception"), error.value())));
  if (!first_exception_) {
    first_exception_ = nb::borrow(error.value());
    // Its frames would keep the trial's model alive.
    call(traceback.attr("clear_frames"), error.value().attr("__traceback__"));
  }
  return event(Kind::failed,
               fmt::format("raised {}\n{}", nb::repr(error.value()).c_str(),
                           nb::bytes(trace.attr("encode")("utf-8", "replace")).c_str()));
}

/// Freed memory is seldom given back, so the room shrinks only while the process still grows.
void FunctionExecutor::weigh() {
  const uint64_t memory = resident_bytes();
  if (base_memory_ == 0) base_memory_ = memory;
  if (live_.size() == most_paused_on_a_gpu + 1 && weighed_with_ < live_.size() &&
      energy::holds_gpu(getpid())) {
    room_ = std::min(room_, most_paused_on_a_gpu);
  }
  weighed_with_ = std::max(weighed_with_, live_.size());
  if (memory <= std::max(peak_memory_ + peak_memory_ / 50, base_memory_)) return;
  peak_memory_ = memory;
  const uint64_t grown = memory - base_memory_;
  if (grown > memory_cap_.value_or(jobs::default_memory_cap(grown / live_.size()))) {
    room_ = std::min(room_, std::max<size_t>(live_.size() - 1, 1));
  }
}

Joules FunctionExecutor::stop(tune::TrialId trial) {
  const auto found = live_.find(trial);
  if (found == live_.end()) return {};
  const bool running = current_ && current_->job.trial == trial;
  if (!running && can_restart(trial)) evicted_[trial] = found->second.random;
  const Joules energy = running ? event(Kind::lost).energy : Joules{};
  if (running) current_.reset();
  live_.erase(found);
  return energy;
}

bool FunctionExecutor::can_restart(tune::TrialId trial) const {
  return (*checkpoints_)->saved(trial);
}

bool FunctionExecutor::crowded() { return live_.size() - (current_ ? 1 : 0) > room_; }

bool FunctionExecutor::in_memory(tune::TrialId trial) const { return live_.contains(trial); }

}  // namespace leanwatt::python
