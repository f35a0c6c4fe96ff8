#include "jobs/labelling/desk.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <random>
#include <ranges>

#include "core/error.h"
#include "data/unicode.h"
#include "jobs/labelling/cards.h"
#include "jobs/labelling/coach.h"
#include "jobs/labelling/overview.h"

namespace leanwatt::jobs::labelling {
namespace {

std::string name_in(const Json& request, const char* key, std::string_view what) {
  return checked_name(request.at(key).get<std::string>(), what);
}

}  // namespace

Desk::Desk(Project& project) : board_(project) {
  // A page that outlives a restart must not take this run's versions for the last one's.
  board_.version += uint64_t{std::random_device{}()} << 20U;
  coach_ = std::jthread(coach, std::ref(board_));
}

void Desk::close() {
  std::unique_lock lock(board_.mutex);
  board_.is_closed = true;
  board_.announce();
  std::jthread finisher = std::move(finisher_);
  std::jthread coaching = std::move(coach_);
  lock.unlock();
}

Json Desk::introduction() {
  const Project& project = *board_.project;
  const Options& options = project.options();
  return {{"id", board_.project->claim().id()},
          {"file", options.data.filename().string()},
          {"context", project.corpus().context_names()},
          {"shows_context", !options.context.empty()},
          {"overlap", options.overlap},
          {"format", usual_format(options)},
          {"notes", project.notes()}};
}

Json Desk::watch(uint64_t since) {
  std::unique_lock lock(board_.mutex);
  board_.changed.wait_for(lock, std::chrono::minutes(1),
                          [&] { return board_.version != since || board_.is_closed; });
  Json all = overview(board_);
  const Finishing& finishing = board_.finishing;
  all["version"] = board_.version;
  all["learning"] = board_.is_learning;
  all["troubles"] = board_.troubles;
  all["finishing"] = {{"running", finishing.is_running},
                      {"stage", finishing.stage},
                      {"share", finishing.share},
                      {"error", finishing.error}};
  return all;
}

Entry Desk::entry_of(const Json& answer) const {
  const auto& [classes, book] = board_.project->labels();
  const auto text = board_.project->corpus().find(answer.at("text").get<std::string>());
  if (!text) throw UsageError("Its text is no longer in the file.");
  Entry entry{.request = name_in(answer, "request", "a request"),
              .person = book.known_as(name_in(answer, "person", "a person")),
              .action = parse_action(answer.at("action").get<std::string>()),
              .text = *text};
  if (entry.action == Action::label || entry.action == Action::settle) {
    entry.label = classes.require(answer.at("class").get<std::string>());
  }
  if (entry.action == Action::settle && book.find(*text) == nullptr) {
    throw UsageError("Its text has no labels to settle.");
  }
  entry.choice =
      answer.value("searched", false) ? Choice::search : board_.dealer.choice(*text, entry.person);
  if (entry.action == Action::settle) entry.choice = book.find(*text)->choice;
  return entry;
}

Json Desk::answer(const Json& request) {
  const std::string seat = name_in(request, "seat", "a page");
  const std::string person = name_in(request, "person", "a person");
  Project& project = *board_.project;
  std::vector<size_t> held;
  for (const Json& id : request.at("hand")) {
    if (const auto text = project.corpus().find(id.get<std::string>())) held.push_back(*text);
  }

  const std::scoped_lock lock(board_.mutex);
  std::vector<Entry> entries;
  Json refused = Json::array();
  for (const Json& answer : request.at("answers")) {
    const std::string id = answer.at("request");
    if (project.labels().book.has_seen(id) || std::ranges::contains(entries, id, &Entry::request)) {
      continue;
    }
    try {
      entries.push_back(entry_of(answer));
    } catch (const UsageError& error) {
      refused.push_back(fmt::format("An answer was not saved. {}", error.what()));
    }
  }
  if (const size_t count = entries.size(); count > 0) {
    project.record(std::move(entries));
    board_.edits += count;
    board_.is_learning = true;
    board_.announce();
  }
  Json hand = Json::array();
  for (const size_t text : board_.dealer.deal(seat, project.labels().book.known_as(person), held)) {
    hand.push_back(card(project.corpus(), text));
  }
  board_.changed.notify_all();  // The stock may be low.
  return {{"hand", std::move(hand)}, {"refused", std::move(refused)}};
}

Json Desk::edit_class(const Json& request) {
  const std::string action = request.at("action");
  const std::string name = request.at("name");
  const std::scoped_lock lock(board_.mutex);
  ClassList classes = board_.project->labels().classes;
  if (action == "add") {
    classes.add(name);
  } else if (action == "rename") {
    classes.rename(classes.require(name), request.at("to").get<std::string>());
  } else if (action == "remove") {
    const int number = classes.require(name);
    const auto has_it = [&](const Sheet& sheet) {
      return std::ranges::contains(sheet.labels(), number) ||
             std::ranges::contains(sheet.in_file, number) ||
             std::ranges::contains(sheet.answers, number, &Sheet::Answer::label);
    };
    if (std::ranges::any_of(board_.project->labels().book.sheets() | std::views::values, has_it)) {
      throw UsageError("{} has labels, so it stays. Correct those first.", data::excerpt(name));
    }
    classes.remove(number);
  } else {
    throw UsageError("{} is not one of add, rename, remove.", data::excerpt(action));
  }
  board_.project->set_classes(std::move(classes));
  ++board_.edits;
  board_.is_learning = true;
  board_.announce();
  return Json::object();
}

Json Desk::list(const Json& request) {
  const Project& project = *board_.project;
  const std::string list = request.at("list");
  const std::string query = request.value("query", "");
  const size_t offset = request.value("offset", 0UL);
  std::vector<size_t> found;
  if (list == "search") found = project.corpus().search(query);

  const std::scoped_lock lock(board_.mutex);
  const std::string person = project.labels().book.known_as(name_in(request, "person", "a person"));
  if (list == "search") return results(project, person, std::move(found), offset);
  if (list == "history") return history(project, person, query, offset);
  if (list == "disagreements") return disagreements(project, offset);
  throw UsageError("{} is not one of search, history, disagreements.", data::excerpt(list));
}

}  // namespace leanwatt::jobs::labelling
