#include <arrow/buffer.h>
#include <arrow/io/file.h>
#include <arrow/result.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "core/error.h"
#include "data/images/image_set.h"
#include "data/unicode.h"

namespace leanwatt::data {
namespace {

namespace fs = std::filesystem;

constexpr int cifar_side = 32;
constexpr size_t plane = size_t{cifar_side} * cifar_side;
/// A label, then the red, green and blue planes.
using Record = std::array<char, 1 + 3 * plane>;

bool is_batch(const fs::path& file) {
  const std::string name = file.filename().string();
  return name == "test_batch.bin" || (name.starts_with("data_batch") && name.ends_with(".bin"));
}

std::vector<std::string> class_names(const fs::path& folder) {
  std::vector<std::string> names;
  std::ifstream file(folder / "batches.meta.txt");
  for (std::string line; std::getline(file, line);) {
    if (!is_utf8(line)) {
      throw UsageError("{} is not UTF-8 text. Save it as UTF-8.",
                       (folder / "batches.meta.txt").string());
    }
    if (!strip(line).empty()) names.emplace_back(strip(line));
  }
  if (!names.empty()) return names;
  return {"airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck"};
}

class Cifar : public ImageSet {
 public:
  explicit Cifar(const std::vector<fs::path>& files) {
    format = "CIFAR-10's binary files";
    const std::vector<std::string> classes = class_names(files[0].parent_path());
    for (const fs::path& file : files) {
      const bool validates = files.size() > 1 && file.filename() == "test_batch.bin";
      add(file, classes, validates ? Part::validation : Part::training);
    }
  }

  [[nodiscard]] Facts facts(size_t index) const override {
    const Record record = read(index);
    return {cifar_side, std::hash<std::string_view>{}({record.begin() + 1, record.end()})};
  }

  [[nodiscard]] Picture decode(size_t index, int /*side*/) const override {
    const Record record = read(index);
    Picture picture{cifar_side, cifar_side, std::vector<uint8_t>(3 * plane)};
    for (size_t i = 0; i < plane; ++i) {
      for (size_t c = 0; c < 3; ++c) picture.pixels[i * 3 + c] = record[1 + c * plane + i];
    }
    return picture;
  }

 private:
  struct Batch {
    /// The index of its first image.
    size_t first;
    std::shared_ptr<arrow::io::ReadableFile> file;
  };

  void add(const fs::path& file, const std::vector<std::string>& classes, Part part) {
    const auto opened = arrow::io::ReadableFile::Open(file.string());
    if (!opened.ok()) throw UsageError("{} cannot be read. Check its permissions.", file.string());
    const size_t size = fs::file_size(file);
    if (size == 0 || size % sizeof(Record) != 0) {
      throw UsageError("{} is cut short: its {} bytes are no whole records of {}. Copy it again.",
                       file.string(), size, sizeof(Record));
    }
    batches_.push_back({entries.size(), *opened});
    for (size_t number = 1; number <= size / sizeof(Record); ++number) {
      const size_t label = static_cast<uint8_t>(read(entries.size())[0]);
      if (label >= classes.size()) {
        throw UsageError("{}, record {}: its label is {}, but there are {} classes. Copy it again.",
                         file.string(), number, label, classes.size());
      }
      entries.push_back(
          {fmt::format("{}:{}", file.filename().string(), number), classes[label], part});
    }
  }

  [[nodiscard]] Record read(size_t index) const {
    const Batch& batch = *std::prev(std::ranges::upper_bound(batches_, index, {}, &Batch::first));
    Record record;
    const auto size =
        batch.file->ReadAt((index - batch.first) * sizeof record, sizeof record, record.data());
    if (size.ValueOr(0) != sizeof record) throw Error("A CIFAR-10 file changed while in use.");
    return record;
  }

  std::vector<Batch> batches_;
};

}  // namespace

std::shared_ptr<const ImageSet> open_cifar(const fs::path& path) {
  if (!fs::is_directory(path)) {
    return path.extension() == ".bin" ? std::make_shared<Cifar>(std::vector{path}) : nullptr;
  }
  if (const auto inner = path / "cifar-10-batches-bin"; fs::is_directory(inner)) {
    return open_cifar(inner);
  }
  if (fs::exists(path / "data_batch_1") || fs::exists(path / "cifar-10-batches-py")) {
    throw UsageError("{} is CIFAR-10's Python version. Get its binary version instead.",
                     path.string());
  }
  std::vector<fs::path> files;
  for (const auto& entry : fs::directory_iterator(path)) {
    if (is_batch(entry.path())) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files.empty() ? nullptr : std::make_shared<Cifar>(files);
}

}  // namespace leanwatt::data
