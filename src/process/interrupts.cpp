#include "process/interrupts.h"

#include <atomic>
#include <csignal>

namespace leanwatt::process {
namespace {

std::atomic<bool> caught;

}  // namespace

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = [](int) { caught = true; };
  action.sa_flags = SA_RESTART | SA_RESETHAND;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  struct sigaction hang_up{};
  sigaction(SIGHUP, nullptr, &hang_up);
  if (hang_up.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, nullptr);  // as nohup asked
}

bool interrupted() { return caught; }

}  // namespace leanwatt::process
