leanwatt_tests(modelling leanwatt::modelling)
