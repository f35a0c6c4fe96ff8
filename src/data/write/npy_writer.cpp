#include "data/write/npy_writer.h"

#include <fmt/format.h>

#include <bit>

namespace leanwatt::data {

static_assert(std::endian::native == std::endian::little);

NpyWriter::NpyWriter(const std::filesystem::path& file, size_t rows, size_t columns)
    : file_(file), sink_(file_.path(), false) {
  using namespace std::string_view_literals;
  // Version 1.0, and a description of 118 bytes, so that the numbers start at byte 128.
  sink_.write("\x93NUMPY\x01\x00\x76\x00"sv);
  sink_.write(fmt::format(
      "{:117}\n",
      fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {})}}", rows, columns)));
}

void NpyWriter::write(std::span<const float> values) {
  sink_.write({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
}

void NpyWriter::finish() {
  sink_.close();
  file_.commit();
}

}  // namespace leanwatt::data
