leanwatt_tests(core leanwatt::core)
