#include "core/error.h"
#include "core/random.h"
#include "energy/countries.h"
#include "energy/fake_machine.h"
#include "energy/grid.h"

namespace leanwatt::energy {
namespace {

using Basis = Processor::Basis;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Processors : public FakeMachine {
 protected:
  Processor identify(const char* name, int family, int number, int siblings, bool guest,
                     std::optional<Watts> tdp = {}, std::optional<int> threads = {}) {
    write("/proc/cpuinfo",
          fmt::format("cpu family\t: {}\nmodel\t\t: {}\nmodel name\t: {}\nsiblings\t: {}\n"
                      "flags\t\t: fpu {} avx2",
                      family, number, name, siblings, guest ? "hypervisor" : ""));
    return identify_processor(root, tdp, threads);
  }
};

MATCHER_P3(Is, tdp, threads, basis, "") {
  *result_listener << describe_power(arg);
  return arg.tdp.value == tdp && arg.threads == threads && arg.basis == basis;
}

TEST_F(Processors, AGuestIsChargedItsShareOfThePhysicalSocket) {
  EXPECT_THAT(identify("AMD EPYC 7763 64-Core Processor", 25, 1, 2, true),
              Is(280, 128, Basis::exact));
  EXPECT_THAT(identify("AMD EPYC 7543 32-Core Processor", 25, 1, 2, true),
              Is(225, 64, Basis::exact));
  EXPECT_THAT(identify("AMD EPYC 7R13 Processor", 25, 1, 2, true), Is(225, 96, Basis::exact));
  EXPECT_THAT(identify("Intel(R) Xeon(R) CPU E5-2686 v4 @ 2.30GHz", 6, 79, 4, true),
              Is(145, 36, Basis::exact));
  EXPECT_THAT(identify("AMD EPYC", 25, 1, 2, true), Is(280, 128, Basis::generation));
  EXPECT_THAT(identify("Intel(R) Xeon(R) CPU @ 2.20GHz", 6, 79, 2, true),
              Is(145, 36, Basis::generation));
  EXPECT_THAT(identify("QEMU Virtual CPU", 15, 107, 2, true), Is(224, 64, Basis::unknown));
}

TEST_F(Processors, BareMetalCountsItsOwnThreads) {
  EXPECT_THAT(identify("Intel(R) Core(TM) i7-8550U CPU @ 1.80GHz", 6, 142, 8, false),
              Is(15, 8, Basis::exact));
  EXPECT_THAT(identify("AMD Ryzen 7 5800X 8-Core Processor", 25, 33, 8, false),
              Is(105, 8, Basis::exact));
  EXPECT_THAT(identify("Intel(R) Xeon(R) Gold 5218 CPU @ 2.30GHz", 6, 85, 32, false),
              Is(125, 32, Basis::exact));
}

TEST_F(Processors, AnImpossibleCountOfCoresIsIgnored) {
  for (const char* name : {"AMD EPYC 13e108-Core Processor", "AMD EPYC 0.1-Core Processor"}) {
    EXPECT_THAT(identify(name, 25, 1, 2, true), Is(280, 128, Basis::generation));
  }
}

TEST_F(Processors, TheUsersSettingsComeFirst) {
  EXPECT_THAT(identify("AMD EPYC 7763 64-Core Processor", 25, 1, 2, true, Watts{200}, 50),
              Is(200, 50, Basis::setting));
  EXPECT_THAT(identify("AMD EPYC", 25, 1, 2, true, Watts{200}), Is(200, 128, Basis::generation));
}

TEST_F(Processors, ArmIsKnownByItsPartNumber) {
  write("/proc/cpuinfo", "processor\t: 0\nCPU implementer\t: 0x41\nCPU part\t: 0xd0c");
  EXPECT_THAT(identify_processor(root, {}, {}), Is(210, 80, Basis::generation));
}

TEST(Model, FollowsThePapersEquations) {
  const Model model{.processor = {.tdp = Watts{280}, .threads = 128},
                    .gpu_tdp = Watts{300},
                    .gpu_utilization = 0.5,
                    .tpu_power = parse_tpus("12:10:30, 5:2:0")};
  const Energy energy = Window{}.price({Seconds{640}, 40, Seconds{10}}, model);
  EXPECT_DOUBLE_EQ(energy[Component::cpu].estimated.value, 280 * 0.5 * 10);
  EXPECT_DOUBLE_EQ(energy[Component::memory].estimated.value, 0.375 * 4 * 10);
  EXPECT_DOUBLE_EQ(energy[Component::gpu].estimated.value, 300 * 0.5 * 10);
  EXPECT_DOUBLE_EQ(energy[Component::tpu].estimated.value, (12 * 10 + 30 + 5 * 2) * 10);
  EXPECT_EQ(energy.source(), Source::estimated);
  EXPECT_LT(energy.sum().low, energy.total());
  EXPECT_GT(energy.sum().high, energy.total());
  for (const char* bad : {"12", "12:10", "a:b:c", "1:2:-3", "1:2:3,", "inf:1:1"}) {
    EXPECT_THROW(parse_tpus(bad), UsageError) << bad;
  }
}

TEST(Countries, AreFoundByCodeOrNameInAnyCase) {
  const std::map<std::string, std::vector<const char*>> names = {
      {"DEU", {"DE", "de", "deu", "GERMANY", " Germany "}},
      {"GBR", {"uk", "GB", "the United Kingdom"}},
      {"USA", {"U.S.A.", "united states of america"}},
      {"TUR", {"Turkey", "TÜRKIYE"}},
      {"CIV", {"Côte d'Ivoire", "ivory coast"}},
      {"NAM", {"NA"}}};
  for (const auto& [code, forms] : names) {
    for (const char* form : forms) EXPECT_EQ(find_country(form).code, code) << form;
  }
  EXPECT_THAT([] { find_country("Germny"); },
              ThrowsMessage<UsageError>(HasSubstr("mean Germany?")));
  EXPECT_THROW(find_country("2024"), UsageError);
  EXPECT_THROW(find_country(""), UsageError);
}

TEST(Timeline, KeepsEveryJouleAndStaysSmall) {
  Random random(3);
  Timeline timeline;
  Seconds now{1.7e9 + 17};
  double added = 0;
  for (int step = 0; step < 3000; ++step) {
    const Seconds from = std::exchange(now, now + Seconds{random.uniform() * 500});
    timeline.add(from, now, Joules{step * 1.0});
    added += step;
  }
  EXPECT_NEAR(std::ranges::fold_left(timeline.joules, 0.0, std::plus{}), added, 1e-3);
  EXPECT_LT(timeline.joules.size(), 250);
  EXPECT_EQ(std::fmod(timeline.start.value, 3600), 0);
}

class Grids : public FakeMachine {
 protected:
  static constexpr Seconds new_year{1'704'067'200};  // 2024
  static constexpr Seconds hour{3600};

  /// For 1 J in the last half of the year's first hour, and 3 J in the first half of its second.
  Grid::Rate rate(const std::string& text, Seconds start = new_year + hour / 2) {
    write("/grid.csv", text);
    Timeline timeline;
    timeline.add(start, start + hour / 2, Joules{1});
    timeline.add(start + hour / 2, start + hour, Joules{3});
    return Grid({}, root + "/grid.csv").rate(timeline, start, start + hour);
  }
};

TEST_F(Grids, SaysWhichSourceApplied) {
  EXPECT_THAT(Grid({}, {}).rate({}, {}, {}).source, HasSubstr("world average"));
  EXPECT_THAT(Grid("fr", {}).rate({}, {}, {}).source, HasSubstr("France, 20"));
  EXPECT_EQ(Grid("fr", "190").rate({}, {}, {}).intensity, 190);
  EXPECT_EQ(Grid("fr", "190").rate({}, {}, {}).source, "intensity as given");
  for (const char* bad : {"-1", "nan", "1e9", "380g"})
    EXPECT_THROW(Grid({}, bad), UsageError) << bad;
}

TEST_F(Grids, AFileIsIntegratedOverTheRunHoweverItWasSaved) {
  for (const char* text : {
           "Datetime (UTC),Country,Zone name,Zone id,Carbon intensity gCO₂eq/kWh (direct),"
           "Carbon intensity gCO₂eq/kWh (Life cycle),Data source\n"
           "2024-01-01 00:00:00,\"Korea, Republic of\",Korea,KR,1,100,a\n"
           "2024-01-01 01:00:00,\"Korea, \nRepublic of\",Korea,KR,2,500,\"a, b\"",
           "\ufeffDatetime (UTC);Carbon Intensity gCO₂eq/kWh (LCA)\r\n"
           "2024-01-01 01:00;500,0\r\n2024-01-01 00:00;100,0\r\n;\r\n",
           "Intensity, by time\ntime;intensity\n2024-01-01 00:00;100\ntime;intensity\n"
           "2024-01-01 01:00;500\n",
           "Hourly data\n\ndatetime,carbonIntensity\n2024-01-01T00:00:00.000Z,100\n"
           "2024-01-01T03:00:00+02:00,500\n2024-01-01T02:00Z,\n",
       }) {
    EXPECT_NEAR(rate(text).intensity, (100 + 3 * 500) / 4.0, 1e-6) << text;
    EXPECT_EQ(rate(text).source, "grid.csv");
  }
}

TEST_F(Grids, HoursThatAFileLacksGetItsMeanAndAreNamed) {
  const char* text = "time,intensity\n2024-01-01 00:00,100\n2024-01-01 01:00,500";
  const Grid::Rate late = rate(text, new_year + hour * 1.5);
  EXPECT_NEAR(late.intensity, (500 + 3 * 300) / 4.0, 1e-6);
  EXPECT_THAT(late.source, HasSubstr("75% of the run"));
}

TEST_F(Grids, ABadFileIsRefusedWithItsCause) {
  const std::map<std::string, const char*> cases = {
      {"a,b\n1,2", "no header"},
      {"time,intensity", "no row"},
      {"time,intensity\n\"2024-01-01,1", "line 2: '\"2024-01-01' is not a time"},
      {"time,intensity\n01/02/2024 00:00,100", "line 2: '01/02/2024 00:00' is not a time"},
      {"time,intensity\n2024-01-01 00:00,high", "line 2: 'high' is not an intensity"},
      {"time,intensity\n2024-01-01 00:00,1\n2024-01-01 00:00,2", "one zone"}};
  for (const auto& [text, cause] : cases) {
    EXPECT_THAT([&] { rate(text); }, ThrowsMessage<UsageError>(HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace leanwatt::energy
