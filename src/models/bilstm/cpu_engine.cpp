#include <ATen/ops/empty.h>

#include <algorithm>

#include "models/bilstm/direction.h"

namespace leanwatt::models::bilstm {
namespace {

class CpuEngine final : public Engine {
 public:
  explicit CpuEngine(const Weights& weights) : both_{{{weights, false}, {weights, true}}} {}

  at::Tensor forward(const Packed& batch, const at::Tensor& vectors, bool /*training*/) override {
    batch_ = &batch;
    for (Direction& direction : both_) direction.prepare(batch, matrix_of(vectors));
    at::Tensor features = at::empty({batch.texts(), 2 * hidden_size}, at::kFloat);
    for_shares(&Direction::forward, matrix_of(features));
    return features;
  }

  at::Tensor backward(const at::Tensor& slopes, const GradientSink& sink) override {
    for_shares(&Direction::backward, matrix_of(slopes));
    return both_[0].finish(sink).add_(both_[1].finish(sink));
  }

 private:
  /// Texts and directions are independent, so a thread never waits for another between steps.
  void for_shares(void (Direction::*pass)(Share, const Matrix&), const Matrix& features) {
    const int64_t shares =
        std::min<int64_t>(std::max(thread_count() / 2, 1), (batch_->texts() + 7) / 8);
    for_ranges(2 * shares, batch_->starts.back() * gate_size, [&](int64_t first, int64_t end) {
      for (int64_t i = first; i < end; ++i) (both_[i % 2].*pass)({i / 2, shares}, features);
    });
  }

  std::array<Direction, 2> both_;
  const Packed* batch_ = nullptr;
};

}  // namespace

std::unique_ptr<Engine> cpu_engine(const Weights& weights) {
  return std::make_unique<CpuEngine>(weights);
}

}  // namespace leanwatt::models::bilstm
