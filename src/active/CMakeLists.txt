find_package(Eigen3 CONFIG REQUIRED)

leanwatt_library(active PUBLIC leanwatt::core PRIVATE Eigen3::Eigen)
