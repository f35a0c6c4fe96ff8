add_executable(tokenizer_probe probe.cpp)
target_compile_options(tokenizer_probe PRIVATE -O1)
target_link_libraries(tokenizer_probe PRIVATE leanwatt::tokenizer)
