leanwatt_tests(reporting leanwatt::reporting)
