leanwatt_tests(weights leanwatt::weights)
