#include "models/efficientnet/timm.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "models/hub/hub.h"

namespace leanwatt::models::efficientnet {

constexpr std::string_view name_in_timm = "efficientnet_b0";

void describe_for_timm(Json& config, int side, const Colours& colours, int64_t classes) {
  config["architecture"] = name_in_timm;
  config["pretrained_cfg"] = {{"input_size", {3, side, side}}, {"crop_pct", 1.0},
                              {"mean", colours.mean},          {"std", colours.deviation},
                              {"first_conv", "conv_stem"},     {"classifier", "classifier"},
                              {"num_classes", classes}};
}

Colours colours_in(const Json& config) {
  const Json& settings = config.at("pretrained_cfg");
  const Colours colours{settings.at("mean"), settings.at("std")};
  if (!(std::ranges::min(colours.deviation) > 0)) {
    throw UsageError("config.json has a \"std\" of {}, but each must be above 0.",
                     settings.at("std").dump());
  }
  return colours;
}

Colours read_pretrained(const std::string& source, const Weights& weights) {
  const ModelFiles files(source);
  const Json config = read_json_object(files.require("config.json"));
  const Json architecture = config.value("architecture", Json("no architecture of timm's"));
  if (architecture != name_in_timm) {
    throw UsageError(
        "--weights {} is {}, but must be timm's {}, such as timm/efficientnet_b0.ra_in1k.", source,
        architecture.dump(), name_in_timm);
  }
  const Safetensors file(files.require("model.safetensors"));
  for (const auto& [name, weight] : weights) {
    if (!name.starts_with("classifier.")) read_weight(file, name, weight);
  }
  try {
    return colours_in(config);
  } catch (const Json::exception& error) {
    throw UsageError(
        "--weights {}: config.json needs the colours' \"mean\" and \"std\" in \"pretrained_cfg\" "
        "({}).",
        source, error.what());
  }
}

}  // namespace leanwatt::models::efficientnet
