#include "jobs/labelling/corpus.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <ranges>

#include "core/digest.h"
#include "core/error.h"
#include "core/text.h"
#include "data/unicode.h"
#include "jobs/labelling/columns.h"
#include "jobs/modelling/chunks.h"

namespace leanwatt::jobs::labelling {
namespace {

constexpr size_t longest_context = 1000;

/// Folded, with one space for each run of white space.
std::string plain(std::string_view text) {
  std::string folded = data::fold(text);
  size_t kept = 0;
  for (size_t i = 0; i < folded.size(); ++i) {
    const bool is_no_break = folded[i] == '\xc2' && folded[i + 1] == '\xa0';
    if (is_no_break) ++i;
    const char c = is_no_break || static_cast<unsigned char>(folded[i]) < ' ' ? ' ' : folded[i];
    if (c != ' ' || (kept > 0 && folded[kept - 1] != ' ')) folded[kept++] = c;
  }
  folded.resize(kept);
  return folded;
}

}  // namespace

uint64_t text_id(std::string_view text) { return digest(plain(text)); }

Corpus::Corpus(const Options& options, ClassList& classes, std::vector<std::string>& notes) {
  const data::Dataset dataset(options.data, options.table);
  const std::string file = options.data.string();
  if (dataset.images()) throw UsageError("{} holds images. Give a table of texts.", file);
  dataset.require_text();
  notes.append_range(dataset.notes());
  for (const data::Column& column : dataset.table().columns) column_names_.push_back(column.name);
  text_columns_ = dataset.roles().text_columns();
  label_column_ = starting_column(dataset, options, classes, notes);
  const std::vector<size_t> context = context_columns(dataset, options, label_column_);
  const std::vector<data::Column> named = columns_of(dataset);
  for (const size_t column : context) context_names_.push_back(named[column].name);

  read(dataset, context, classes);
  if (texts_.empty()) throw UsageError("{} has no row with a text. Check --text.", file);
  if (rows_ < dataset.size()) {
    notes.push_back(
        fmt::format("Left out {} without a text.", data::counted(dataset.size() - rows_, "row")));
  }
}

void Corpus::read(const data::Dataset& dataset, std::span<const size_t> context,
                  ClassList& classes) {
  const data::Roles& roles = dataset.roles();
  by_id_.reserve(dataset.size());
  const auto source = dataset.table().read();
  for (data::Row row; source->next(row);) {
    std::string text = roles.text(row);
    if (text.empty()) continue;
    ++rows_;
    std::string searchable = plain(text);
    const auto [place, is_new] = by_id_.try_emplace(digest(searchable), texts_.size());
    if (is_new) {
      searchable_.push_back(std::move(searchable));
      Text& added = texts_.emplace_back(std::move(text), place->first);
      for (const size_t column : context) {
        added.context.emplace_back(row.cells[column].text, 0, longest_context);
      }
    } else {
      ++texts_[place->second].rows;
    }
    if (!label_column_ || roles.label(row).empty()) continue;
    std::vector<int>& labels = texts_[place->second].labels;
    const int label = classes.admit(roles.label(row));
    if (!std::ranges::contains(labels, label)) labels.push_back(label);
  }
}

std::optional<size_t> Corpus::find(uint64_t id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<size_t> Corpus::find(std::string_view id) const {
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(id.begin(), id.end(), number, 16);
  return error == std::errc{} && end == id.end() ? find(number) : std::nullopt;
}

std::vector<size_t> Corpus::search(std::string_view query) const {
  constexpr size_t longest_query = 500;
  if (query.size() > longest_query) throw UsageError("That search is too long. Use a few words.");
  const std::string folded = plain(query);
  std::vector<std::string_view> terms;
  for (const auto [number, piece] : std::views::enumerate(split(folded, '"'))) {
    terms.append_range(number % 2 == 1 ? std::vector{piece} : split(piece, ' '));
  }
  std::erase_if(terms, [](std::string_view term) { return trim(term).empty(); });
  std::vector<size_t> found;
  for (size_t text = 0; text < size() && !terms.empty(); ++text) {
    const std::string& body = searchable_[text];
    const auto is_held = [&](std::string_view term) {
      return memmem(body.data(), body.size(), term.data(), term.size()) != nullptr;
    };
    if (std::ranges::all_of(terms, is_held)) found.push_back(text);
  }
  return found;
}

}  // namespace leanwatt::jobs::labelling
