#pragma once

#include <filesystem>
#include <string>

// What the filesystem under a ledger lets SQLite do.

namespace leanwatt::ledger {

bool is_read_only(const std::filesystem::path& path);

/// SQLite cannot read a ledger whose log it cannot make, unless told that nobody writes to it.
std::string uri_of(const std::filesystem::path& folder);

/// WAL needs memory that all writers share, which hosts on a network filesystem do not have.
bool is_local(const std::filesystem::path& folder);

/// SQLite would take a lock that cannot be had for one that another process holds. Closing a file
/// drops this process's locks on it, so call this before it is opened.
void check_locks(const std::filesystem::path& folder);

}  // namespace leanwatt::ledger
