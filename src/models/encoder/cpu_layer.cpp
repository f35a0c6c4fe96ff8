#include "models/encoder/cpu_layer.h"

#include "models/encoder/kernels/attention.h"
#include "models/encoder/kernels/int16.h"
#include "models/encoder/kernels/rows.h"
#include "models/encoder/stack.h"

namespace leanwatt::models::encoder {
namespace {

const at::Tensor& gradient_of(const at::Tensor& weight) {
  if (!weight.grad().defined()) weight.mutable_grad() = weight.new_zeros(weight.sizes());
  return weight.grad();
}

/// Adds to the gradients of a linear layer, from the slopes of its output.
void learn(const Module& linear, const Matrix& input, const Matrix& slopes) {
  const Matrix gradient = matrix_of(gradient_of(linear.weight));
  multiply_int16(slopes.transposed(), input, gradient, gradient);
  const at::Tensor sums = linear.bias.new_empty(linear.bias.sizes());
  sum_rows(slopes, sums.data_ptr<float>());
  gradient_of(linear.bias).add_(sums);
}

}  // namespace

CpuLayer::CpuLayer(const Config& config, const Layer& weights, int64_t index, const Pass& pass)
    : config_(&config),
      weights_(&weights),
      pass_(&pass),
      first_only_(pass.first_only && index + 1 == config.layers),
      dropout_(pass.dropout.part(index)) {}

int64_t CpuLayer::floats_a_token(const Config& config, bool training) {
  return (training ? 9 : 4) * config.width + config.inner_width + 2;
}

auto CpuLayer::attention() const {
  return Attention{pass_->starts,   config_->heads, dropout_.part(query),
                   outputs_[query], outputs_[key],  outputs_[value]};
}

auto CpuLayer::norm(Part part) const {
  const Module& module = (*weights_)[part];
  return Norm{module.weight.const_data_ptr<float>(),   module.bias.const_data_ptr<float>(),
              static_cast<float>(config_->epsilon),    dropout_.part(part),
              outputs_[part == mix_norm ? mix : down], spreads_.at(part == mix_norm ? 0 : 1)};
}

Matrix CpuLayer::forward(const Matrix& input, Project project, Allocate allocate, float* wide) {
  const int64_t width = config_->width, rows = first_only_ ? pass_->texts() : input.rows;
  const auto own_or = [&](const Matrix& finished) {
    return wide != nullptr ? allocate(rows, width) : finished.some_rows(0, rows);
  };
  const auto apply = [&](Part part, const Matrix& from, const Matrix& to) {
    project(part, from, outputs_[part] = to);
  };
  input_ = wanted_ = input;
  if (first_only_) {
    wanted_ = allocate(rows, width);
    for (int64_t i = 0; i < rows; ++i)
      std::copy_n(input.at(pass_->starts[i]), width, wanted_.at(i));
  }
  apply(key, input, allocate(input.rows, width));
  apply(value, input, allocate(input.rows, width));
  apply(query, wanted_, allocate(rows, width));
  attend(attention(), context_ = own_or(outputs_[query]));
  apply(mix, context_, own_or(outputs_[key]));
  const Matrix inner = allocate(rows, config_->inner_width), output = own_or(wanted_);
  middle_ = own_or(wanted_);
  active_ = {wide != nullptr ? wide : inner.data, rows, inner.columns};
  spreads_ = allocate(2, rows);
  normalize(norm(mix_norm), wanted_, middle_);
  apply(up, middle_, inner);
  gelu(inner, active_);
  apply(down, active_, own_or(outputs_[key]));
  normalize(norm(down_norm), middle_, output);
  return output;
}

void CpuLayer::backward(float* slopes) {
  const Layer& layer = *weights_;
  const Matrix wanted_slopes{slopes, wanted_.rows, wanted_.columns};
  const Matrix input_slopes{slopes, input_.rows, input_.columns};
  const auto through_norm = [&](Part part) {
    normalize_backward(norm(part), wanted_slopes, gradient_of(layer[part].weight).data_ptr<float>(),
                       gradient_of(layer[part].bias).data_ptr<float>());
  };
  const auto through = [&](Part part, const Matrix& input, const Matrix& own, const Matrix& sums) {
    learn(layer[part], input, own);
    multiply_int16(own, matrix_of(layer[part].weight), sums, sums);
  };

  through_norm(down_norm);
  multiply_int16(outputs_[down], matrix_of(layer[down].weight), active_);
  gelu_backward(outputs_[up], active_);
  learn(layer[down], outputs_[up], outputs_[down]);
  through(up, middle_, active_, wanted_slopes);

  through_norm(mix_norm);
  learn(layer[mix], context_, outputs_[mix]);
  multiply_int16(outputs_[mix], matrix_of(layer[mix].weight), context_);
  attend_backward(attention(), context_);
  through(query, wanted_, outputs_[query], wanted_slopes);
  if (first_only_) {
    const at::Tensor firsts = tensor_of(wanted_slopes).clone();
    tensor_of(input_slopes).zero_().index_copy_(0, indices(pass_->firsts(), at::kCPU), firsts);
  }
  through(key, input_, outputs_[key], input_slopes);
  through(value, input_, outputs_[value], input_slopes);
}

}  // namespace leanwatt::models::encoder
