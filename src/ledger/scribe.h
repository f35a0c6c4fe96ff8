#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/json.h"
#include "ledger/wire.h"

namespace leanwatt::ledger {

/// The scribe's executable, and its name in /proc. Never stop one: it may hold the ledger's lock.
inline constexpr std::string_view scribe_name = "leanwatt-scribe";

/// The file of the ledger in `folder`, whether or not it exists.
inline std::filesystem::path ledger_file(const std::filesystem::path& folder) {
  return folder / "ledger.db";
}

/// Reads and writes ledgers through a process of its own, which starts on first use and ends after
/// this one. So SQLite's locks never meet a second copy of SQLite or a fork, a slow disk holds up
/// nobody, and what was sent survives kill -9. Rows are JSON objects keyed by column, and folders
/// are absolute. Use from one thread at a time.
class Scribe {
 public:
  Scribe();

  /// Adds the row, or replaces the one with its key. An array of rows is one transaction. An object
  /// or an array in a column is stored as JSON text, and NaN as null. It does not wait, and never
  /// throws: each cause of failure is reported once on stderr.
  void put(const std::filesystem::path& folder, std::string_view table, Json rows);

  /// Stores the rows of `tables`, an object keyed by table, all or none, so that they survive a
  /// power cut. Throws Error if that is not certain; they may still be stored later.
  void commit(const std::filesystem::path& folder, const Json& tables);

  /// Waits until all that was put is stored, or known to be held up.
  void sync();

  /// Reports the failures that have come to light. It does not wait.
  void check();

  /// It must not use the scribe, and the row lasts only as long as the call.
  using Visitor = std::function<void(const Json& row)>;

  /// Visits the rows whose columns equal those of `match`, or are among them where it has an array,
  /// in the order of the table's key; with `latest`, only so many that `started` last. Gives how
  /// many match in all: none if there is no such ledger or table. Throws Error.
  size_t read(const std::filesystem::path& folder, std::string_view table, const Json& match,
              const Visitor& visit, std::optional<size_t> latest = std::nullopt);
  /// All that read() visits.
  [[nodiscard]] std::vector<Json> rows(const std::filesystem::path& folder, std::string_view table,
                                       const Json& match);

  /// In the child of a fork: lets go of the parent's scribe.
  void disown() { wire_.reset(); }

  /// For the `process` column: the scribe marks such runs as interrupted if they outlive us.
  [[nodiscard]] const std::string& owner() const { return owner_; }

 private:
  bool send(const Json& message);
  /// The answer to the last question, or null.
  Json answer(int milliseconds, const Visitor& visit = {});
  /// Sends `question`, and gives its answer. Throws Error, which says that the ledger in `folder`
  /// cannot be `treated`.
  Json ask(const Json& question, int milliseconds, const std::filesystem::path& folder,
           std::string_view treated, const Visitor& visit = {});
  void warn(const std::string& problem);

  std::string owner_;
  std::unique_ptr<Wire> wire_;
  int launches_ = 0;
  int unanswered_ = 0;
  bool unsynced_ = false;
  std::set<std::string> warned_;
};

}  // namespace leanwatt::ledger
