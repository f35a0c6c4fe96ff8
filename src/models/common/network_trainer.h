#pragma once

#include <memory>

#include "models/classifier.h"
#include "models/common/network.h"

namespace leanwatt::models {

/// Trains `network` by cross-entropy, with a learning rate that warms up and then falls along a
/// cosine. L1 and L2 apply to matrices and filters, not to biases, norms or word vectors. An epoch
/// ends early, with a NaN loss, if training diverges. `recipe` comes from complete_recipe.
std::unique_ptr<Trainer> make_trainer(std::unique_ptr<Network> network, const Task& task,
                                      const Recipe& recipe);

/// Builds the network that a saved model's config.json describes, with room for so many classes.
using NetworkBuilder = std::function<std::unique_ptr<Network>(const Json& config, int64_t classes)>;

/// Reads what Trainer::save wrote. Throws UsageError if it is damaged.
std::unique_ptr<Predictor> load_predictor(const std::filesystem::path& folder,
                                          const NetworkBuilder& build);

/// Unless the recipe says otherwise: `usual` epochs, or on a small data set as many as make `steps`
/// steps, up to `most`.
int default_epochs(size_t examples, int batch_size, int usual, int steps, int most);

}  // namespace leanwatt::models
