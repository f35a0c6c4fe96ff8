#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <sys/wait.h>

#include <csignal>

#include "bindings.h"
#include "function_executor.h"
#include "jobs/tuning/remote/remote_command.h"
#include "process/keeper.h"

namespace leanwatt::python {
namespace {

namespace nb = nanobind;
using namespace nb::literals;

Json decode(const nb::bytes& bytes) {
  return Json::from_msgpack(std::string_view(bytes.c_str(), bytes.size()));
}

nb::bytes encode(const Json& json) {
  const std::vector<uint8_t> bytes = Json::to_msgpack(json);
  return nb::bytes(bytes.data(), bytes.size());
}

/// jobs::Agent, for the driver's command or else for a Python function.
class Agent {
 public:
  Agent(const nb::bytes& first_call, const std::filesystem::path& scratch, double share,
        nb::handle function, nb::handle space) {
    const Json setup = decode(first_call).at("setup");
    agent_.emplace(setup, scratch, share, [&](const jobs::Agent::Site& site) -> jobs::Agent::Guest {
      if (function.is_none()) return jobs::command_guest(setup.at("command"), site);
      return {std::make_unique<FunctionExecutor>(nb::borrow<nb::callable>(function),
                                                 space_.emplace(space), site.memory_cap,
                                                 site.checkpoints, site.meter)};
    });
  }

  nb::bytes serve(const nb::bytes& call) { return encode(agent_->serve(decode(call))); }
  nb::bytes bill() { return encode(agent_->bill()); }

 private:
  std::optional<SearchSpace> space_;
  std::optional<jobs::Agent> agent_;
};

int keep() {
  // Ray kills an ending worker's children outright, so the keeper has to be a grandchild.
  if (const pid_t keeper = process::checked(fork(), "fork"); keeper > 0) {
    close(process::keeper_socket);
    return waitpid(keeper, nullptr, 0);
  }
  // Python ignores these, and a trial would inherit that.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_DFL);
  return process::keep();
}

}  // namespace

void bind_agent(nb::module_& module) {
  nb::class_<Agent>(module, "Agent")
      .def(nb::init<const nb::bytes&, const std::filesystem::path&, double, nb::handle,
                    nb::handle>(),
           "first_call"_a, "scratch"_a, "share"_a, "function"_a.none(), "space"_a.none())
      .def("serve", &Agent::serve)
      .def("bill", &Agent::bill);
  module.def("keep", keep);
  module.def("set_keeper_command", process::set_keeper_command);
}

}  // namespace leanwatt::python
