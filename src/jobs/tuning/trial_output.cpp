#include "jobs/tuning/trial_output.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/json_dump.h"
#include "core/text.h"
#include "jobs/tuning/pattern.h"

namespace leanwatt::jobs {
namespace {

constexpr size_t longest_line = 1U << 16U;
constexpr size_t longest_tail = 2000;
constexpr size_t longest_cause = 300;
constexpr size_t largest_log = 32U << 20U;

void keep_end(std::string& text, size_t size) {
  if (text.size() > size) text.erase(0, text.size() - size);
}

std::string without_colours(std::string_view text) {
  static const Pattern escape(R"(\e\[[0-9;?]*[A-Za-z])");
  std::string plain;
  while (text.contains('\x1b')) {
    const auto match = escape.search(text);
    if (!match) break;
    plain.append(text.begin(), (*match)[0]->begin());
    text = {(*match)[0]->end(), text.end()};
  }
  return plain.append(text);
}

/// As UTF-8 that is safe to show on a terminal.
std::string legible(std::string_view bytes) {
  std::string text = Json::parse(dump(without_colours(bytes)));
  std::ranges::replace(text, '\r', '\n');
  std::erase_if(text, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; });
  return std::string(trim(text));
}

}  // namespace

TrialOutput::TrialOutput(std::filesystem::path log, const std::string& heading)
    : path_(std::move(log)), log_(path_, std::ios::app | std::ios::ate | std::ios::binary) {
  written_ = std::max<std::streamoff>(log_.tellp(), 0);
  write(heading + '\n');
}

void TrialOutput::write(std::string_view bytes) {
  if (written_ > largest_log) {
    std::error_code ignored;
    std::filesystem::rename(path_, path_.string() + ".earlier", ignored);
    log_ = std::ofstream(path_, std::ios::binary);
    written_ = 0;
  }
  log_ << bytes << std::flush;
  written_ += bytes.size();
}

std::vector<std::string> TrialOutput::add(process::Child::Stream stream, std::string_view bytes,
                                          bool last) {
  if (!bytes.empty()) write(bytes);
  keep_end(tails_[stream].append(bytes), longest_tail);
  std::string& unfinished = unfinished_[stream];
  std::vector<std::string> lines;
  const auto finish_line = [&] {
    if (!unfinished.empty()) lines.push_back(without_colours(unfinished));
    unfinished.clear();
  };
  while (!bytes.empty()) {
    const auto* end = std::ranges::find_if(bytes, [](char c) { return c == '\n' || c == '\r'; });
    keep_end(unfinished.append(bytes.begin(), end), longest_line);
    if (end == bytes.end()) break;
    finish_line();
    bytes = {end + 1, bytes.end()};
  }
  if (last) finish_line();
  return lines;
}

std::string TrialOutput::last_words() const {
  const std::string& errors = tails_[process::Child::err];
  return fmt::format("{}\nIts log is {}",
                     legible(trim(errors).empty() ? tails_[process::Child::out] : errors),
                     path_.string());
}

std::string TrialOutput::last_error() const {
  const std::string errors = legible(tails_[process::Child::err]);
  const std::string_view line = trim(std::string_view(errors).substr(errors.rfind('\n') + 1));
  return legible(line.substr(0, std::min(line.find_last_not_of('.') + 1, longest_cause)));
}

}  // namespace leanwatt::jobs
