#include "energy/machine.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "core/text.h"
#include "energy/kernel_files.h"

namespace leanwatt::energy {
namespace {

/// The CPU time of the whole machine since boot.
Seconds busy_time(const std::string& root) {
  const std::string text = read_text(root + "/proc/stat", 1).value_or("");
  const auto ticks = words(std::string_view(text).substr(0, text.find('\n')));
  double busy = 0;
  // User, nice, system, irq and softirq. Guests are within the first two.
  for (const size_t column : {1, 2, 3, 6, 7}) {
    if (column < ticks.size()) busy += parse_number(ticks[column]).value_or(0);
  }
  return Seconds{busy * clock_tick()};
}

void read_memory(const std::string& root, Window& window) {
  const std::string text = read_text(root + "/proc/meminfo", 1).value_or("");
  constexpr double gigabytes = 1024 / 1e9;
  window.installed_gb = number_field(text, "MemTotal").value_or(1 / gigabytes) * gigabytes;
  window.used_gb = window.installed_gb - number_field(text, "MemAvailable").value_or(0) * gigabytes;
}

bool in_pid_namespace(const std::string& root) {
  std::error_code unknown;
  // The kernel fixes the number of the first namespace.
  return std::filesystem::read_symlink(root + "/proc/self/ns/pid", unknown) != "pid:[4026531836]";
}

/// The files through which CUDA, ROCm and WSL compute.
bool computes_on_gpu(pid_t pid) {
  return has_open(pid, [](std::string_view file) {
    return file.ends_with("/dev/nvidia-uvm") || file.ends_with("/dev/kfd") || file == "/dev/dxg";
  });
}

}  // namespace

std::string system_root() {
  const char* root = std::getenv("LEANWATT_SYSTEM_ROOT");
  return root != nullptr ? root : "";
}

Machine::Machine(std::string root) : root_(std::move(root)) {
  // GPUs first: their library is slow to start, and the window starts with the first count.
  find_nvidia_gpus(sensors_);
  find_amd_gpus(root_, sensors_);
  const size_t gpu_findings = sensors_.findings.size();
  find_rapl(root_, sensors_);
  std::ranges::rotate(sensors_.findings, sensors_.findings.begin() + gpu_findings);
  histories_.resize(sensors_.gpus.size());
  for (size_t gpu = 0; gpu < histories_.size(); ++gpu) {
    histories_[gpu].worked = sensors_.gpus[gpu]->read(Seconds{}).has_value();
  }
  contained_ = !histories_.empty() && in_pid_namespace(root_);
  busy_ = busy_time(root_);
}

Window Machine::unread() const {
  return {.gpus = std::vector<Window::Board>(sensors_.gpus.size(), {.utilization = 0})};
}

Window Machine::read(Seconds length, Seconds our_cpu, const ProcessTree& tree) {
  Window window{.length = length};
  if (sensors_.cpu) window.cpu = sensors_.cpu->read(length);
  if (sensors_.memory) window.memory = sensors_.memory->read(length);
  window.gap = (sensors_.cpu && !window.cpu) || (sensors_.memory && !window.memory);
  const Seconds busy = busy_time(root_);
  window.busy = std::max(busy - std::exchange(busy_, busy), our_cpu);
  read_memory(root_, window);
  read_gpus(window, tree);
  return window;
}

void Machine::read_gpus(Window& window, const ProcessTree& tree) {
  std::vector<std::optional<GpuUsers>> users;
  users.reserve(sensors_.gpus.size());
  for (const auto& gpu : sensors_.gpus) users.push_back(gpu->users());
  // A process that ended in this window still used the GPU in it.
  const int earlier = std::exchange(last_clients_, 0);
  const auto count = [&] {
    last_clients_ = static_cast<int>(std::ranges::count_if(tree.pids(), computes_on_gpu));
    return std::max(last_clients_, earlier);
  };
  const std::vector<GpuShare> shares =
      share_gpus(users, {[&](pid_t pid) { return tree.group_of(pid); }, count, contained_});
  for (size_t index = 0; index < shares.size(); ++index) {
    Gpu& gpu = *sensors_.gpus[index];
    History& history = histories_[index];
    Window::Board board{.energy = gpu.read(window.length), .limit = gpu.limit, .slice = gpu.slice};
    if (!board.energy) {
      if (const auto busy = gpu.utilization()) history.utilization = busy;
      board.utilization = history.utilization;
      window.gap = window.gap || history.worked;
    }
    const bool deserted = users[index] && users[index]->empty();
    const bool lost = !users[index] && !board.energy && history.share.ours > 0;
    board.share = deserted || lost ? history.share : shares[index];
    history.share = deserted ? GpuShare{} : board.share;
    window.gpus.push_back(std::move(board));
  }
}

}  // namespace leanwatt::energy
