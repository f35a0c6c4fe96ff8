#include "core/random.h"
#include "energy/fake_machine.h"

namespace leanwatt::energy {
namespace {

using testing::HasSubstr;
using Rapl = FakeMachine;
using Nvidia = FakeMachine;
using Amd = FakeMachine;

TEST_F(Rapl, CountsPackagesAndDramOnceEach) {
  const std::vector<std::pair<const char*, const char*>> zones = {
      {":0", "package-0"},      {":0:0", "core"},      {":0:1", "uncore"},
      {":0:2", "dram"},         {":1", "package-1"},   {":1:0", "dram"},
      {"-mmio:0", "package-0"}, {"-mmio:0:0", "dram"}, {":2", "psys"}};
  for (const auto& [id, name] : zones) zone(id, name, 100);
  Machine machine(root);
  for (const auto& [id, name] : zones) count(id, name == std::string("dram") ? 103 : 140);
  const Window window = read(machine);
  EXPECT_DOUBLE_EQ(window.cpu->value, 80);
  EXPECT_DOUBLE_EQ(window.memory->value, 6);
  EXPECT_DOUBLE_EQ(window.machine_power(model).value, 86);
}

TEST_F(Rapl, MirroredDiesCountOnceAndDistinctOnesTwice) {
  zone(":0", "package-0-die-0", 100);
  zone(":1", "package-0-die-1", 100);
  zone(":2", "package-1-die-0", 100);
  zone(":3", "package-1-die-1", 200);
  EXPECT_EQ(Machine(root).sensors().findings[0].detail,
            "package-0-die-0 + package-1-die-0 + package-1-die-1");
}

TEST_F(Rapl, AMeasurementReplacesTheModelOfItsComponent) {
  zone(":0", "package-0", 1);
  zone(":0:0", "dram", 1);
  Machine machine(root);
  count(":0", 31);
  count(":0:0", 17);
  const Energy energy = price(read(machine));
  EXPECT_EQ(energy.source(), Source::measured);
  // The job holds 8 of the node's 64 GB.
  EXPECT_DOUBLE_EQ(energy[Component::memory].total().value, 2);
  EXPECT_DOUBLE_EQ(energy.total().value, 32);
}

TEST_F(Rapl, OthersLoadAndIdlingAreNotBilled) {
  zone(":0", "package-0", 1);
  Machine machine(root);
  count(":0", 101);
  busy(4);
  EXPECT_DOUBLE_EQ(price(read(machine))[Component::cpu].measured.value, 25);
  count(":0", 121);
  EXPECT_DOUBLE_EQ(read(machine).price({Seconds{0.001}}, model).total().value, 0.02);
}

TEST_F(Rapl, NothingIsLostOverManyWraps) {
  Random random(1);
  int64_t microjoules = 1;
  zone(":0", "package-0", 1e-6);
  Machine machine(root);
  Joules sum;
  while (microjoules < 5 * range) {
    microjoules += 1 + static_cast<int64_t>(random.uniform() * 2e10);
    write(zone_file(":0"), microjoules % range);
    sum += read(machine, 50).cpu.value();
  }
  EXPECT_NEAR(sum.value, static_cast<double>(microjoules) * 1e-6, 1e-3);
}

TEST_F(Rapl, WhatCannotBeKnownIsAGapThatTheModelFills) {
  const std::vector<std::pair<std::function<void()>, double>> faults = {
      {[&] { remove(zone_file(":0")); }, 1},
      {[&] { write(zone_file(":0"), "junk"); }, 1},
      {[] {}, 1},                            // it stands still
      {[&] { count(":0", 5); }, 1},          // it was reset
      {[&] { count(":0", 2000); }, 1000.0},  // it may have wrapped unseen
  };
  for (const auto& [fault, seconds] : faults) {
    zone(":0", "package-0", 1000);
    Machine machine(root);
    fault();
    const Window window = read(machine, seconds);
    EXPECT_TRUE(window.gap);
    EXPECT_DOUBLE_EQ(price(window)[Component::cpu].estimated.value, 280.0 / 128);
    count(":0", 3000);
    read(machine, 10);
    count(":0", 3010);
    EXPECT_DOUBLE_EQ(read(machine).cpu->value, 10);
  }
}

TEST_F(Rapl, AWrapWithAnUnreadableRangeIsAGap) {
  zone(":0", "package-0", 262'140);
  remove(zone_file(":0", "max_energy_range_uj"));
  Machine machine(root);
  count(":0", 5);
  EXPECT_TRUE(read(machine).gap);
}

TEST_F(Rapl, AnUnreadableCounterIsNotASource) {
  zone(":0", "package-0", 1);
  zone(":1", "package-1", 1);
  std::filesystem::permissions(root + zone_file(":1"), std::filesystem::perms::none);
  const bool is_root = geteuid() == 0;
  if (is_root && seteuid(65534) != 0) GTEST_SKIP() << "root reads every file";
  Machine machine(root);
  ASSERT_TRUE(!is_root || seteuid(0) == 0);
  const Finding& finding = machine.sensors().findings[0];
  EXPECT_FALSE(finding.works);
  EXPECT_THAT(finding.detail, HasSubstr("Permission denied"));
  EXPECT_THAT(finding.remedy, HasSubstr("chmod"));
  EXPECT_EQ(price(read(machine)).source(), Source::estimated);
}

TEST_F(Nvidia, TheCounterThenPowerThenTheModel) {
  board(0, "GPU-aa");
  Machine machine(root);
  write("/gpus/0/millijoules", 250'000);
  EXPECT_DOUBLE_EQ(price(read(machine))[Component::gpu].measured.value, 250);

  write("/gpus/0/millijoules", 5);  // a reset, and not a wrap
  write("/gpus/0/milliwatts", 100'000);
  EXPECT_DOUBLE_EQ(price(read(machine))[Component::gpu].measured.value, 100);

  remove("/gpus/0/millijoules");
  write("/gpus/0/milliwatts", 200'000);
  EXPECT_DOUBLE_EQ(price(read(machine))[Component::gpu].measured.value, 150);

  remove("/gpus/0/milliwatts");
  write("/gpus/0/percent", 60);
  const Window modelled = read(machine);
  EXPECT_TRUE(modelled.gap);
  EXPECT_DOUBLE_EQ(price(modelled)[Component::gpu].estimated.value, 240);

  remove("/gpus/0");  // it fell off the bus
  EXPECT_DOUBLE_EQ(price(read(machine))[Component::gpu].estimated.value, 240);
}

TEST_F(Nvidia, ReadsEveryFormOfVisibleDevices) {
  const std::vector<const char*> uuids = {"GPU-aa11-0", "GPU-aa22-0", "GPU-bb33-0"};
  for (int index = 0; index < 3; ++index) {
    board(index, uuids[index]);
    write(fmt::format("/gpus/{}/limit", index), (index + 1) * 1000);
  }
  write("/gpus/2/most_instances", 7);
  write("/gpus/2/1/uuid", "MIG-cc44-0");
  write("/gpus/2/1/old_uuid", "MIG-GPU-bb33-0/1/0");
  const auto visible = [&](const char* list) {
    setenv("CUDA_VISIBLE_DEVICES", list, 1);
    const Machine machine(root);
    std::string indices;
    for (const auto& gpu : machine.sensors().gpus) indices += fmt::to_string(gpu->limit->value - 1);
    return indices;
  };
  EXPECT_EQ(Machine(root).sensors().gpus.size(), 3);
  const std::map<const char*, std::string> cases = {{"", ""},
                                                    {"-1", ""},
                                                    {"NoDevFiles", ""},
                                                    {"2,0", "20"},
                                                    {" 1, 2", "12"},
                                                    {"0,7,1", "0"},
                                                    {"0,-1,1", "0"},
                                                    {"1,1", "1"},
                                                    {"GPU-aa22-0", "1"},
                                                    {"GPU-bb,GPU-aa1", "20"},
                                                    {"GPU-aa", ""},
                                                    {"MIG-cc44-0", "2"},
                                                    {"MIG-cc", "2"},
                                                    {"MIG-zz", ""},
                                                    {"MIG-GPU-bb33-0/1/0", "2"}};
  for (const auto& [list, indices] : cases) EXPECT_EQ(visible(list), indices) << list;

  write("/gpus/0/name", "NVIDIA T400");
  EXPECT_EQ(visible("0"), "012");
  setenv("CUDA_DEVICE_ORDER", "PCI_BUS_ID", 1);
  EXPECT_EQ(visible("0"), "0");
}

TEST_F(Nvidia, AMigInstanceIsAnEstimatedSliceOfItsBoard) {
  board(0, "GPU-aa");
  remove("/gpus/0/processes");
  write("/gpus/0/most_instances", 7);
  write("/gpus/0/0/uuid", "MIG-bb");
  write("/gpus/0/0/slices", 2);
  write("/gpus/0/0/processes", fmt::format("{} 0", getpid()));
  setenv("CUDA_VISIBLE_DEVICES", "MIG-bb", 1);
  Machine machine(root);
  write("/gpus/0/millijoules", 70'000);
  const Part part = price(read(machine))[Component::gpu];
  EXPECT_EQ(part.source(), Source::estimated);
  EXPECT_DOUBLE_EQ(part.total().value, 20);
  EXPECT_DOUBLE_EQ(part.high.value, 70);
}

TEST_F(Nvidia, OthersProcessesAreNotBilledHoweverMany) {
  board(0, "GPU-aa");
  board(1, "GPU-bb");
  std::string processes = fmt::format("{} 100", getpid());
  for (int other = 0; other < 300; ++other) processes += fmt::format("\n{} 1", 5'000'000 + other);
  write("/gpus/0/processes", processes);
  write("/gpus/1/processes", "5000000 100");
  Machine machine(root);
  write("/gpus/0/millijoules", 200'000);
  write("/gpus/1/millijoules", 200'000);
  EXPECT_NEAR(price(read(machine))[Component::gpu].measured.value, 50, 1e-9);
}

TEST_F(Nvidia, HostPidsInAContainerAreUnknownAndNotZero) {
  remove("/proc/self/ns/pid");
  board(0, "GPU-aa");
  write("/gpus/0/processes", "5000000 50");
  Machine machine(root);
  int millijoules = 0;
  const auto billed = [&] {
    write("/gpus/0/millijoules", millijoules += 100'000);
    return price(read(machine))[Component::gpu];
  };
  EXPECT_EQ(billed().total().value, 0) << "this job does not use CUDA";
  write("/dev/nvidia-uvm", "");
  const std::ifstream cuda(root + "/dev/nvidia-uvm");
  EXPECT_DOUBLE_EQ(billed().measured.value, 100) << "the one process must be ours";
  write("/gpus/0/processes", "5000000 50\n5000001 50");
  const Part shared = billed();
  EXPECT_DOUBLE_EQ(shared.estimated.value, 100);
  EXPECT_EQ(shared.low.value, 0);
}

TEST_F(Nvidia, ADriverThatDoesNotStartIsExplained) {
  EXPECT_THAT(Machine(root).sensors().findings[2].detail, HasSubstr("Driver Not Loaded"));
}

TEST_F(Amd, IntegratesPowerAndLeavesOutAnApu) {
  const std::string board = "/sys/class/hwmon/hwmon1/";
  const std::string kfd = "/sys/class/kfd/kfd/";
  write("/sys/class/hwmon/hwmon0/name", "k10temp");
  for (const std::string& folder : {board, std::string("/sys/class/hwmon/hwmon2/")}) {
    write(folder + "name", "amdgpu");
    write(folder + "power1_input", 100'000'000);
  }
  write("/sys/class/hwmon/hwmon2/in1_label", "vddnb");
  write(board + "power1_cap", 300'000'000);
  write(board + "device/gpu_busy_percent", 50);
  write(board + "device/drm/renderD128/dev", "226:128");
  write(kfd + "topology/nodes/1/properties", "simd_count 256\ndrm_render_minor 128");
  write(kfd + "topology/nodes/1/gpu_id", 4242);
  write(fmt::format("{}proc/{}/vram_4242", kfd, getpid()), 1000);
  write(kfd + "proc/5000000/vram_4242", 1000);
  write(kfd + "proc/5000001/vram_4242", 0);
  Machine machine(root);
  ASSERT_EQ(machine.sensors().gpus.size(), 1);
  write(board + "power1_input", 300'000'000);
  EXPECT_DOUBLE_EQ(price(read(machine))[Component::gpu].measured.value, 100);
  remove(board + "power1_input");
  EXPECT_DOUBLE_EQ(price(read(machine))[Component::gpu].estimated.value, 75);
}

TEST_F(FakeMachine, SharesAndTheRemainderAddUpToTheDevices) {
  Random random(2);
  for (int round = 0; round < 200; ++round) {
    std::vector<Usage> usages(1 + random.below(5));
    Window window{.installed_gb = 64, .cpu = Joules{100}, .memory = Joules{10}};
    GpuUsers users{{999, random.uniform()}};
    for (size_t job = 0; job < usages.size(); ++job) {
      usages[job] = {Seconds{random.uniform() * 4}, random.uniform() * 12};
      window.busy += usages[job].cpu;
      users[static_cast<pid_t>(job + 1)] = random.uniform();
    }
    const Seconds others{1 + random.uniform()};
    window.busy += others;
    const auto group_of = [](pid_t pid) { return pid < 999 ? std::optional(pid) : std::nullopt; };
    const std::vector<std::optional<GpuUsers>> lists = {users};
    window.gpus = {{.energy = Joules{300}, .share = share_gpus(lists, {group_of})[0]}};
    Energy sum;
    for (size_t job = 0; job < usages.size(); ++job) {
      sum += window.price(usages[job], model, static_cast<Group>(job + 1));
    }
    double work = 0;
    for (const auto& [pid, amount] : users) work += amount;
    EXPECT_NEAR(sum[Component::cpu].total().value + 100 * (others / window.busy), 100, 1e-9);
    EXPECT_NEAR(sum[Component::gpu].total().value + 300 * users[999] / work, 300, 1e-9);
    EXPECT_LE(sum[Component::memory].total().value, 10);
  }
}

}  // namespace
}  // namespace leanwatt::energy
