// The text of /proc and /sys: this process's name, then the files below, one piece each.

#include <sys/prctl.h>
#include <unistd.h>

#include <cmath>

#include "energy/cgroup.h"
#include "energy/machine.h"
#include "energy/process_info.h"
#include "energy/processor.h"
#include "fuzz.h"

void leanwatt::fuzz::run(Input input) {
  using namespace energy;
  prctl(PR_SET_NAME, std::string(input.piece()).c_str());
  expect(process_status(getpid())->parent == getppid(), "a name does not shift the other fields");

  const std::string zone = "sys/class/powercap/intel-rapl:0/";
  const std::string board = "sys/class/hwmon/hwmon0/";
  for (const std::string& name : std::initializer_list<std::string>{
           "proc/cpuinfo", "proc/stat", "proc/meminfo", "proc/self/cgroup", "proc/self/mountinfo",
           "cg/job/cpu.max", "cg/job/memory.max", zone + "name", zone + "max_energy_range_uj",
           zone + "energy_uj", board + "name", board + "power1_average", board + "power1_cap"}) {
    save(name, input.piece());
  }
  const auto is_sound = [](double amount) { return std::isfinite(amount) && amount >= 0; };
  const Processor processor = identify_processor(folder(), {}, {});
  expect(processor.threads > 0 && is_sound(processor.per_thread().value), "a thread has a power");
  expect(is_sound(cgroup_cores(folder()).value_or(1)), "a quota is a number of cores");
  expect(is_sound(cgroup_bytes(folder()).value_or(1)), "a limit is a number of bytes");

  static const ProcessTree tree;
  Machine machine(folder());
  save(zone + "energy_uj", input.piece());
  const Window window = machine.read(Seconds{1}, Seconds{0.5}, tree);
  const Energy energy = window.price({Seconds{0.5}, 1, Seconds{1}}, {.processor = processor});
  expect(is_sound(energy.total().value), "work costs a number of joules");
}
