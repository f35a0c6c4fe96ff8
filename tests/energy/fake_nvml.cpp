// NVML as nvml.h describes it, for the devices in the folder that FAKE_NVML_DEVICES names. Board N
// is the subfolder N, and its MIG instance M is N/M. Each answer is a file there, and a missing one
// is NVML_ERROR_NOT_SUPPORTED.

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <set>
#include <string>
#include <vector>

namespace {

namespace fs = std::filesystem;
using Device = const fs::path*;
using Wide = unsigned long long;

enum {
  success,
  invalid_argument = 2,
  not_supported,
  not_found = 6,
  insufficient_size,
  not_loaded = 9
};

struct ProcessInfo {
  unsigned pid;
  Wide memory;
};

struct Sample {
  unsigned pid;
  Wide time;
  unsigned sm, memory, encoder, decoder;
};

fs::path top() {
  const char* folder = std::getenv("FAKE_NVML_DEVICES");
  return folder != nullptr ? folder : "";
}

int open(const fs::path& folder, Device* device) {
  static std::set<fs::path> handles;
  if (!fs::is_directory(folder)) return not_found;
  *device = &*handles.insert(folder).first;
  return success;
}

int read(Device device, const char* file, auto* answer) {
  if (device == nullptr) return invalid_argument;
  return std::ifstream(*device / file) >> *answer ? success : not_supported;
}

int read_text(Device device, const char* file, char* buffer, unsigned size) {
  if (device == nullptr) return invalid_argument;
  return std::ifstream(*device / file).getline(buffer, size) ? success : not_supported;
}

template <typename T>
int give(const std::vector<T>& items, T* buffer, unsigned* count) {
  const unsigned room = *count;
  *count = items.size();
  if (room < items.size()) return insufficient_size;
  std::copy(items.begin(), items.end(), buffer);
  return success;
}

}  // namespace

extern "C" {

int nvmlInit_v2() { return fs::is_directory(top()) ? success : not_loaded; }

const char* nvmlErrorString(int status) { return status == not_loaded ? "Driver Not Loaded" : "?"; }

int nvmlDeviceGetCount_v2(unsigned* count) {
  for (*count = 0; fs::exists(top() / std::to_string(*count));) ++*count;
  return success;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, Device* device) {
  return open(top() / std::to_string(index), device);
}

int nvmlDeviceGetHandleByUUID(const char* uuid, Device* device) {
  for (const auto& entry : fs::recursive_directory_iterator(top())) {
    if (!entry.path().string().ends_with("uuid")) continue;  // uuid and old_uuid
    std::string known;
    std::ifstream(entry.path()) >> known;
    if (known == uuid) return open(entry.path().parent_path(), device);
  }
  return not_found;
}

int nvmlDeviceGetMigDeviceHandleByIndex(Device board, unsigned index, Device* instance) {
  return open(*board / std::to_string(index), instance);
}

int nvmlDeviceGetDeviceHandleFromMigDeviceHandle(Device instance, Device* board) {
  return instance == nullptr ? invalid_argument : open(instance->parent_path(), board);
}

int nvmlDeviceGetUUID(Device device, char* text, unsigned size) {
  return read_text(device, "uuid", text, size);
}

int nvmlDeviceGetName(Device device, char* text, unsigned size) {
  return read_text(device, "name", text, size);
}

int nvmlDeviceGetMaxMigDeviceCount(Device board, unsigned* count) {
  return read(board, "most_instances", count);
}

int nvmlDeviceGetAttributes_v2(Device instance, unsigned* attributes) {
  read(instance, "slices", attributes + 6);
  return read(instance, "slices", attributes + 7);
}

int nvmlDeviceGetTotalEnergyConsumption(Device board, Wide* energy) {
  return read(board, "millijoules", energy);
}

int nvmlDeviceGetPowerUsage(Device board, unsigned* power) {
  return read(board, "milliwatts", power);
}

int nvmlDeviceGetPowerManagementLimit(Device board, unsigned* limit) {
  return read(board, "limit", limit);
}

int nvmlDeviceGetUtilizationRates(Device board, unsigned* rates) {
  return read(board, "percent", rates);
}

/// Lines of a pid and its share of the multiprocessors, in percent.
int nvmlDeviceGetProcessUtilization(Device board, Sample* buffer, unsigned* count, Wide seen) {
  std::ifstream file(*board / "processes");
  if (!file) return not_supported;
  std::vector<Sample> samples;
  for (Sample sample{.time = seen + 1}; file >> sample.pid >> sample.sm;) {
    if (sample.sm > 0) samples.push_back(sample);
  }
  return samples.empty() ? not_found : give(samples, buffer, count);
}

int nvmlDeviceGetComputeRunningProcesses(Device device, unsigned* count, ProcessInfo* buffer) {
  std::ifstream file(*device / "processes");
  if (!file) return not_supported;
  std::vector<ProcessInfo> processes;
  for (unsigned pid = 0, sm = 0; file >> pid >> sm;) processes.push_back({pid});
  return give(processes, buffer, count);
}
}
