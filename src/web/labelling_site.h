#pragma once

#include "jobs/labelling/desk.h"
#include "web/guard.h"

namespace leanwatt::web {

struct Listening {
  std::string host = "127.0.0.1";
  /// 0 for the labelling's last port if that is free, and else any.
  int port = 0;
  /// Further names that the machine goes by.
  std::vector<std::string> names;
};

/// Serves a project's labelling page for as long as it lives. After a crash the address is the same
/// again, so that open pages carry on. A clean end retires the token.
class LabellingSite final : public Site {
 public:
  /// `project` must outlive it. Throws UsageError if it cannot listen.
  LabellingSite(jobs::labelling::Project& project, const Listening& listening);
  ~LabellingSite() override;

  [[nodiscard]] std::string url() const;
  /// As the page sees it, at once.
  [[nodiscard]] Json overview();

  [[nodiscard]] std::optional<Response> refusal(const Request& request) const override;
  Response respond(const Request& request) override;

 private:
  Response document();
  Response call(std::string_view name, const Json& request);

  jobs::labelling::Claim* claim_;
  std::string host_;
  std::string user_;
  bool is_shared_;
  jobs::labelling::Claim::Address address_;
  Guard guard_;
  jobs::labelling::Desk desk_;
  Server server_;
};

}  // namespace leanwatt::web
