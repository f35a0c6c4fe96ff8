#include "ledger/scribe.h"

#include <unistd.h>

#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/messages.h"
#include "ledger/launch.h"
#include "ledger/owner.h"

namespace leanwatt::ledger {
namespace {

constexpr int most_launches = 5;
constexpr int reading_milliseconds = 120'000;

/// One object serves all rows, so that its keys are made once.
void visit_rows(const Json& columns, Json& cells, const Scribe::Visitor& visit) {
  Json row = Json::object();
  for (const Json& column : columns) row[column.get_ref<const std::string&>()];
  for (auto cell = cells.begin(); cell != cells.end();) {
    for (Json& value : row) value = std::move(*cell++);
    visit(row);
  }
}

}  // namespace

Scribe::Scribe() : owner_(process_identity(getpid())) {}

void Scribe::warn(const std::string& problem) {
  if (!warned_.insert(problem).second) return;
  print_to_stderr("leanwatt: {}\n", problem);
}

bool Scribe::send(const Json& message) {
  if (wire_ && wire_->send(message)) return true;
  wire_.reset();
  unanswered_ = 0;
  try {
    if (++launches_ > most_launches) return false;
    wire_ = std::make_unique<Wire>(launch_scribe(owner_));
  } catch (const std::system_error& error) {
    warn(fmt::format("the ledger's writer cannot start ({}), so nothing is recorded.",
                     error.what()));
    return false;
  }
  return wire_->send(message);
}

Json Scribe::answer(int milliseconds, const Visitor& visit) {
  while (std::optional<Json> message = wire_->receive(milliseconds)) {
    if (message->at(0) == "warning") {
      warn(message->at(1));
    } else if (message->at(0) == "some") {
      if (visit && unanswered_ == 1) visit_rows(message->at(1), message->at(2), visit);
    } else if (--unanswered_ == 0) {
      return std::move(*message);
    }
  }
  return nullptr;
}

void Scribe::put(const std::filesystem::path& folder, std::string_view table, Json rows) {
  Json message = Json::array({"put", folder.native(), table});
  message.push_back(std::move(rows));
  unsynced_ = true;
  if (!send(message)) warn("the ledger's writer is not running, so some records are missing.");
}

void Scribe::check() {
  if (wire_) answer(0);
}

void Scribe::sync() {
  if (unanswered_ > 0) check();
  // A scribe that is already late is not waited for again.
  if (!wire_ || unanswered_ > 0 || !std::exchange(unsynced_, false)) return;
  if (!send(Json::array({"sync"}))) return;
  ++unanswered_;
  if (!answer(Wire::patience_milliseconds).is_null()) return;
  warn(wire_->ended() ? "the ledger's writer has ended, so some records may be missing."
                      : "the ledger's disk does not answer. Records are written when it does.");
}

Json Scribe::ask(const Json& question, int milliseconds, const std::filesystem::path& folder,
                 std::string_view treated, const Visitor& visit) {
  Json reply;
  if (send(question)) {
    ++unanswered_;
    reply = answer(milliseconds, visit);
  }
  if (reply.is_null()) {
    throw Error("{} cannot be {}: {} does not answer.", ledger_file(folder).string(), treated,
                scribe_name);
  }
  if (reply[0] == "failed") throw Error("{}", reply[1].get<std::string>());
  return reply;
}

void Scribe::commit(const std::filesystem::path& folder, const Json& tables) {
  launches_ = 0;  // The caller decides when to give up.
  ask(Json::array({"commit", folder.native(), tables}), Wire::patience_milliseconds, folder,
      "written");
}

size_t Scribe::read(const std::filesystem::path& folder, std::string_view table, const Json& match,
                    const Visitor& visit, std::optional<size_t> latest) {
  std::error_code unknown;
  if (!wire_ && !std::filesystem::exists(ledger_file(folder), unknown) && !unknown) return 0;
  const Json question =
      Json::array({"rows", folder.native(), table, match, latest ? Json(*latest) : Json()});
  // After a visitor has failed, the rest is still taken, or the scribe could not go on.
  std::exception_ptr failure;
  const auto visit_all = [&](const Json& row) {
    try {
      if (!failure) visit(row);
    } catch (...) {
      failure = std::current_exception();
    }
  };
  const Json reply = ask(question, reading_milliseconds, folder, "read", visit_all);
  if (failure) std::rethrow_exception(failure);
  return reply[1];
}

std::vector<Json> Scribe::rows(const std::filesystem::path& folder, std::string_view table,
                               const Json& match) {
  std::vector<Json> found;
  read(folder, table, match, [&](const Json& row) { found.push_back(row); });
  return found;
}

}  // namespace leanwatt::ledger
