#pragma once

#include <vector>

#include "web/server.h"

namespace leanwatt::web {

/// 128 bits from the system's source of randomness, in hexadecimal.
std::string random_token();

/// Whether `host`, a name or an address, can be reached from this machine alone.
bool is_loopback(const std::string& host);

/// Lets in only those who know the token, and no other site's page.
class Guard {
 public:
  /// `host` is what the server is bound to, and `names` are further names that it goes by.
  Guard(std::string token, const std::string& host, const std::vector<std::string>& names);

  [[nodiscard]] std::optional<Response> refusal(const Request& request) const;

 private:
  [[nodiscard]] bool is_ours(std::string_view authority) const;

  std::string token_;
  std::vector<std::string> names_;
  bool is_shared_;
};

}  // namespace leanwatt::web
