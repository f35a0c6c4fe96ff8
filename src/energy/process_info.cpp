#include "energy/process_info.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <csignal>
#include <filesystem>

#include "energy/kernel_files.h"

namespace leanwatt::energy {
namespace {

uint64_t whole(std::string_view text) {
  uint64_t number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

/// For kernels built without /proc/PID/task/TID/children.
std::vector<pid_t> search_for_children(pid_t parent) {
  std::vector<pid_t> found;
  for (const std::string& name : list_folder("/proc")) {
    const auto pid = static_cast<pid_t>(whole(name));
    const auto status = pid > 0 ? process_status(pid) : std::nullopt;
    if (status && status->parent == parent) found.push_back(pid);
  }
  return found;
}

}  // namespace

std::optional<ProcessStatus> process_status(pid_t pid) {
  const std::string text = read_text(fmt::format("/proc/{}/stat", pid)).value_or("");
  const size_t open = text.find('(');
  const size_t close = text.rfind(')');
  if (close == std::string::npos) return std::nullopt;
  const auto fields = words(std::string_view(text).substr(close + 1));
  if (fields.size() < 31) return std::nullopt;
  // Numbered as in proc_pid_stat(5).
  const auto number = [&](size_t position) { return whole(fields[position - 3]); };
  constexpr uint64_t forked_without_exec = 0x40;
  return ProcessStatus{
      .name = text.substr(open + 1, close - open - 1),
      .parent = static_cast<pid_t>(number(4)),
      .birth = number(22),
      .reaped = Seconds{static_cast<double>(number(16) + number(17)) * clock_tick()},
      .resident_bytes = static_cast<double>(number(24)) * getpagesize(),
      .threads = static_cast<int>(number(20)),
      .stopped = fields[0] == "T",
      .zombie = fields[0] == "Z",
      .forked = (number(9) & forked_without_exec) != 0,
      .discards_children = (number(33) >> (SIGCHLD - 1) & 1U) != 0,
  };
}

std::optional<Seconds> read_clock(clockid_t clock) {
  timespec time{};
  if (clock_gettime(clock, &time) != 0) return std::nullopt;
  return Seconds{static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9};
}

double clock_tick() { return 1.0 / static_cast<double>(sysconf(_SC_CLK_TCK)); }

std::vector<pid_t> children(pid_t pid) {
  static const bool listed = access("/proc/thread-self/children", R_OK) == 0;
  if (!listed) return search_for_children(pid);
  std::vector<pid_t> found;
  const std::string tasks = fmt::format("/proc/{}/task/", pid);
  for (const std::string& task : list_folder(tasks)) {
    const std::string text = read_text(tasks + task + "/children").value_or("");
    for (const auto word : words(text)) found.push_back(static_cast<pid_t>(whole(word)));
  }
  return found;
}

std::optional<double> proportional_bytes(pid_t pid) {
  const std::string text = read_text(fmt::format("/proc/{}/smaps_rollup", pid)).value_or("");
  return number_field(text, "Pss").transform([](double kib) { return kib * 1024; });
}

Residence residence(pid_t pid) {
  const std::string text = read_text(fmt::format("/proc/{}/statm", pid), 1).value_or("");
  const auto pages = words(text);
  if (pages.size() < 3) return {};
  const auto bytes = [&](size_t at) {
    return static_cast<double>(whole(pages[at])) * getpagesize();
  };
  return {bytes(1) - bytes(2), bytes(2)};
}

std::optional<double> private_bytes(pid_t pid) {
  const std::string text = read_text(fmt::format("/proc/{}/smaps_rollup", pid)).value_or("");
  return number_field(text, "Private_Dirty").transform([](double kib) { return kib * 1024; });
}

bool has_open(pid_t pid, bool (*wanted)(std::string_view path)) {
  const std::string folder = fmt::format("/proc/{}/fd/", pid);
  return std::ranges::any_of(list_folder(folder), [&](const std::string& descriptor) {
    std::error_code gone;
    return wanted(std::filesystem::read_symlink(folder + descriptor, gone).native());
  });
}

bool has_gpu_open(pid_t pid) {
  return has_open(pid, [](std::string_view file) {
    return file.starts_with("/dev/nvidia") || file == "/dev/kfd" || file == "/dev/dxg";
  });
}

}  // namespace leanwatt::energy
