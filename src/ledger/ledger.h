#pragma once

#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

#include "core/json.h"

namespace leanwatt::ledger {

/// The SQLite file that holds every run, in a folder. Rows are JSON objects keyed by column.
/// Never open one in a user's own process, where a second copy of SQLite may be at work: write
/// through jobs::Meter::record there. Use from one thread at a time.
class Ledger {
 public:
  /// Creates the folder and the file where they are missing. Throws Error.
  explicit Ledger(const std::filesystem::path& folder);
  ~Ledger();

  /// The file of the ledger in `folder`, whether or not it exists.
  static std::filesystem::path file(const std::filesystem::path& folder);

  /// Adds the row, or replaces the one with its key. An array of rows is one transaction.
  /// It survives the death of this process once the call returns. An object or an array in a
  /// column is stored as JSON text, and NaN as null.
  void put(std::string_view table, const Json& rows);

  /// The rows whose columns equal those of `match`, in the order of the table's key.
  [[nodiscard]] std::vector<Json> rows(std::string_view table, const Json& match) const;

 private:
  struct Connection;
  std::unique_ptr<Connection> connection_;
};

}  // namespace leanwatt::ledger
