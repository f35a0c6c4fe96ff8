#include "jobs/labelling/archive.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/digest.h"
#include "data/unicode.h"
#include "energy/process_info.h"
#include "jobs/measure/run.h"

namespace leanwatt::jobs::labelling {
namespace {

const std::string& text_of(const Json& row, const char* column) {
  return row.at(column).get_ref<const std::string&>();
}

}  // namespace

Archive::Archive(std::filesystem::path folder, std::string name, uint64_t seed)
    : folder_(std::move(folder)), name_(std::move(name)), seed_(seed) {
  for (const Json& row : scribe_.rows(folder_, "labellings", {{"name", name_}})) {
    seed_ = static_cast<uint64_t>(row.at("seed").get<int64_t>());
    std::vector<ClassList::Class> classes;
    for (const Json& one : Json::parse(text_of(row, "classes"))) {
      classes.push_back({one.at("name"), one.at("earlier"), one.at("removed")});
    }
    classes_ = ClassList(std::move(classes));
  }
}

Bill Archive::earlier_cost(const std::string& run_name, const std::string& this_run) {
  Bill total;
  for (const Json& row : scribe_.rows(folder_, "runs", {{"name", run_name}, {"kind", "label"}})) {
    if (const Run run = from_row(row); run.id != this_run) total += run.bill;
  }
  return total;
}

void Archive::replay(const Corpus& corpus, ClassList& classes, Book& book,
                     std::vector<std::string>& notes) {
  std::vector<Json> rows = scribe_.rows(folder_, "labels", {{"labelling", name_}});
  if (rows.empty()) return point_to_others(corpus, notes);
  std::ranges::stable_sort(rows, {}, [](const Json& row) { return row.at("step").get<int64_t>(); });
  std::set<std::string> absent;
  for (const Json& row : rows) {
    last_step_ = row.at("step");
    const auto text = corpus.find(text_of(row, "text"));
    if (!text) {
      absent.insert(text_of(row, "text"));
      continue;
    }
    Entry entry{text_of(row, "request"),
                last_step_,
                Seconds{row.at("time").get<double>()},
                text_of(row, "person"),
                parse_action(text_of(row, "action")),
                *text};
    entry.choice = parse_choice(text_of(row, "chosen_by"));
    if (!row.at("class").is_null()) {
      entry.label = classes.find(text_of(row, "class"));
      if (!entry.label) entry.label = classes.admit(text_of(row, "class"));
    }
    book.apply(entry);
  }
  // A class may have been removed while its texts were not in the file.
  for (const size_t text : book.answered()) {
    for (const int label : book.find(text)->labels()) classes.admit(classes.name(label));
  }
  notes.push_back(fmt::format("Going on from {} answered earlier.",
                              data::counted(book.answered().size(), "text")));
  if (absent.empty()) return;
  notes.push_back(fmt::format(
      "The file no longer has {} answered earlier. Their labels are kept, and count again if the "
      "texts come back. Check --text if that is a surprise.",
      data::counted(absent.size(), "text")));
}

void Archive::point_to_others(const Corpus& corpus, std::vector<std::string>& notes) {
  std::map<std::string, std::set<size_t>> fitting;
  for (const Json& row : scribe_.rows(folder_, "labels", {{"action", "label"}})) {
    const auto text = corpus.find(text_of(row, "text"));
    if (text) fitting[text_of(row, "labelling")].insert(*text);
  }
  for (const auto& [name, texts] : fitting) {
    notes.push_back(fmt::format(
        "Under another name, the ledger has labels for {} of this file. To go on with those, add "
        "--name '{}'.",
        data::counted(texts.size(), "text"), name));
  }
}

void Archive::store(const ClassList& classes, std::span<Entry> entries, const Corpus& corpus) {
  Json list = Json::array();
  for (const auto& [name, earlier, removed] : classes.all()) {
    list.push_back({{"name", name}, {"earlier", earlier}, {"removed", removed}});
  }
  Json labels = Json::array();
  for (Entry& entry : entries) {
    entry.step = ++last_step_;
    entry.time = energy::calendar_now();
    labels.push_back({{"labelling", name_},
                      {"request", entry.request},
                      {"step", entry.step},
                      {"time", entry.time.value},
                      {"person", entry.person},
                      {"action", to_string(entry.action)},
                      {"text", format_id(corpus[entry.text].id)},
                      {"class", entry.label ? Json(classes.name(*entry.label)) : Json()},
                      {"chosen_by", to_string(entry.choice)}});
  }
  const Json labelling = {
      {"name", name_}, {"seed", static_cast<int64_t>(seed_)}, {"classes", list}};
  scribe_.commit(folder_, {{"labellings", labelling}, {"labels", labels}});
  classes_ = classes;
}

}  // namespace leanwatt::jobs::labelling
