#include "core/csv.h"

#include <gmock/gmock.h>

#include "core/digest.h"
#include "core/error.h"
#include "core/random.h"

namespace leanwatt {
namespace {

using ::testing::ElementsAre;

TEST(Csv, WhatIsWrittenIsReadBackWithItsLine) {
  constexpr std::string_view awkward = "a ,;\t|\"\n\r";
  Random random(1);
  for (int round = 0; round < 400; ++round) {
    const char separator = csv_separators[round % csv_separators.size()];
    std::vector<CsvRow> rows(3);
    std::string text;
    for (CsvRow& row : rows) {
      row.line = 1 + std::ranges::count(text, '\n');
      for (size_t cells = 1 + random.below(4); cells > 0; --cells) {
        std::string& cell = row.cells.emplace_back("x");
        for (size_t n = random.below(6); n > 0; --n) cell += awkward[random.below(awkward.size())];
        append_csv_cell(text, cell += 'x', separator);
        text += cells > 1 ? std::string{separator} : "\r\n";
      }
    }
    CsvReader reader("a.csv", text, separator);
    for (const CsvRow& row : rows) {
      const CsvRow read = reader.next().value();
      ASSERT_EQ(read.cells, row.cells) << text;
      ASSERT_EQ(read.line, row.line) << text;
    }
    ASSERT_FALSE(reader.next());
  }
}

TEST(Csv, ARowIsNoWiderThanASpreadsheet) {
  const std::string text = std::string(16383, ',') + "x\n" + std::string(16384, ',');
  CsvReader reader("a.csv", text, ',');
  EXPECT_EQ(reader.next().value().cells.size(), 16384);
  EXPECT_THROW(reader.next(), UsageError);
}

TEST(Csv, AStrayQuoteIsText) {
  CsvReader reader("a.csv", "\"a\" b,\"c\n\n# note\n,d,\"\",", ',');
  EXPECT_THAT(reader.next()->cells, ElementsAre("\"a\" b", "\"c"));
  EXPECT_THAT(reader.next()->cells, ElementsAre("", "d"));
}

TEST(Digest, IsThePublishedCrc64) { EXPECT_EQ(digest("123456789"), 0x995dc9bbdf1939fa); }

}  // namespace
}  // namespace leanwatt
