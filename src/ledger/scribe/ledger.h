#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "core/json.h"

namespace leanwatt::ledger {

/// Another process holds the ledger's lock. The same call may succeed later.
class Locked : public Error {
 public:
  using Error::Error;
};

/// The ledger's disk is full. The same call may succeed later.
class Full : public Error {
 public:
  using Error::Error;
};

/// The SQLite file that holds every run, in a folder. All methods throw Error.
class Ledger {
 public:
  /// Creates the folder and the file where they are missing. `patience` is as below.
  Ledger(const std::filesystem::path& folder, int patience);
  ~Ledger();

  /// How many milliseconds a call waits for another process before it throws Locked.
  void set_patience(int patience);

  /// Whether this is still the file in `folder`: users delete and replace ledgers.
  [[nodiscard]] bool is_in(const std::filesystem::path& folder) const;

  struct Put {
    std::string_view table;
    const Json* rows;
  };
  /// As Scribe::put, all in one transaction.
  void put(const std::vector<Put>& puts);

  /// As Scribe::commit.
  void commit(const Json& tables);

  /// As Scribe::read. `send` gets the columns' names, and the cells of some rows, end to end.
  size_t read(std::string_view table, const Json& match, const Json& latest,
              const std::function<void(const Json& columns, Json cells)>& send) const;

  /// Marks as interrupted the runs that are said to be running, but whose process is `ended` or
  /// dead, or is out of sight and has long been silent.
  void close_abandoned_runs(std::string_view ended = "");

 private:
  struct Connection;
  std::unique_ptr<Connection> connection_;
};

}  // namespace leanwatt::ledger
