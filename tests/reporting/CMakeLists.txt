leanwatt_tests(importance leanwatt::stats)
