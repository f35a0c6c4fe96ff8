leanwatt_tests(tune leanwatt::tune)
