#pragma once

#include <dlfcn.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace leanwatt::energy {

/// NVIDIA's management library, which comes with the driver and is loaded at run time. Calls take
/// the argument types of nvml.h.
class Nvml {
 public:
  using Device = void*;
  enum Status { success = 0, insufficient_size = 7, function_not_found = 13 };

  struct Utilization {
    unsigned gpu, memory;
  };
  /// The first version of nvmlProcessInfo_t, the only one whose size no driver has changed.
  struct Process {
    unsigned pid;
    uint64_t memory;
  };
  struct ProcessSample {
    unsigned pid;
    uint64_t microseconds;
    unsigned sm, memory, encoder, decoder;
  };
  struct Attributes {
    std::array<unsigned, 6> engines;
    unsigned gpu_slices, compute_slices;
    uint64_t megabytes;
  };

  [[nodiscard]] bool loaded() const { return library_ != nullptr; }

  template <typename... Arguments>
  int call(const char* name, Arguments... arguments) const {
    const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(library_, name));
    return function != nullptr ? function(arguments...) : function_not_found;
  }

  /// For a function whose last argument receives the answer.
  template <typename T, typename... Arguments>
  std::optional<T> get(const char* name, Arguments... arguments) const {
    T answer{};
    return call(name, arguments..., &answer) == success ? std::optional(answer) : std::nullopt;
  }

  /// For a function that fills a buffer. "" if it fails.
  [[nodiscard]] std::string text(const char* name, Device device) const {
    std::array<char, 97> buffer{};
    return call(name, device, buffer.data(), 96U) == success ? buffer.data() : "";
  }

  [[nodiscard]] std::string explain(int status) const {
    const auto words = reinterpret_cast<const char* (*)(int)>(dlsym(library_, "nvmlErrorString"));
    return words != nullptr ? words(status) : "error " + std::to_string(status);
  }

 private:
  // Never unloaded: the user's own code may be using it too.
  void* library_ = dlopen("libnvidia-ml.so.1", RTLD_LAZY);
};

}  // namespace leanwatt::energy
