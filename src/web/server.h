#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <thread>

namespace httplib {
class Server;
}

namespace leanwatt::web {

struct Request {
  std::string method;
  std::string path;
  /// The value of a header or of a parameter of the URL, or "".
  std::function<std::string(const std::string&)> header;
  std::function<std::string(const std::string&)> parameter;
  std::string_view body;
};

struct Response {
  int status = 200;
  std::string body;
  std::string type = "text/plain; charset=utf-8";
  std::map<std::string, std::string> headers;
};

/// What a server serves. Many threads call it at once.
class Site {
 public:
  virtual ~Site() = default;
  /// A response turns the request away, before its body is read.
  [[nodiscard]] virtual std::optional<Response> refusal(const Request& request) const = 0;
  virtual Response respond(const Request& request) = 0;
};

/// An HTTP server. This is the only place that includes cpp-httplib, which is slow to compile.
class Server {
 public:
  static constexpr size_t longest_body = 256 << 10;

  Server();
  /// Waits for the requests that are being answered.
  ~Server();

  /// Gives the port, or 0 if it cannot be had. Port 0 asks for any.
  int bind(const std::string& host, int port);
  /// Answers in threads of its own from now on. `site` must outlive the server.
  void serve(Site& site);

 private:
  std::unique_ptr<httplib::Server> server_;
  std::jthread thread_;
};

}  // namespace leanwatt::web
