#include "models/common/failure.h"

#include <c10/util/Exception.h>
#include <fmt/format.h>

#include <string_view>

#include "core/messages.h"

namespace leanwatt::models {

std::string describe_failure(const std::exception& failure) {
  const auto* torch = dynamic_cast<const c10::Error*>(&failure);
  if (torch == nullptr) return message_of(failure);
  const std::string_view message = torch->what_without_backtrace();
  const bool on_gpu = dynamic_cast<const c10::OutOfMemoryError*>(torch) != nullptr;
  if (!on_gpu && !message.contains("DefaultCPUAllocator")) return std::string(message);
  return fmt::format(
      "there is not enough {}memory for this model. Try a smaller --batch-size, --max-length or "
      "--image-size.",
      on_gpu ? "GPU " : "");
}

}  // namespace leanwatt::models
