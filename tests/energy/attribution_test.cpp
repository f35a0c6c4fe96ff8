#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <thread>

#include "core/random.h"
#include "energy/accountant.h"
#include "energy/cgroup.h"
#include "energy/fake_machine.h"

namespace leanwatt::energy {
namespace {

void burn(double seconds) {
  const Seconds end = *read_clock(CLOCK_THREAD_CPUTIME_ID) + Seconds{seconds};
  while (*read_clock(CLOCK_THREAD_CPUTIME_ID) < end) continue;
}

/// A child that does `work` and then stops until it is killed.
pid_t stopped_child(const auto& work) {
  const pid_t child = fork();
  if (child == 0) {
    work();
    raise(SIGSTOP);
    _exit(0);
  }
  waitpid(child, nullptr, WUNTRACED);
  return child;
}

void end(pid_t child) {
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);
}

class Attribution : public FakeMachine {
 protected:
  std::shared_ptr<Span> span(bool scoped = false) {
    return std::make_shared<Span>(Account(std::make_shared<Model>(model)), "", scoped);
  }
};

TEST_F(Attribution, AChildCountsOnceWhileItLivesAndAfterItIsReaped) {
  const auto kernel = [] {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return read_clock(CLOCK_PROCESS_CPUTIME_ID)->value + usage.ru_utime.tv_sec +
           usage.ru_stime.tv_sec + (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
  };
  double counted = tree.sample()[rest].cpu.value;
  const double before = counted;
  for (int round = 0; round < 10; ++round) {
    const pid_t child = stopped_child([] { burn(0.02); });
    const double living = round % 2 == 0 ? tree.sample()[rest].cpu.value : 0;
    EXPECT_TRUE(round % 2 == 1 || living >= 0.02);
    end(child);
    counted += living + tree.sample()[rest].cpu.value;
  }
  EXPECT_NEAR(counted, kernel(), 0.02 * (counted - before));
}

TEST_F(Attribution, ForkedWorkersDoNotPayAgainForTheirParentsMemory) {
  const std::vector<char> data(100'000'000, 1);
  const std::array workers = {stopped_child([] {}), stopped_child([] {}), stopped_child([] {})};
  const double bytes = tree.sample()[rest].bytes;
  for (const pid_t worker : workers) end(worker);
  EXPECT_GT(bytes, 100e6);
  EXPECT_LT(bytes, 150e6);
}

TEST_F(Attribution, TrialsSplitAMeasurementByTheirWork) {
  zone(":0", "package-0", 1);
  board(0, "GPU-aa");
  Accountant accountant(root);
  const auto all = span();
  accountant.open(all, nullptr);
  const std::array trials = {stopped_child([] { burn(0.04); }), stopped_child([] { burn(0.12); })};
  for (const pid_t trial : trials) accountant.follow(trial, std::make_shared<Model>(model));
  count(":0", 101);
  busy(1000);
  write("/gpus/0/millijoules", 100'000);
  write("/gpus/0/processes", fmt::format("{} 60\n{} 20\n5000000 20", trials[0], trials[1]));
  accountant.close(*all);
  const std::array costs = {accountant.cost(trials[0]), accountant.cost(trials[1]),
                            accountant.cost(*all)};
  for (const pid_t trial : trials) end(trial);
  for (const Cost& cost : costs) {
    EXPECT_NEAR(cost.energy[Component::cpu].measured.value, 100 * cost.energy.cpu_time.value / 1000,
                1e-9);
  }
  EXPECT_GE(costs[1].energy.cpu_time.value, 0.12);
  EXPECT_GE(costs[2].energy.cpu_time, costs[0].energy.cpu_time + costs[1].energy.cpu_time);
  EXPECT_DOUBLE_EQ(costs[0].energy[Component::gpu].measured.value, 60);
  EXPECT_DOUBLE_EQ(costs[1].energy[Component::gpu].measured.value, 20);
  EXPECT_LE(costs[2].energy[Component::gpu].measured.value, 80 + 1e-9);
  EXPECT_GT(costs[2].machine, costs[2].energy.total());
}

TEST_F(Attribution, OutermostSpansAddUpToTheProcessHoweverTheyOverlap) {
  Random random(4);
  Spans spans;
  const Window window;
  const auto cpu_of = [&](const Span& one) {
    return one.account.cost(window).energy.cpu_time.value;
  };
  for (int step = 0; step < 500; ++step) {
    const auto open = spans.all();
    if (!open.empty() && random.uniform() < 0.45) {
      spans.close(*open[random.below(open.size())]);
    } else {
      const auto within =
          !open.empty() && random.below(2) == 0 ? open[random.below(open.size())] : nullptr;
      const auto fresh = span(random.below(3) > 0);
      if (random.below(4) == 0) {
        std::thread([&] { spans.open(fresh, within); }).join();
      } else {
        spans.open(fresh, within);
      }
    }
    std::map<Span*, double> gains;
    for (const auto& one : spans.all()) gains[one.get()] = -cpu_of(*one);
    spans.share({.cpu = Seconds{10}}, Seconds{1}, false);
    std::map<Span*, double> of_children;
    for (auto& [one, gain] : gains) of_children[one->parent.get()] += gain += cpu_of(*one);
    // The main thread's own work is nobody's while it has no span.
    EXPECT_NEAR(of_children[nullptr], gains.empty() ? 0 : 10, 0.1);
    for (const auto& [one, gain] : gains) EXPECT_LE(of_children[one], gain + 1e-9);
  }
}

TEST_F(Attribution, WhatNoSensorHasSeenYetIsAnEstimate) {
  Account account(std::make_shared<Model>(model));
  const Window window{.cpu = Joules{40}, .memory = Joules{}};
  account.add({.cpu = Seconds{0.5}}, Seconds{1}, false);
  EXPECT_DOUBLE_EQ(account.cost(window).energy[Component::cpu].estimated.value, 20);
  account.settle(window);
  EXPECT_EQ(account.cost(window).energy.source(), Source::measured);
  account.add({.cpu = Seconds{1}}, Seconds{2}, false);
  account.settle({.gap = true});
  EXPECT_EQ(account.cost(window).energy.source(), Source::mixed);
  EXPECT_EQ(account.cost(window).gap.value, 2);
}

TEST_F(Attribution, AJobsLimitsAreTheTightestOfItsCgroups) {
  write("/proc/self/cgroup", "0::/slurm/job_7/step_0");
  write("/proc/self/mountinfo", "30 23 0:26 / /sys/fs/cgroup rw - cgroup2 cgroup2 rw");
  write("/sys/fs/cgroup/slurm/job_7/cpu.max", "250000 100000");
  write("/sys/fs/cgroup/slurm/job_7/step_0/cpu.max", "max 100000");
  write("/sys/fs/cgroup/slurm/memory.max", 9000);
  write("/sys/fs/cgroup/slurm/job_7/memory.max", 4000);
  EXPECT_EQ(cgroup_cores(root), 2.5);
  EXPECT_EQ(cgroup_bytes(root), 4000);
  write("/sys/fs/cgroup/slurm/job_7/cpu.max", "93 0");
  EXPECT_EQ(cgroup_cores(root), std::nullopt);
}

}  // namespace
}  // namespace leanwatt::energy
