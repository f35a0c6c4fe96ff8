# What any process may link: the client of the scribe. Only the scribe itself links SQLite.
leanwatt_library(ledger PUBLIC leanwatt::core PRIVATE leanwatt::energy)
add_subdirectory(scribe)
