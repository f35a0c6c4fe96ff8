#include "data/images/image_file.h"

#include <png.h>
#include <turbojpeg.h>

#include <algorithm>
#include <fstream>
#include <memory>

#include "core/error.h"

namespace leanwatt::data {
namespace {

using namespace std::string_view_literals;

/// 0 beyond the end.
size_t number_at(std::string_view bytes, size_t at, size_t size, bool big_endian = true) {
  size_t number = 0;
  for (size_t i = 0; i < size && at + size <= bytes.size(); ++i) {
    number = number << 8U | static_cast<uint8_t>(bytes[big_endian ? at + i : at + size - 1 - i]);
  }
  return number;
}

int exif_orientation(std::string_view tiff) {
  constexpr size_t orientation_tag = 0x112;
  constexpr size_t entry_size = 12;
  const bool big = tiff.starts_with("MM");
  const size_t directory = number_at(tiff, 4, 4, big);
  for (size_t i = 0; i < number_at(tiff, directory, 2, big); ++i) {
    const size_t entry = directory + 2 + i * entry_size;
    if (number_at(tiff, entry, 2, big) != orientation_tag) continue;
    const size_t value = number_at(tiff, entry + 8, 2, big);
    return value >= 1 && value <= 8 ? static_cast<int>(value) : 1;
  }
  return 1;
}

std::string_view jpeg_exif(std::string_view bytes) {
  constexpr size_t app1 = 0xFFE1;
  constexpr size_t start_of_scan = 0xFFDA;
  for (size_t at = 2; at + 10 < bytes.size() && number_at(bytes, at, 2) != start_of_scan;) {
    const size_t size = number_at(bytes, at + 2, 2);
    if (number_at(bytes, at, 2) == app1 && bytes.substr(at + 4).starts_with("Exif\0"sv)) {
      return bytes.substr(at + 10, size);
    }
    at += 2 + size;
  }
  return {};
}

std::string_view png_exif(std::string_view bytes) {
  for (size_t at = 8; at + 8 < bytes.size(); at += 12 + number_at(bytes, at, 4)) {
    if (bytes.substr(at + 4, 4) == "eXIf") return bytes.substr(at + 8, number_at(bytes, at, 4));
  }
  return {};
}

/// Turns pixels of four bytes into pixels of three, each colour by `blend(colour, fourth)`.
void drop_fourth(std::vector<uint8_t>& pixels, auto blend) {
  const size_t count = pixels.size() / 4;
  for (size_t i = 0; i < count; ++i) {
    const int fourth = pixels[i * 4 + 3];
    for (size_t c = 0; c < 3; ++c) pixels[i * 3 + c] = blend(pixels[i * 4 + c], fourth);
  }
  pixels.resize(count * 3);
}

int product(int a, int b) { return (a * b + 127) / 255; }

}  // namespace

ImageFile::ImageFile(const std::filesystem::path& file) : name_(file.string()) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw UsageError("{} cannot be read. Check its permissions, or remove it.", name_);
  const size_t size = std::filesystem::file_size(file);
  if (size > max_image_bytes) {
    throw UsageError("{} is over {} MiB, the most for an image. Shrink or remove it.", name_,
                     max_image_bytes >> 20U);
  }
  bytes_.resize(size);
  stream.read(bytes_.data(), std::ssize(bytes_));
  if (!bytes_.starts_with("\x89PNG") && !bytes_.starts_with("\xFF\xD8")) {
    throw UsageError("{} is neither a PNG nor a JPEG inside. Convert or remove it.", name_);
  }
}

int ImageFile::shorter_side() const {
  const Picture header = decode(0);
  return std::min(header.width, header.height);
}

Picture ImageFile::decode(int side) const {
  return bytes_.starts_with("\x89PNG") ? read_png(side) : read_jpeg(side);
}

Picture ImageFile::read_png(int side) const {
  png_image image{.version = PNG_IMAGE_VERSION};
  const std::unique_ptr<png_image, void (*)(png_image*)> owner(&image, png_image_free);
  if (png_image_begin_read_from_memory(&image, bytes_.data(), bytes_.size()) == 0) {
    fail(image.message);
  }
  check_size(image.width, image.height);
  Picture picture{static_cast<int>(image.width), static_cast<int>(image.height)};
  if (side == 0) return picture;
  const bool has_alpha = (image.format & PNG_FORMAT_FLAG_ALPHA) != 0;
  image.format = has_alpha ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB;
  image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
  picture.pixels.resize(size_t{image.width} * image.height * (has_alpha ? 4 : 3));
  if (png_image_finish_read(&image, nullptr, picture.pixels.data(), 0, nullptr) == 0) {
    fail(image.message);
  }
  if (has_alpha) {
    drop_fourth(picture.pixels,
                [](int colour, int alpha) { return product(colour, alpha) + 255 - alpha; });
  }
  picture.orientation = exif_orientation(png_exif(bytes_));
  return picture;
}

Picture ImageFile::read_jpeg(int side) const {
  const std::unique_ptr<void, void (*)(tjhandle)> owner(tj3Init(TJINIT_DECOMPRESS), tj3Destroy);
  tjhandle jpeg = owner.get();
  // Cameras and editors write many harmless oddities, but a file that is cut short is not one.
  const auto check = [&](int status) {
    const std::string_view why = tj3GetErrorStr(jpeg);
    if (status != 0 && (tj3GetErrorCode(jpeg) == TJERR_FATAL || why.contains("remature end"))) {
      fail(why);
    }
  };
  // Each scan of a progressive JPEG is a pass over all of it. Encoders write about ten.
  constexpr int most_scans = 500;
  check(tj3Set(jpeg, TJPARAM_SCANLIMIT, most_scans));
  const auto* data = reinterpret_cast<const unsigned char*>(bytes_.data());
  check(tj3DecompressHeader(jpeg, data, bytes_.size()));
  const int width = tj3Get(jpeg, TJPARAM_JPEGWIDTH);
  const int height = tj3Get(jpeg, TJPARAM_JPEGHEIGHT);
  if (width < 1 || height < 1) fail("it holds no picture");
  check_size(width, height);
  if (side == 0) return {width, height};

  tjscalingfactor scale{1, 8};
  while (scale.denom > 1 && std::min(width, height) / scale.denom < 2 * side) scale.denom /= 2;
  check(tj3SetScalingFactor(jpeg, scale));
  Picture picture{TJSCALED(width, scale), TJSCALED(height, scale)};
  const int space = tj3Get(jpeg, TJPARAM_COLORSPACE);
  const bool is_inks = space == TJCS_CMYK || space == TJCS_YCCK;
  picture.pixels.resize(static_cast<size_t>(picture.width) * picture.height * (is_inks ? 4 : 3));
  check(tj3Decompress8(jpeg, data, bytes_.size(), picture.pixels.data(), 0,
                       is_inks ? TJPF_CMYK : TJPF_RGB));
  if (is_inks) drop_fourth(picture.pixels, product);  // JPEG stores inks inverted
  picture.orientation = exif_orientation(jpeg_exif(bytes_));
  return picture;
}

void ImageFile::check_size(size_t width, size_t height) const {
  if (width * height <= max_pixels) return;
  throw UsageError("{} has {}x{} pixels, and the most is {} million. Shrink or remove it.", name_,
                   width, height, max_pixels / 1'000'000);
}

void ImageFile::fail(std::string_view why) const {
  throw UsageError("{} is damaged ({}). Replace or remove it.", name_, why);
}

}  // namespace leanwatt::data
