#include "models/hub/transfer.h"

#include <curl/curl.h>
#include <unistd.h>

#include <chrono>
#include <cstring>
#include <fstream>
#include <memory>
#include <optional>
#include <thread>

#include "core/error.h"
#include "core/messages.h"
#include "core/text.h"

namespace leanwatt::models {
namespace {

namespace fs = std::filesystem;

constexpr int attempts = 4;

void wait_after(int failures) {
  std::this_thread::sleep_for(std::chrono::milliseconds(100 << failures));
}

class Request {
 public:
  Request(const HubSettings& settings, const std::string& url, long patience_seconds) {
    set(CURLOPT_URL, url.c_str());
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_REDIR_PROTOCOLS_STR, url.starts_with("https:") ? "https" : "http,https");
    set(CURLOPT_FOLLOWLOCATION, 1L);
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_USERAGENT, "leanwatt/" LEANWATT_VERSION);
    set(CURLOPT_CONNECTTIMEOUT, patience_seconds);
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME, patience_seconds);
    if (!settings.certificates.empty()) set(CURLOPT_CAINFO, settings.certificates.c_str());
    if (!settings.token.empty()) {
      // libcurl drops credentials when a redirect changes the host, port or scheme.
      set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
      set(CURLOPT_XOAUTH2_BEARER, settings.token.c_str());
    }
  }

  void set(CURLoption option, auto value) { curl_easy_setopt(handle_.get(), option, value); }
  CURLcode perform() { return curl_easy_perform(handle_.get()); }

  [[nodiscard]] long status() const {
    long status = 0;
    curl_easy_getinfo(handle_.get(), CURLINFO_RESPONSE_CODE, &status);
    return status;
  }

  [[nodiscard]] std::string fault(CURLcode code) const {
    const bool answered = code == CURLE_OK || code == CURLE_HTTP_RETURNED_ERROR;
    return answered ? fmt::format("HTTP status {}", status()) : curl_easy_strerror(code);
  }

  /// Of the last response, or with `response` of that one among the redirects.
  [[nodiscard]] std::optional<std::string> header(const char* name, int response = -1) const {
    curl_header* found = nullptr;
    if (curl_easy_header(handle_.get(), name, 0, CURLH_HEADER, response, &found) != CURLHE_OK) {
      return std::nullopt;
    }
    return found->value;
  }

  /// The hub describes a large file in its redirect to the host that stores it.
  [[nodiscard]] std::optional<std::string> first_header(const char* name) const {
    long redirects = 0;
    curl_easy_getinfo(handle_.get(), CURLINFO_REDIRECT_COUNT, &redirects);
    for (int response = 0; response <= redirects; ++response) {
      if (auto value = header(name, response)) return value;
    }
    return std::nullopt;
  }

 private:
  std::unique_ptr<CURL, void (*)(CURL*)> handle_{curl_easy_init(), curl_easy_cleanup};
};

RemoteFile describe(const Request& request) {
  const auto either = [&](const char* linked, const char* plain) {
    return request.first_header(linked).value_or(request.header(plain).value_or(""));
  };
  std::string etag = either("x-linked-etag", "etag");
  if (etag.starts_with("W/")) etag.erase(0, 2);
  std::erase(etag, '"');
  const double size = parse_number(either("x-linked-size", "content-length")).value_or(0);
  return {.status = request.status(),
          .error_code = request.header("x-error-code").value_or(""),
          .commit = request.first_header("x-repo-commit").value_or(""),
          .etag = etag,
          .size = size > 0 && size < 0x1p53 ? static_cast<uint64_t>(size) : 0};
}

/// Takes a download's bytes, and tells the user how far it is.
class Receiver {
 public:
  Receiver(const fs::path& path, uint64_t size, std::string title, bool show)
      : path_(path), size_(size), title_(std::move(title)), show_(show && size >= megabyte) {
    out_.open(path, std::ios::binary | std::ios::app);
    check();
    done_ = fs::file_size(path);
    if (done_ > size_) restart();
  }
  Receiver(const Receiver&) = delete;
  Receiver& operator=(const Receiver&) = delete;
  ~Receiver() {
    if (terminal_ && shown_ >= 0) print_to_stderr("\n");
  }

  [[nodiscard]] uint64_t done() const { return done_; }

  void restart() {
    fs::resize_file(path_, 0);
    done_ = 0;
  }

  void check() {
    if (!out_.flush()) throw Error("cannot write {}: {}.", path_.string(), std::strerror(errno));
  }

  static size_t take(char* bytes, size_t /*unit*/, size_t count, void* receiver) {
    auto& self = *static_cast<Receiver*>(receiver);
    if (self.done_ + count > self.size_) return CURL_WRITEFUNC_ERROR;
    if (!self.out_.write(bytes, static_cast<std::streamsize>(count))) return CURL_WRITEFUNC_ERROR;
    self.done_ += count;
    if (self.show_) self.report();
    return count;
  }

 private:
  static constexpr uint64_t megabyte = 1'000'000;

  void report() {
    const int percent = static_cast<int>(100 * done_ / size_);
    const int stage = terminal_ ? percent : percent / 25;
    if (std::exchange(shown_, stage) == stage) return;
    print_to_stderr("{}leanwatt: downloading {}: {}% of {} MB{}", terminal_ ? "\r" : "", title_,
                    percent, size_ / megabyte, terminal_ ? "" : "\n");
  }

  fs::path path_;
  uint64_t size_;
  std::string title_;
  bool show_;
  bool terminal_ = isatty(STDERR_FILENO) != 0;
  std::ofstream out_;
  uint64_t done_ = 0;
  int shown_ = -1;
};

}  // namespace

RemoteFile ask_about(const HubSettings& settings, const std::string& url) {
  for (int failures = 0;; wait_after(failures)) {
    Request request(settings, url, settings.answer_seconds);
    request.set(CURLOPT_NOBODY, 1L);
    const CURLcode code = request.perform();
    if (code == CURLE_OK && request.status() < 500 && request.status() != 429) {
      return describe(request);
    }
    if (++failures == attempts || code == CURLE_COULDNT_RESOLVE_HOST) {
      throw Error(
          "cannot reach {}: {}. Check the connection, or name a folder that holds the model.", url,
          request.fault(code));
    }
  }
}

void download(const HubSettings& settings, const std::string& url, uint64_t size,
              const fs::path& partial, const std::string& title) {
  Receiver receiver(partial, size, title, settings.progress_bars);
  uint64_t furthest = receiver.done();
  for (int failures = 0; receiver.done() < size;) {
    Request request(settings, url, settings.stall_seconds);
    request.set(CURLOPT_FAILONERROR, 1L);
    request.set(CURLOPT_RESUME_FROM_LARGE, static_cast<curl_off_t>(receiver.done()));
    request.set(CURLOPT_WRITEFUNCTION, &Receiver::take);
    request.set(CURLOPT_WRITEDATA, &receiver);
    const CURLcode code = request.perform();
    receiver.check();
    // The server cannot resume, or has sent more than the file's size.
    if (code == CURLE_RANGE_ERROR || code == CURLE_WRITE_ERROR) receiver.restart();
    if (receiver.done() > furthest) {
      furthest = receiver.done();
      failures = 0;
    } else if (++failures == attempts) {
      throw Error(
          "the download of {} stopped at {} of {} bytes: {}. Run again to go on from there.", title,
          receiver.done(), size, request.fault(code));
    } else {
      wait_after(failures);
    }
  }
}

}  // namespace leanwatt::models
