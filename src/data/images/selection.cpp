#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>

#include "data/images/image_set.h"

namespace leanwatt::data {
namespace {

class Selection : public Images {
 public:
  Selection(std::shared_ptr<const ImageSet> set, std::vector<size_t> indices, int side)
      : set_(std::move(set)),
        indices_(std::move(indices)),
        side_(side),
        bytes_(static_cast<size_t>(side) * side * 3) {
    if (indices_.size() * bytes_ <= image_cache_bytes) fill_cache();
  }

  [[nodiscard]] size_t size() const override { return indices_.size(); }
  [[nodiscard]] int side() const override { return side_; }

  void copy(size_t index, std::span<uint8_t> pixels) const override {
    if (cache_.empty()) {
      decode(index, pixels);
    } else {
      std::copy_n(&cache_[index * bytes_], bytes_, pixels.begin());
    }
  }

 private:
  void decode(size_t index, std::span<uint8_t> pixels) const {
    fit_square(set_->decode(indices_[index], side_), side_, pixels);
  }

  void fill_cache() {
    constexpr int most_threads = 8;  // each holds a whole decoded image
    cache_.resize(indices_.size() * bytes_);
    std::atomic<size_t> next = 0;
    const auto work = [&] {
      try {
        for (size_t i = next++; i < indices_.size(); i = next++) {
          decode(i, std::span(cache_).subspan(i * bytes_, bytes_));
        }
      } catch (...) {
        next = indices_.size();
        throw;
      }
    };
    cpu_set_t cpus{};
    sched_getaffinity(0, sizeof cpus, &cpus);
    std::vector<std::future<void>> workers(std::clamp(CPU_COUNT(&cpus), 1, most_threads));
    for (auto& worker : workers) worker = std::async(std::launch::async, work);
    for (auto& worker : workers) worker.get();
  }

  std::shared_ptr<const ImageSet> set_;
  std::vector<size_t> indices_;
  int side_;
  size_t bytes_;
  std::vector<uint8_t> cache_;
};

}  // namespace

std::shared_ptr<const Images> select_images(std::shared_ptr<const ImageSet> set,
                                            std::vector<size_t> indices, int side) {
  return std::make_shared<Selection>(std::move(set), std::move(indices), side);
}

}  // namespace leanwatt::data
