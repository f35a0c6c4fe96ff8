// CIFAR-10's records and names, or a PNG or JPEG with its EXIF orientation.

#include "data/images/image_file.h"
#include "data/images/image_set.h"
#include "data/unicode.h"
#include "fuzz.h"

namespace leanwatt::fuzz {
namespace {

void scale(const data::Picture& picture, int side) {
  expect(picture.pixels.size() == 3UL * picture.width * picture.height, "a pixel has three bytes");
  std::vector<uint8_t> square(3UL * side * side);
  data::fit_square(picture, side, square);
}

}  // namespace

void run(Input input) {
  const bool is_cifar = input.pick({false, true});
  const int side = input.pick({1, 7, 32});
  if (is_cifar) {
    save("batches.meta.txt", input.piece());
    const auto set = data::open_cifar(save("data_batch_1.bin", input.rest()));
    for (size_t i = 0; i < set->entries.size(); ++i) {
      expect(data::is_utf8(set->entries[i].label), "a label is UTF-8");
      scale(set->decode(i, side), side);
    }
    return;
  }
  const data::ImageFile file(save("image", input.rest()));
  const data::Picture header = file.decode(0);
  constexpr int quick = 1 << 14;
  if (header.width * header.height < quick) scale(file.decode(side), side);
}

}  // namespace leanwatt::fuzz
