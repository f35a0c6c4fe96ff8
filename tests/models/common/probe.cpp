// Drives EfficientNet-B0, the BiLSTM or an encoder through their public interface, for tests in
// Python. It reads a job from stdin and prints the results. probe.py describes both.

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "models/bilstm/bilstm.h"
#include "models/efficientnet/efficientnet.h"
#include "models/encoder/encoder.h"
#include "models/weights/files.h"

namespace {

using namespace leanwatt;
using namespace leanwatt::models;
namespace fs = std::filesystem;

class RawImages final : public data::Images {
 public:
  RawImages(const fs::path& file, int side) : file_(file), side_(side) {}
  [[nodiscard]] size_t size() const override { return file_.bytes().size() / (3L * side_ * side_); }
  [[nodiscard]] int side() const override { return side_; }
  void copy(size_t index, std::span<uint8_t> pixels) const override {
    std::ranges::copy(file_.text().substr(index * pixels.size(), pixels.size()), pixels.begin());
  }

 private:
  MappedFile file_;
  int side_;
};

data::Examples examples_of(const Json& set) {
  data::Examples examples{.texts = set.value("texts", std::vector<std::string>{}),
                          .labels = set.value("labels", std::vector<int>{})};
  if (set.contains("pixels")) {
    examples.images = std::make_shared<RawImages>(set["pixels"].get<std::string>(), set["side"]);
  }
  return examples;
}

Recipe recipe_of(const Json& given) {
  Recipe recipe{.seed = given.value("seed", 0U)};
  const auto read = [&]<typename T>(const char* key, std::optional<T>& field) {
    if (given.contains(key)) field = given[key].get<T>();
  };
  read("epochs", recipe.epochs);
  read("batch_size", recipe.batch_size);
  read("lr", recipe.lr);
  read("optimizer", recipe.optimizer);
  read("dropout", recipe.dropout);
  read("l1", recipe.l1);
  read("l2", recipe.l2);
  read("vocabulary_size", recipe.vocabulary_size);
  read("max_length", recipe.max_length);
  read("weights", recipe.weights);
  recipe.device = given.value("device", Device::cpu);
  return recipe;
}

Json run(const Json& job) {
  const data::Examples train = examples_of(job["train"]), test = examples_of(job["test"]);
  const std::string model = job["model"];
  const bool images = model == "efficientnet-b0", lstm = model == "bilstm";
  const Task task{&train, job["classes"]};
  const Recipe recipe = recipe_of(job["recipe"]);
  const auto trainer = images ? start_efficientnet(task, recipe)
                       : lstm ? start_bilstm(task, recipe)
                              : start_encoder(model, task, recipe);
  const auto load = images ? load_efficientnet : lstm ? load_bilstm : load_encoder;
  const PredictOptions exact{.device = Device::cpu, .full_precision = true};
  Json results = Json::array();
  for (const Json& action : job["actions"]) {
    const std::string verb = action[0];
    const auto path = [&] { return action[1].get<std::string>(); };
    if (verb == "epoch") results.push_back(trainer->train_epoch(action[1], {}));
    if (verb == "fit") {
      for (int epoch = 1; epoch <= *trainer->recipe().epochs; ++epoch)
        trainer->train_epoch(epoch, {});
    }
    if (verb == "predict") results.push_back(trainer->predict(test));
    if (verb == "predict_with") results.push_back(load(path(), exact)->predict(test));
    if (verb == "checkpoint") trainer->save_checkpoint(path());
    if (verb == "restore") trainer->load_checkpoint(path());
    if (verb == "save") {
      fs::create_directories(path());
      trainer->save(path());
    }
  }
  return results;
}

}  // namespace

int main() {
  try {
    std::cout << run(Json::parse(std::cin));
  } catch (const UsageError& error) {
    std::cerr << error.what();
    return 2;
  }
}
