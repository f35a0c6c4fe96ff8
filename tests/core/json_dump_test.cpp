#include "core/json_dump.h"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

namespace leanwatt {
namespace {

TEST(JsonDump, ReplacesBytesThatAreNotUtf8InKeysAndValues) {
  EXPECT_EQ(dump({{"caf\xe9", "\xff é"}}), "{\"caf\uFFFD\":\"\uFFFD é\"}");
}

TEST(JsonDump, FollowsTheStyle) {
  EXPECT_EQ(dump("é\xff", {.ascii = true}), R"("\u00e9\ufffd")");
  EXPECT_EQ(dump({1}, {.indent = 2}), "[\n  1\n]");
}

}  // namespace
}  // namespace leanwatt
