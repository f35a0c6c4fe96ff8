#include "jobs/modelling/evaluation.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "core/random.h"

namespace leanwatt::jobs {
namespace {

class SomeImages final : public data::Images {
 public:
  SomeImages(std::shared_ptr<const data::Images> all, std::vector<size_t> indices)
      : all_(std::move(all)), indices_(std::move(indices)) {}

  [[nodiscard]] size_t size() const override { return indices_.size(); }
  [[nodiscard]] int side() const override { return all_->side(); }
  void copy(size_t index, std::span<uint8_t> pixels) const override {
    all_->copy(indices_[index], pixels);
  }

 private:
  std::shared_ptr<const data::Images> all_;
  std::vector<size_t> indices_;
};

/// About `wanted` examples, as many of each class as far as the classes have them.
data::Examples balanced_sample(const data::Examples& all, size_t classes, size_t wanted) {
  std::vector<size_t> order(all.size());
  std::ranges::iota(order, 0);
  Random(0).shuffle(order);
  std::vector<size_t> room(classes, (wanted + classes - 1) / classes);
  std::vector<size_t> chosen;
  data::Examples sample;
  for (const size_t index : order) {
    if (chosen.size() == 2 * wanted) break;
    if (room[all.labels[index]] == 0) continue;
    --room[all.labels[index]];
    chosen.push_back(index);
    sample.labels.push_back(all.labels[index]);
    if (!all.images) sample.texts.push_back(all.texts[index]);
  }
  if (all.images) sample.images = std::make_shared<SomeImages>(all.images, std::move(chosen));
  return sample;
}

}  // namespace

size_t likeliest(std::span<const float> probabilities) {
  return std::ranges::max_element(probabilities) - probabilities.begin();
}

Evaluation evaluate(models::Predictor& model, const data::Examples& examples) {
  constexpr float least_probability = 1e-30F;
  const size_t classes = model.classes().size();
  const std::vector<float> all = model.predict(examples);
  Evaluation result{stats::Scorer(classes)};
  for (size_t i = 0; i < examples.size(); ++i) {
    const auto row = std::span(all).subspan(i * classes, classes);
    result.scores.add(examples.labels[i], likeliest(row));
    result.loss -= std::log(std::max(row[examples.labels[i]], least_probability));
  }
  result.loss /= static_cast<double>(examples.size());
  return result;
}

bool has_collapsed(models::Predictor& model, const data::Examples& training) {
  constexpr size_t sample_size = 256;
  constexpr double least_skill = 0.05;
  const auto sample = balanced_sample(training, model.classes().size(), sample_size);
  return evaluate(model, sample).scores.skill() < least_skill;
}

Json to_json(const stats::Scorer& scores) {
  return {
      {"examples", scores.examples()}, {"accuracy", scores.accuracy()}, {"f1", scores.macro_f1()}};
}

}  // namespace leanwatt::jobs
