#include "energy/nvidia_devices.h"

#include <algorithm>
#include <cstdlib>

#include "core/text.h"

namespace leanwatt::energy {
namespace {

using Device = Nvml::Device;
using Devices = std::vector<Device>;

/// In NVML's order. A board that cannot be opened keeps its place, as null.
Devices all_boards(const Nvml& nvml) {
  Devices boards(nvml.get<unsigned>("nvmlDeviceGetCount_v2").value_or(0));
  for (unsigned index = 0; index < boards.size(); ++index) {
    boards[index] = nvml.get<Device>("nvmlDeviceGetHandleByIndex_v2", index).value_or(nullptr);
  }
  return boards;
}

Devices all_instances(const Nvml& nvml, const Devices& boards) {
  Devices instances;
  for (Device board : boards) {
    const unsigned most = nvml.get<unsigned>("nvmlDeviceGetMaxMigDeviceCount", board).value_or(0);
    for (unsigned index = 0; index < most; ++index) {
      const auto found = nvml.get<Device>("nvmlDeviceGetMigDeviceHandleByIndex", board, index);
      if (found) instances.push_back(*found);
    }
  }
  return instances;
}

/// The one device whose UUID starts so, or null.
Device by_prefix(const Nvml& nvml, Devices devices, std::string_view prefix) {
  std::erase_if(devices, [&](Device device) {
    return !lower(nvml.text("nvmlDeviceGetUUID", device)).starts_with(lower(prefix));
  });
  return devices.size() == 1 ? devices.front() : nullptr;
}

NvidiaDevice resolve(const Nvml& nvml, const Devices& boards, const std::string& id) {
  if (id.starts_with("GPU-")) return {by_prefix(nvml, boards, id)};
  if (id.starts_with("MIG-")) {
    // NVML itself reads the older form, MIG-GPU-uuid/instance/compute.
    Device instance = nvml.get<Device>("nvmlDeviceGetHandleByUUID", id.c_str()).value_or(nullptr);
    if (instance == nullptr) instance = by_prefix(nvml, all_instances(nvml, boards), id);
    const auto board = nvml.get<Device>("nvmlDeviceGetDeviceHandleFromMigDeviceHandle", instance);
    return {board.value_or(nullptr), {instance}};
  }
  const double index = parse_number(id).value_or(-1);
  return {index >= 0 && index < boards.size() ? boards[static_cast<size_t>(index)] : nullptr};
}

/// CUDA counts from the fastest board unless it is told otherwise, and NVML along the bus.
bool indices_agree(const Nvml& nvml, const Devices& boards) {
  const char* order = std::getenv("CUDA_DEVICE_ORDER");
  if (order != nullptr && std::string_view(order) == "PCI_BUS_ID") return true;
  const auto name = [&](Device board) { return nvml.text("nvmlDeviceGetName", board); };
  return std::ranges::adjacent_find(boards, std::not_equal_to{}, name) == boards.end();
}

}  // namespace

std::vector<NvidiaDevice> visible_devices(const Nvml& nvml) {
  const Devices boards = all_boards(nvml);
  std::vector<NvidiaDevice> all;
  for (Device board : boards) {
    if (board != nullptr) all.push_back({board});
  }
  const char* list = std::getenv("CUDA_VISIBLE_DEVICES");
  if (list == nullptr) return all;
  std::vector<NvidiaDevice> visible;
  for (const std::string_view id : split(list, ',')) {
    NvidiaDevice device = resolve(nvml, boards, std::string(trim(id)));
    if (device.board == nullptr) break;  // as CUDA does
    // The processes on each board then show which ones are ours.
    if (parse_number(id) && !indices_agree(nvml, boards)) return all;
    const auto same = std::ranges::find(visible, device.board, &NvidiaDevice::board);
    if (same == visible.end()) {
      visible.push_back(std::move(device));
    } else {
      same->instances.append_range(device.instances);
    }
  }
  return visible;
}

}  // namespace leanwatt::energy
