#include <ATen/ops/dropout.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/scaled_dot_product_attention.h>

#include <algorithm>

#include "models/encoder/stack.h"

namespace leanwatt::models::encoder {
namespace {

at::Tensor linear(const Module& module, const at::Tensor& x) {
  return at::linear(x, module.weight, module.bias);
}

at::Tensor normalized(const Config& config, const Module& norm, const at::Tensor& x) {
  return at::layer_norm(x, {config.width}, norm.weight, norm.bias, config.epsilon);
}

at::Tensor dropped(const at::Tensor& x, double rate) { return at::dropout(x, rate, true); }

/// Attention alone needs the texts padded to one length.
class Padding {
 public:
  Padding(const Pass& pass, const at::Tensor& like) : texts_(pass.texts()) {
    const auto& starts = pass.starts;
    for (int64_t i = 0; i < texts_; ++i) longest_ = std::max(longest_, starts[i + 1] - starts[i]);
    std::vector<int64_t> slots;
    for (int64_t i = 0; i < texts_; ++i) {
      for (int64_t j = 0; j < starts[i + 1] - starts[i]; ++j) slots.push_back(i * longest_ + j);
    }
    slots_ = indices(slots, like.device());
    real_ = like.new_zeros({texts_ * longest_}, at::kBool).index_fill_(0, slots_, true);
  }

  [[nodiscard]] at::Tensor attend(const at::Tensor& queries, const at::Tensor& keys,
                                  const at::Tensor& values, int64_t heads, double dropout) const {
    const int64_t width = keys.size(1);
    const bool one_query = queries.size(0) == texts_;
    const auto padded = [&](const at::Tensor& x) {
      return x.new_zeros({texts_ * longest_, width}).index_copy(0, slots_, x);
    };
    const auto by_head = [&](const at::Tensor& x) {
      return x.view({texts_, -1, heads, width / heads}).transpose(1, 2);
    };
    const at::Tensor all =
        at::scaled_dot_product_attention(by_head(one_query ? queries : padded(queries)),
                                         by_head(padded(keys)), by_head(padded(values)),
                                         real_.view({texts_, 1, 1, longest_}), dropout)
            .transpose(1, 2)
            .reshape({-1, width});
    return one_query ? all : all.index_select(0, slots_);
  }

 private:
  int64_t texts_, longest_ = 0;
  at::Tensor slots_, real_;
};

class AtenStack final : public Stack {
 public:
  AtenStack(const Config& config, std::vector<Layer> layers)
      : config_(&config), layers_(std::move(layers)) {}

  [[nodiscard]] size_t tokens_a_pass() const override {
    return layers_[0][key].weight.is_cpu() ? 1024 : 16384;
  }

  [[nodiscard]] at::Tensor infer(const at::Tensor& tokens, const Pass& pass) const override {
    const Padding padding(pass, tokens);
    const double rate = pass.dropout.rate;
    at::Tensor x = tokens;
    for (const Layer& layer : layers_) {
      const at::Tensor keys = linear(layer[key], x), values = linear(layer[value], x);
      if (pass.first_only && &layer == &layers_.back()) {
        x = x.index_select(0, indices(pass.firsts(), x.device()));
      }
      const at::Tensor context =
          padding.attend(linear(layer[query], x), keys, values, config_->heads, rate);
      x = normalized(*config_, layer[mix_norm], x.add(dropped(linear(layer[mix], context), rate)));
      const at::Tensor branch = linear(layer[down], at::gelu(linear(layer[up], x)));
      x = normalized(*config_, layer[down_norm], x.add(dropped(branch, rate)));
    }
    return x;
  }

  at::Tensor forward(const at::Tensor& tokens, const Pass& pass) override {
    return infer(tokens, pass);
  }

 private:
  const Config* config_;
  std::vector<Layer> layers_;
};

}  // namespace

std::unique_ptr<Stack> make_aten_stack(const Config& config, std::vector<Layer> layers) {
  return std::make_unique<AtenStack>(config, std::move(layers));
}

at::Tensor indices(std::span<const int64_t> values, c10::Device device) {
  return at::from_blob(const_cast<int64_t*>(values.data()), {std::ssize(values)}, at::kLong)
      .to(device, at::kLong, false, true);
}

at::Tensor embed(const Config& config, const Embeddings& embeddings, const at::Tensor& words,
                 const Pass& pass) {
  at::Tensor sum =
      embeddings.positions.weight.index_select(0, indices(pass.positions, words.device()));
  if (config.token_types > 0) sum.add_(embeddings.types.weight[0]);
  return dropped(normalized(config, embeddings.norm, sum.add_(words)), pass.dropout.rate);
}

at::Tensor logits(const Config& config, const Head& head, const at::Tensor& firsts,
                  double dropout) {
  const Family::Kind kind = config.family->kind;
  const at::Tensor hidden =
      linear(head.hidden, dropped(firsts, kind == Family::Kind::roberta ? dropout : 0));
  return linear(head.output,
                dropped(kind == Family::Kind::distilbert ? hidden.relu() : hidden.tanh(), dropout));
}

}  // namespace leanwatt::models::encoder
