#include "web/guard.h"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "core/text.h"

namespace leanwatt::web {
namespace {

bool is_address(const std::string& host) {
  in6_addr any{};
  return inet_pton(AF_INET, host.c_str(), &any) == 1 ||
         inet_pton(AF_INET6, host.c_str(), &any) == 1;
}

/// "example.org:80" and "[::1]:80" without their ports and brackets.
std::string host_of(std::string_view authority) {
  const size_t colon = authority.rfind(':');
  if (colon != std::string_view::npos &&
      authority.find_first_not_of("0123456789", colon + 1) == std::string_view::npos) {
    authority = authority.substr(0, colon);
  }
  const bool has_brackets = authority.starts_with('[') && authority.ends_with(']');
  return lower(has_brackets ? authority.substr(1, authority.size() - 2) : authority);
}

/// It takes as long wherever they differ.
bool is_equal(std::string_view given, std::string_view secret) {
  if (given.size() != secret.size()) return false;
  unsigned differences = 0;
  for (size_t i = 0; i < secret.size(); ++i) differences |= given[i] != secret[i] ? 1U : 0U;
  return differences == 0;
}

}  // namespace

std::string random_token() {
  std::random_device device("/dev/urandom");
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", device(), device(), device(), device());
}

bool is_loopback(const std::string& host) {
  return lower(host) == "localhost" || host == "::1" ||
         (host.starts_with("127.") && is_address(host));
}

Guard::Guard(std::string token, const std::string& host, const std::vector<std::string>& names)
    : token_(std::move(token)), names_{lower(host)}, is_shared_(!is_loopback(host)) {
  for (const std::string& name : names) names_.push_back(host_of(name));
}

bool Guard::is_ours(std::string_view authority) const {
  // Another site can point a name of its own at this machine, but not an address. The port is not
  // checked, since a tunnel changes it.
  const std::string host = host_of(authority);
  return is_loopback(host) || std::ranges::contains(names_, host) ||
         (is_shared_ && is_address(host));
}

std::optional<Response> Guard::refusal(const Request& request) const {
  const std::string host = request.header("Host");
  if (!is_ours(host)) {
    return Response{403, "leanwatt does not go by that name. Start it with --allow-host NAME.\n"};
  }
  const std::string origin = request.header("Origin");
  if (!origin.empty() && origin != "http://" + host && origin != "https://" + host) {
    return Response{403, "leanwatt answers its own page alone.\n"};
  }
  if (!is_equal(request.parameter("token"), token_)) {
    return Response{403, "Open the whole address that leanwatt printed last, with its token.\n"};
  }
  if (parse_number(request.header("Content-Length")).value_or(0) > Server::longest_body) {
    return Response{413, fmt::format("A request may have {} bytes.\n", Server::longest_body)};
  }
  if (request.method == "POST" && !request.header("Content-Type").starts_with("application/json")) {
    return Response{415, "Send application/json.\n"};
  }
  return std::nullopt;
}

}  // namespace leanwatt::web
