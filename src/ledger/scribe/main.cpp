// leanwatt-scribe: does the ledger's SQL for the one process that started it. See ledger/scribe.h.

#include <unistd.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <span>

#include "energy/kernel_files.h"
#include "energy/process_info.h"
#include "ledger/scribe.h"
#include "ledger/scribe/ledger.h"

namespace leanwatt::ledger {
namespace {

using energy::steady_now;

constexpr int patience_milliseconds = 2000;
/// A job goes on without its rows being written, but not without those that it asks for.
constexpr int reading_patience_milliseconds = 30'000;
/// Rows wait this long for others to share their transaction.
constexpr Seconds gathering{0.02};
constexpr Seconds retry_gap{0.25};
/// The ledger is closed after this long without work.
constexpr int idle_milliseconds = 10'000;
/// How long a locked ledger is waited for once our process has ended.
constexpr Seconds last_patience{600};
constexpr size_t burst = 8;
constexpr size_t most_waiting = 50'000;

class Desk {
 public:
  void serve() {
    while (!wire_.ended()) {
      const int until_due = std::max(static_cast<int>((due_ - steady_now()).value * 1e3) + 1, 0);
      const bool idle = waiting_.empty();
      const bool in_burst = !held_up_ && std::min(count_, unasked_) > burst;
      auto message = wire_.receive(in_burst  ? 0
                                   : !idle   ? until_due
                                   : ledger_ ? idle_milliseconds
                                             : -1);
      // Being woken for each row of a burst would cost both processes more than the row itself.
      if (!message && in_burst) usleep(1000);
      if (message) handle(std::move(*message));
      if (!message && idle && !wire_.ended()) ledger_.reset();
      if (steady_now() >= due_) write();
    }
  }

  void finish(std::string_view owner) {
    const Seconds end = steady_now() + last_patience;
    do {
      locked_ = false;
      write();
    } while (locked_ && steady_now() < end);
    for (const std::string& folder : folders_) {
      try {
        if (std::filesystem::exists(ledger_file(folder))) open(folder).close_abandoned_runs(owner);
      } catch (const std::exception&) {
        continue;  // Nobody is left to tell, and the next reader closes them.
      }
    }
  }

 private:
  /// The puts for one folder, in their order.
  struct Queue {
    std::vector<Json> puts;
    bool found_no_room = false;
  };

  void handle(Json message) {
    reading_ = message[0] == "rows";
    unasked_ = message[0] == "put" ? unasked_ + 1 : 0;
    if (unasked_ > 0) {
      if (waiting_.empty()) due_ = steady_now() + gathering;
      if (count_ == most_waiting) {
        return warn("the ledger has been held up for too long, and new records are dropped.");
      }
      ++count_;
      Queue& queue = waiting_[message[1].get<std::string>()];
      return queue.puts.push_back(std::move(message));
    }
    write();
    wire_.send(message[0] == "rows"     ? read(message[1], message[2], message[3], message[4])
               : message[0] == "commit" ? commit(message[1], message[2])
                                        : Json::array({"done"}));
    reading_ = false;
  }

  Ledger& open(const std::string& folder) {
    // Once a lock is known to be held for long, only a reader is kept waiting for it again.
    const int patience = reading_  ? reading_patience_milliseconds
                         : locked_ ? 0
                                   : patience_milliseconds;
    if (!ledger_ || !ledger_->is_in(folder)) {
      ledger_.reset();
      ledger_ = std::make_unique<Ledger>(folder, patience);
    }
    ledger_->set_patience(patience);
    return *ledger_;
  }

  void write() {
    bool locked = false;
    for (auto entry = waiting_.begin(); entry != waiting_.end();) {
      try {
        drain(entry->first, entry->second);
        entry = waiting_.erase(entry);
        continue;
      } catch (const Locked& error) {
        warn(fmt::format("{} Records are written when it is free.", error.what()));
        locked = true;
      } catch (const Full& error) {
        warn(
            fmt::format("{} The work goes on, and is recorded only if room is made before it ends.",
                        error.what()));
        entry->second.found_no_room = true;
      }
      ++entry;
    }
    locked_ = locked;
    held_up_ = !waiting_.empty();
    if (held_up_) due_ = steady_now() + retry_gap;
  }

  /// Throws Locked or Full, and keeps what is left.
  void drain(const std::string& folder, Queue& queue) {
    while (!queue.puts.empty()) {
      // One put shows whether there is room again, however many wait.
      const auto batch = std::span(queue.puts).first(queue.found_no_room ? 1 : queue.puts.size());
      std::vector<Ledger::Put> puts;
      for (const Json& put : batch) puts.push_back({put[2].get_ref<const std::string&>(), &put[3]});
      try {
        open(folder).put(puts);
        folders_.insert(folder);
      } catch (const Locked&) {
        throw;
      } catch (const Full&) {
        throw;
      } catch (const std::exception& error) {
        warn(fmt::format("{} The work goes on, but is not recorded.", error.what()));
      }
      queue.found_no_room = false;
      queue.puts.erase(queue.puts.begin(), queue.puts.begin() + std::ssize(puts));
      count_ -= puts.size();
    }
  }

  Json commit(const std::string& folder, const Json& tables) {
    try {
      open(folder).commit(tables);
      return Json::array({"done"});
    } catch (const std::exception& error) {
      ledger_.reset();  // A fresh connection sees a disk that has been mended.
      return Json::array({"failed", error.what()});
    }
  }

  Json read(const std::string& folder, const std::string& table, const Json& match,
            const Json& latest) {
    const auto send = [&](const Json& columns, Json cells) {
      Json some = Json::array({"some", columns});
      some.push_back(std::move(cells));
      if (!wire_.send(some)) throw Error("the ledger's rows were not taken in time.");
    };
    try {
      if (!std::filesystem::exists(ledger_file(folder))) return Json::array({"done", 0});
      Ledger& ledger = open(folder);
      if (table == "runs") {
        ledger.set_patience(patience_milliseconds);
        ledger.close_abandoned_runs();
        ledger.set_patience(reading_patience_milliseconds);
      }
      return Json::array({"done", ledger.read(table, match, latest, send)});
    } catch (const std::exception& error) {
      return Json::array({"failed", error.what()});
    }
  }

  void warn(const std::string& problem) {
    if (warned_.insert(problem).second) wire_.send(Json::array({"warning", problem}));
  }

  Wire wire_{STDIN_FILENO};
  std::unique_ptr<Ledger> ledger_;
  std::map<std::string, Queue> waiting_;
  /// Of the puts that wait.
  size_t count_ = 0;
  Seconds due_;
  bool locked_ = false;
  bool reading_ = false;
  /// Some puts wait for a lock or for room.
  bool held_up_ = false;
  /// Messages since the last question.
  size_t unasked_ = 0;
  std::set<std::string> folders_;
  std::set<std::string> warned_;
};

}  // namespace
}  // namespace leanwatt::ledger

int main(int argc, char** argv) {
  if (argc != 2 || isatty(STDIN_FILENO) != 0) {
    std::fputs("leanwatt-scribe writes the ledger for leanwatt, which starts it itself.\n", stderr);
    return 2;
  }
  // It must keep none of the user's pipes, files or folders open.
  for (const std::string& name : leanwatt::energy::list_folder("/proc/self/fd")) {
    if (std::stoi(name) > STDERR_FILENO) close(std::stoi(name));
  }
  std::filesystem::current_path("/");
  leanwatt::ledger::Desk desk;
  desk.serve();
  desk.finish(argv[1]);
}
