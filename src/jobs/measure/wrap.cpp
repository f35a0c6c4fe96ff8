#include "jobs/measure/wrap.h"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "energy/process_info.h"
#include "jobs/measure/guard.h"
#include "jobs/measure/meter.h"
#include "jobs/measure/remote_work.h"
#include "jobs/measure/signal_relay.h"

namespace leanwatt::jobs {
namespace {

constexpr Seconds shortest_wait{0.01};
constexpr Seconds longest_wait{1};

/// Names go into reports, so this holds no folder and no option, not even where a whole command
/// line or a variable's value was given in place of the program.
std::string default_name(const std::vector<std::string>& command) {
  std::error_code not_a_path;
  const bool is_file = std::filesystem::exists(command[0], not_a_path);
  const size_t end = is_file ? std::string::npos : command[0].find_first_of(" \t\n=");
  std::string name = std::filesystem::path(command[0].substr(0, end)).filename();
  if (command.size() > 1 && std::filesystem::is_regular_file(command[1], not_a_path)) {
    name += " " + std::filesystem::path(command[1]).filename().string();
  }
  return name;
}

/// For a program that could not be started: a sentence on the usual causes, after a space, or "".
std::string_view way_to_start(const std::string& program) {
  std::error_code not_a_path;
  if (std::filesystem::is_regular_file(program, not_a_path)) {
    return " Put a script's interpreter before it, as in: leanwatt run -- python train.py";
  }
  return program.contains(' ') ? " Give the command without quotes, or after sh -c." : "";
}

class Job {
 public:
  Job(std::vector<std::string> command, const SignalRelay& signals) : signals_(signals) {
    signals.owe_pending();
    started_ = start_guarded(std::move(command), [&] { signals.restore(); });
  }

  /// Waits for a signal or an exit, and reaps every child that has ended, orphans included.
  void wait(std::optional<Seconds> patience) {
    signals_.relay(status_ ? 0 : started_.command, patience);
    int status = 0;
    for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
      if (ended == started_.guard) status_ = status;
    }
  }

  /// Those of the job's processes that still run.
  [[nodiscard]] std::vector<pid_t> processes() const {
    std::vector<pid_t> found = working_descendants();
    std::erase(found, signals_.witness());
    std::erase(found, started_.guard);
    return found;
  }

  void end(Seconds grace) {
    const Seconds deadline = energy::steady_now() + grace;
    for (const pid_t pid : processes()) {
      kill(pid, SIGTERM);
      kill(pid, SIGCONT);
    }
    for (std::vector<pid_t> left; !(left = processes()).empty() || !status_;) {
      // Another user's process, as under sudo, cannot be killed and is not waited for.
      const auto killed = [](pid_t pid) { return kill(pid, SIGKILL) == 0; };
      if (energy::steady_now() > deadline && std::ranges::count_if(left, killed) == 0 && status_) {
        return;
      }
      wait(shortest_wait * 5);
    }
  }

  [[nodiscard]] std::optional<int> status() const { return status_; }
  /// The errno that kept it from starting, or 0.
  [[nodiscard]] int error() const { return started_.error; }

 private:
  const SignalRelay& signals_;
  Guarded started_;
  std::optional<int> status_;
};

/// Waits until the job ends, or gives the budget that it has spent.
std::optional<Budget> watch(Job& job, Meter& meter, const std::vector<Budget>& budgets) {
  const Seconds born = energy::steady_now();
  for (job.wait(shortest_wait); !job.status();) {
    // The meter samples once a second, which would miss a brief job's memory and its GPU's pids.
    std::optional<Seconds> patience;
    const Seconds age = energy::steady_now() - born;
    if (age < longest_wait) patience = std::max(age, shortest_wait);
    const Spending spent = patience || !budgets.empty() ? meter.read().spending() : Spending{};
    for (const Budget& budget : budgets) {
      const double share = share_spent(budget, spent);
      if (share >= 1) return budget;
      // A quarter of what is left at the rate so far, which is unsure while the job is young.
      const Seconds left = spent.time * std::min((1 - share) / std::max(share, 1e-9) / 4, 1.0);
      patience = std::clamp(left, shortest_wait, patience.value_or(longest_wait));
    }
    job.wait(patience);
  }
  return std::nullopt;
}

RunState state_of(int status) {
  if (status == 0) return RunState::done;
  // A shell reports its child's signal as an exit status.
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status) - 128;
  const bool from_outside =
      std::ranges::contains(std::array{SIGINT, SIGTERM, SIGHUP, SIGKILL}, signal);
  return from_outside ? RunState::interrupted : RunState::failed;
}

}  // namespace

Wrapped wrap(const WrapRequest& request, const MeterSettings& settings) {
  const SignalRelay signals;
  Meter meter(request.name.value_or(default_name(request.command)), "run", settings,
              {.command = request.command});
  if (const auto note = remote_work_note(request.command)) meter.note(*note);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  setenv("LEANWATT_PARENT", meter.id().c_str(), 1);
  Job job(request.command, signals);
  const std::optional<Budget> spent = watch(job, meter, request.budgets);
  if (spent) {
    job.end(request.grace);
    meter.note(
        fmt::format("It was ended because it had spent its budget of {}.", to_string(*spent)));
  }
  if (const size_t left = job.processes().size(); left > 0) {
    meter.note(fmt::format("It left {} running, and what {} from now on is not metered.",
                           left == 1 ? "a process" : fmt::format("{} processes", left),
                           left == 1 ? "that uses" : "they use"));
  }
  const int status = *job.status();
  meter.stop(spent ? RunState::stopped : state_of(status),
             WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
  Wrapped wrapped{meter.run(), status};
  if (job.error() != 0) {
    wrapped.failure = fmt::format("'{}' could not be started: {}.{}", request.command[0],
                                  std::strerror(job.error()), way_to_start(request.command[0]));
  }
  return wrapped;
}

}  // namespace leanwatt::jobs
