#pragma once

#include <string>

#include "models/common/network.h"
#include "models/efficientnet/pixels.h"

// Models in the form in which timm keeps them.

namespace leanwatt::models::efficientnet {

/// Adds what timm needs in config.json to load the folder.
void describe_for_timm(Json& config, int side, const Colours& colours, int64_t classes);

/// Throws Json::exception if `config` has none, and UsageError if they cannot be used.
Colours colours_in(const Json& config);

/// Fills all but the classifier from a hub name or folder, and gives the colours that it expects.
/// Throws UsageError.
Colours read_pretrained(const std::string& source, const Weights& weights);

}  // namespace leanwatt::models::efficientnet
