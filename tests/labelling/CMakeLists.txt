leanwatt_tests(labelling leanwatt::stats)
