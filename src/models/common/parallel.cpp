#include "models/common/parallel.h"

#include <ATen/Parallel.h>
#include <c10/core/impl/alloc_cpu.h>

#include <algorithm>
#include <bit>

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

namespace leanwatt::models {
namespace {

constexpr int64_t floats_a_task = 1 << 14;
constexpr int64_t most_partial_sums = 32;

struct WithoutDenormals {
#ifdef __x86_64__
  WithoutDenormals() { _mm_setcsr(before | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON); }
  ~WithoutDenormals() { _mm_setcsr(before); }
  unsigned before = _mm_getcsr();
#endif
};

}  // namespace

int thread_count() { return at::get_num_threads(); }

void for_ranges(int64_t count, int64_t floats_each,
                c10::function_ref<void(int64_t, int64_t)> body) {
  const int64_t grain = std::max<int64_t>(1, floats_a_task / floats_each);
  at::parallel_for(0, count, grain, [&](int64_t first, int64_t end) {
    [[maybe_unused]] const WithoutDenormals fast;
    body(first, end);
  });
}

void sum_ranges(int64_t count, int64_t floats_each, float* sums, int64_t width,
                c10::function_ref<void(int64_t, int64_t, float*)> body) {
  // A part must read much more than it sums up, or adding the parts would be most of the work.
  const int64_t worthwhile = count * floats_each / std::max(floats_a_task, 4 * width);
  const int64_t parts = std::bit_floor<uint64_t>(
      std::clamp<int64_t>(worthwhile, 1, std::min(count, most_partial_sums)));
  thread_local Scratch kept;
  const int64_t stride = (width + 15) / 16 * 16;
  float* partials = kept.reserve(parts * stride);
  for_ranges(parts, floats_a_task, [&](int64_t first, int64_t end) {
    for (int64_t part = first; part < end; ++part) {
      float* partial = part == 0 ? sums : partials + part * stride;
      std::fill_n(partial, width, 0.0F);
      body(part * count / parts, (part + 1) * count / parts, partial);
    }
  });
  for (int64_t part = 1; part < parts; ++part) {
    const float* partial = partials + part * stride;
#pragma omp simd
    for (int64_t i = 0; i < width; ++i) sums[i] += partial[i];
  }
}

float* Scratch::reserve(int64_t count) {
  if (count > capacity_) {
    // With room to spare, since batches vary a little. It takes no memory until it is written.
    floats_.reset();
    capacity_ = 0;
    floats_.reset(static_cast<float*>(c10::alloc_cpu((count + count / 8) * sizeof(float))));
    capacity_ = count + count / 8;
  }
  return data();
}

void Scratch::Free::operator()(float* floats) const { c10::free_cpu(floats); }

}  // namespace leanwatt::models
