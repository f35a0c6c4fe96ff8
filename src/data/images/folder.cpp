#include <algorithm>
#include <set>

#include "core/error.h"
#include "core/text.h"
#include "data/images/image_file.h"
#include "data/images/image_set.h"
#include "data/unicode.h"

namespace leanwatt::data {
namespace {

namespace fs = std::filesystem;

bool is_image_name(const fs::path& file) {
  const std::string extension = lower(file.extension().string());
  return extension == ".png" || extension == ".jpg" || extension == ".jpeg" ||
         extension == ".jfif" || extension == ".jpe";
}

/// What systems and editors leave behind.
bool is_litter(const fs::path& path) {
  const std::string name = lower(path.filename().string());
  return name.starts_with('.') || name == "__macosx" || name == "thumbs.db" ||
         name == "desktop.ini" || name == "@eadir";
}

/// Empty for the name of a class.
std::optional<Part> part_named(std::string_view folder) {
  const std::string name = lower(folder);
  if (name == "train" || name == "training") return Part::training;
  if (name == "val" || name == "valid" || name == "validation") return Part::validation;
  if (name == "test" || name == "testing") return Part::spare;
  return std::nullopt;
}

class Folder : public ImageSet {
 public:
  explicit Folder(const fs::path& path)
      : root_(fs::is_directory(path) ? path : path.parent_path()) {
    format = "PNG and JPEG files";
    if (!fs::is_directory(path)) {
      entries.push_back({path.filename().string()});
      return;
    }
    list({});
    if (entries.empty()) {
      throw UsageError(
          "{} holds no PNG or JPEG file. Give a folder with a subfolder of images for each class, "
          "a CIFAR-10 folder, or the file of a table.",
          path.string());
    }
    std::ranges::sort(entries, {}, &Entry::name);
    label();
    if (others_.empty()) return;
    notes.push_back(fmt::format("Left out {} not named as PNG or JPEG, such as {}.",
                                counted(others_.size(), "file"),
                                excerpt(std::ranges::min(others_), 100)));
  }

  [[nodiscard]] Facts facts(size_t index) const override {
    const ImageFile file(root_ / entries[index].name);
    return {file.shorter_side(), std::hash<std::string_view>{}(file.bytes())};
  }

  [[nodiscard]] Picture decode(size_t index, int side) const override {
    return ImageFile(root_ / entries[index].name).decode(side);
  }

 private:
  void list(const fs::path& below) {
    const auto [place, is_new] = ancestors_.insert(fs::canonical(root_ / below));
    if (!is_new) return;  // a link back up
    for (const auto& entry : fs::directory_iterator(root_ / below)) {
      const fs::path name = below / entry.path().filename();
      if (is_litter(name)) continue;
      if (entry.is_directory()) {
        list(name);
      } else if (!is_image_name(name)) {
        others_.push_back(name.string());
      } else if (!is_utf8(name.string())) {
        throw UsageError("{:?}: its name is not UTF-8. Rename it.", entry.path().string());
      } else {
        entries.push_back({name.string()});
      }
    }
    ancestors_.erase(place);
  }

  /// The folders that follow the first `depth`, over all images that lie so deep.
  [[nodiscard]] std::set<std::string_view> folders_at(size_t depth) const {
    std::set<std::string_view> folders;
    for (const Entry& entry : entries) {
      const auto steps = split(entry.name, '/');
      if (steps.size() > depth + 1) folders.insert(steps[depth]);
    }
    return folders;
  }

  /// Paths are [wrapper/...][train/]class/..., where a wrapper is what unpacking an archive leaves.
  void label() {
    size_t depth = 0;
    while (folders_at(depth).size() == 1 && !folders_at(depth + 1).empty() &&
           !part_named(*folders_at(depth).begin())) {
      ++depth;
    }
    const auto top = folders_at(depth);
    const auto has = [&](Part part) { return std::ranges::contains(top, part, part_named); };
    // "train" may be a class too, next to "bus".
    const bool has_parts = !folders_at(depth + 1).empty() && has(Part::training) &&
                           (top.size() == 1 || has(Part::validation) || has(Part::spare));
    const bool test_validates = !has(Part::validation);
    for (Entry& entry : entries) {
      const auto steps = split(entry.name, '/');
      if (steps.size() > depth + has_parts + 1) entry.label = strip(steps[depth + has_parts]);
      if (!has_parts || entry.label.empty()) continue;
      const auto part = part_named(steps[depth]);
      entry.part =
          part == Part::spare && test_validates ? Part::validation : part.value_or(Part::spare);
    }
    if (has_parts) format += ", in folders for training and validation";
  }

  fs::path root_;
  std::set<fs::path> ancestors_;
  std::vector<std::string> others_;
};

}  // namespace

bool holds_images(const fs::path& path) {
  return fs::is_directory(path) ||
         (fs::is_regular_file(path) && (is_image_name(path) || path.extension() == ".bin"));
}

std::shared_ptr<const ImageSet> open_images(const fs::path& path) {
  try {
    const auto cifar = open_cifar(path);
    return cifar ? cifar : std::make_shared<Folder>(path);
  } catch (const fs::filesystem_error& error) {
    throw UsageError("{} cannot be read: {}.", error.path1().string(), error.code().message());
  }
}

}  // namespace leanwatt::data
