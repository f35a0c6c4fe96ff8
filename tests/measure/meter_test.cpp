#include "jobs/measure/meter.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include "jobs/measure/records.h"
#include "jobs/measure/remote_work.h"

namespace leanwatt::jobs {
namespace {

using testing::HasSubstr;
using testing::Optional;

TEST(Meter, RecordsItsScopeAndHowItEnded) {
  const MeterSettings settings{.dir = testing::TempDir() + "leanwatt-" + std::to_string(getpid()),
                               .intensity = "360",
                               .pue = 1.5};
  Bill bill;
  {
    Meter outer("outer", "test", settings);
    const auto fail = [&] {
      const Meter inner("inner", "test", settings);
      throw std::runtime_error("it failed");
    };
    EXPECT_THROW(fail(), std::runtime_error);
    bill = outer.stop();
    EXPECT_EQ(outer.stop().time, bill.time);
  }
  const std::vector<jobs::Run> runs = recorded_runs(settings);
  ASSERT_EQ(runs.size(), 2);
  EXPECT_EQ(runs[0].state, RunState::done);
  EXPECT_EQ(runs[1].state, RunState::failed);
  EXPECT_EQ(runs[1].parent, runs[0].id);
  EXPECT_GT(runs[1].bill.energy.total().value, 0);
  EXPECT_DOUBLE_EQ(bill.carbon.value, bill.energy.total().value * 1.5 * 1e-4);
  EXPECT_EQ(summary(recorded_bill(settings, runs[0].id)), summary(bill));
  std::filesystem::remove_all(*settings.dir);
}

TEST(RemoteWork, IsToldFromLocalWork) {
  const auto note = [](const std::vector<std::string>& command) {
    return remote_work_note(command);
  };
  EXPECT_THAT(note({"/usr/bin/srun", "python"}), Optional(HasSubstr("srun leanwatt run")));
  EXPECT_THAT(note({"sudo", "-E", "env", "A=1", "docker", "run", "x"}),
              Optional(HasSubstr("container")));
  EXPECT_THAT(note({"ray", "job", "submit"}), Optional(HasSubstr("Ray cluster")));
  EXPECT_EQ(note({"python", "docker"}), std::nullopt);
  EXPECT_EQ(note({"env", "python", "ssh"}), std::nullopt);
  EXPECT_EQ(note({"ollama", "serve"}), std::nullopt);
}

}  // namespace
}  // namespace leanwatt::jobs
