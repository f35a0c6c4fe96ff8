#pragma once

#include <array>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "process/child.h"

namespace leanwatt::jobs {

/// Keeps what a trial prints in its log, and cuts it into lines, in bounded memory and disk space.
class TrialOutput {
 public:
  /// Appends to the log, starting with `heading`.
  TrialOutput(std::filesystem::path log, const std::string& heading);

  /// The lines that `bytes` complete, without colours. With `last`, an unfinished one too.
  std::vector<std::string> add(process::Child::Stream stream, std::string_view bytes, bool last);

  /// The end of stderr, or else of stdout, and where the rest is.
  [[nodiscard]] std::string last_words() const;
  /// The last line of stderr, which most often names a failure's cause.
  [[nodiscard]] std::string last_error() const;

 private:
  void write(std::string_view bytes);

  std::filesystem::path path_;
  std::ofstream log_;
  size_t written_ = 0;
  std::array<std::string, 2> unfinished_;
  std::array<std::string, 2> tails_;
};

}  // namespace leanwatt::jobs
