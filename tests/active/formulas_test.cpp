#include <gtest/gtest.h>

#include "active/language.h"
#include "active/settling.h"
#include "active/words.h"

namespace leanwatt::active {
namespace {

TEST(Uncertainty, FollowsTheFormulasOnProbabilities) {
  const std::vector<float> chances{0.15F, 0.8F, 0.05F, 0};
  EXPECT_NEAR(uncertainty(Strategy::breaking_ties, chances), 1 - 0.65, 1e-6);
  EXPECT_NEAR(uncertainty(Strategy::least_confidence, chances), 0.2, 1e-6);
  EXPECT_NEAR(uncertainty(Strategy::entropy, chances), 0.612869, 1e-5);
}

TEST(Kappa, MatchesCasesWorkedByHand) {
  using List = std::vector<int>;
  // They agree on 7 of 10, and would on 5 by chance.
  EXPECT_DOUBLE_EQ(kappa(List{0, 0, 0, 0, 0, 1, 1, 1, 1, 1}, List{0, 0, 0, 0, 1, 0, 0, 1, 1, 1}),
                   0.4);
  EXPECT_DOUBLE_EQ(kappa(List{0, 1, 2}, List{0, 1, 2}), 1);
  EXPECT_DOUBLE_EQ(kappa(List{0, 1}, List{1, 0}), -1);
  EXPECT_DOUBLE_EQ(kappa(List{1, 1, 1}, List{1, 1, 1}), 0);
}

TEST(Fingerprint, TellsCopiesFromLookAlikes) {
  const Fingerprint plain = fingerprint("Über die Brücke, ДА!");
  EXPECT_EQ(fingerprint(" über\u00a0die  BRÜCKE ,\nда ! ").exact, plain.exact);
  EXPECT_NE(fingerprint("Über die Brücke да").exact, plain.exact);
  EXPECT_EQ(fingerprint("Über die Brücke да").look, plain.look);
  EXPECT_NE(fingerprint("die Über Brücke да").look, plain.look);
  EXPECT_NE(fingerprint(":)").look, fingerprint(":(").look);
  EXPECT_EQ(fingerprint(" \t\u3000").exact, 0);
  EXPECT_NE(fingerprint("cut \xe2\x82").exact, 0);
}

TEST(Words, ScriptsWithoutSpacesGoByCharacter) {
  std::vector<Word> words;
  split_words("今天好 it's हिन्दी", 100, words);
  EXPECT_EQ(words.size(), 7);
}

bool reads_as_english(std::vector<std::string> texts) { return is_english(texts); }

TEST(Language, EnglishIsKnownEvenWithoutItsCommonWords) {
  EXPECT_TRUE(reads_as_english({"The café at La Paz was shut by the time we came."}));
  EXPECT_TRUE(reads_as_english({"steel water bottle 750ml", "usb cable 2m black 😀"}));
}

TEST(Language, OtherLanguagesAndMixturesAreNot) {
  for (const char* text :
       {"Das Essen war kalt und der Kellner nicht da.", "La sopa estaba muy fría.",
        "Суп был холодный.", "汤是凉的。", "sinyal tidak ada dan lambat"}) {
    EXPECT_FALSE(reads_as_english({text})) << text;
    EXPECT_FALSE(reads_as_english({"The soup was cold.", "We had to wait.", text})) << text;
  }
}

}  // namespace
}  // namespace leanwatt::active
