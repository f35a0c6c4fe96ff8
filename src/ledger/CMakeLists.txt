find_package(SQLiteCpp CONFIG REQUIRED GLOBAL)
# SQLiteCpp's package still uses the older name of SQLite's target.
set_property(TARGET SQLite::SQLite3 PROPERTY DEPRECATION)

leanwatt_library(ledger PUBLIC leanwatt::core PRIVATE SQLiteCpp)
