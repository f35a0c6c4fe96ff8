#include "models/common/parallel.h"
#include "models/common/vectors.h"
#include "models/encoder/kernels/int8.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace leanwatt::models::encoder {
namespace {

using namespace int8;

/// The bytes of input that stay in the second cache while all the weights pass by.
constexpr int64_t cached_bytes = 160'000;

/// Some strips of tiles, and the panels that multiply them.
struct Block {
  const Tile* tiles;
  const Panel* panels;
  int64_t runs;
  const float* scales;
  const float* bias;
  Matrix output;
};

#ifdef __x86_64__

// An instruction set gives the sums of a run, for `lanes` outputs. Both give the same numbers.

#define LEANWATT_AVX2 gnu::target("avx2,fma")
struct Avx2 {
  static constexpr int lanes = 8;
  using Words = __m256i;

  [[LEANWATT_AVX2]] static Words spread(int32_t four) { return _mm256_set1_epi32(four); }
  // The 128 makes sums wrap around on the way, but they end within range.
  [[LEANWATT_AVX2]] static Words start(Words sums) {
    return _mm256_slli_epi16(_mm256_sub_epi16(Words{}, sums), 7);
  }
  [[LEANWATT_AVX2]] static void add(Words& sums, Words inputs, Words weights) {
    sums = _mm256_add_epi16(sums, _mm256_maddubs_epi16(inputs, weights));
    asm("" : "+x"(sums));  // keeps GCC from reordering the sums, which runs out of registers
  }
  [[LEANWATT_AVX2]] static Vector<lanes> finish(Words sums) {
    return _mm256_cvtepi32_ps(_mm256_madd_epi16(sums, _mm256_set1_epi16(1)));
  }
};

#define LEANWATT_VNNI gnu::target("avx512f,avx512bw,avx512vnni,fma")
struct Vnni {
  static constexpr int lanes = 16;
  using Words = __m512i;

  [[LEANWATT_VNNI]] static Words spread(int32_t four) { return _mm512_set1_epi32(four); }
  [[LEANWATT_VNNI]] static Words start(Words sums) {
    return _mm512_madd_epi16(sums, _mm512_set1_epi16(-128));
  }
  [[LEANWATT_VNNI]] static void add(Words& sums, Words inputs, Words weights) {
    sums = _mm512_dpbusd_epi32(sums, inputs, weights);
  }
  [[LEANWATT_VNNI]] static Vector<lanes> finish(Words sums) {
    return __builtin_convertvector(reinterpret_cast<__v16si>(sums), Vector<lanes>);
  }
};

template <typename T>
void read(T& value, const void* bytes) {
  std::memcpy(&value, bytes, sizeof value);
}

/// Adds one run to the `totals` of six tokens and two vectors of outputs.
template <typename Set>
void add_run(const Tile& tile, const Panel* panel, int64_t runs, float* totals) {
  using Words = Set::Words;
  constexpr int lanes = Set::lanes;
  const Panel* sides[2] = {panel, panel + lanes / panel_columns * runs};
  constexpr int columns[2] = {0, lanes % panel_columns};
  Words sums[tile_rows][2], weights[2];
#pragma GCC unroll 2
  for (int side = 0; side < 2; ++side) {
    read(weights[side], sides[side]->sums[columns[side]]);
#pragma GCC unroll 6
    for (auto& row : sums) row[side] = Set::start(weights[side]);
  }
#pragma GCC unroll 16
  for (int group = 0; group < run / 4; ++group) {
    read(weights[0], sides[0]->bytes[group][columns[0]]);
    read(weights[1], sides[1]->bytes[group][columns[1]]);
#pragma GCC unroll 6
    for (int row = 0; row < tile_rows; ++row) {
      int32_t four = 0;
      read(four, &tile.bytes[row][4 * group]);
      const Words inputs = Set::spread(four);
      Set::add(sums[row][0], inputs, weights[0]);
      Set::add(sums[row][1], inputs, weights[1]);
    }
  }
#pragma GCC unroll 12
  for (int i = 0; i < 2 * tile_rows; ++i) {
    float* total = totals + i * lanes;
    store<lanes>(load<lanes>(total) + Set::finish(sums[i / 2][i % 2]) * tile.scales[i / 2], total);
  }
}

template <typename Set>
void multiply_block(const Block& block) {
  constexpr int lanes = Set::lanes, width = 2 * lanes;
  const int64_t runs = block.runs;
  const Matrix output = block.output;
  alignas(64) float totals[tile_rows][width] = {};
  for (int64_t left = 0; left < output.columns; left += width) {
    const Panel* panels = block.panels + left / panel_columns * runs;
    const int64_t count = std::min<int64_t>(width, output.columns - left);
    for (int64_t top = 0; top < output.rows; top += tile_rows) {
      const Tile* tiles = block.tiles + top / tile_rows * runs;
      for (int64_t index = 0; index < runs; ++index) {
        add_run<Set>(tiles[index], panels + index, runs, totals[0]);
        asm("" : : "r"(totals) : "memory");  // the registers belong to the sums
      }
#pragma GCC unroll 6
      for (int row = 0; row < tile_rows; ++row) {
        float spare[width];
        const bool whole = top + row < output.rows && count == width;
        float* to = whole ? output.at(top + row, left) : spare;
#pragma GCC unroll 2
        for (int i = 0; i < width; i += lanes) {
          store<lanes>(load<lanes>(totals[row] + i) * load<lanes>(block.scales + left + i) +
                           load<lanes>(block.bias + left + i),
                       to + i);
          store<lanes>(Vector<lanes>{}, totals[row] + i);
        }
        if (!whole && top + row < output.rows)
          std::copy_n(spare, count, output.at(top + row, left));
      }
    }
  }
}

[[LEANWATT_AVX2, gnu::flatten]] void with_avx2(const Block& block) { multiply_block<Avx2>(block); }
[[LEANWATT_VNNI, gnu::flatten]] void with_vnni(const Block& block) { multiply_block<Vnni>(block); }

void multiply(const Block& block) {
  vector_lanes() == 16 && __builtin_cpu_supports("avx512vnni") ? with_vnni(block)
                                                               : with_avx2(block);
}

#else

void multiply(const Block& /*block*/) { std::abort(); }  // vector_lanes() is 0

#endif

}  // namespace

void Int8Linear::apply(const Int8Input& input, const Matrix& output) const {
  constexpr int64_t width = 2 * panel_columns;
  const int64_t strips = (output.rows + tile_rows - 1) / tile_rows;
  const int64_t parts = strips * runs_ * int64_t{sizeof(Tile)} / cached_bytes + 1;
  for_ranges(std::ssize(bias_) / width, output.rows * runs_ * run, [&](int64_t first, int64_t end) {
    const int64_t left = first * width;
    const Matrix own = output.some_columns(left, std::min(end * width, output.columns));
    for (int64_t part = 0; part < parts; ++part) {
      const int64_t top = part * strips / parts, bottom = (part + 1) * strips / parts;
      multiply({&input.tiles_[top * runs_], &panels_[2 * first * runs_], runs_, &scales_[left],
                &bias_[left],
                own.some_rows(top * tile_rows, std::min(bottom * tile_rows, output.rows))});
    }
  });
}

}  // namespace leanwatt::models::encoder
