leanwatt_tests(active leanwatt::active)
