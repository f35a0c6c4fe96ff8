#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "core/budget.h"
#include "core/error.h"
#include "core/random.h"
#include "core/text.h"

namespace leanwatt {
namespace {

TEST(Budget, ReadsEveryKindOfUnit) {
  EXPECT_EQ(parse_budget("50Wh"), Budget{Joules{180000}});
  EXPECT_EQ(parse_budget("2 KWH"), Budget{Joules{7.2e6}});
  EXPECT_EQ(parse_budget("9e2J"), Budget{Joules{900}});
  EXPECT_EQ(parse_budget("10 g CO2e"), Budget{Grams{10}});
  EXPECT_EQ(parse_budget("30min"), Budget{Seconds{1800}});
}

TEST(Budget, TellsMilliFromMega) {
  EXPECT_DOUBLE_EQ(std::get<Joules>(parse_budget("1mWh")).value, 3.6);
  EXPECT_DOUBLE_EQ(std::get<Joules>(parse_budget("1MWh")).value, 3.6e9);
}

TEST(Budget, RefusesWhatIsNoPositiveAmountWithAUnit) {
  for (const char* text : {"", "50", "Wh", "-1Wh", "0J", "nanWh", "infJ", "5 W", "1,5Wh"}) {
    EXPECT_THROW(parse_budget(text), UsageError) << text;
  }
}

TEST(Budget, IsSpentInItsOwnUnit) {
  const Spending spent{Joules{10}, Grams{3}, Seconds{60}};
  EXPECT_EQ(share_spent(Joules{20}, spent), 0.5);
  EXPECT_EQ(share_spent(Grams{1}, spent), 3);
  EXPECT_EQ(share_spent(Seconds{60}, spent), 1);
}

TEST(Duration, ABareNumberIsSeconds) {
  EXPECT_EQ(parse_duration("1.5"), Seconds{1.5});
  EXPECT_EQ(parse_duration("2h"), Seconds{7200});
  EXPECT_THROW(parse_duration("2Wh"), UsageError);
}

TEST(Units, ShowThreeDigits) {
  EXPECT_EQ(to_string(watt_hour * 0.01234), "12.3 mWh");
  EXPECT_EQ(to_string(watt_hour * 0.9999), "1 Wh");
  EXPECT_EQ(to_string(Grams{1500}), "1.5 kg CO2e");
  EXPECT_EQ(to_string(Seconds{90}), "1.5 min");
}

TEST(Text, ANumberFillsItsText) {
  EXPECT_EQ(parse_number(" +1e-3 "), 1e-3);
  EXPECT_EQ(parse_number("1x"), std::nullopt);
  EXPECT_EQ(parse_number(""), std::nullopt);
}

TEST(Random, IsRepeatableAndDiffersByStream) {
  EXPECT_EQ(Random(1, 2).bits(), Random(1, 2).bits());
  EXPECT_NE(Random(1, 2).bits(), Random(2, 1).bits());
}

TEST(Random, NormalsHaveUnitVariance) {
  Random random(0);
  double squares = 0;
  for (int i = 0; i < 20000; ++i) squares += std::pow(random.normal(), 2);
  EXPECT_NEAR(squares / 20000, 1, 0.05);
}

TEST(Random, ShufflingKeepsEveryItem) {
  std::vector<int> ordered(50);
  std::ranges::iota(ordered, 0);
  std::vector<int> items = ordered;
  Random(0).shuffle(items);
  EXPECT_NE(items, ordered);
  EXPECT_TRUE(std::ranges::is_permutation(items, ordered));
}

}  // namespace
}  // namespace leanwatt
