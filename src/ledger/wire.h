#pragma once

#include <optional>
#include <string>

#include "core/json.h"

namespace leanwatt::ledger {

/// One end of the socket between a process and its scribe. A message is its size, then a JSON array
/// as MessagePack, which keeps every double and every byte of text as it is.
///
///     to the scribe                             its answer
///     ["put", folder, table, rows]              none
///     ["sync"]                                  ["done"]
///     ["commit", folder, {table: rows}]         ["done"] or ["failed", why]
///     ["rows", folder, table, match, latest]    ["done", count] or ["failed", why]
///
/// The rows come before their answer, as any number of ["some", columns, cells].
/// At any time the scribe may send ["warning", why].
class Wire {
 public:
  /// Takes the socket over.
  explicit Wire(int socket) : socket_(socket) {}
  ~Wire();
  Wire(const Wire&) = delete;
  Wire& operator=(const Wire&) = delete;

  /// False if the other end is gone, or has read nothing for `patience_milliseconds`.
  bool send(const Json& message);

  /// The next message. Empty if none arrives in time, or once ended(). -1 waits for ever.
  std::optional<Json> receive(int milliseconds);
  [[nodiscard]] bool ended() const { return ended_; }

  static constexpr int patience_milliseconds = 10'000;

 private:
  [[nodiscard]] bool await(short event, int milliseconds) const;

  int socket_;
  std::string received_;
  size_t taken_ = 0;
  bool ended_ = false;
};

}  // namespace leanwatt::ledger
