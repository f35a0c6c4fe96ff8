#include "ledger/scribe/ledger.h"

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/ranges.h>
#include <sqlite3.h>

#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>
#include <thread>

#include "core/files.h"
#include "core/json_dump.h"
#include "energy/process_info.h"
#include "ledger/owner.h"
#include "ledger/scribe.h"
#include "ledger/scribe/folder.h"
#include "ledger/scribe/schema.h"

namespace leanwatt::ledger {
namespace {

/// A living meter writes every few seconds.
constexpr Seconds longest_silence{300};

/// SQLite often says no more than "disk I/O error" or "unable to open database file".
[[noreturn]] void fail(const std::filesystem::path& folder, const char* action,
                       const SQLite::Exception& failure) {
  const std::string file = ledger_file(folder);
  const int code = failure.getErrorCode();
  if (code == SQLITE_BUSY) throw Locked("{} is locked by another process.", file);
  const bool is_vague = code == SQLITE_IOERR || code == SQLITE_CANTOPEN;
  if (code == SQLITE_FULL || (is_vague && is_disk_full(folder))) {
    throw Full("{} cannot be {}: its disk is full.", file, action);
  }
  const bool is_barred = (is_vague || code == SQLITE_READONLY) && is_read_only(folder);
  throw Error("{} cannot be {}: {}.", file, action,
              is_barred ? "its folder is read-only" : failure.what());
}

std::string identifier(std::string_view name) {
  if (name.contains('`')) throw Error("'{}' cannot name a table or a column.", name);
  return fmt::format("`{}`", name);
}

void bind_all(SQLite::Statement& statement, const Json& row) {
  int index = 0;
  for (const Json& value : row) {
    ++index;
    if (value.is_null()) {
      statement.bind(index);
    } else if (value.is_string()) {
      statement.bind(index, value.get_ref<const std::string&>());
    } else if (value.is_number_float()) {
      statement.bind(index, value.get<double>());
    } else if (value.is_structured()) {
      statement.bind(index, dump(value));
    } else {
      statement.bind(index, value.is_boolean() ? int64_t{value.get<bool>()} : value.get<int64_t>());
    }
  }
}

Json cell_of(const SQLite::Column& column) {
  const int type = column.getType();
  if (type == SQLITE_INTEGER) return column.getInt64();
  if (type == SQLITE_FLOAT) return column.getDouble();
  return type == SQLITE_TEXT ? Json(column.getString()) : Json();
}

/// With a parameter for each of its columns.
std::string condition_of(const Json& match) {
  std::string sql = "true";
  for (const auto& cell : match.items()) {
    const char* test = cell.value().is_array() ? "IN (SELECT value FROM json_each(?))" : "IS ?";
    sql += fmt::format(" AND {} {}", identifier(cell.key()), test);
  }
  return sql;
}

}  // namespace

struct Ledger::Connection {
  SQLite::Database database;
  std::map<std::string, SQLite::Statement> inserts;
  std::filesystem::path home;
  int patience;
  /// Every transaction waits for the disk.
  bool is_durable = false;

  Connection(const std::filesystem::path& folder, int milliseconds)
      : database(uri_of(folder), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE | SQLite::OPEN_URI,
                 milliseconds),
        home(folder),
        patience(milliseconds) {
    sqlite3_db_config(database.getHandle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
    const int found = version();
    if (found > format_version) {
      throw Error(
          "{} has format {}, and this leanwatt knows formats up to {}. Upgrade leanwatt, or choose "
          "another folder with --dir.",
          ledger_file(folder).string(), found, format_version);
    }
    // Once a network host has left WAL, the file's own host must not go back to it.
    const bool local = is_local(folder);
    if (!local) set_journal("DELETE");
    if (found == 0) {
      database.exec("PRAGMA synchronous = OFF");  // There is nothing to lose yet.
      if (local) set_journal("WAL");
    }
    if (found < format_version && sqlite3_db_readonly(database.getHandle(), "main") == 0) upgrade();
    // Each process reads the whole log as it opens, so the log is kept short.
    database.exec("PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 128");
  }

  int version() { return database.execAndGet("PRAGMA user_version").getInt(); }

  /// This pragma ignores the busy timeout.
  void set_journal(const std::string& mode) {
    const std::string pragma = "PRAGMA journal_mode = " + mode;
    for (int waited = 0; waited < patience; waited += 5) {
      if (database.tryExec(pragma) != SQLITE_BUSY) return;
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    database.exec(pragma);
  }

  void upgrade() {
    SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
    for (int step = version(); step < format_version; ++step) {
      database.exec(fmt::format("{} PRAGMA user_version = {}", schema_steps.at(step), step + 1));
    }
    transaction.commit();
  }

  SQLite::Statement& insertion(std::string_view table, const Json& row) {
    const auto& cells = row.get_ref<const Json::object_t&>();
    std::string shape(table);
    for (const auto& cell : cells) (shape += '`') += cell.first;
    if (const auto known = inserts.find(shape); known != inserts.end()) return known->second;
    std::vector<std::string> columns;
    columns.reserve(cells.size());
    for (const auto& cell : cells) columns.push_back(identifier(cell.first));
    const std::string sql =
        fmt::format("REPLACE INTO {}({}) VALUES({})", identifier(table), fmt::join(columns, ","),
                    fmt::join(std::string(columns.size(), '?'), ","));
    return inserts.try_emplace(shape, database, sql).first->second;
  }

  void insert(std::string_view table, const Json& row) {
    SQLite::Statement& statement = insertion(table, row);
    statement.tryReset();
    bind_all(statement, row);
    statement.exec();
  }

  std::vector<std::string> key(std::string_view table) {
    SQLite::Statement query(database, "SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk");
    query.bind(1, std::string(table));
    std::vector<std::string> columns;
    while (query.executeStep()) columns.push_back(identifier(query.getColumn(0).getText()));
    return columns;
  }
};

Ledger::Ledger(const std::filesystem::path& folder, int patience) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (is_lack_of_room(error.value())) {
    throw Full("the folder {} cannot be made: its disk is full.", folder.string());
  }
  if (error) throw Error("the folder {} cannot be made: {}.", folder.string(), error.message());
  if (!is_local(folder) && !is_read_only(folder)) check_locks(folder);
  try {
    connection_ = std::make_unique<Connection>(folder, patience);
  } catch (const SQLite::Exception& failure) {
    fail(folder, "opened", failure);
  }
}

Ledger::~Ledger() {
  if (!is_in(connection_->home)) return;
  // This holds up no other process, and leaves a ledger.db that is whole without its log.
  sqlite3* handle = connection_->database.getHandle();
  int frames = 0;
  sqlite3_wal_checkpoint_v2(handle, nullptr, SQLITE_CHECKPOINT_PASSIVE, &frames, nullptr);
  // Processes that each write once never restart the log. Doing it here costs the next an fsync.
  if (frames < 64) return;
  sqlite3_busy_timeout(handle, 0);
  sqlite3_wal_checkpoint_v2(handle, nullptr, SQLITE_CHECKPOINT_TRUNCATE, nullptr, nullptr);
}

void Ledger::set_patience(int patience) { connection_->database.setBusyTimeout(patience); }

bool Ledger::is_in(const std::filesystem::path& folder) const {
  int moved = 0;
  sqlite3_file_control(connection_->database.getHandle(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
  return moved == 0 && folder == connection_->home;
}

void Ledger::put(const std::vector<Put>& puts) {
  try {
    SQLite::Transaction transaction(connection_->database, SQLite::TransactionBehavior::IMMEDIATE);
    for (const auto& [table, rows] : puts) {
      if (!rows->is_array()) {
        connection_->insert(table, *rows);
        continue;
      }
      for (const Json& row : *rows) connection_->insert(table, row);
    }
    transaction.commit();
  } catch (const SQLite::Exception& failure) {
    fail(connection_->home, "written", failure);
  }
}

void Ledger::commit(const Json& tables) {
  std::vector<Put> puts;
  for (const auto& [table, rows] : tables.get_ref<const Json::object_t&>()) {
    puts.push_back({table, &rows});
  }
  try {
    if (!connection_->is_durable) {
      // A new ledger's file has not been synced, and its log is of no use without it.
      connection_->database.exec("PRAGMA synchronous = EXTRA; PRAGMA wal_checkpoint(PASSIVE)");
      connection_->is_durable = true;
    }
  } catch (const SQLite::Exception& failure) {
    fail(connection_->home, "written", failure);
  }
  put(puts);
}

size_t Ledger::read(std::string_view table, const Json& match, const Json& latest,
                    const std::function<void(const Json& columns, Json cells)>& send) const {
  constexpr size_t cells_at_once = 4096;
  try {
    SQLite::Database& database = connection_->database;
    // A ledger that can only be read keeps its older format.
    if (!database.tableExists(std::string(table))) return 0;
    const std::string all = fmt::format("FROM {} WHERE {}", identifier(table), condition_of(match));
    const std::string chosen =
        latest.is_null()
            ? all
            : fmt::format("FROM {} WHERE rowid IN (SELECT rowid {} ORDER BY started DESC LIMIT {})",
                          identifier(table), all, latest.get<size_t>());
    // The plus keeps a search from walking the whole of the key's index.
    const char* plus = match.empty() && latest.is_null() ? "" : "+";
    const std::vector<std::string> key = connection_->key(table);
    SQLite::Statement query(
        database, fmt::format("SELECT * {} ORDER BY {}{}", chosen, plus,
                              key.empty() ? "rowid" : fmt::to_string(fmt::join(key, ", "))));
    bind_all(query, match);
    Json columns = Json::array();
    for (int i = 0; i < query.getColumnCount(); ++i) columns.push_back(query.getColumnName(i));
    size_t count = 0;
    Json::array_t cells;
    for (; query.executeStep(); ++count) {
      for (int i = 0; i < query.getColumnCount(); ++i) cells.push_back(cell_of(query.getColumn(i)));
      if (cells.size() >= cells_at_once) send(columns, std::exchange(cells, {}));
    }
    if (!cells.empty()) send(columns, std::move(cells));
    if (latest.is_null()) return count;
    SQLite::Statement total(database, "SELECT count(*) " + all);
    bind_all(total, match);
    total.executeStep();
    return total.getColumn(0).getInt64();
  } catch (const SQLite::Exception& failure) {
    fail(connection_->home, "read", failure);
  }
}

void Ledger::close_abandoned_runs(std::string_view ended) {
  try {
    std::vector<std::string> abandoned;
    SQLite::Statement running(connection_->database,
                              "SELECT id, process, started + seconds FROM runs "
                              "WHERE state = 'running'");
    while (running.executeStep()) {
      const std::string process = running.getColumn(1).getString();
      const Seconds silence = energy::calendar_now() - Seconds{running.getColumn(2).getDouble()};
      if (process == ended || !is_alive(process).value_or(silence < longest_silence)) {
        abandoned.push_back(running.getColumn(0).getString());
      }
    }
    for (const std::string& id : abandoned) {
      SQLite::Statement close(connection_->database,
                              "UPDATE runs SET state = 'interrupted' "
                              "WHERE id = ? AND state = 'running'");
      close.bind(1, id);
      close.exec();
    }
  } catch (const SQLite::Exception& failure) {
    // A ledger that can only be read is still of use.
    constexpr std::array hindrances{SQLITE_READONLY, SQLITE_BUSY, SQLITE_FULL};
    if (std::ranges::contains(hindrances, failure.getErrorCode())) return;
    fail(connection_->home, "written", failure);
  }
}

}  // namespace leanwatt::ledger
