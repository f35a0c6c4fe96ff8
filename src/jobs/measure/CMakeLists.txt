find_package(tomlplusplus CONFIG REQUIRED GLOBAL)

leanwatt_library(measure PUBLIC leanwatt::energy leanwatt::ledger PRIVATE Threads::Threads)
add_dependencies(leanwatt_measure leanwatt-scribe)
