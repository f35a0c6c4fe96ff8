find_package(SQLiteCpp CONFIG REQUIRED GLOBAL)
# SQLiteCpp's package still uses the older name of SQLite's target.
set_property(TARGET SQLite::SQLite3 PROPERTY DEPRECATION)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(leanwatt-scribe ${sources})
target_link_libraries(leanwatt-scribe PRIVATE leanwatt::ledger leanwatt::energy SQLiteCpp)
