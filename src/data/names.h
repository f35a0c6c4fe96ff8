#pragma once

#include <string>
#include <string_view>

namespace leanwatt::data {

/// What a column's name says that it holds.
enum class Meaning { unknown, text, label, other };

/// A name without its letter case, spaces, hyphens and underscores.
std::string name_key(std::string_view name);

/// For a name that is one of the usual ones, in several languages: "Sentence", "class", "id".
Meaning meaning_of_whole(std::string_view name);

/// The same, or else by its words: "Text Tweet" is a text, and "tweet_id" is not.
Meaning meaning_of(std::string_view name);

}  // namespace leanwatt::data
