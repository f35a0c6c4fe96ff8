#pragma once

#include <c10/util/FunctionRef.h>

#include <cstdint>
#include <memory>

// Work shared among LibTorch's threads. In it, denormal numbers count as 0: vanishing gradients
// are full of them, and many CPUs take a hundred times as long over one.

namespace leanwatt::models {

constexpr int64_t divide_up(int64_t count, int64_t by) { return (count + by - 1) / by; }

int thread_count();

/// Calls `body(first, end)` for ranges that together are 0 to `count`. `floats_each` is about how
/// much one item reads, so that work too small to share stays on one thread.
void for_ranges(int64_t count, int64_t floats_each, c10::function_ref<void(int64_t, int64_t)> body);

/// The same, where `body(first, end, partial)` adds to `width` floats that start at 0. Their totals
/// go to `sums`, and are the same to the bit for any number of threads.
void sum_ranges(int64_t count, int64_t floats_each, float* sums, int64_t width,
                c10::function_ref<void(int64_t, int64_t, float*)> body);

/// Memory that is kept from step to step, since fresh pages cost more than the work done on them.
class Scratch {
 public:
  /// Room for `count` floats, aligned for vectors. A larger count than before loses the contents.
  float* reserve(int64_t count);
  [[nodiscard]] float* data() const { return floats_.get(); }

 private:
  struct Free {
    void operator()(float* floats) const;
  };
  std::unique_ptr<float, Free> floats_;
  int64_t capacity_ = 0;
};

}  // namespace leanwatt::models
