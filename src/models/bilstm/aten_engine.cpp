#include <ATen/ops/embedding.h>
#include <ATen/ops/lstm.h>
#include <ATen/ops/tensor.h>

#include <limits>

#include "models/bilstm/engine.h"

namespace leanwatt::models::bilstm {
namespace {

/// cuDNN warns at every step that it copies the weights into one block, which is under 1 MB.
struct NoWarnings final : c10::WarningHandler {
  void process(const c10::Warning& /*warning*/) override {}
};

class AtenEngine final : public Engine {
 public:
  explicit AtenEngine(const Weights& weights) : tape_(weights) {}

  at::Tensor forward(const Packed& batch, const at::Tensor& vectors, bool training) override {
    tape_.begin(training);
    vectors_ = vectors.detach().requires_grad_(training);
    std::vector<at::Tensor> parameters;
    for (const Names& names : directions) {
      parameters.insert(parameters.end(), {tape_[names.input_weight], tape_[names.hidden_weight],
                                           tape_[names.input_bias], tape_[names.hidden_bias]});
    }
    // For each slot, its row in a padded table of steps x texts.
    std::vector<int64_t> active, rows;
    for (int64_t step = 0; step < batch.steps(); ++step) {
      active.push_back(batch.active(step));
      for (int64_t i = 0; i < active.back(); ++i) {
        rows.push_back(step * batch.texts() + batch.order[i]);
      }
    }

    NoWarnings quiet;
    const c10::WarningUtils::WarningHandlerGuard guard(&quiet);
    const at::Tensor inputs = at::embedding(vectors_, at::tensor(batch.slots).to(vectors.device()));
    const at::Tensor zeros = vectors.new_zeros({2, batch.texts(), hidden_size});
    const at::Tensor states = std::get<0>(at::lstm(inputs, at::tensor(active), {zeros, zeros},
                                                   parameters, true, 1, 0, training, true));
    const at::Tensor padded = vectors
                                  .new_full({batch.steps() * batch.texts(), 2 * hidden_size},
                                            -std::numeric_limits<float>::infinity())
                                  .index_copy(0, at::tensor(rows).to(vectors.device()), states);
    return tape_.end(std::get<0>(padded.view({batch.steps(), batch.texts(), -1}).max(0)));
  }

  at::Tensor backward(const at::Tensor& slopes, const GradientSink& sink) override {
    tape_.backward(slopes, sink);
    return vectors_.grad();
  }

 private:
  Tape tape_;
  at::Tensor vectors_;
};

}  // namespace

std::unique_ptr<Engine> aten_engine(const Weights& weights) {
  return std::make_unique<AtenEngine>(weights);
}

}  // namespace leanwatt::models::bilstm
