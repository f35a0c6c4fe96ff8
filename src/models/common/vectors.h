#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <numbers>

// What CPU kernels are written with. Whoever includes this links leanwatt::kernels.

namespace leanwatt::models {

/// The floats in a vector register: 16 with AVX-512, 8 with AVX2, and 0 on any other CPU, which
/// takes ATen's operations as a GPU does. LibTorch decides, so ATEN_CPU_CAPABILITY can lower it.
int vector_lanes();

template <int lanes>
using Vector [[gnu::vector_size(lanes * sizeof(float))]] = float;

template <int lanes>
Vector<lanes> load(const float* from) {
  Vector<lanes> vector;
  std::memcpy(&vector, from, sizeof vector);
  return vector;
}

template <int lanes>
void store(const Vector<lanes>& vector, float* to) {
  std::memcpy(to, &vector, sizeof vector);
}

namespace detail {

template <int lanes>
void call(const auto& body) {
  if constexpr (requires { body(); }) {
    body();
  } else {
    body.template operator()<lanes>();
  }
}

#ifdef __x86_64__
#define LEANWATT_TARGET(name) [[gnu::target(name), gnu::flatten]]
#else
#define LEANWATT_TARGET(name)
#endif
LEANWATT_TARGET("avx512f,avx512vl,avx512dq,avx512bw,fma")
void call_with_avx512(const auto& body) { call<16>(body); }
LEANWATT_TARGET("avx2,fma") void call_with_avx2(const auto& body) { call<8>(body); }
#undef LEANWATT_TARGET

}  // namespace detail

/// Runs `body`, compiled with all that it calls for this CPU's vectors. It may be a template on
/// their lanes. Needs vector_lanes() > 0.
void vectorized(const auto& body) {
  vector_lanes() == 16 ? detail::call_with_avx512(body) : detail::call_with_avx2(body);
}

/// Of `x` clamped to -80..80. Unlike std::exp, it can be vectorised.
inline float exponential(float x) {
  // exp(x) = 2^n * exp(r), with n whole and r small. Adding `round` leaves n in the low bits.
  constexpr float round = 0x1.8p23F;
  const float power = std::clamp(x, -80.0F, 80.0F);
  const float rounded = power * std::numbers::log2e_v<float> + round;
  const float r = power - (rounded - round) * std::numbers::ln2_v<float>;
  const float high_terms = 1.0F / 6 + r * (1.0F / 24 + r * (1.0F / 120 + r * (1.0F / 720)));
  const float series = 1 + r * (1 + r * (0.5F + r * high_terms));
  return series * std::bit_cast<float>((std::bit_cast<uint32_t>(rounded) + 127) << 23U);
}

/// Within 3e-7 of the true value.
inline float sigmoid(float x) { return 1 / (1 + exponential(-x)); }

inline float hyperbolic_tangent(float x) { return 2 * sigmoid(2 * x) - 1; }

inline float silu(float x) { return x * sigmoid(x); }

inline float silu_slope(float x) {
  const float gate = sigmoid(x);
  return gate * (1 + x * (1 - gate));
}

}  // namespace leanwatt::models
