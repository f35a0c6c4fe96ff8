#pragma once

#include <cstdlib>

#include "models/common/vectors.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

// The instructions that multiply whole numbers. Each set gives the same sums, in `lanes` lanes of
// 32 bits. A lane takes the products of two 16-bit numbers, or of four bytes, at a time.

namespace leanwatt::models::encoder {

template <typename T>
void read(T& value, const void* bytes) {
  std::memcpy(&value, bytes, sizeof value);
}

#ifdef __x86_64__

#define LEANWATT_AVX2 gnu::target("avx2,fma")
struct Avx2 {
  static constexpr int lanes = 8;
  using Words = __m256i;
  /// With __m256i, GCC keeps two copies of a sum in a loop.
  using Sums = __v8si;

  [[LEANWATT_AVX2]] static Words spread(int32_t word) { return _mm256_set1_epi32(word); }
  [[LEANWATT_AVX2]] static Vector<lanes> floats(Sums sums) {
    return _mm256_cvtepi32_ps(Words(sums));
  }

  [[LEANWATT_AVX2]] static void add_pairs(Sums& sums, Words a, Words b) {
    sums += Sums(_mm256_madd_epi16(a, b));
    asm("" : "+x"(sums));  // keeps GCC from reordering the sums, which runs out of registers
  }

  // Sums of bytes are two of 16 bits a lane. They wrap around on the way, but end within range.
  [[LEANWATT_AVX2]] static Words start_bytes(Words weight_sums) {
    return _mm256_slli_epi16(_mm256_sub_epi16(Words{}, weight_sums), 7);
  }
  [[LEANWATT_AVX2]] static void add_bytes(Words& sums, Words inputs, Words weights) {
    sums = _mm256_add_epi16(sums, _mm256_maddubs_epi16(inputs, weights));
    asm("" : "+x"(sums));
  }
  [[LEANWATT_AVX2]] static Vector<lanes> finish_bytes(Words sums) {
    return floats(Sums(_mm256_madd_epi16(sums, _mm256_set1_epi16(1))));
  }

  [[LEANWATT_AVX2, gnu::flatten]] static void run(const auto& body) { body(Avx2{}); }
};
#undef LEANWATT_AVX2

#define LEANWATT_VNNI gnu::target("avx512f,avx512bw,avx512vnni,fma")
struct Vnni {
  static constexpr int lanes = 16;
  using Words = __m512i;
  using Sums = __v16si;

  [[LEANWATT_VNNI]] static Words spread(int32_t word) { return _mm512_set1_epi32(word); }
  [[LEANWATT_VNNI]] static Vector<lanes> floats(Sums sums) {
    return __builtin_convertvector(sums, Vector<lanes>);
  }

  [[LEANWATT_VNNI]] static void add_pairs(Sums& sums, Words a, Words b) {
    sums = Sums(_mm512_dpwssd_epi32(Words(sums), a, b));
  }

  [[LEANWATT_VNNI]] static Words start_bytes(Words weight_sums) {
    return _mm512_madd_epi16(weight_sums, _mm512_set1_epi16(-128));
  }
  [[LEANWATT_VNNI]] static void add_bytes(Words& sums, Words inputs, Words weights) {
    sums = _mm512_dpbusd_epi32(sums, inputs, weights);
  }
  [[LEANWATT_VNNI]] static Vector<lanes> finish_bytes(Words sums) { return floats(Sums(sums)); }

  [[LEANWATT_VNNI, gnu::flatten]] static void run(const auto& body) { body(Vnni{}); }
};
#undef LEANWATT_VNNI

/// Calls `body(set)`, compiled with all that it calls for the best set that this CPU has. Needs
/// vector_lanes() > 0.
void with_instructions(const auto& body) {
  vector_lanes() == 16 && __builtin_cpu_supports("avx512vnni") ? Vnni::run(body) : Avx2::run(body);
}

#else

void with_instructions(const auto& /*body*/) { std::abort(); }

#endif

}  // namespace leanwatt::models::encoder
