#include "jobs/labelling/cards.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ranges>

#include "core/digest.h"

namespace leanwatt::jobs::labelling {
namespace {

constexpr size_t longest_text = 100'000;
constexpr size_t page_size = 30;

Json page(const Project& project, std::span<const size_t> texts, size_t offset, auto&& describe) {
  Json cards = Json::array();
  for (const size_t text :
       texts.subspan(std::min(offset, texts.size())) | std::views::take(page_size)) {
    Json one = card(project.corpus(), text);
    if (const Sheet* sheet = project.labels().book.find(text)) describe(*sheet, one);
    cards.push_back(std::move(one));
  }
  return {{"cards", std::move(cards)}, {"total", texts.size()}};
}

std::optional<int> label_for(const Sheet& sheet, const std::string& person) {
  if (sheet.ruling) return sheet.ruling->label;
  if (const Sheet::Answer* own = sheet.answer_of(person)) return own->label;
  return sheet.in_file.size() == 1 ? std::optional(sheet.in_file[0]) : std::nullopt;
}

Json own_page(const Project& project, std::span<const size_t> texts, size_t offset,
              const std::string& person) {
  return page(project, texts, offset, [&](const Sheet& sheet, Json& one) {
    const auto label = label_for(sheet, person);
    if (label) one["class"] = project.labels().classes.name(*label);
    one["answered"] = sheet.answer_of(person) != nullptr;
    if (sheet.ruling) one["settled_by"] = sheet.ruling->person;
  });
}

}  // namespace

Json card(const Corpus& corpus, size_t text) {
  const Corpus::Text& own = corpus[text];
  return {{"id", format_id(own.id)},
          {"text", own.text.substr(0, longest_text)},
          {"cut", own.text.size() > longest_text},
          {"rows", own.rows},
          {"context", own.context}};
}

Json history(const Project& project, const std::string& person, std::string_view only,
             size_t offset) {
  const auto& [classes, book] = project.labels();
  const auto wanted = only.empty() ? std::nullopt : classes.find(only);
  std::vector<size_t> texts;
  for (const size_t text : book.answered()) {
    const Sheet& sheet = *book.find(text);
    if (sheet.answer_of(person) != nullptr && (!wanted || label_for(sheet, person) == wanted)) {
      texts.push_back(text);
    }
  }
  std::ranges::sort(texts, std::greater{},
                    [&](size_t text) { return book.find(text)->answer_of(person)->step; });
  return own_page(project, texts, offset, person);
}

Json results(const Project& project, const std::string& person, std::vector<size_t> found,
             size_t offset) {
  const Book& book = project.labels().book;
  std::erase_if(found, [&](size_t text) {
    const Sheet* sheet = book.find(text);
    return sheet != nullptr && !sheet->answers.empty() && sheet->answer_of(person) == nullptr;
  });
  std::ranges::stable_partition(found, [&](size_t text) { return book.find(text) == nullptr; });
  return own_page(project, found, offset, person);
}

Json disagreements(const Project& project, size_t offset) {
  const auto& [classes, book] = project.labels();
  std::vector<size_t> texts;
  for (const auto& [text, sheet] : book.sheets()) {
    if (sheet.is_disputed()) texts.push_back(text);
  }
  return page(project, texts, offset, [&](const Sheet& sheet, Json& one) {
    Json& answers = one["answers"];
    for (const Sheet::Answer& answer : sheet.answers) {
      if (!answer.label) continue;
      answers.push_back({{"person", answer.person}, {"class", classes.name(*answer.label)}});
    }
    if (!answers.empty()) return;
    for (const int label : sheet.in_file) {
      answers.push_back({{"person", nullptr}, {"class", classes.name(label)}});
    }
  });
}

}  // namespace leanwatt::jobs::labelling
