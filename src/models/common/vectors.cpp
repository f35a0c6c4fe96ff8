#include "models/common/vectors.h"

#include <ATen/Version.h>

namespace leanwatt::models {

int vector_lanes() {
  static const int lanes = [] {
    const std::string capability = at::get_cpu_capability();
    if (capability == "AVX512") return 16;
    return capability == "AVX2" ? 8 : 0;
  }();
  return lanes;
}

}  // namespace leanwatt::models
