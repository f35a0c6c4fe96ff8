#include "web/labelling_site.h"

#include <pwd.h>
#include <unistd.h>

#include <array>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/json_dump.h"
#include "web/page.h"

namespace leanwatt::web {
namespace {

using jobs::labelling::Claim;

Claim::Address with_token(Claim::Address address) {
  if (address.token.size() != random_token().size()) address.token = random_token();
  return address;
}

bool is_everywhere(const std::string& host) { return host == "0.0.0.0" || host == "::"; }

std::string machine_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::string user_name() {
  const passwd* user = getpwuid(getuid());
  return user != nullptr ? user->pw_name : "me";
}

std::vector<std::string> names_of(const Listening& listening) {
  std::vector<std::string> names = listening.names;
  if (is_everywhere(listening.host)) names.push_back(machine_name());
  return names;
}

Response json(const Json& value) { return {200, dump(value), "application/json"}; }

Json parsed(std::string_view body) {
  // No request is nested deeply, and one that is could exhaust the stack.
  return Json::parse(body, [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > 8) throw UsageError("The request is nested too deeply.");
    return true;
  });
}

}  // namespace

LabellingSite::LabellingSite(jobs::labelling::Project& project, const Listening& listening)
    : claim_(&project.claim()),
      host_(listening.host),
      user_(user_name()),
      is_shared_(!is_loopback(host_) || !listening.names.empty()),
      address_(with_token(claim_->address())),
      guard_(address_.token, host_, names_of(listening)),
      desk_(project) {
  if (listening.port < 0 || listening.port > 65535 || host_.empty()) {
    throw UsageError("--host '{}' --port {}: give an address, and a port from 0 to 65535.", host_,
                     listening.port);
  }
  const int last_port = address_.port;
  address_.port = server_.bind(host_, listening.port != 0 ? listening.port : last_port);
  if (address_.port == 0 && listening.port == 0) address_.port = server_.bind(host_, 0);
  if (address_.port == 0) {
    throw UsageError(
        "Port {} of {} is in use, or that is no address of this machine. Check --host, or leave "
        "out --port.",
        listening.port, host_);
  }
  // Whoever has the last port now may have heard the token from a page that was left open.
  if (address_.port != last_port) {
    address_.token = random_token();
    guard_ = Guard(address_.token, host_, names_of(listening));
  }
  claim_->remember(address_);
  server_.serve(*this);
}

LabellingSite::~LabellingSite() {
  claim_->remember({address_.port});
  desk_.close();
}

std::string LabellingSite::url() const {
  const std::string host = is_everywhere(host_)  ? machine_name()
                           : host_.contains(':') ? "[" + host_ + "]"
                                                 : host_;
  return fmt::format("http://{}:{}/?token={}", host, address_.port, address_.token);
}

Json LabellingSite::overview() { return desk_.watch(0); }

std::optional<Response> LabellingSite::refusal(const Request& request) const {
  return guard_.refusal(request);
}

Response LabellingSite::document() {
  const std::string nonce = random_token();
  std::string text = page;
  for (size_t at = text.find("NONCE"); at != std::string::npos; at = text.find("NONCE", at)) {
    text.replace(at, 5, nonce);
  }
  const std::string policy = fmt::format(
      "default-src 'none'; script-src 'nonce-{0}'; style-src 'nonce-{0}'; connect-src 'self'; "
      "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
      "require-trusted-types-for 'script'",
      nonce);
  return {200, std::move(text), "text/html; charset=utf-8", {{"Content-Security-Policy", policy}}};
}

Response LabellingSite::call(std::string_view name, const Json& request) {
  if (name == "answer") return json(desk_.answer(request));
  if (name == "watch") return json(desk_.watch(request.value("since", 0UL)));
  if (name == "list") return json(desk_.list(request));
  if (name == "class") return json(desk_.edit_class(request));
  if (name == "hello") {
    Json introduction = desk_.introduction();
    // One person on their own machine is not asked for a name.
    if (!is_shared_ && introduction["overlap"] == 0) introduction["person"] = user_;
    return json(introduction);
  }
  if (name == "table") {
    auto [file, bytes, notes] = desk_.download(request.at("format").get<std::string>());
    const std::string about = dump({{"name", file}, {"notes", notes}}, {.ascii = true});
    return {200, std::move(bytes), "application/octet-stream", {{"Leanwatt-Table", about}}};
  }
  if (name == "finish") {
    desk_.finish(request.at("format").get<std::string>());
  } else if (name == "cancel") {
    desk_.cancel();
  } else {
    return {404, "There is no such call.\n"};
  }
  return json(Json::object());
}

Response LabellingSite::respond(const Request& request) {
  constexpr std::string_view calls = "/api/";
  const bool is_call = request.path.starts_with(calls);
  if (is_call != (request.method == "POST")) return {405, "Get the page, and post to /api.\n"};
  try {
    return is_call ? call(request.path.substr(calls.size()), parsed(request.body)) : document();
  } catch (const UsageError& error) {
    return {400, error.what()};
  } catch (const Json::exception& error) {
    return {400, fmt::format("The request is malformed: {}", error.what())};
  } catch (const std::exception& error) {
    return {503, error.what()};
  }
}

}  // namespace leanwatt::web
