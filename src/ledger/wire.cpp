#include "ledger/wire.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <nlohmann/json.hpp>

#include "energy/process_info.h"

namespace leanwatt::ledger {

Wire::~Wire() { close(socket_); }

bool Wire::await(short event, int milliseconds) const {
  const Seconds end = energy::steady_now() + Seconds{milliseconds * 1e-3};
  pollfd source{socket_, event, 0};
  while (true) {
    const int ready = poll(&source, 1, milliseconds);
    if (ready >= 0 || errno != EINTR) return ready > 0;
    if (milliseconds > 0) {
      milliseconds = std::max(static_cast<int>((end - energy::steady_now()).value * 1e3), 0);
    }
  }
}

bool Wire::send(const Json& message) {
  std::string bytes(sizeof(size_t), '\0');
  Json::to_msgpack(message, bytes);
  const size_t size = bytes.size() - sizeof size;
  std::memcpy(bytes.data(), &size, sizeof size);
  for (std::string_view left = bytes; !left.empty();) {
    const ssize_t sent = ::send(socket_, left.data(), left.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent >= 0) {
      left.remove_prefix(sent);
    } else if (errno != EAGAIN || !await(POLLOUT, patience_milliseconds)) {
      return false;
    }
  }
  return true;
}

std::optional<Json> Wire::receive(int milliseconds) {
  while (true) {
    const std::string_view left = std::string_view(received_).substr(taken_);
    size_t size = 0;
    if (left.size() >= sizeof size) {
      left.copy(reinterpret_cast<char*>(&size), sizeof size);
      if (left.size() - sizeof size >= size) {
        taken_ += sizeof size + size;
        return Json::from_msgpack(left.substr(sizeof size, size));
      }
    }
    received_.erase(0, std::exchange(taken_, 0));
    if (ended_ || !await(POLLIN, milliseconds)) return std::nullopt;
    std::array<char, 16384> block;
    const ssize_t count = recv(socket_, block.data(), block.size(), MSG_DONTWAIT);
    if (count > 0) received_.append(block.data(), count);
    ended_ = count == 0 || (count < 0 && errno != EAGAIN);
  }
}

}  // namespace leanwatt::ledger
