#include "web/server.h"

#define CPPHTTPLIB_LISTEN_BACKLOG 128
#include <httplib.h>

namespace leanwatt::web {
namespace {

Request from(const httplib::Request& request) {
  return {request.method, request.path,
          [&](const std::string& name) { return request.get_header_value(name); },
          [&](const std::string& name) { return request.get_param_value(name); }, request.body};
}

void fill(httplib::Response& out, Response response) {
  out.status = response.status;
  for (const auto& [name, value] : response.headers) out.set_header(name, value);
  out.set_content(std::move(response.body), response.type);
}

}  // namespace

Server::Server() = default;

Server::~Server() {
  if (server_) server_->stop();
}

int Server::bind(const std::string& host, int port) {
  server_ = std::make_unique<httplib::Server>();
  // The library's default, SO_REUSEPORT, would let a second server share the port.
  server_->set_socket_options([](socket_t socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  server_->set_tcp_nodelay(true);
  if (port == 0) return std::max(server_->bind_to_any_port(host), 0);
  return server_->bind_to_port(host, port) ? port : 0;
}

void Server::serve(Site& site) {
  // Each open page keeps one thread waiting for news.
  server_->new_task_queue = [] { return new httplib::ThreadPool(32, 512); };
  // A connection that is kept open is polled, which an idle server should not do.
  server_->set_keep_alive_timeout(1);
  server_->set_payload_max_length(longest_body);
  server_->set_default_headers({{"Cache-Control", "no-store"},
                                {"Referrer-Policy", "no-referrer"},
                                {"X-Content-Type-Options", "nosniff"},
                                {"Cross-Origin-Resource-Policy", "same-origin"}});
  server_->set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& out) {
    auto refusal = site.refusal(from(request));
    if (!refusal) return httplib::Server::HandlerResponse::Unhandled;
    fill(out, std::move(*refusal));
    return httplib::Server::HandlerResponse::Handled;
  });
  const httplib::Server::Handler respond = [&](const auto& request, auto& out) {
    fill(out, site.respond(from(request)));
  };
  for (const char* path : {"/", "/api/:call"}) server_->Get(path, respond).Post(path, respond);
  thread_ = std::jthread([this] { server_->listen_after_bind(); });
  server_->wait_until_ready();
}

}  // namespace leanwatt::web
