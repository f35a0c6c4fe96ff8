#pragma once

#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace leanwatt::process {

/// Gives back a system call's result, or throws its error.
inline int checked(int result, const char* what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return result;
}

/// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  /// -1 when it owns none, which poll() skips.
  [[nodiscard]] int get() const { return number_; }

 private:
  int number_ = -1;
};

}  // namespace leanwatt::process
