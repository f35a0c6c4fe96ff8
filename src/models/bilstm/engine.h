#pragma once

#include <array>
#include <memory>
#include <string>

#include "models/bilstm/packed.h"
#include "models/common/network.h"

namespace leanwatt::models::bilstm {

/// The width of a word's vector.
inline constexpr int64_t embedding_size = 128;
/// The units of one direction.
inline constexpr int64_t hidden_size = 64;
/// Input, forget, cell and output gates, in PyTorch's order.
inline constexpr int64_t gate_size = 4 * hidden_size;

/// One direction's weights, named as torch.nn.LSTM does.
struct Names {
  std::string input_weight, hidden_weight, input_bias, hidden_bias;
};
inline const std::array<Names, 2> directions{
    {{"lstm.weight_ih_l0", "lstm.weight_hh_l0", "lstm.bias_ih_l0", "lstm.bias_hh_l0"},
     {"lstm.weight_ih_l0_reverse", "lstm.weight_hh_l0_reverse", "lstm.bias_ih_l0_reverse",
      "lstm.bias_hh_l0_reverse"}}};

/// Runs the LSTM both ways, and takes each unit's maximum over a text.
class Engine {
 public:
  virtual ~Engine() = default;
  /// 2 * hidden_size features for each text, in the batch's order. `vectors` has a row for each of
  /// `batch.words`. Both must last until backward().
  virtual at::Tensor forward(const Packed& batch, const at::Tensor& vectors, bool training) = 0;
  /// Gives the slopes along `vectors`, valid until the next pass.
  virtual at::Tensor backward(const at::Tensor& slopes, const GradientSink& sink) = 0;
};

/// `weights` must outlive the engine.
std::unique_ptr<Engine> aten_engine(const Weights& weights);
std::unique_ptr<Engine> cpu_engine(const Weights& weights);

}  // namespace leanwatt::models::bilstm
