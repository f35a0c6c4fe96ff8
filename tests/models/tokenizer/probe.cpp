// tokenizer_probe MODEL MAX_LENGTH: reads texts that each end in the byte 0xFF, which UTF-8 never
// has, and prints a line of ids for each.

#include <fmt/ranges.h>

#include <iostream>

#include "models/tokenizer/tokenizer.h"

int main(int /*count*/, char** arguments) try {
  using namespace leanwatt::models;
  std::ios::sync_with_stdio(false);
  const Tokenizer tokenizer{ModelFiles(arguments[1])};
  for (std::string text; std::getline(std::cin, text, '\xFF');) {
    fmt::print("{}\n", fmt::join(tokenizer.encode(text, std::stoul(arguments[2])), " "));
  }
} catch (const std::exception& error) {
  std::cerr << error.what();
  return 2;
}
