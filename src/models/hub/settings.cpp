#include "models/hub/settings.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <optional>

#include "core/text.h"

namespace leanwatt::models {
namespace {

namespace fs = std::filesystem;

/// The first of these variables that is set.
std::optional<std::string> variable(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    const char* value = std::getenv(name);
    if (value != nullptr && *value != '\0') return value;
  }
  return std::nullopt;
}

bool is_on(std::initializer_list<const char*> names) {
  const std::string value = lower(variable(names).value_or(""));
  return value == "1" || value == "on" || value == "yes" || value == "true";
}

fs::path place(std::initializer_list<const char*> names, const fs::path& usual) {
  const std::string path = variable(names).value_or(usual.string());
  return path.starts_with("~/") ? variable({"HOME"}).value_or(".") + path.substr(1) : path;
}

long seconds(const char* name) {
  constexpr double usual = 10;
  constexpr double day = 86400;
  const double value = parse_number(variable({name}).value_or("")).value_or(usual);
  return static_cast<long>(value >= 1 ? std::min(value, day) : usual);
}

std::string find_token(const fs::path& home) {
  if (is_on({"HF_HUB_DISABLE_IMPLICIT_TOKEN"})) return {};
  std::string token = variable({"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"}).value_or("");
  if (token.empty()) std::ifstream(place({"HF_TOKEN_PATH"}, home / "token")) >> token;
  std::erase_if(token, [](char c) { return c >= 0 && c <= ' '; });
  return token;
}

}  // namespace

HubSettings HubSettings::from_environment() {
  const fs::path home = place({"HF_HOME"}, place({"XDG_CACHE_HOME"}, "~/.cache") / "huggingface");
  std::string endpoint = variable({"HF_ENDPOINT"}).value_or("https://huggingface.co");
  while (endpoint.ends_with('/')) endpoint.pop_back();
  return {
      .endpoint = endpoint,
      .cache = place({"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"}, home / "hub"),
      .token = find_token(home),
      .certificates =
          variable({"SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"}).value_or(""),
      .answer_seconds = seconds("HF_HUB_ETAG_TIMEOUT"),
      .stall_seconds = seconds("HF_HUB_DOWNLOAD_TIMEOUT"),
      .offline = is_on({"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"}),
      .progress_bars = !is_on({"HF_HUB_DISABLE_PROGRESS_BARS"}),
  };
}

}  // namespace leanwatt::models
