#include "data/roles.h"

#include <algorithm>
#include <ranges>

#include "core/error.h"
#include "data/names.h"
#include "data/unicode.h"

namespace leanwatt::data {
namespace {

using Indices = std::vector<size_t>;

Indices where(const Table& table, const Indices& among, auto&& holds) {
  Indices found;
  for (const size_t i : among) {
    if (holds(table.columns[i])) found.push_back(i);
  }
  return found;
}

Indices all_but(const Table& table, const Indices& taken) {
  Indices rest;
  for (size_t i = 0; i < table.columns.size(); ++i) {
    if (!std::ranges::contains(taken, i)) rest.push_back(i);
  }
  return rest;
}

std::optional<size_t> only(const Indices& found) {
  return found.size() == 1 ? std::optional(found[0]) : std::nullopt;
}

bool holds_words(const Column& column) {
  return column.kind == Kind::text && column.profile.numbers * 2 <= column.profile.filled;
}

bool repeats(const Profile& profile) {
  return profile.distinct < Profile::most_distinct && profile.distinct * 2 <= profile.filled;
}

/// The column whose values are far wordier than any other's.
std::optional<size_t> wordiest(const Table& table, Indices among) {
  const auto words = [&](size_t i) { return table.columns[i].profile.mean_words; };
  std::ranges::sort(among, std::greater{}, words);
  if (among.size() < 2) return only(among);
  const bool next_is_brief = words(among[1]) < 2 || repeats(table.columns[among[1]].profile);
  const bool stands_out = words(among[0]) >= (next_is_brief ? 1.5 : 3) * words(among[1]);
  return stands_out ? std::optional(among[0]) : std::nullopt;
}

std::optional<size_t> find_text(const Table& table, const Indices& free) {
  const Indices plain = where(table, free, [](auto& c) { return name_key(c.name) == "text"; });
  if (!plain.empty()) return only(plain);
  const Indices worded = where(table, free, [](const Column& c) {
    return holds_words(c) && meaning_of(c.name) != Meaning::label;
  });
  Indices named = where(table, worded, [](auto& c) { return meaning_of(c.name) == Meaning::text; });
  const Indices filled = where(table, worded, [&](const Column& c) {
    return c.profile.filled > 0 && (worded.size() == 1 || c.profile.filled * 5 >= table.rows);
  });
  const auto by_content = wordiest(table, filled);
  if (by_content && (named.empty() || std::ranges::contains(named, *by_content))) return by_content;
  // A name that promises text counts for nothing over one-word values, next to real prose.
  if (by_content && table.columns[*by_content].profile.mean_words >= 4) {
    named = where(table, named, [](const Column& c) { return c.profile.mean_words >= 2; });
    if (named.empty()) return by_content;
  }
  return only(named);
}

std::optional<size_t> find_label(const Table& table, const Indices& free) {
  const Indices plain = where(table, free, [](const Column& c) {
    return name_key(c.name) == "label" || name_key(c.name) == "labels";
  });
  if (!plain.empty()) return only(plain);
  const auto is_named = [](const Column& c) { return meaning_of(c.name) == Meaning::label; };
  const auto could_be = [&](const Column& c) {
    const Profile& values = c.profile;
    const bool is_all_there_is = free.size() == 1 && table.rows < 20 && values.mean_words < 4 &&
                                 (values.distinct < values.filled || values.numbers == 0);
    return values.distinct > 1 && (repeats(values) || is_all_there_is);
  };
  const Indices named = where(table, free, is_named);
  const auto is_filled = [&](const Column& c) { return c.profile.filled * 2 >= table.rows; };
  if (named.size() == 1) return named[0];
  if (!named.empty()) {
    const Indices likely = where(table, named, could_be);
    return only(likely.size() > 1 ? where(table, likely, is_filled) : likely);
  }
  return only(where(table, free, [&](const Column& c) {
    return could_be(c) && meaning_of(c.name) != Meaning::other && c.kind != Kind::date &&
           c.kind != Kind::json && (free.size() == 1 || is_filled(c));
  }));
}

std::string column_title(const Table& table, size_t column) {
  const std::string_view name = strip(table.columns[column].name);
  return fmt::format("{}{}", column + 1, name.empty() ? "" : " (" + excerpt(name) + ")");
}

}  // namespace

size_t named_column(const Table& table, std::string_view flag, const std::string& said) {
  // A number is a position first, since pandas names its columns 0, 1 and so on.
  for (size_t i = 0; i < table.columns.size(); ++i) {
    if (std::to_string(i + 1) == said) return i;
  }
  if (const auto column = find_named_column(table, said)) return *column;
  throw UsageError("{} {}: give the name or number of exactly one of the columns of {} ({}):\n{}",
                   flag, said, table.file.string(), table.format, list_columns(table));
}

std::optional<size_t> find_named_column(const Table& table, const std::string& said) {
  const Indices all = all_but(table, {});
  const auto by_name = [&](const std::function<std::string(std::string_view)>& key) {
    return where(table, all, [&](const Column& c) { return key(c.name) == key(said); });
  };
  if (strip(said).empty()) return std::nullopt;
  Indices found = by_name([](std::string_view name) { return std::string(name); });
  if (found.empty()) found = by_name(fold);
  return only(found.empty() ? by_name(name_key) : found);
}

std::string column_titles(const Table& table, const Indices& columns) {
  std::string titles;
  for (const size_t column : columns) {
    titles +=
        fmt::format("{}column {}", titles.empty() ? "" : " and ", column_title(table, column));
  }
  return titles;
}

std::string list_columns(const Table& table) {
  constexpr size_t most_shown = 60;
  std::string list;
  for (size_t i = 0; i < std::min(table.columns.size(), most_shown); ++i) {
    const Profile& values = table.columns[i].profile;
    list += fmt::format("{}  {}: ", i > 0 ? "\n" : "", column_title(table, i));
    list += values.filled == 0
                ? "empty"
                : fmt::format("{}{}, such as {}",
                              values.distinct == Profile::most_distinct ? "at least " : "",
                              counted(values.distinct, "different value"), values.example);
  }
  if (table.columns.size() <= most_shown) return list;
  return fmt::format("{}\n  and {} more", list, table.columns.size() - most_shown);
}

Roles::Roles(const Table& table, const TableOptions& options)
    : file_(fmt::format("{} ({})", table.file.string(), table.format)),
      listing_(list_columns(table)) {
  for (const auto& said : options.missing) missing_.emplace_back(strip(said));
  for (const auto& said : options.text) text_.push_back(named_column(table, "--text", said));
  if (options.label) label_ = named_column(table, "--label", *options.label);
  if (label_ && std::ranges::contains(text_, *label_)) {
    throw UsageError("--label {}: that is the text column. Name another.", *options.label);
  }
  if (text_.empty()) {
    const Indices free = all_but(table, label_ ? Indices{*label_} : Indices{});
    const auto found = table.columns.size() == 1 ? only(free) : find_text(table, free);
    if (found) text_ = {*found};
  }
  if (!label_) label_ = find_label(table, all_but(table, text_));
}

std::string Roles::why_no_text() const {
  return fmt::format("It is not clear which column of {} holds the texts. Name it with --text:\n{}",
                     file_, listing_);
}

std::string Roles::why_no_label() const {
  return fmt::format(
      "It is not clear which column of {} holds the labels. Name it with --label, or add "
      "--separator if the columns are wrong:\n{}",
      file_, listing_);
}

std::string_view Roles::value(const Cell& cell) const {
  const std::string_view text = strip(cell.text);
  return std::ranges::contains(missing_, text) ? std::string_view() : text;
}

std::string Roles::text(const Row& row) const {
  std::string joined;
  for (const size_t column : text_) {
    const std::string_view piece = value(row.cells[column]);
    if (!joined.empty() && !piece.empty()) joined += ' ';
    joined += piece;
  }
  return joined;
}

std::string_view Roles::label(const Row& row) const {
  return label_ ? value(row.cells[*label_]) : std::string_view();
}

}  // namespace leanwatt::data
