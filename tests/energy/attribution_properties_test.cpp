// What holds of attribution on seeded random machines, whichever of their sensors work.

#include <gtest/gtest.h>

#include <numeric>

#include "core/random.h"
#include "energy/account.h"

namespace leanwatt::energy {
namespace {

class RandomMachine : public testing::TestWithParam<int> {
 protected:
  std::optional<Joules> reading() {
    return random.below(3) == 0 ? std::nullopt : std::optional(Joules{random.uniform() * 300});
  }

  /// One in which our job had `usage`, next to other jobs.
  Window window(const Usage& usage) {
    Window made{.length = usage.presence,
                .busy = usage.cpu * (1 + static_cast<double>(random.below(2)) * random.uniform()),
                .installed_gb = 64,
                .used_gb = 40,
                .cpu = reading(),
                .memory = reading()};
    made.gpus.resize(random.below(3));
    for (Window::Board& board : made.gpus) {
      board = {.energy = reading(),
               .utilization = random.uniform(),
               .slice = random.below(4) == 0 ? 0.25 : 1,
               .share = {.ours = random.uniform(), .certain = random.below(4) > 0}};
    }
    return made;
  }

  Usage usage() {
    const Seconds length{0.1 + random.uniform() * 5};
    return {length * (random.uniform() * 8), length.value * random.uniform() * 40, length};
  }

  Random random{static_cast<uint64_t>(GetParam())};
  const std::shared_ptr<const Model> model =
      std::make_shared<Model>(Model{.processor = {.tdp = Watts{280}, .threads = 128}});
};

TEST_P(RandomMachine, SplitWorkCostsWhatTheWholeDoesAndNoMoreThanTheMachine) {
  for (int round = 0; round < 100; ++round) {
    const Usage whole = usage();
    const Window seen = window(whole);
    const double cut = random.uniform();
    Energy parts = seen.price(whole * cut, *model);
    parts += seen.price(whole * (1 - cut), *model);
    const Energy expected = seen.price(whole, *model);
    for (const Component component : components) {
      EXPECT_NEAR(parts[component].measured.value, expected[component].measured.value, 1e-9);
      EXPECT_NEAR(parts[component].estimated.value, expected[component].estimated.value, 1e-9);
    }
    EXPECT_LE(expected.total().value, (seen.machine_power(*model) * seen.length).value + 1e-9);
  }
}

TEST_P(RandomMachine, NothingIsMeasuredBeyondWhatASensorVouchesFor) {
  for (int round = 0; round < 100; ++round) {
    const Usage used = usage();
    const Window seen = window(used);
    const Energy energy = seen.price(used, *model);
    Joules boards;
    for (const Window::Board& board : seen.gpus) {
      if (board.share.certain && board.slice == 1) boards += board.energy.value_or(Joules{});
    }
    EXPECT_LE(energy[Component::cpu].measured.value, seen.cpu.value_or(Joules{}).value);
    EXPECT_LE(energy[Component::memory].measured.value, seen.memory.value_or(Joules{}).value);
    EXPECT_LE(energy[Component::gpu].measured.value, boards.value);
    for (const Part& part : energy.parts) {
      EXPECT_GE(part.low.value, 0);
      EXPECT_LE(part.low.value, part.estimated.value + 1e-9);
      EXPECT_GE(part.high.value, part.estimated.value - 1e-9);
    }
  }
}

TEST_P(RandomMachine, AnAccountAndItsTimelineHoldEveryWindowOnce) {
  Account account(model);
  Energy expected;
  for (int round = 0; round < 100; ++round) {
    const Usage used = usage();
    const Window seen = window(used);
    const auto pieces = static_cast<double>(1 + random.below(4));
    for (int piece = 0; piece < pieces; ++piece) {
      account.add(used * (1 / pieces), used.presence / pieces, false);
      // Looking, as a span's user may at any time, neither books nor passes for a measurement.
      EXPECT_NEAR(account.cost(seen).energy.sum().measured.value, expected.sum().measured.value,
                  1e-6);
    }
    account.settle(seen);
    expected += seen.price(used, *model);
  }
  const Cost cost = account.cost({});
  const std::vector<double>& bins = account.timeline().joules;
  EXPECT_NEAR(cost.energy.total().value, expected.total().value, 1e-6);
  EXPECT_NEAR(std::reduce(bins.begin(), bins.end()), expected.total().value, 1e-6);
  EXPECT_GE(cost.machine.value, cost.energy.total().value - 1e-6);
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomMachine, testing::Range(0, 5));

}  // namespace
}  // namespace leanwatt::energy
